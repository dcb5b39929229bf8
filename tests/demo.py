"""`make demo`: checks the example guard's types, then shows its verdicts on some commands."""

import json
import subprocess
import sys
import tempfile

from tests.conformance import rows
from tests.wheel import ROOT

GUARD = ROOT / "docs" / "examples" / "guard.py"
COMMANDS = [
    "git push --force origin main",
    """cd app && sudo sh -c 'git -C . pu"sh" origin main -fu'""",
    "git commit -m 'Explain why git push --force is banned'",
    "git push --force-with-lease && ls",
    "grep KEY config/../.env.local",
    "cp .env.example /tmp/example",
]


def payload(command):
    """A recorded Bash call, with this command in place of its own."""
    calls = (row for row in rows("payloads") if row["hook_event_name"] == "PreToolUse")
    recorded = next(call for call in calls if call["tool_name"] == "Bash")
    return json.dumps({**recorded, "tool_input": {"command": command}}).encode()


def verdict(answer):
    own = answer.get("hookSpecificOutput")
    return f"{own['permissionDecision']}: {own['permissionDecisionReason']}" if own else "passes"


def main():
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    print(f"$ mypy --strict {GUARD.relative_to(ROOT)}")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "mypy", "--strict", GUARD], cwd=folder, check=True)
    print(f"\n$ hooktypes run {GUARD.relative_to(ROOT)}")
    for command in COMMANDS:
        argv = [sys.executable, "-m", "hooktypes", "run", GUARD]
        answer = json.loads(subprocess.check_output(argv, input=payload(command)))
        print(f"{command:58} -> {verdict(answer)}")


if __name__ == "__main__":
    main()
