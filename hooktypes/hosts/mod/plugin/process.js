// The plugin's Python process, and the lines of JSON that go to and from it.
// Written by `hooktypes build`; do not edit.

import { detached } from "./detached.js"
import { PRINTED, openPipes } from "./pipes.js"

// One send takes 4 MiB, and a UTF-16 unit is at most three bytes.
const SLICE = 1_000_000

// Python has ended, or cannot start. The model reads `summary`, which leaves out any text that
// came from the user's code.
export class Lost extends Error {
  constructor(message, summary = message) {
    super(message)
    this.summary = summary
  }
}

export class Process {
  // Why it is gone, once it is.
  lost = undefined
  // The conversations in progress, by id.
  exchanges = new Map()
  // The programs that its hooks are running, by number.
  children = new Map()
  heardAt = 0
  isRetired = false
  onLost = () => {}
  #host
  #hearOther
  #line = []
  #errors = ""
  #reads = 0
  #pieces = Promise.resolve()
  #sending = Promise.resolve()

  // `hearOther` gets each message that belongs to no exchange.
  static async open(host, command, hearOther) {
    return new Process(host, await detached(() => openPipes(host, command)), hearOther)
  }

  constructor(host, pipes, hearOther) {
    this.pipes = pipes
    this.#host = host
    this.#hearOther = hearOther
    this.read()
  }

  // Resolves to whether Python got all of it.
  send(message) {
    const text = `${JSON.stringify(message)}\n`
    const write = async () => {
      for (let at = 0, end; at < text.length; at = end) {
        end = at + SLICE
        if (/[\ud800-\udbff]/.test(text[end - 1] ?? "")) end -= 1
        await this.pipes.send(text.slice(at, end))
      }
      return true
    }
    const fail = (error) => void this.end(`Python cannot be reached: ${error.message}`)
    return (this.#sending = this.#sending.then(() => detached(write)).catch(fail))
  }

  // Asks for one more piece of output; pieces are handled in the order asked. One read is always
  // open. With `isOwn` the read belongs to the caller's dispatch, and gives false if that aborts it.
  read(isOwn = false) {
    this.#reads += 1
    const asked = isOwn ? this.pipes.read() : detached(this.pipes.read)
    const settled = asked.catch((error) => ({ error }))
    return (this.#pieces = this.#pieces.then(async () => {
      const piece = await settled
      if (!(isOwn && piece.error)) this.#take(piece)
      this.#reads -= 1
      if (!this.#reads && !this.lost) this.read()
      return !piece.error
    }))
  }

  #take({ stream, text, exit, error }) {
    if (exit) {
      const said = exit.code ? this.#errors.trim().split("\n").at(-1) : ""
      const how = `Python ended with ${exit.signal ?? `status ${exit.code}`}`
      this.end(said ? `${how}: ${said}` : how)
    } else if (error) {
      this.end(`Python cannot be reached: ${error.message}`)
    } else if (stream === "stderr") {
      this.#errors = (this.#errors + text).slice(-2000)
      this.#print(text.trimEnd())
    } else {
      const parts = text.split("\n")
      const rest = parts.pop()
      for (const part of parts) this.#takeLine(this.#line.splice(0).join("") + part)
      this.#line.push(rest)
    }
  }

  #takeLine(line) {
    // Any other line was printed before Python had redirected its standard output.
    if (!line.startsWith('{"id":')) return this.#print(line)
    try {
      this.heardAt = performance.now()
      this.#errors = "" // Python lived on after printing that.
      this.deliver(JSON.parse(line))
    } catch (error) {
      this.end(`Python sent a broken message: ${error.message}`)
    }
  }

  #print(text) {
    for (let at = 0; at < Math.min(text.length, 20_000); at += 1_900) {
      detached(() => this.#host.log(PRINTED + text.slice(at, at + 1_900), { to: "debug" }))
    }
  }

  deliver(message) {
    const exchange = this.exchanges.get(message.id)
    if (exchange) exchange.deliver(message)
    else detached(() => this.#hearOther(this, message))
  }

  // Ends it once its hooks have finished. A newer process takes the next events.
  retire() {
    this.onLost = () => {}
    this.isRetired = true
    if (!this.exchanges.size) this.end("Python was started again, with the edited code")
  }

  end(why) {
    if (this.lost) return
    this.lost = why
    detached(this.pipes.close).catch(() => {})
    for (const child of this.children.values()) child.return().catch(() => {})
    for (const exchange of this.exchanges.values()) exchange.deliver()
    this.onLost()
  }
}
