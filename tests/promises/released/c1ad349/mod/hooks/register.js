// Written by `hooktypes build`; do not edit. The hooks themselves are Python functions.

import { Bridge } from "./bridge.js"

const settings = {"name": "mod", "hookMs": 10000, "catchMs": 1000, "python": "python3", "build": "98e0b1f27d7e6909"}

const hooks = [
  {"id": "mod.py:11", "name": "guard", "envelope": true, "alwaysRefuses": true, "refusals": [{"events": ["classic.PreToolUse"], "result": {"deny": null}, "evenAfterNext": true}]},
  {"id": "mod.py:17", "name": "count"},
  {"id": "mod.py:22", "name": "caught", "hasHandler": true, "refusals": [{"events": ["tool.call"], "result": {"deny": null}, "evenAfterNext": false}]},
  {"id": "mod.py:28", "name": "fails", "alwaysRefuses": true, "reason": "it failed", "refusals": [{"events": ["tool.call"], "result": {"deny": null}, "evenAfterNext": false}]},
  {"id": "mod.py:34", "name": "shout"},
  {"id": "mod.py:39", "name": "end"},
]

function host($) {
  return {
    root: () => $.plugin.root,
    chosenPython: () => $.env.get("HOOKTYPES_PYTHON"),
    hookEnv: () => $.process.hookEnv(),
    projectRoot: () => $.session.root(),
    open: (request) => $.process.open(request),
    send: (request) => $.process.send(request),
    read: (request) => $.process.read(request),
    close: (request) => $.process.close(request),
    log: (text, options) => $.ui.log(text.slice(0, 2000) || " ", options),
    envelope: async () => ({ cwd: await $.session.cwd(), session_id: await $.session.id() }),
    spawn: (request) => $.process.spawn(request),
    write: (path, text) => $.fs.write(path, text),
    api: {
      "env.get": (first, ...rest) => {
        if (first === "WORD") return $.env.get("WORD")
        throw new Error(`${JSON.stringify(first)} was not seen when the plugin was built`)
      },
      "fs.write": (...rest) => $.fs.write(...rest),
      "state.get": (first, ...rest) => {
        if (first.plugin === "mod" && first.key === "calls") return $.state.get({ plugin: "mod", key: "calls", id: first.id })
        throw new Error(`${JSON.stringify(first)} was not seen when the plugin was built`)
      },
      "state.set": (first, ...rest) => {
        if (first.plugin === "mod" && first.key === "calls") return $.state.set({ plugin: "mod", key: "calls", id: first.id }, rest[0], rest[1])
        throw new Error(`${JSON.stringify(first)} was not seen when the plugin was built`)
      },
    },
  }
}

export function register(on, options) {
  const python = new Bridge(settings, hooks, options)
  on("classic.PreToolUse", {"command": new RegExp("\\bforbidden\\b|[^\\x00-\\x7f]", "u"), "tool": "Bash"}, ($, e, next) => python.hook(host($), hooks[0], e, next))
    .catch(($, e, next) => python.hook(host($), hooks[0], e, next))
  on("tool.call", {"command": ["echo count", new RegExp("^echo COUNT", "i")], "tool": "Bash"}, ($, e, next) => python.hook(host($), hooks[1], e, next))
    .catch(($, e, next) => python.hook(host($), hooks[1], e, next))
  on("tool.call", {"command": "echo caught", "tool": "Bash"}, ($, e, next) => python.hook(host($), hooks[2], e, next))
    .catch(($, e, next) => python.hook(host($), hooks[2], e, next))
  on("tool.call", {"command": "echo fails", "tool": "Bash"}, ($, e, next) => python.hook(host($), hooks[3], e, next))
    .catch(($, e, next) => python.hook(host($), hooks[3], e, next))
  on("turn.step", async function* ($, e, next) { return yield* python.stream(host($), hooks[4], e, next) })
    .catch(async function* ($, e, next) { return yield* python.stream(host($), hooks[4], e, next) })
  on("session.end", ($, e, next) => python.hook(host($), hooks[5], e, next))
    .catch(($, e, next) => python.hook(host($), hooks[5], e, next))
}
