"""`hooktypes run` from an installed wheel, start to exit, beside the same guard done otherwise."""

import json
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from tests import conformance
from tests.benchmarks.timing import medians
from tests.wheel import ROOT, install

PEERS = {
    "hand": r"""
import json, re, sys
e = json.load(sys.stdin)
command = e["tool_input"].get("command", "")
if e["tool_name"] == "Bash" and re.search(r"\bgit\s+push\b", command):
    own = {"hookEventName": "PreToolUse"}
    if "--force" in command:
        own |= {"permissionDecision": "deny", "permissionDecisionReason": "no force pushes"}
    else:
        own["updatedInput"] = {**e["tool_input"], "command": command + " --dry-run"}
    print(json.dumps({"hookSpecificOutput": own}))
""",
    "cchooks": r"""
import re
from cchooks import create_context
c = create_context()
command = c.tool_input.get("command", "")
if c.tool_name == "Bash" and re.search(r"\bgit\s+push\b", command) and "--force" in command:
    c.output.deny("no force pushes")
""",
    "fasthooks": r"""
import re
from fasthooks import HookApp, deny
app = HookApp()
@app.pre_tool("Bash")
def guard(event):
    if re.search(r"\bgit\s+push\b", event.command) and "--force" in event.command:
        return deny("no force pushes")
app.run()
""",
}


def payload(padding=0):
    call = next(row for row in conformance.rows("payloads") if row.get("tool_name") == "Bash")
    arguments = {"command": "git push --force", "description": "x" * padding}
    return json.dumps({**call, "hook_event_name": "PreToolUse", "tool_input": arguments}).encode()


def runner(argv, data, extra_path=None):
    environment = {"PYTHONPATH": extra_path} if extra_path else {}

    def run():
        done = subprocess.run(argv, input=data, capture_output=True, env=environment)
        assert b"no force pushes" in done.stdout, done.stderr

    return run


def rows():
    with tempfile.TemporaryDirectory() as folder:
        python = install(folder, borrowed=("regress", "typing_extensions", "cchooks"))
        guard = Path(folder, "hooks", "guard.py")
        guard.parent.mkdir()
        guard.write_text((ROOT / "docs" / "examples" / "guard.py").read_text())
        ours = [python.with_name("hooktypes"), "run", guard]
        contenders = {"ours": runner(ours, payload())}
        for name, source in PEERS.items():
            script = Path(folder, f"with_{name}.py")
            script.write_text(source)
            # fasthooks has many dependencies, which are in this environment.
            extra = sysconfig.get_path("purelib") if name == "fasthooks" else None
            contenders[name] = runner([python, script], payload(), extra)
        slow = {"ours": contenders["ours"], "fasthooks": contenders.pop("fasthooks")}
        time, slow = medians(contenders, 201), medians(slow, 15)
        yield (
            "hooktypes run: time over a hand-written script",
            time["ours"] / time["hand"],
            "at most 1.25",
        )
        yield "hooktypes run: time over cchooks", time["ours"] / time["cchooks"], "below 1"
        yield "hooktypes run: time over fasthooks", slow["ours"] / slow["fasthooks"], "below 1"
        time = medians({size: runner(ours, payload(size << 20)) for size in (1, 10)}, 21)
        yield "hooktypes run: time for 10 MB over 1 MB", time[10] / time[1], "at most 12"
