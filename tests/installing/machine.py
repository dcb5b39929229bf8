"""A machine that has Python and git, but neither hooktypes nor a network."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tests.engine.harness import ENGINE
from tests.engine.model import bash
from tests.workspace import Workspace, call, module

UV = shutil.which("uv", path=sysconfig.get_path("scripts"))
DENIES = 'on(Bash.where(command="echo forbidden"), lambda a, e, n: Deny({})).refuse_on_failure()'
GUARD = module(DENIES.format('"not that"'))
# `teamwords` stands for any package that a guard imports.
IMPORTING_GUARD = module(DENIES.format("teamwords.REFUSAL"), "import teamwords")


def script_block(*lines):
    return "".join(f"# {line}\n" for line in ["/// script", *lines, "///"])


def write_wheel(folder, name, version, code, requires=(), pth=None):
    """A wheel with one module. It also puts the folder `pth` on the path."""
    info = f"{name}-{version}.dist-info"
    metadata = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    files = {
        f"{name}.py": code,
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *metadata, ""]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    if pth:
        files[f"{name}.pth"] = f"{pth}\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    path = Path(folder, f"{name}-{version}-py3-none-any.whl")
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        for inside, text in files.items():
            wheel.writestr(inside, text)
    return path


class Machine(Workspace):
    """`packages` is the fixture of that name. Its index folder is the only one in reach."""

    def __init__(self, root, packages):
        super().__init__(root)
        self.root, self.packages, self.bin = Path(root), packages, Path(root, "bin")
        self.bin.mkdir()
        (self.bin / "python3").symlink_to(os.path.realpath(sys.executable))
        self.enter("the project")

    def environment(self, *url):
        return super().environment(*url) | {
            "PATH": os.pathsep.join([str(self.bin), "/usr/bin", "/bin"]),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(self.packages.index),
            "PIP_NO_COMPILE": "0",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "UV_OFFLINE": "1",
            "UV_FIND_LINKS": str(self.packages.index),
            "UV_CACHE_DIR": str(self.packages.cache),
        }

    def enter(self, name):
        self.project = self.root / name
        self.project.mkdir(exist_ok=True)

    def get_uv(self):
        (self.bin / "uv").symlink_to(UV)

    def must(self, *argv):
        done = self.spawn(argv)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def make_venv(self, *requirements):
        self.must(UV, "venv", ".venv")
        self.must(UV, "pip", "install", self.packages.hooktypes, *requirements)

    def as_author(self, *arguments):
        """Runs hooktypes from the project's environment, or else from one outside of it."""
        own = self.project / ".venv/bin/hooktypes"
        return self.must(own if own.exists() else self.packages.author, *arguments)

    def commit(self):
        self.write(".gitignore", ".venv/\n__pycache__/\n")
        self.must("git", "init")
        self.must("git", "add", "--all")
        self.must("git", "-c", "user.name=t", "-c", "user.email=t@localhost", "commit", "-m", "m")

    def clone(self, name="a clone", *flags):
        self.must("git", "clone", *flags, self.project, self.root / name)
        self.enter(name)

    def add_worktree(self, name="a worktree"):
        self.must("git", "worktree", "add", "--detach", self.root / name)
        self.enter(name)

    def start_entry(self, settings=".claude/settings.json", event="PreToolUse"):
        """Starts the event's entry as the engine does, on a call that the guards refuse."""
        [group] = json.loads((self.project / settings).read_text())["hooks"][event]
        payload = self.tmp / "payload.json"
        if not payload.exists():
            payload.write_text(json.dumps(call(command="echo forbidden")))
        with payload.open() as stdin:
            return subprocess.Popen(
                group["hooks"][0]["command"],
                shell=True,
                cwd=self.tmp,
                env=self.environment() | {"CLAUDE_PROJECT_DIR": str(self.project)},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )

    def verdict(self, *settings):
        return verdict_of(self.start_entry(*settings))

    def calls(self, *commands, engine=ENGINE, flags=(), env=None):
        """What the model is told of each Bash command, in a session of the real engine."""
        argv = [engine, "-p", "go", *flags, "--allowedTools", "Bash"]
        self.session = self.spawn(argv, map(bash, commands), env=env)
        return [result["text"] for result in self.session.results]

    def follow_advice(self, message):
        """Runs the command that a refusal gives."""
        self.must("sh", "-c", re.search(r"in a terminal:\s+(.*)", message)[1])


def verdict_of(process):
    """The guard's reason or, if the entry refused by its status, what it said."""
    out, err = process.communicate(timeout=120)
    if process.returncode:
        return f"exit {process.returncode}: {err}"
    return json.loads(out)["hookSpecificOutput"]["permissionDecisionReason"]
