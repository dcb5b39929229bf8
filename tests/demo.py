"""`make demo`: checks the example guard's types, then feeds it recorded payloads."""

import json
import subprocess
import sys
import tempfile

from tests.conformance import rows
from tests.wheel import ROOT, install
from typetests.checkers import command

GUARD = ROOT / "docs" / "examples" / "guard.py"


def payloads():
    """Recorded Bash calls, the last two with a push in place of their command."""
    calls = [row for row in rows("payloads") if row["hook_event_name"] == "PreToolUse"]
    first, *others = [call for call in calls if call["tool_name"] == "Bash"][:3]
    pushes = ("git push --force origin main", "git push origin main")
    return [first, *others, *({**first, "tool_input": {"command": push}} for push in pushes)]


def verdict(answer):
    own = answer.get("hookSpecificOutput", {})
    if "permissionDecision" in own:
        return f"{own['permissionDecision']}: {own['permissionDecisionReason']}"
    return f"rewritten: {own['updatedInput']['command']}" if "updatedInput" in own else "untouched"


def main():
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        python = install(folder)
        print(f"$ mypy --strict {GUARD.relative_to(ROOT)}")
        subprocess.run([*command("mypy", python), "--strict", GUARD], cwd=folder, check=True)
        print(f"\n$ hooktypes run {GUARD.relative_to(ROOT)}")
        for payload in payloads():
            argv = [python.with_name("hooktypes"), "run", GUARD]
            answer = subprocess.check_output(argv, input=json.dumps(payload).encode())
            print(f"{payload['tool_input']['command']:36} -> {verdict(json.loads(answer))}")


if __name__ == "__main__":
    main()
