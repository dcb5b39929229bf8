"""Runs text in a real shell, in a scratch folder where `git` only logs its arguments."""

import shutil
import subprocess

_REAL = "bash zsh sh env cat xargs find timeout nohup nice tee head tail true stdbuf chmod"
_GIT = """#!/bin/sh
line=$(for word; do printf '%s\\037' "$word"; done)
printf '%s\\036' "$line" >> '{log}'
"""
_SUDO = """#!/bin/sh
while :; do case $1 in -u) shift 2;; --) shift; break;; -*) shift;; *) break;; esac; done
exec env "$@"
"""


class RealShell:
    def __init__(self, name, root):
        self._start = [name, "--norc" if name == "bash" else "-f", "-c"]
        self.programs, self.folder, self._log = root / "bin", root / "work", root / "log"
        self.programs.mkdir()
        self.folder.mkdir()
        for name in _REAL.split():
            (self.programs / name).symlink_to(shutil.which(name))
        for name, script in (("git", _GIT.format(log=self._log)), ("sudo", _SUDO)):
            (self.programs / name).write_text(script)
            (self.programs / name).chmod(0o755)

    def git_calls(self, text):
        """The arguments of each `git` that the text started."""
        self._log.write_text("")
        temporary = {"TMPDIR": str(self.folder), "TMPPREFIX": str(self.folder / "zsh")}
        subprocess.run(
            [*self._start, text],
            cwd=self.folder,
            env={"PATH": str(self.programs), "HOME": str(self.folder), **temporary},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
        )
        calls = self._log.read_text().split("\x1e")[:-1]
        return {tuple(call.split("\x1f")[:-1]) for call in calls}
