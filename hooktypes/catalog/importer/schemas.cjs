// Turns the compiler's types into JSON Schema. Every object with fields becomes a named definition.

const pascal = text =>
  text.split(/[^A-Za-z0-9]+/).map(word => word.charAt(0).toUpperCase() + word.slice(1)).join('')

// Aliases that say how a type is built, not what it is.
const MECHANICAL = /^(Array|ReadonlyArray|__type|__object)$/
// Live objects of the JavaScript host, which JSON cannot carry.
const HOST_ONLY = /^(AbortSignal|ArrayBuffer|ArrayBufferView|Module|Promise|PromiseLike|Uint8Array)$/

class Schemas {
  constructor(ts, checker) {
    Object.assign(this, { ts, checker, defs: {}, words: {}, named: new Map(), open: new Map(), warnings: [] })
  }

  is(type, flags) {
    return (type.flags & flags) !== 0
  }

  isAbsent(type) {
    const { Undefined, Void, Never } = this.ts.TypeFlags
    return this.is(type, Undefined | Void | Never)
  }

  isHostOnly(type) {
    return HOST_ONLY.test(type.symbol?.name ?? '')
  }

  parts(type) {
    return type.isUnion() ? type.types : [type]
  }

  mayBeAbsent(type) {
    return this.parts(type).some(part => this.isAbsent(part))
  }

  // `false` stands for a type with no value.
  of(type, hint) {
    const { TypeFlags } = this.ts
    if (this.named.has(type)) return this.named.get(type)
    if (this.isAbsent(type) || this.isHostOnly(type)) return false
    if (this.is(type, TypeFlags.Any | TypeFlags.Unknown)) return {}
    if (this.is(type, TypeFlags.Null)) return { type: 'null' }
    if (this.is(type, TypeFlags.BooleanLiteral)) return { const: type.intrinsicName === 'true' }
    if (type.isLiteral()) return { const: type.value }
    if (this.is(type, TypeFlags.String | TypeFlags.StringMapping)) return { type: 'string' }
    if (this.is(type, TypeFlags.Number)) return { type: 'number' }
    if (this.is(type, TypeFlags.NonPrimitive)) return { type: 'object', additionalProperties: {} }
    if (this.is(type, TypeFlags.TemplateLiteral)) return this.template(type)
    if (type.isUnion()) return this.union(type, hint)
    if (type.isIntersection()) {
      const branded = type.types.find(part => !this.is(part, TypeFlags.Object))
      return branded ? this.of(branded, hint) : this.object(type, hint)
    }
    if (this.checker.isTupleType(type)) return this.tuple(type, hint)
    if (this.checker.isArrayType(type)) {
      return { type: 'array', items: this.of(this.checker.getTypeArguments(type)[0], hint + 'Item') }
    }
    if (type.getCallSignatures().length) return { 'x-callable': true }
    if (this.is(type, TypeFlags.Object)) return this.object(type, hint)
    const constraint = this.checker.getBaseConstraintOfType(type)
    if (constraint && constraint !== type) return this.of(constraint, hint)
    this.warnings.push(`${hint}: ${this.checker.typeToString(type)} cannot be expressed`)
    return {}
  }

  template(type) {
    const literal = text => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
    return { type: 'string', pattern: `^${type.texts.map(literal).join('.*')}$` }
  }

  tuple(type, hint) {
    const items = this.checker.getTypeArguments(type).map(item => this.of(item, hint + 'Item'))
    const bounds = { minItems: type.target.minLength }
    if (!(type.target.combinedFlags & this.ts.ElementFlags.Variable)) bounds.maxItems = items.length
    return { type: 'array', items: merged(items), ...bounds }
  }

  nameOf(type, hint) {
    const name = (type.aliasSymbol ?? type.symbol)?.name
    if (name && !MECHANICAL.test(name) && !type.aliasTypeArguments?.length) return name
    // An inline type in a base is shared by every event, so none of them lends it a name.
    const field = type.symbol?.declarations?.[0]?.parent
    const alias = field && this.ts.isPropertySignature(field) && field.parent.parent
    const shared = alias && this.ts.isTypeAliasDeclaration(alias) && /^Base/.test(alias.name.text)
    return shared ? pascal(field.name.text) : hint
  }

  define(type, path) {
    const wanted = path.replace(/((?:[A-Z][a-z0-9]+)+)\1(?![a-z])/g, '$1')
    let name = wanted
    for (let n = 2; Object.hasOwn(this.defs, name); n++) name = wanted + n
    this.defs[name] = {}
    this.named.set(type, { $ref: `#/$defs/${name}` })
    return name
  }

