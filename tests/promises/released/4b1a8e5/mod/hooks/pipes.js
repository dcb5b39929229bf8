// Starts Python, and gives a way to send it text and read its output.
// Written by `hooktypes build`; do not edit.

const LAUNCHER = "/hooks/hooktypes_launch.py"
const PIPE_EVENTS = /^process\.(open|spawn|send|read|end|signal|close)$/

// The start and the pipes of a mod's Python. To hear of these, Python would need them first.
export function isPlumbing(event, e) {
  if (event === "env.get") return e.name === "HOOKTYPES_PYTHON"
  if (event === "fs.write") return /[\\/]hooktypes-mailbox-\w+\/\d+$/.test(e.path)
  const { argv } = PIPE_EVENTS.test(event) ? (e.subject ?? e) : {}
  return argv?.length === 2 && argv[1].endsWith(LAUNCHER)
}

export async function openPipes(host, program) {
  const argv = [program, host.root() + LAUNCHER]
  try {
    const { token } = await host.open({ argv })
    return {
      send: (host, text) => host.send({ token, text }),
      read: (host) => host.read({ token }),
      close: (host) => host.close({ token }),
    }
  } catch (error) {
    if (!host.spawn || !/no longer running/.test(error.message)) throw error
    return openMailbox(host, argv)
  }
}

// Before the events of its exit the engine ends every held child, and opens no other. A spawned
// one has no input, so Python names a folder, and takes numbered files from it.
async function openMailbox(host, argv) {
  const output = host.spawn({ argv, env: { HOOKTYPES_MAILBOX: "1" } })
  let folder
  let count = 0
  while (!folder) {
    const { done, value } = await output.next()
    if (done) throw new Error("it ended as it started")
    folder = /^mailbox (.+)$/m.exec(value.text)?.[1]
  }
  return {
    send: (host, text) => host.write(`${folder}/${count++}`, `${text}\0`),
    read: () => output.next().then(({ done, value }) => (done ? { exit: value } : value)),
    close: () => output.return(),
  }
}
