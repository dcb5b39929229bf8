// Runs work outside every dispatch. Written by `hooktypes build`; do not edit.
//
// The engine charges a `$` call to the dispatch whose async context makes it, whichever hook the
// `$` came from. It aborts the call with that dispatch, and holds it to that dispatch's rules, such
// as that a drawing writes no state. The loop below starts as the module loads, so it is in none.

const jobs = []
let wake

export function detached(job) {
  return new Promise((resolve) => {
    jobs.push(async () => resolve((async () => job())()))
    wake()
  })
}

async function work() {
  for (;;) {
    // A job may have added another.
    if (!jobs.length) await new Promise((resolve) => (wake = resolve))
    for (const job of jobs.splice(0)) job()
  }
}

work()
