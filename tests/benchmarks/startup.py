"""`hooktypes run` from an installed wheel, start to exit, beside a guard written otherwise."""

import json
import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from tests import conformance
from tests.benchmarks.timing import medians
from tests.policy import POLICY
from tests.wheel import install
from tests.workspace import README_GUARD

BORROWED = (
    "regress",
    "typing_extensions",
    "cchooks",
    "pathspec",
    "tree_sitter",
    "tree_sitter_bash",
)
PEERS = {
    "hand": r"""
import json, re, sys
e = json.load(sys.stdin)
command = e["tool_input"].get("command", "")
if e["tool_name"] == "Bash" and re.search(r"\bgit\s+push\b", command) and "--force" in command:
    own = {"permissionDecision": "deny", "permissionDecisionReason": "no force pushes"}
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **own}}))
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
# The peers' guard, with one more line in its function.
GUARD = r"""
import re
from hooktypes import Api, Deny, On%s
from hooktypes.events.pre_tool_use import Bash
%s
def register(on: On) -> None:
    @on(Bash.where(command=re.compile(r"\bgit\s+push\b"))).guard
    async def guard(api: Api, e: Bash) -> Deny | None:
        %s
        return Deny("no force pushes") if "--force" in e.command else None
"""
MODULES = {
    "plain": GUARD % ("", "", ""),
    "logs": GUARD % ("", "", "api.ui.log(e.command)"),
    "counts": GUARD
    % (
        ", Atom, update",
        'count = Atom[int]("count", 0)',
        "await update(api, count, lambda n: n + 1)",
    ),
    "readme": README_GUARD,
    "policy": POLICY,
}
PUSH, UNRELATED = "git push --force", "npm test"
PARSED = 'for f in *.py; do echo "$f: $(wc -l < "$f")"; done'
# Each row: the work, its module and its command, and its target.
WORK = [
    ("an event that no hook matches", "plain", UNRELATED, "at most 1.35"),
    ("a guard that denies", "plain", PUSH, ""),
    ("a guard that calls api.ui.log", "logs", PUSH, "at most 1.75"),
    ("a guard that updates an atom", "counts", PUSH, "at most 2.3"),
    ("the README's module, an unrelated command", "readme", UNRELATED, "at most 1.4"),
    ("the README's module, a command that is parsed", "readme", PUSH, "at most 2.8"),
    ("the ten-line policy, an unrelated command", "policy", "go test ./...", "at most 1.6"),
    ("the ten-line policy, a command that is parsed", "policy", PARSED, "at most 2.8"),
    ("the ten-line policy, a command that asks git", "policy", "git reset --hard", "at most 4"),
]


def _environment(folder):
    return {"HOME": folder, "PATH": os.environ["PATH"]}


def runner(argv, command, folder, padding=0, **environment):
    call = next(row for row in conformance.rows("payloads") if row.get("tool_name") == "Bash")
    own = {"command": command, "description": "x" * padding}
    payload = {**call, "hook_event_name": "PreToolUse", "cwd": folder, "tool_input": own}
    data, environment = json.dumps(payload).encode(), _environment(folder) | environment

    def run():
        done = subprocess.run(argv, input=data, capture_output=True, env=environment, check=True)
        assert (b"no force pushes" in done.stdout) == (command == PUSH), done.stderr
        assert command == PUSH or b"permissionDecision" not in done.stdout, done.stdout
        assert b"failed" not in done.stdout, done.stderr

    return run


def rows():
    with tempfile.TemporaryDirectory() as folder:
        python = install(folder, borrowed=BORROWED)
        files = {name: Path(folder, f"with_{name}.py") for name in MODULES | PEERS}
        for name, source in (MODULES | PEERS).items():
            files[name].write_text(source)

        git = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.com"]
        Path(folder, ".gitignore").write_text("/env/\n*.whl\n")
        for words in ("init -qb feature", "add .", "commit -qm start"):
            subprocess.run([*git, *words.split()], env=_environment(folder), check=True)

        def ours(name, command, padding=0):
            argv = [python.with_name("hooktypes"), "run", files[name]]
            return runner(argv, command, folder, padding)

        def peer(name, command, **environment):
            return runner([python, files[name]], command, folder, **environment)

        contenders = {work: ours(name, command) for work, name, command, _ in WORK}
        contenders |= {command: peer("hand", command) for _, _, command, _ in WORK}
        time = medians(contenders | {"cchooks": peer("cchooks", UNRELATED)}, 151)
        for work, _, command, target in WORK:
            yield f"{work}: time over a bare script", time[work] / time[command], target
        unmatched = WORK[0][0]
        yield f"{unmatched}: time over cchooks", time[unmatched] / time["cchooks"], "below 1"
        # fasthooks has many dependencies, which are in this environment.
        theirs = peer("fasthooks", PUSH, PYTHONPATH=sysconfig.get_path("purelib"))
        time = medians({"ours": ours("plain", PUSH), "theirs": theirs}, 15)
        yield "a guard that denies: time over fasthooks", time["ours"] / time["theirs"], "below 1"
        time = medians({size: ours("plain", PUSH, size << 20) for size in (1, 10)}, 21)
        yield "a payload of 10 MB: time over one of 1 MB", time[10] / time[1], "at most 12"
