// Folds repeated definitions into one, and drops those that nothing refers to.

const REF = /"#\/\$defs\/(\w+)"/g

// Two definitions are one when their bodies and the last words of their names agree.
function identity(name, schema) {
  const word = name.match(/[A-Z][^A-Z]*$/)?.[0].replace(/\d+$/, '')
  return ['Input', 'Output'].includes(word) ? name : word + JSON.stringify(schema)
}

function tidy(catalog, defs) {
  for (let folded = true; folded; ) {
    const first = new Map()
    const twins = new Map()
    for (const [name, schema] of Object.entries(defs)) {
      const key = identity(name, schema)
      if (first.has(key)) twins.set(name, first.get(key))
      else first.set(key, name)
    }
    for (const name of twins.keys()) delete defs[name]
    const text = JSON.stringify([catalog, defs])
    ;[catalog, defs] = JSON.parse(text.replace(REF, (_, name) => `"#/$defs/${twins.get(name) ?? name}"`))
    folded = twins.size > 0
  }
  const referred = value => [...JSON.stringify(value).matchAll(REF)].map(found => found[1])
  const used = new Set(referred(catalog))
  for (const name of used) referred(defs[name]).forEach(inner => used.add(inner))
  return { ...catalog, defs: Object.fromEntries(Object.entries(defs).filter(([name]) => used.has(name))) }
}

module.exports = { tidy }
