"""A project with secrets and generated files, in which real programs run."""

import os
import shutil
import subprocess
from pathlib import Path

from hooktypes import Reads, Writes

READS = Reads(".env*", "!.env.example", "/conf/prod.yml")
WRITES = Writes("/uv.lock", "/migrations/")


def lines(block):
    return [line.replace("⏎", "\n") for line in block.strip().split("\n")]


def bash(command, folder):
    return {"tool": "Bash", "command": command, "cwd": str(folder)}


def reads(path, folder):
    return {"tool": "Read", "file_path": str(path), "cwd": str(folder)}


class Scene:
    """The project of `effects.jsonl`, with a scratch home beside it."""

    def __init__(self, root):
        self.project, self.home, self._copy = root / "project", root / "home", root / "copy"
        self.project.mkdir()
        self.home.mkdir()
        script = Path(__file__).parents[1] / "data" / "effects.sh"
        self.run(f"bash {script} . && git repack -adq").check_returncode()
        shutil.rmtree(self.project / ".git" / "hooks", ignore_errors=True)
        self._copied = None

    def run(self, command, folder=None):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LC_ALL": "C"}
        environment |= {"GIT_CONFIG_NOSYSTEM": "1", "EMAIL": "tester@example.com"}
        environment |= {"GIT_AUTHOR_NAME": "Tester", "GIT_COMMITTER_NAME": "Tester"}
        return subprocess.run(
            ["bash", "--norc", "-c", command],
            cwd=folder or self.project,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
        )

    def call(self, command):
        return bash(command, self.project)

    def shows(self, command):
        """Whether the command really prints a secret."""
        return b"CANARY" in self.run(command, self._fresh_copy()).stdout

    def changes(self, command):
        """Whether the command really changes a generated file."""
        self.run(command, self._fresh_copy())
        return _generated(self._copy) != _generated(self.project)

    def _fresh_copy(self):
        if self._copied != _listing(self._copy):
            shutil.rmtree(self._copy, ignore_errors=True)
            shutil.copytree(self.project, self._copy, symlinks=True)
            self._copied = _listing(self._copy)
        return self._copy


def _listing(root):
    paths = (f"{folder}/{name}" for folder, _, files in os.walk(root) for name in ["", *files])
    return {path: os.lstat(path).st_ctime_ns for path in paths}


def _generated(root):
    paths = [root / "uv.lock", root / "migrations", *root.glob("migrations/**/*")]
    there = (path for path in paths if path.exists())
    return {path.relative_to(root): path.is_file() and path.read_bytes() for path in there}
