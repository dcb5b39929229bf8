// One conversation with Python: a load, a hook or a catch handler.
// Written by `hooktypes build`; do not edit.

import { Lost } from "./process.js"

export const OVERRAN = "it overran its budget"

export class Exchange {
  #mail = []
  #wake = () => {}
  #isReading = false
  // Requests of Python's that the engine is working on. Python's time stands meanwhile.
  #serving = 0

  constructor(python, id, host, signal, patienceMs) {
    Object.assign(this, { python, id, host, signal, patienceMs })
  }

  send(message) {
    return this.python.send(this.host, { id: this.id, ...message })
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
      else if (this.python.lost) throw new Lost(this.python.lost)
      const isPaused = message || this.#serving
      const leftMs = heardAt + this.patienceMs - performance.now()
      if (!message) await this.#wait(isPaused ? Infinity : leftMs)
      if (isPaused) heardAt = performance.now()
    }
  }

  async #answer(request, serve) {
    this.#serving += 1
    await answer(this.python, this.host, request, serve)
    this.#serving -= 1
    if (!this.#serving) this.#wake()
  }

  async #wait(ms) {
    if (ms <= 0) {
      this.python.end(this.host, "Python was ended, because a hook blocked it")
      throw new Lost(`${OVERRAN} and blocked Python, which was ended`)
    }
    // The engine stops a hook's clock only while a call of that hook's own is out.
    if (!this.#isReading && !this.python.lost) {
      this.#isReading = true
      this.python.read(this.host, this.signal)?.then(() => {
        this.#isReading = false
        this.#wake()
      })
    }
    let timer
    await new Promise((wake) => {
      this.#wake = wake
      if (ms < Infinity) timer = setTimeout(wake, Math.min(ms, 2 ** 31 - 1))
    })
    clearTimeout(timer)
  }
}

export async function answer(python, host, request, serve) {
  let reply
  try {
    reply = await serve(request)
  } catch (error) {
    reply = { error: String(error?.message ?? error), ...error?.facts }
  }
  if (request.op) python.send(host, { reply: request.op, ...reply })
  else if (reply.error) host.log(`api.${request.name} failed: ${reply.error}`)
}
