// Keeps one Python process running for the plugin, and starts another when that one is lost.
// Written by `hooktypes build`; do not edit.

import { detached } from "./detached.js"
import { Exchange } from "./exchange.js"
import { tell } from "./failures.js"
import { SLOW_START, SLOW_START_MS, START_MS, advice, commands, isFinal } from "./launch.js"
import { Lost, Process } from "./process.js"

const TOO_OLD =
  "this Claude Code is too old for a Python mod, which needs 2.1.358 or later; run `claude update`"

// The variables that a command hook would be given.
export async function hookEnvironment(host) {
  try {
    return await host.hookEnv()
  } catch (error) {
    if (/is not a function/.test(error.message)) throw new Lost(TOO_OLD)
    return { CLAUDE_PROJECT_DIR: await host.projectRoot() }
  }
}

export class Resident {
  #starting
  #newest

  // `hearOther(python, host, message)` gets messages that belong to no exchange.
  constructor(settings, hooks, options, hearOther, onStarted) {
    Object.assign(this, { settings, hooks, options, hearOther, onStarted })
  }

  // A process that has loaded the hooks. Rejects with Lost if there can be none.
  async ready(host, stopsClock) {
    const starting = (this.#starting ??= detached(() => this.#start(host)))
    let python
    try {
      if (stopsClock) await this.#stopClockDuring(starting)
      python = await starting
    } finally {
      if ((!python || python.lost) && this.#starting === starting) this.#starting = undefined
    }
    return python.lost || python.isRetired ? this.ready(host, stopsClock) : python
  }

  // Replaces a process whose code has been edited. As with the engine's own reloads, the old code
  // stays if the new does not load.
  renew(host, old) {
    if (old.isRetired || old.lost) return
    const before = this.#starting
    this.#starting = detached(async () => {
      const current = await before?.catch(() => undefined)
      if (current && current !== old) return current
      try {
        const fresh = await this.#start(host, true)
        old.retire()
        return fresh
      } catch (error) {
        tell(host, `the edit is not in effect, and the earlier code runs on: ${error.message}`)
        return old
      }
    })
  }

  // A slow start must not use up the engine's budget for the hook, which a read of its own pauses.
  async #stopClockDuring(starting) {
    let isOver = false
    const over = starting.finally(() => (isOver = true))
    while (!isOver) {
      let timer
      await Promise.race([over, new Promise((wake) => (timer = setTimeout(wake, 50)))])
      clearTimeout(timer)
      if (isOver || !this.#newest || this.#newest.lost) continue
      if (!(await Promise.race([over, this.#newest.read(true)]))) return
    }
  }

  async #start(host, isEdited = false) {
    const timer = setTimeout(() => tell(host, SLOW_START), SLOW_START_MS)
    const python = await this.#firstThatLoads(host).finally(() => clearTimeout(timer))
    this.onStarted(python, host, isEdited)
    return python
  }

  async #firstThatLoads(host) {
    const reasons = []
    for (const command of await commands(host, this.settings)) {
      const hear = (python, message) => this.hearOther(python, host, message)
      const python = await Process.open(host, command, hear).catch((error) => {
        if (/is not a function/.test(error.message)) throw new Lost(TOO_OLD)
        reasons.push(`Python cannot be started as ${command.argv[0]} (${error.message})`)
      })
      if (!python) continue
      this.#newest = python
      const known = { outline: this.settings.outline, ids: this.hooks.map((hook) => hook.id) }
      const load = { load: this.options, ...known, env: await hookEnvironment(host) }
      const exchange = new Exchange(python, host, START_MS, false)
      exchange.send(load)
      const said = await exchange.receive().catch((error) => void reasons.push(error.message))
      exchange.close()
      if (said && !said.error && !python.lost) {
        for (const hook of this.hooks) hook.place = said.places[hook.id]
        return python
      }
      python.end("Python did not start")
      if (said) throw new Lost(said.error ?? python.lost, said.summary)
      if (isFinal(reasons.at(-1))) break
    }
    throw new Lost(advice(reasons))
  }
}
