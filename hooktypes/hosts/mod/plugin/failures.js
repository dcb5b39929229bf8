// Tells the user of a failure, and says what a failed guard answers.
// Written by `hooktypes build`; do not edit.

import { OVERRAN } from "./exchange.js"
import { EXITING } from "./pipes.js"

const told = new Set()

// The user sees each failure once, and the debug log has it every time. Only the log hears that
// Python cannot be started because the engine is exiting or reloading the plugin.
export function tell(host, text) {
  if (!text) return
  host.log(text, told.has(text) || EXITING.test(text) ? { to: "debug" } : undefined)
  if (told.size >= 100) told.delete(told.values().next().value)
  told.add(text)
}

// For a failure that Python could not report itself. A hook's id is its file and line at the time
// of the build, and `place` is where Python last found it.
export function tellOf({ host, hook, next }, cause, what = next.event) {
  tell(host, `${hook.place ?? hook.id.split("#")[0]}: hook ${hook.name} failed on ${what}: ${cause}`)
}

// What a catch handler reads as `next.error`.
export function failureOf(message) {
  return message.startsWith(OVERRAN) ? { kind: "timeout" } : { kind: "throw", message }
}

// The refusal that stands for a failed guard, or undefined if the event must go on. The rules in
// `hook.refusals` come from failure_policy.py, which explains each field.
export async function refusalOf({ hook, e, next, beneath, called }, reason) {
  const rule = hook.refusals?.find(({ events }) => events.includes(next.event))
  if (!rule || (rule.unless && e[rule.unless])) return undefined
  if ((called || beneath.latest) && !rule.evenAfterNext) return undefined
  const refusal = JSON.parse(JSON.stringify(rule.result), (_, value) => value ?? reason)
  if (!rule.asksBeneath) return refusal
  // The refusal outranks any verdict from beneath, and all else that was said there is kept.
  const { allow, ask, defer, updatedInput, ...kept } = (await beneath.skip().next()).value ?? {}
  if (kept.block && refusal.block) refusal.block += `\n${kept.block}`
  return { ...kept, ...refusal }
}
