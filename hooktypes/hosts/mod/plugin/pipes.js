// Starts Python, and gives a way to send it text and read its output.
// Written by `hooktypes build`; do not edit.

import { CARRIER_MS } from "./children.js"

const LAUNCHER = "/hooks/hooktypes_launch.py"
const PIPE_EVENTS = /^process\.(open|spawn|send|read|end|signal|close)$/
// What Python prints goes to the debug log after this.
export const PRINTED = "python: "
// How the engine refuses to open pipes once it has begun to exit.
export const EXITING = /hooks module that made the call is no longer running/

// Whether an event is part of running a Python mod. A hook that heard it would wait for itself.
export function isPlumbing(event, e) {
  if (event === "process.hookEnv") return true
  if (event === "clock.sleep") return e.ms === CARRIER_MS
  if (event === "env.get") return e.name === "HOOKTYPES_PYTHON"
  if (event === "ui.log") return e.to === "debug" && e.text.startsWith(PRINTED)
  if (event === "fs.write") return /[\\/]hooktypes-mailbox-\w+\/\d+$/.test(e.path)
  return PIPE_EVENTS.test(event) && Boolean((e.subject ?? e).argv?.at(-1)?.endsWith(LAUNCHER))
}

export async function openPipes(host, command) {
  try {
    const { token } = await host.open(command)
    return {
      send: (text) => host.send({ token, text }),
      read: () => host.read({ token }),
      close: () => host.close({ token }),
    }
  } catch (error) {
    if (!host.spawn || !EXITING.test(error.message)) throw error
    return openMailbox(host, command)
  }
}

// Before the events of its exit, the engine ends every child with open pipes and opens no other.
// A spawned child has no input, so Python names a folder and reads numbered files from it.
async function openMailbox(host, { argv, env }) {
  const output = host.spawn({ argv, env: { ...env, HOOKTYPES_MAILBOX: "1" } })
  let folder
  let count = 0
  while (!folder) {
    const { done, value } = await output.next()
    if (done) throw new Error("it ended as it started")
    folder = /^mailbox (.+)$/m.exec(value.text)?.[1]
  }
  return {
    isForExit: true,
    send: (text) => host.write(`${folder}/${count++}`, `${text}\0`),
    read: () => output.next().then(({ done, value }) => (done ? { exit: value } : value)),
    close: () => output.return(),
  }
}
