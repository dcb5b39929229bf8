// One conversation with Python: a load, a hook, a catch handler or a callback.
// Written by `hooktypes build`; do not edit.

import { serveChild } from "./children.js"
import { Lost } from "./process.js"

export const OVERRAN = "it overran its budget"
// Python keeps each hook's time itself. The engine's own clock stops only while a call of that
// dispatch is open, so an exchange that lasts longer than this keeps a read of its own open.
const QUICK_MS = 100

let count = 0

export class Exchange {
  id = ++count
  #mail = []
  #wake = () => {}
  #isReading = false
  #startedAt = performance.now()
  // Requests from Python that the engine is working on. Python's time is paused meanwhile.
  #serving = 0

  // Python is ended if it says nothing for `patienceMs`.
  constructor(python, host, patienceMs, stopsClock) {
    Object.assign(this, { python, host, patienceMs, stopsClock })
    python.exchanges.set(this.id, this)
  }

  send(message) {
    return this.python.send({ id: this.id, ...message })
  }

  // Whether a message that is being sent gets to Python.
  async arrives(sent) {
    let outcome
    sent.then((isSent) => {
      outcome = { isSent }
      this.#wake()
    })
    const deadline = performance.now() + this.patienceMs
    while (!outcome && !this.#mail.length) await this.#wait(deadline - performance.now())
    return outcome?.isSent || this.#mail.length > 0
  }

  deliver(message) {
    if (message) this.#mail.push(message)
    this.#wake()
  }

  // Python's next message that is no request. `serve` answers the requests before it.
  async receive(serve) {
    let heardAt = performance.now()
    for (;;) {
      const message = this.#mail.shift()
      if (message && !message.ask) return message
      if (message) this.#answer(message, serve)
      else if (this.python.lost) throw new Lost(this.python.lost, this.python.lost.split(": ")[0])
      const isPaused = message || this.#serving
      const leftMs = Math.max(heardAt, this.python.heardAt) + this.patienceMs - performance.now()
      if (!message) await this.#wait(isPaused ? Infinity : leftMs)
      if (isPaused) heardAt = performance.now()
    }
  }

  // What is left in the mail comes from tasks that outlive the hook, and is still answered.
  close() {
    this.python.exchanges.delete(this.id)
    for (const message of this.#mail.splice(0)) this.python.deliver(message)
    if (this.python.isRetired) this.python.retire()
  }

  async #answer(request, serve) {
    this.#serving += 1
    await answer(this.python, this.host, request, serve)
    this.#serving -= 1
    if (!this.#serving) this.#wake()
  }

  async #wait(ms) {
    if (ms <= 0) {
      this.python.end("Python was ended, because a hook blocked it")
      throw new Lost(`${OVERRAN} and blocked Python, which was ended`)
    }
    const quickMs = this.#startedAt + QUICK_MS - performance.now()
    const mayRead = this.stopsClock && !this.#isReading && !this.python.lost
    if (mayRead && quickMs <= 0) {
      this.#isReading = true
      this.python.read(true).then((isRead) => {
        this.stopsClock = isRead
        this.#isReading = false
        this.#wake()
      })
    }
    const sleepMs = mayRead && quickMs > 0 ? Math.min(ms, quickMs) : ms
    let timer
    await new Promise((wake) => {
      this.#wake = wake
      if (sleepMs < Infinity) timer = setTimeout(wake, Math.min(sleepMs, 2 ** 31 - 1))
    })
    clearTimeout(timer)
  }
}

// Serves one request, and sends Python the outcome if it waits for one.
export async function answer(python, host, request, serve) {
  let reply
  try {
    reply = await (request.child ? serveChild(python.children, host, request) : serve(request))
  } catch (error) {
    reply = { error: String(error?.message ?? error), ...error?.facts }
  }
  if (request.op) python.send({ reply: request.op, ...reply })
  else if (reply.error) host.log(`api.${request.name} failed at ${request.place}: ${reply.error}`)
}

export async function callApi(host, { ask, name, args }) {
  if (ask !== "call") throw new Error("next was called after its hook had ended")
  return { value: await host.api[name](...args) }
}
