// The calls that one run of a hook makes on `next`. Python refers to them by number.
// Written by `hooktypes build`; do not edit.

export class Beneath {
  #results = new Map()
  #rejections = new Map()
  #streams = new Map()
  #replays = false
  // What the latest call gave: a promise, or a stream.
  latest = undefined

  constructor(e, next, to, wantsTrace) {
    Object.assign(this, { e, next, to, wantsTrace })
  }

  result(op) {
    return this.#results.get(op)
  }

  // After the hook has failed, `next` gives what it last gave, so that nothing runs twice.
  replay() {
    this.#replays = true
    this.#streams.clear()
  }

  // Goes on as if the hook were absent.
  async *skip(streams) {
    const rest = this.#down({})
    return streams ? ((yield* rest) ?? rest.result) : rest
  }

  rejection(op) {
    return this.#rejections.get(op)
  }

  serve(request) {
    if (request.ask === "call") return undefined
    return this.#serve(request).catch((error) => {
      this.#rejections.set(request.op, error)
      throw { message: error?.message ?? String(error), facts: { isBeneath: true, ...this.#facts() } }
    })
  }

  async #serve({ ask, op, stream, ...rewrite }) {
    if (ask === "close") {
      await this.#streams.get(stream)?.return()
      return {}
    }
    if (ask === "next") return this.#settled(op, await this.#down(rewrite))
    if (!this.#streams.has(stream)) this.#streams.set(stream, this.#down(rewrite))
    const chunks = this.#streams.get(stream)
    const { done, value } = await chunks.next()
    return done ? this.#settled(op, value ?? (await chunks.result)) : { chunk: value }
  }

  // Python sends only its changes, so values that JSON cannot hold stay as they were.
  #down({ changed, removed, tier }) {
    if (this.#replays && this.latest) return this.latest
    const e = changed ? { ...this.e, ...changed } : this.e
    for (const key of removed ?? []) delete e[key]
    if (tier && !this.to?.[tier]) throw new Error(`write the tier as a literal: next.to(e, "${tier}")`)
    return (this.latest = tier ? this.to[tier](e) : this.next(e))
  }

  #settled(op, value) {
    this.#results.set(op, value)
    return { value, ...this.#facts() }
  }

  #facts() {
    return this.wantsTrace ? { trace: this.next.trace } : {}
  }
}
