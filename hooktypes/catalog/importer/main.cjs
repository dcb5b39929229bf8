// node main.cjs DECLARATION...: prints the catalogue that the declarations describe, as JSON.
const path = require('node:path')
const { Schemas, pascal } = require('./schemas.cjs')
const { tidy } = require('./tidy.cjs')

// `npm exec` puts a package's commands on PATH, which leads back to the package.
const near = [process.cwd(), ...process.env.PATH.split(path.delimiter)]
const ts = require(require.resolve('typescript', { paths: near.slice(1).concat(near[0]) }))

const probePath = path.join(__dirname, 'probe.ts')
const options = { strict: true, lib: ['lib.es2023.d.ts'], types: [], skipLibCheck: true }
const program = ts.createProgram([...process.argv.slice(2), probePath], options)
const checker = program.getTypeChecker()
const probe = program.getSourceFile(probePath)
const schemas = new Schemas(ts, checker)

const [problem] = [...program.getSyntacticDiagnostics(), ...program.getSemanticDiagnostics(probe)]
if (problem) {
  const line = problem.file.getLineAndCharacterOfPosition(problem.start).line + 1
  const place = problem.file === probe ? '' : `${problem.file.fileName}:${line}: `
  console.error(place + ts.flattenDiagnosticMessageText(problem.messageText, ' '))
  process.exit(1)
}

const fieldsOf = type => new Map(type.getProperties().map(f => [f.name, checker.getTypeOfSymbol(f)]))
const probed = name => checker.getTypeAtLocation(probe.statements.find(s => s.name?.text === name).name)
const table = name => fieldsOf(probed(name))
const [args, results, chunks, envelopes, inputs, outputs] =
  ['Events', 'Results', 'Chunks', 'Envelopes', 'Inputs', 'Outputs'].map(table)

const without = (type, keys) => schemas.fields(type).filter(field => !keys.includes(field.name))

const bashOf = type => schemas.parts(type).find(part => fieldsOf(part).get('tool')?.value === 'Bash')
const ANY_TOOL_CALL = { type: 'object', additionalProperties: {} }

// A tool event is stored once, without its tools; the loader joins each tool to it.
function argumentsOf(name, type, hint) {
  const bash = bashOf(type)
  if (bash) {
    const shared = schemas.body(bash, hint, without(bash, [...fieldsOf(inputs.get('Bash')).keys()]))
    shared.properties.tool = { type: 'string' }
    const wire = envelopes.get(name.replace('classic.', ''))
    const moved = ['tool_name', 'tool_input', 'tool_use_id']
    const envelope = wire && schemas.body(wire, hint, without(wire, moved))
    if (envelope) schemas.defs.Envelope = envelope
    return { tools: 'spread', args: shared, envelope: envelope && { $ref: '#/$defs/Envelope' } }
  }
  const nested = fieldsOf(type).get('tool_input')?.flags & ts.TypeFlags.Unknown
  if (nested) return { tools: 'nested', args: schemas.body(type, hint) }
  return { args: schemas.of(type, hint + 'Input') }
}

function event(name) {
  const hint = pascal(name)
  return {
    ...argumentsOf(name, args.get(name), hint),
    result: schemas.of(results.get(name), hint + 'Result'),
    chunk: chunks.has(name) ? schemas.of(chunks.get(name), hint + 'Chunk') : undefined,
  }
}

function signature(call, hint, takesCallback) {
  const returned = call.getReturnType()
  if (returned.aliasSymbol?.name === 'HookStream') return []
  const value = checker.getAwaitedType(returned)
  const params = call.parameters.map(parameter => ({
    name: parameter.name,
    schema: bashOf(checker.getTypeOfSymbol(parameter))
      ? ANY_TOOL_CALL
      : schemas.of(checker.getTypeOfSymbol(parameter), hint + pascal(parameter.name)),
    optional: checker.isOptionalParameter(parameter.valueDeclaration),
    nullable: schemas.mayBeAbsent(checker.getTypeOfSymbol(parameter)),
  }))
  const returns = schemas.of(value, hint + 'Value')
  const crosses = returns !== false || schemas.isAbsent(value)
  const isServed = schema => schema && (takesCallback || !schema['x-callable'])
  if (!crosses || !params.every(({ schema }) => isServed(schema))) return []
  return [{ params, returns, nullable: schemas.mayBeAbsent(value), awaited: value !== returned }]
}

const callsOf = type => schemas.parts(type).flatMap(part => part.getCallSignatures())
const typeOf = symbol => checker.getTypeOfSymbol(symbol)

// An element's constructor takes one object, which holds its props, its callbacks and its children.
function element(name, constructor) {
  const given = typeOf(callsOf(constructor)[0].parameters[0])
  const fields = without(given, ['children'])
  const callbacks = fields.filter(field => callsOf(typeOf(field)).length)
  const callback = field => ({
    required: !schemas.mayBeAbsent(typeOf(field)),
    params: callsOf(typeOf(field))[0].parameters.map(each => schemas.of(typeOf(each), name + pascal(each.name))),
  })
  const children = schemas.parts(table('Drawn').get(name)).map(node => fieldsOf(node).get('children'))
  return {
    props: schemas.body(given, name, fields.filter(field => !callbacks.includes(field))),
    callbacks: Object.fromEntries(callbacks.map(field => [field.name, callback(field)])),
    children: children.some(type => type && !schemas.isAbsent(type)),
    surfaces: [],
  }
}

// Python serves the timers itself, so their callbacks never have to cross to JavaScript.
const TIMERS = ['clock.after', 'clock.every']

const catalog = { events: {}, tools: {}, api: {}, elements: {} }
const isClassic = name => name.startsWith('classic.')
const names = [...args.keys()].sort()
// Classic events and tool inputs first: a command hook reads little else.
for (const name of names.filter(isClassic)) catalog.events[name] = event(name)
for (const [name, type] of inputs) catalog.tools[name] = { input: schemas.of(type, pascal(name) + 'Input') }
for (const [name, type] of outputs) catalog.tools[name].output = schemas.of(type, pascal(name) + 'Output')
for (const name of ['tool.call', ...names]) catalog.events[name] ??= event(name)
for (const [noun, methods] of table('Api')) {
  for (const [method, type] of fieldsOf(methods)) {
    // `state` is generic over what each plugin declares, so the probe gives its plain form.
    const plain = noun === 'state' ? table('State').get(method) : type
    const calls = plain.getCallSignatures().filter(call => !call.typeParameters)
    const name = `${noun}.${method}`
    const signatures = calls.flatMap(call => signature(call, pascal(name), TIMERS.includes(name)))
    if (signatures.length) catalog.api[name] = signatures
  }
}
for (const [surface, constructors] of table('Surfaces')) {
  for (const [name, constructor] of fieldsOf(constructors)) {
    catalog.elements[name] ??= element(name, constructor)
    catalog.elements[name].surfaces.push(surface)
  }
}

function describeFields(type, prefix) {
  for (const field of type.getProperties()) schemas.words[prefix + field.name] = { text: schemas.comment(field) }
}
describeFields(probed('CommentedEvents'), 'event/')
describeFields(probed('Inputs'), 'tool/')
for (const [noun, methods] of table('Api')) describeFields(methods, `api/${noun}.`)

const tidied = tidy(catalog, schemas.defs)
const isWanted = ([key, { text, fields = {} }]) =>
  (text || Object.keys(fields).length) && (!key.startsWith('def/') || key.slice(4) in tidied.defs)
const words = Object.fromEntries(Object.entries(schemas.words).filter(isWanted))
process.stdout.write(JSON.stringify({ ...tidied, words, warnings: schemas.warnings }))
