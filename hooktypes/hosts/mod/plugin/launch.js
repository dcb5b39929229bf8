// Says which commands may start the plugin's Python, and what to do when none does.
// Written by `hooktypes build`; do not edit.

// The first start on a machine may wait for uv to download Python and packages.
export const START_MS = 120_000
export const SLOW_START_MS = 5_000
export const SLOW_START =
  "waiting for Python to start; the first time on a machine it may download packages, for up to 2 minutes"

const LAUNCHER = "/hooks/hooktypes_launch.py"
const USUAL = [["python3"], ["python"], ["uv", "run", "--no-project", "--python", ">=3.11"]]

// The commands to try, in order.
export async function commands(host, settings) {
  const chosen = (await host.chosenPython().catch(() => undefined)) || settings.python
  const env = chosen ? { HOOKTYPES_PYTHON: chosen } : undefined
  return (chosen ? [[chosen]] : USUAL).map((start) => ({
    argv: [...start, host.root() + LAUNCHER],
    env,
  }))
}

// The launcher ends with status 3 when it has tried all that it can, and has said what to run.
export function isFinal(reason) {
  return reason.includes("ended with status 3: ")
}

export function advice(reasons) {
  // A whole launcher never ends well before it has answered.
  if (reasons.some((reason) => reason.endsWith("ended with status 0"))) {
    return `Python did nothing, so ${LAUNCHER.slice(1)} may be cut off; run \`hooktypes build\` again`
  }
  const fix = "install uv, or install Python 3.11 or later and name it in HOOKTYPES_PYTHON"
  return reasons.find(isFinal) ?? `${reasons.join("; ")}; ${fix}`
}
