// Runs each hook of register.js, and each callback that it draws, in the plugin's Python process.
// Written by `hooktypes build`; do not edit.

import { Beneath } from "./beneath.js"
import { carry } from "./children.js"
import { Exchange, answer, callApi } from "./exchange.js"
import { failureOf, refusalOf, tell, tellOf } from "./failures.js"
import { isPlumbing } from "./pipes.js"
import { Resident, hookEnvironment } from "./resident.js"
import { counterpart, elementsOf } from "./trees.js"

// Python ends an overdue hook by itself. It is taken for stuck once it has been silent for longer
// than any hook may hold it.
const GRACE_MS = 1_000
const RESTART_MS = 2_000
const RESTARTS = 5
const UNSERVED = ["engine.create", "ui.resolve"]
const TOOL_EVENTS = ["tool.call", "classic.PreToolUse"]
// A `session.start` hook that runs again gets its first answers to these, as in the engine.
const MADE_ONCE = ["prompt.submit", "command.run", "agent.spawn"]
// How the engine words a result or a rewrite that it refuses, as against an error from beneath.
const ENGINE_REFUSAL = /^(\S+: )?(returned|next\(\)) /

export class Bridge {
  #pluginName
  #patienceMs
  #resident
  #hasStarted = false
  // A timer that ends Python each time must not start it for ever.
  #restartsLeft = RESTARTS
  // The runs of `session.start` hooks. A new process repeats those that set timers, and after an
  // edit all of them.
  #startRuns = new Map()

  constructor(settings, hooks, options) {
    this.#pluginName = settings.name
    const budgets = [settings.hookMs, settings.catchMs, ...hooks.map((hook) => hook.budgetMs ?? 0)]
    this.#patienceMs = Math.max(...budgets) + GRACE_MS
    const hearOther = (python, host, message) => {
      if (message.ask) answer(python, host, message, (asked) => callApi(host, asked))
      else if (message.edited) this.#resident.renew(host, python)
      else tell(host, message.failure)
    }
    this.#resident = new Resident(settings, hooks, options, hearOther, this.#started.bind(this))
  }

  carry(e, next) {
    return carry(this.#pluginName, e, next)
  }

  // Hooks that share one registration run in turn, each as the `next` of the one before.
  async hook(host, [hook, ...others], e, next, to) {
    const apply = (_, __, [passed]) => this.hook(host, others, passed, next, to)
    const beneath = others.length ? new Proxy(next, { apply }) : next
    return (await this.stream(host, hook, e, beneath, to, false).next()).value
  }

  // To the engine, all of a plugin's hooks are one link, and an error in one would skip the others,
  // guards included. So a failure is handled here. The engine calls this as a catch handler, with
  // `next.error`, only for what it finds itself, such as a tree that it refuses.
  async *stream(host, hook, e, next, to, streams = true) {
    const draws = next.event === "ui.render"
    const isOurs = draws ? hook.draws : !UNSERVED.includes(next.event) && !isPlumbing(next.event, e)
    if (!isOurs && next.error) return undefined
    if (!isOurs) return streams ? yield* next(e) : next(e)
    const beneath = new Beneath(e, next, to, hook.trace)
    const run = { host, hook, e, next, beneath, streams, madeOnce: new Map() }
    if (next.error) {
      const { kind, message } = next.error
      const isOwnFault = kind === "timeout" || ENGINE_REFUSAL.test(message)
      if (isOwnFault && !next.signal.aborted) tellOf(run, message ?? "the engine timed it out")
      return yield* this.#recover({ ...run, error: { kind, message }, called: next.called })
    }
    const outcome = yield* this.#attempt(run)
    if (next.event === "session.start" && !outcome.isLost) this.#startRuns.set(hook, run)
    if (!outcome.error) return outcome.absent ? yield* beneath.skip(streams) : outcome.result
    beneath.replay()
    const called = Boolean(beneath.latest)
    return yield* this.#recover({ ...run, error: outcome.error, called }, outcome)
  }

  // Runs the hook or its catch handler. Returns {result}, {absent} or {error, isLost}. If Python
  // answered, the last two have `refuses`, and an error has the `reason` to refuse with.
  async *#attempt(run) {
    const { host, e, next, beneath } = run
    let said
    try {
      said = yield* this.#converse(run)
      if (said.absent) return said
      if (said.result && next.event === "ui.render") {
        const press = (...pressed) => this.#press(run, said, ...pressed)
        return { result: elementsOf(said.result, host.elements(e), press) }
      }
    } catch (error) {
      tellOf(run, error.message)
      return { error: failureOf(error.message), isLost: true, summary: error.summary }
    }
    if (!said.error) return { result: "from" in said ? beneath.result(said.from) : said.result }
    // An error from beneath that the hook only let through goes on up.
    if ("from" in said) throw beneath.rejection(said.from)
    return { ...said, error: failureOf(said.error) }
  }

