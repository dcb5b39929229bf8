// Runs each hook of register.js in the plugin's Python process.
// Written by `hooktypes build`; do not edit.

import { Beneath } from "./beneath.js"
import { Exchange, OVERRAN, answer } from "./exchange.js"
import { isPlumbing, openPipes } from "./pipes.js"
import { Lost, Process } from "./process.js"

const START_MS = 30_000
// Python ends an overdue hook by itself, unless the hook blocks it.
const GRACE_MS = 1_000
const UNSERVED = ["engine.create", "ui.render", "ui.resolve"]

export class Bridge {
  #settings
  #options
  #latestHost
  #starting
  #exchanges = new Map()
  #count = 0
  #said = new Set()

  constructor(settings, options) {
    this.#settings = settings
    this.#options = options
  }

  async hook(host, hook, e, next, to) {
    const steps = this.stream(host, hook, e, next, to, false)
    return (await steps.next()).value
  }

  // Runs the hook, or its catch handler if `next` is a handler's.
  async *stream(host, hook, e, next, to, streams = true) {
    const isOurs = !UNSERVED.includes(next.event) && !isPlumbing(next.event, e)
    if (!isOurs && next.error) return undefined
    if (!isOurs) return streams ? yield* next(e) : next(e)
    if (next.error && hook.catch === "refuse") return this.#refusal(hook, e, next)
    const beneath = new Beneath(e, next, to, hook.trace)
    let exchange
    const abort = () => exchange?.send({ abort: true })
    try {
      exchange = await this.#begin(host, hook, e, next)
      if (next.signal.aborted) abort()
      next.signal.addEventListener("abort", abort)
      for (;;) {
        const said = await exchange.receive((asked) => beneath.serve(asked) ?? call(host, asked))
        if ("chunk" in said) {
          yield said.chunk
          exchange.send({ more: true })
          continue
        }
        this.#exchanges.delete(exchange.id)
        if (said.failure) this.#say(host, said.failure)
        if (said.error) throw beneath.rejection(said.from) ?? new Error(said.error)
        if (said.absent) return next.error ? undefined : streams ? yield* next(e) : next(e)
        return "from" in said ? beneath.result(said.from) : said.result
      }
    } catch (error) {
      if (!(error instanceof Lost)) throw error
      this.#say(host, `${hook.name} failed on ${next.event}: ${error.message}`)
      if (next.error) return this.#refusal(hook, e, next)
      throw error
    } finally {
      next.signal.removeEventListener("abort", abort)
      if (exchange && this.#exchanges.delete(exchange.id)) exchange.send({ close: true })
    }
  }

  async #begin(host, hook, e, next, mayRetry = true) {
    const { hookMs, catchMs } = this.#settings
    const python = await this.#python(host, next.signal)
    const { event, origin, called, signal } = next
    const wantsEnvelope = hook.envelope && event === "classic.PreToolUse"
    const envelope = wantsEnvelope ? await host.envelope() : undefined
    const exchange = this.#open(python, host, signal, (next.error ? catchMs : hookMs) + GRACE_MS)
    const error = next.error && failureOf(next)
    const leftMs = event === "session.end" ? next.budget.remainingMs : undefined
    const sent = exchange.send({ run: hook.id, event, e, origin, envelope, error, called, leftMs })
    // A process that was gone before the event came has not run the hook, so a new one may.
    if (!mayRetry || (await exchange.arrives(sent).catch(() => true))) return exchange
    this.#exchanges.delete(exchange.id)
    return this.#begin(host, hook, e, next, false)
  }

  #open(python, host, signal, patienceMs) {
    const exchange = new Exchange(python, ++this.#count, host, signal, patienceMs)
    this.#exchanges.set(exchange.id, exchange)
    this.#latestHost = host
    return exchange
  }

  async #python(host, signal) {
    const starting = (this.#starting ??= this.#start(host, signal))
    const python = await starting.catch((error) => {
      if (this.#starting === starting) this.#starting = undefined
      throw error
    })
    if (!python.lost) return python
    if (this.#starting === starting) this.#starting = undefined
    return this.#python(host, signal)
  }

  async #start(host, signal) {
    const chosen = await host.chosenPython().catch(() => undefined)
    const reasons = []
    for (const program of chosen ? [chosen] : this.#settings.pythons) {
      const pipes = await openPipes(host, program).catch((error) => {
        reasons.push(`Python cannot be started as ${program} (${error.message})`)
      })
      if (!pipes) continue
      const python = new Process(pipes, (message) => this.#hear(python, message))
      const exchange = this.#open(python, host, signal, START_MS)
      exchange.send({ load: this.#options })
      const said = await exchange.receive().catch((error) => void reasons.push(error.message))
      this.#exchanges.delete(exchange.id)
      if (said && !said.error && !python.lost) return python
      python.end(host, "Python did not start")
      if (said) throw new Lost(said.error ?? python.lost)
    }
    const fix = "install Python 3.11 or later with hooktypes, and name it in HOOKTYPES_PYTHON"
    throw new Lost(`${reasons.join("; ")}; ${fix}`)
  }

  #hear(python, message) {
    const exchange = this.#exchanges.get(message?.id)
    const host = this.#latestHost
    if (exchange) exchange.deliver(message)
    else if (!message) for (const each of this.#exchanges.values()) each.deliver()
    // Work that a hook left running may still call `api`.
    else if (message.ask) answer(python, host, message, (asked) => call(host, asked))
  }

  // What a guard answers when it fails and Python cannot be asked, or need not be.
  #refusal(hook, e, next) {
    const refusal = hook.refusals?.find(({ events }) => events.includes(next.event))
    if (!refusal || (next.called && !refusal.evenAfterNext)) return undefined
    const cause = failureOf(next).message ?? "timed out"
    const why = hook.reason ?? `${this.#settings.name}: ${hook.name} failed: ${cause}`
    return JSON.parse(JSON.stringify(refusal.result), (_, value) => value ?? why)
  }

  // The person sees each failure once, and the debug log every time.
  #say(host, text) {
    host.log(text, this.#said.has(text) ? { to: "debug" } : undefined)
    if (this.#said.size < 100) this.#said.add(text)
  }
}

function failureOf({ error }) {
  const message = error.message?.replace(/^Error: /, "")
  const isLate = error.kind === "timeout" || message?.startsWith(OVERRAN)
  return isLate ? { kind: "timeout" } : { kind: "throw", message }
}

async function call(host, { ask, name, args }) {
  if (ask !== "call") throw new Error("next was called after its hook had ended")
  return { value: await host.api[name](...args) }
}
