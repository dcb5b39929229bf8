"""The same guard as a mod and as a command hook, timed by a plugin above both in one session."""

import json
import statistics
import tempfile

from tests.engine.model import bash
from tests.wheel import install
from tests.workspace import GUARD, Workspace

ROUNDS = 40
TIMER = """
export function register(on) {
  on("classic.PreToolUse", async ($, e, next) => {
    const start = performance.now()
    const { deny } = await next(e)
    return { deny: JSON.stringify([performance.now() - start, deny]) }
  })
}
"""


def rows():
    with tempfile.TemporaryDirectory() as folder:
        python, work = install(folder), Workspace(folder)
        work.write("timer/.claude-plugin/plugin.json", {"name": "timer"})
        work.write("timer/hooks/hooks.json", {"modules": ["./timer.js"]})
        work.write("timer/hooks/timer.js", TIMER)
        # Each guards a verb of its own, so that the two can take turns.
        work.write("as_mod.py", GUARD)
        work.write("as_command.py", GUARD.replace(r"s+push", r"s+pull"))
        work.hooktypes("build", "as_mod.py", "--out", "mod", "--python", python)
        work.hooktypes("install", "as_command.py", "--command", python.with_name("hooktypes"))
        steps = [bash("git push --force"), bash("git pull --force")] * ROUNDS
        session = work.run(steps, "--plugin-dir", "timer", "--plugin-dir", "mod")
    timed = [json.loads(each["text"][each["text"].index("[") :]) for each in session.results]
    assert len(timed) == len(steps)
    assert all(reason.endswith("no force pushes") for _, reason in timed)
    mod, command = (statistics.median(ms for ms, _ in timed[turn::2]) for turn in (0, 1))
    yield "a matched dispatch through a mod: time over a command hook", mod / command, "at most 0.2"
