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

// For a failure that Python could not report itself. A hook's id is its file and line.
export function tellOf({ host, hook, next }, cause, what = next.event) {
  tell(host, `${hook.id.split("#")[0]}: hook ${hook.name} failed on ${what}: ${cause}`)
}

// What a catch handler reads as `next.error`.
export function failureOf(message) {
  return message.startsWith(OVERRAN) ? { kind: "timeout" } : { kind: "throw", message }
}

// The refusal that stands for a failed guard, or undefined if the event must go on.
export function refusalOf({ hook, e, next, error, called }, pluginName) {
  const refusal = hook.refusals?.find(({ events }) => events.includes(next.event))
  if (!refusal || (called && !refusal.evenAfterNext)) return undefined
  // Refusing these makes the model go on, so a broken guard would never let the turn end.
  if (e.stop_hook_active || next.event === "classic.TeammateIdle") return undefined
  const why = hook.reason ?? `${pluginName}: ${hook.name} failed: ${error.message ?? "timed out"}`
  return JSON.parse(JSON.stringify(refusal.result), (_, value) => value ?? why)
}