  union(type, hint) {
    const name = this.nameOf(this.checker.getNonNullableType(type), this.nameOf(type, hint))
    if (this.open.has(type)) {
      // It contains itself, so it needs a name to be referred to by.
      this.open.set(type, this.define(type, name))
      return this.named.get(type)
    }
    this.open.set(type, undefined)
    const objects = type.types.filter(part => this.isRecord(part))
    const labels = objects.length > 1 ? this.labels(objects) : new Map()
    const schema = merged(type.types.map(part => this.of(part, name + (labels.get(part) ?? ''))))
    const defined = this.open.get(type)
    this.open.delete(type)
    if (defined) this.defs[defined] = schema
    return defined ? this.named.get(type) : schema
  }

  isRecord(type) {
    const { Object: isObject } = this.ts.TypeFlags
    const pieces = type.isIntersection() ? type.types : [type]
    return pieces.every(piece => this.is(piece, isObject)) && !this.checker.isArrayLikeType(type)
  }

  // What tells each object of a union from the rest: its tags, or else a field of its own.
  labels(objects) {
    const fields = objects.map(type => new Map(type.getProperties()
      .filter(field => !(field.flags & this.ts.SymbolFlags.Optional))
      .map(field => [field.name, this.checker.getTypeOfSymbol(field)])))
    return new Map(objects.map((type, at) => {
      const differs = key => fields.some(other => other.get(key) !== fields[at].get(key))
      const keys = [...fields[at].keys()].filter(differs)
      const tags = keys.map(key => fields[at].get(key)).filter(tag => tag.isStringLiteral())
      const own = keys.find(key => fields.filter(other => other.has(key)).length === 1) ?? keys[0]
      return [type, pascal(tags.map(tag => tag.value).join(' ') || (own ?? ''))]
    }))
  }

  object(type, hint) {
    const fields = this.fields(type)
    if (!fields.length && this.checker.getIndexInfosOfType(type).length) {
      return this.body(type, hint, fields)
    }
    const name = this.define(type, this.nameOf(type, hint))
    this.defs[name] = this.body(type, name, fields)
    this.words[`def/${name}`] = { text: this.comment(type.aliasSymbol ?? type.symbol), fields: this.comments(fields) }
    return this.named.get(type)
  }

  // The first paragraph of a symbol's comment. The rest would triple the size of the catalogue.
  comment(symbol) {
    const whole = this.ts.displayPartsToString(symbol?.getDocumentationComment(this.checker))
    return whole.split(/\n\s*\n/)[0].replace(/\s+/g, ' ').trim()
  }

  comments(fields) {
    return Object.fromEntries(fields.map(field => [field.name, this.comment(field)]).filter(([, text]) => text))
  }

  fields(type) {
    return type.getProperties().filter(field => !String(field.escapedName).startsWith('__@'))
  }

  body(type, name, fields = this.fields(type)) {
    const schema = { type: 'object', properties: Object.create(null), required: [] }
    for (const field of fields) {
      const fieldType = this.checker.getTypeOfSymbol(field)
      if (this.parts(fieldType).some(part => this.isHostOnly(part))) continue
      schema.properties[field.name] = this.of(fieldType, name + pascal(field.name))
      const optional = field.flags & this.ts.SymbolFlags.Optional || this.mayBeAbsent(fieldType)
      if (!optional) schema.required.push(field.name)
    }
    const [index] = this.checker.getIndexInfosOfType(type)
    if (index) schema.additionalProperties = this.of(index.type, name + 'Value')
    if (!schema.required.length) delete schema.required
    if (index && !fields.length) delete schema.properties
    return schema
  }
}

// One schema for several, with literals gathered and those that a wider type covers left out.
function merged(schemas) {
  const flat = schemas.filter(Boolean).flatMap(schema => schema.anyOf ?? [schema])
  const texts = new Set(flat.map(schema => JSON.stringify(schema)))
  if (texts.has('{}')) return {}
  if (texts.has('{"const":true}') && texts.has('{"const":false}')) texts.add('{"type":"boolean"}')
  const distinct = [...texts].map(text => JSON.parse(text))
  const literals = distinct.flatMap(schema => schema.enum ?? ('const' in schema ? [schema.const] : []))
  const kept = [...new Set(literals)].filter(value => !texts.has(`{"type":"${typeof value}"}`))
  const members = distinct.filter(schema => !schema.enum && !('const' in schema))
  if (kept.length) members.unshift(kept.length > 1 ? { enum: kept } : { const: kept[0] })
  return members.length > 1 ? { anyOf: members } : members[0] ?? false
}

module.exports = { Schemas, pascal }
