"""The scene of `repository.jsonl` in a scratch folder, and what real bash and git do to it."""

import os
import shutil
import subprocess
from pathlib import Path
from unittest import mock

from hooktypes.guards.tool_calls import Call

STATES = ("dirty-main", "clean-main", "dirty-feature", "clean-feature")
_SCRIPT = Path(__file__).parents[1] / "data" / "repository.sh"


class Scene:
    def __init__(self, folder, state):
        self.folder = Path(folder).resolve() / state / "scene"
        self.project, self._saved = self.folder / "project", self.folder.with_name("saved")
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder / "home"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": str(self.folder.parent),
            "CLAUDE_PROJECT_DIR": str(self.project),
        }
        self.folder.mkdir(parents=True)
        subprocess.run(["bash", _SCRIPT, self.folder, state], env=self.environment, check=True)
        # The sample hooks would be most of what is copied.
        for hooks in (self.project / ".git" / "hooks", self.folder / "remote.git" / "hooks"):
            shutil.rmtree(hooks, ignore_errors=True)
        shutil.copytree(self.folder, self._saved, symlinks=True)
        self._before = None

    def judge(self, matcher, command):
        """The matcher's verdict, by way of its shortcut."""
        call = Call("Bash", {"command": command}, str(self.project))
        with mock.patch.dict(os.environ, self.environment, clear=True):
            verdict = matcher.judge_call(call)
            assert verdict.answer is False or not matcher.rules_out(call), command
        return verdict

    def bash(self, command):
        return subprocess.run(
            ["bash", "-c", command],
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def restore(self):
        shutil.rmtree(self.folder)
        shutil.copytree(self._saved, self.folder, symlinks=True)

    def really(self, command):
        """Whether the command succeeds, whether it loses content, and whether it moves main."""
        self._before = self._before or (self._content(), self._mains())
        content, mains = self._before
        try:
            succeeded = self.bash(command).returncode == 0
            return succeeded, bool(content - self._content()), mains != self._mains()
        finally:
            self.restore()

    def _git(self, *arguments):
        argv = ["git", *map(str, arguments)]
        options = {"cwd": self.folder, "env": self.environment, "text": True}
        return subprocess.run(argv, capture_output=True, **options).stdout

    def _mains(self):
        stores = ("project/.git", "remote.git")
        return [self._git("--git-dir", each, "rev-parse", "refs/heads/main") for each in stores]

    def _content(self):
        """Each line of text in a file, an index, a stash or a commit that can be reached."""
        lines = set()
        for folder, names, files in os.walk(self.folder):
            names[:] = set(names) - {".git", "remote.git", "build", "node_modules"}
            for path in (Path(folder, name) for name in files if not name.startswith(".git")):
                lines.update(path.read_text(errors="replace").splitlines())
        patch = ("--format=", "--no-renames", "-p", "-m")
        for store in ("project/.git", "remote.git"):
            stashes = self._git("--git-dir", store, "rev-list", "-g", "refs/stash", "--").split()
            refs = ("--branches", "--tags", "--exclude=refs/*", "--all", *stashes)
            lines.update(_added(self._git("--git-dir", store, "log", *patch, *refs)))
        for checkout in ("project", "topic"):
            lines.update(_added(self._git("-C", checkout, "diff", "--cached", "--no-renames")))
        return lines


def _added(patch):
    return (line[1:] for line in patch.splitlines() if line[:1] == "+" and line[:3] != "+++")
