"""`make demo`: type-checks the policy of `init`, then shows its verdicts in a repository."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.policy import POLICY
from tests.workspace import call

REPOSITORY = """
git init -qb fix && echo 'print(1)  # TODO' > app.py && echo KEY=secret > .env
printf '.env\\n__pycache__\\n' > .gitignore
git add . && git -c user.name=Demo -c user.email=demo@example.com commit -qm Start
"""
# Each part: its title, what is really run before it, and the commands that are only judged.
PARTS = [
    (
        "In a clean tree, on the branch fix",
        REPOSITORY,
        [
            "git reset --hard",
            "git push origin HEAD:main",
            """sudo sh -c 'git -C . pu"sh" origin fix -fu'""",
            "git commit -m 'Never git push --force'",
            "grep -r TODO .",
            "grep -r KEY .",
            "rm -rf build",
            "rm -rf /usr/local",
        ],
    ),
    (
        "After an edit to app.py",
        "echo 'print(2)' >> app.py",
        ["git reset --hard", "git stash && git reset --hard"],
    ),
]


def verdict(answer):
    own = answer.get("hookSpecificOutput")
    return f"{own['permissionDecision']}: {own['permissionDecisionReason']}" if own else "passes"


def show_verdicts(folder):
    where = {"cwd": folder, "env": {"PATH": os.environ["PATH"], "HOME": f"{folder}/home"}}
    Path(folder, "guard.py").write_text(POLICY)
    for title, preparation, commands in PARTS:
        subprocess.run(["sh", "-ec", preparation], check=True, **where)
        print(f"\n{title}:")
        for command in commands:
            argv = [sys.executable, "-m", "hooktypes", "run", "guard.py"]
            payload = json.dumps(call(command=command) | {"cwd": folder}).encode()
            answer = json.loads(subprocess.check_output(argv, input=payload, **where))
            print(f"  {command:46} -> {verdict(answer)}")


def main():
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    print(f"$ cat guard.py\n{POLICY}\n$ mypy --strict guard.py")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "guard.py").write_text(POLICY)
        mypy = [sys.executable, "-m", "mypy", "--strict", "guard.py"]
        subprocess.run(mypy, cwd=folder, check=True)
    print("\n$ hooktypes run guard.py")
    with tempfile.TemporaryDirectory() as folder:
        show_verdicts(folder)


if __name__ == "__main__":
    main()
