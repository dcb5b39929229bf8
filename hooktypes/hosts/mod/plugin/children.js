// The programs that hooks start with `api.process.run` and `api.process.spawn`. Python refers to
// each by a number, and stops it when its call is cancelled or its loop is left.
// Written by `hooktypes build`; do not edit.

// `$.process.run` takes no signal, and the engine kills its program only when the dispatch that made
// the call is aborted. So it is called from a hook on a `$.clock.sleep` of this odd length, which
// register.js sets up. A sleep does take a signal.
export const CARRIER_MS = 0.0625

// The call that waits for its dispatch. There is one at a time, since all those sleeps look alike.
let waiting
let turn = Promise.resolve()

// The hook on that sleep.
export async function carry(pluginName, e, next) {
  if (!waiting || next.origin?.plugin !== pluginName) return next(e)
  await waiting().catch(() => {})
  return { value: undefined }
}

async function stoppable(host, call, signal) {
  const before = turn
  let release, outcome
  turn = new Promise((resolve) => (release = resolve))
  await before
  const start = () => {
    waiting = undefined
    release()
    return (outcome = (async () => (signal.throwIfAborted(), call()))())
  }
  waiting = start
  await host.sleep(CARRIER_MS, { signal }).catch(() => {})
  // Another plugin may have answered the sleep. The program then runs, but cannot be stopped.
  return outcome ?? start()
}

// Serves one step: "run", "pull" or "stop". `children` belongs to one Python process.
export async function serveChild(children, host, { name, args, child, step }) {
  if (step === "stop") {
    const held = children.get(child)
    children.delete(child)
    await held?.return()
    return {}
  }
  if (step === "run") {
    const controller = new AbortController()
    children.set(child, { return: async () => controller.abort() })
    const run = stoppable(host, () => host.api[name](...args), controller.signal)
    return { value: await run.finally(() => children.delete(child)) }
  }
  if (!children.has(child)) children.set(child, host.api[name](...args))
  const stream = children.get(child)
  const { done, value } = await stream.next()
  return done ? { value: value ?? (await stream.result) } : { chunk: value }
}
