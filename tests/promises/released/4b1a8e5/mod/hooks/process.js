// The plugin's Python process, and the lines of JSON that go to and from it.
// Written by `hooktypes build`; do not edit.

// One send takes 4 MiB, and a UTF-16 unit is at most three bytes.
const SLICE = 1_000_000

export class Lost extends Error {}

export class Process {
  // Why it is gone, once it is.
  lost = undefined
  #pipes
  #hear
  #line = []
  #errors = ""
  #reading = 0
  // Signals of dispatches whose reads the engine cuts short.
  #cut = new WeakSet()
  #pieces = Promise.resolve()
  #sending = Promise.resolve()

  // `hear` gets each message, and undefined when the process is lost.
  constructor(pipes, hear) {
    this.#pipes = pipes
    this.#hear = hear
  }

  // Resolves to whether Python got all of it.
  send(host, message) {
    const text = `${JSON.stringify(message)}\n`
    const write = async () => {
      for (let at = 0, end; at < text.length; at = end) {
        end = at + SLICE
        if (/[\ud800-\udbff]/.test(text[end - 1] ?? "")) end -= 1
        await this.#pipes.send(host, text.slice(at, end))
      }
      return true
    }
    const fail = (error) => void this.end(host, `Python cannot be reached: ${error.message}`)
    return (this.#sending = this.#sending.then(write).catch(fail))
  }

  // Asks for one more piece of output. Pieces are taken in the order asked, whoever asked.
  read(host, signal) {
    if (this.#cut.has(signal)) return undefined
    this.#reading += 1
    const piece = this.#pipes.read(host).catch((error) => ({ error }))
    this.#pieces = this.#pieces.then(async () => {
      this.#take(host, await piece, signal)
      this.#reading -= 1
      // One read always stands, to hear of background work and of an exit between events.
      if (!this.#reading && !this.lost) this.read(host, signal)
    })
    return this.#pieces
  }

  #take(host, { stream, text, exit, error }, signal) {
    if (exit) {
      const said = this.#errors.trim().split("\n").at(-1)
      const how = exit.signal ?? `status ${exit.code}`
      this.end(host, `Python ended with ${how}${exit.code && said ? `: ${said}` : ""}`)
    } else if (error) {
      if (signal.aborted) this.#cut.add(signal)
      else this.end(host, `Python cannot be reached: ${error.message}`)
    } else if (stream === "stderr") {
      this.#errors = (this.#errors + text).slice(-2000)
      host.log(text.trimEnd(), { to: "debug" })
    } else {
      const parts = text.split("\n")
      const rest = parts.pop()
      for (const part of parts) this.#takeLine(host, this.#line.splice(0).join("") + part)
      this.#line.push(rest)
    }
  }

  #takeLine(host, line) {
    // Anything else was printed before Python had put its standard output out of reach.
    if (!line.startsWith('{"id":')) return void (line && host.log(line, { to: "debug" }))
    try {
      this.#hear(JSON.parse(line))
    } catch (error) {
      this.end(host, `Python sent a broken message: ${error.message}`)
    }
  }

  end(host, why) {
    if (this.lost) return
    this.lost = why
    this.#pipes.close(host).catch(() => {})
    this.#hear(undefined)
  }
}
