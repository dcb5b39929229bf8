// The calls that one run of a hook makes on `next`. Python refers to them by number.
// Written by `hooktypes build`; do not edit.

export class Beneath {
  #results = new Map()
  #rejections = new Map()
  #streams = new Map()

  constructor(e, next, to, wantsTrace) {
    Object.assign(this, { e, next, to, wantsTrace })
  }

  result(op) {
    return this.#results.get(op)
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
    const { done, value } = await this.#streams.get(stream).next()
    return done ? this.#settled(op, value) : { chunk: value }
  }

  // Only the changes travel, so whatever JSON cannot hold stays as it was.
  #down({ changed, removed, tier }) {
    const e = changed ? { ...this.e, ...changed } : this.e
    for (const key of removed ?? []) delete e[key]
    if (!tier) return this.next(e)
    if (!this.to?.[tier]) throw new Error(`write the tier as a literal: next.to(e, "${tier}")`)
    return this.to[tier](e)
  }

  #settled(op, value) {
    this.#results.set(op, value)
    return { value, ...this.#facts() }
  }

  #facts() {
    return this.wantsTrace ? { trace: this.next.trace } : {}
  }
}