  // Asks the catch handler. Without its answer, a guard refuses and any other hook is skipped.
  async *#recover(run, failed = {}) {
    const { hook, error } = run
    const outcome = hook.hasHandler ? yield* this.#attempt(run) : failed
    if ("result" in outcome) return outcome.result
    const cause = error.kind === "timeout" ? "timed out" : (failed.summary ?? error.message)
    const reason = failed.reason ?? hook.reason ?? `${this.#pluginName}: ${hook.name} failed: ${cause}`
    // Where Python could not say, a hook that may be a guard is taken for one.
    const refusal = (outcome.refuses ?? true) && (await refusalOf(run, reason))
    // The engine skips a hook itself when its catch handler answers nothing.
    return refusal || (run.next.error ? undefined : yield* run.beneath.skip(run.streams))
  }

  // Yields the hook's chunks, and returns Python's last message, with the process that sent it.
  async *#converse(run) {
    for (;;) {
      const said = yield* this.#converseOnce(run)
      if (!said.edited) return said
      this.#resident.renew(run.host, said.python)
    }
  }

  async *#converseOnce({ host, hook, e, next, beneath, error, called, madeOnce, isRepeat }) {
    const { event, origin, signal } = next
    const order = { run: hook.id, event, e, origin, error, called }
    if (hook.envelope && TOOL_EVENTS.includes(event)) order.envelope = await host.envelope()
    if (order.envelope || event.startsWith("classic.")) order.env = await hookEnvironment(host)
    if (event === "session.end") order.leftMs = next.budget.remainingMs
    // A drawing is often superseded, and a read that is aborted with it could lose its piece.
    const exchange = await this.#begin(host, order, event !== "ui.render")
    const call = (asked) => {
      if (!MADE_ONCE.includes(asked.name)) return callApi(host, asked)
      const key = JSON.stringify([asked.name, asked.args])
      if (!(isRepeat && madeOnce.has(key))) madeOnce.set(key, callApi(host, asked))
      return madeOnce.get(key)
    }
    const abort = () => exchange.send({ abort: true })
    let said
    try {
      if (signal.aborted) abort()
      signal.addEventListener("abort", abort)
      for (;;) {
        said = await exchange.receive((asked) => beneath.serve(asked) ?? call(asked))
        if (!("chunk" in said)) break
        yield said.chunk
        exchange.send({ more: true })
      }
      // The calls of a superseded drawing are aborted, which is no fault of its hook.
      if (!(event === "ui.render" && signal.aborted)) tell(host, said.failure)
      return { ...said, python: exchange.python }
    } finally {
      signal.removeEventListener("abort", abort)
      exchange.close()
      if (!said || "chunk" in said) exchange.send({ close: true })
    }
  }

  async #begin(host, order, stopsClock, mayRetry = true) {
    const python = await this.#resident.ready(host, stopsClock)
    const exchange = new Exchange(python, host, this.#patienceMs, stopsClock)
    const sent = exchange.send(order)
    // A process that was gone before the event came has not run the hook, so a new one may.
    if (!mayRetry || (await exchange.arrives(sent).catch(() => true))) return exchange
    exchange.close()
    return this.#begin(host, order, stopsClock, false)
  }

  // Runs a finished hook again. Its `next` gives what it gave the first time, and runs nothing.
  async #repeat(run) {
    const { event, origin } = run.next
    const signal = new AbortController().signal
    const next = Object.assign(async () => run.beneath.latest, { event, origin, signal })
    const beneath = new Beneath(run.e, next)
    return (await this.#converse({ ...run, next, beneath, isRepeat: true }).next()).value
  }

  // Runs a callback of the tree in `drawn`. If Python no longer has that tree, as after a
  // restart, the hook draws it again and the element with the same key is pressed.
  async #press(run, drawn, node, prop, args) {
    const { host } = run
    const isPressed = async ({ python }, { press }) => {
      if (python.lost) return false
      const exchange = new Exchange(python, host, this.#patienceMs, true)
      try {
        const sent = exchange.send({ press: press.handle, prop, e: args.at(-1) })
        if (!(await exchange.arrives(sent))) return false
        const said = await exchange.receive((asked) => callApi(host, asked))
        tell(host, said.failure)
        return !said.absent
      } finally {
        exchange.close()
      }
    }
    try {
      if (await isPressed(drawn, node)) return
      const fresh = await this.#repeat(run)
      const same = fresh.result && counterpart(node, drawn.result, fresh.result)
      if (!same || !(await isPressed(fresh, same))) {
        tellOf(run, `it no longer draws "${node.props.key}", so nothing was done`, prop)
      }
      host.redraw()
    } catch (error) {
      tellOf(run, error.message, prop)
    }
  }

  #started(python, host, isEdited) {
    // The first start may have taken longer than the engine waits for a drawing.
    if (!this.#hasStarted || isEdited) host.redraw?.()
    this.#hasStarted = true
    if (isEdited) this.#restartsLeft = RESTARTS
    python.onLost = () => this.#restartForTimers(host, python.lost)
    for (const run of python.pipes.isForExit ? [] : [...this.#startRuns.values()]) {
      if (!isEdited && !run.hook.setsTimers) continue
      // A hook whose repeat ends Python is not repeated again.
      this.#startRuns.delete(run.hook)
      this.#repeat(run).then(
        () => this.#startRuns.set(run.hook, run),
        (error) => tellOf(run, error.message),
      )
    }
  }

  // Only a new process can bring the timers back, and the next event may be long in coming.
  #restartForTimers(host, why) {
    if (![...this.#startRuns.keys()].some((hook) => hook.setsTimers)) return
    if (this.#restartsLeft-- <= 0) {
      const count = `Python has ended more than ${RESTARTS} times`
      return tell(host, `${count}, so this mod's timers stay off until its next event (${why})`)
    }
    const failed = (error) => tell(host, error.message)
    setTimeout(() => this.#resident.ready(host, false).catch(failed), RESTART_MS)
  }
}
