"""Keeps replayed hooks from changing today's files, for the sake of events that are long past.

It works by Python's audit events, so it stops mistakes, and is no sandbox: it does not see inside
an extension module, nor writes to a file that was opened while the module loaded.
"""

import os
import shlex
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hooktypes.guards.runs import RunsOnly

# Guards often ask these about the project, and none of them changes anything.
_HARMLESS = RunsOnly(
    *("echo", "printf", "true", "pwd", "ls", "cat", "head", "tail", "wc", "grep", "which", "sleep"),
    *("git status|diff|log|show|rev-parse|rev-list|ls-files|check-ignore", "git merge-base"),
    "git branch --show-current",
)
# Each event that changes files, with how many of its first arguments are paths.
_CHANGES = {
    **dict.fromkeys(("os.rename", "os.link", "os.symlink"), 2),
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.utime"), 1),
    **dict.fromkeys(("os.chmod", "os.chown", "shutil.rmtree", "sqlite3.connect", "open"), 1),
}
# Each event that starts a program, with the place of the command among its arguments.
_STARTS = {"os.system": 0, "subprocess.Popen": 1, "os.exec": 1, "os.posix_spawn": 1, "os.spawn": 2}
_CONNECTS = ("socket.connect", "socket.sendto")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD_LIBRARY = (sysconfig.get_path("stdlib") + os.sep, "<frozen ")


class Fence:
    """While it is `up`, a hook may write only in a temporary folder of the fence's own."""

    def __init__(self, is_open: bool) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="hooktypes-replay-")
        tempfile.tempdir = os.environ["TMPDIR"] = os.path.realpath(self._scratch.name)
        # Otherwise `git status` refreshes the index, and an import leaves a cache.
        os.environ["GIT_OPTIONAL_LOCKS"] = "0"
        sys.dont_write_bytecode = True
        self._attempts: list[str] | None = None
        if not is_open:
            sys.addaudithook(self._audit)

    @contextmanager
    def up(self) -> Iterator[list[str]]:
        """Gives a list of what was stopped, each in words that follow "would"."""
        self._attempts = []
        try:
            yield self._attempts
        finally:
            self._attempts = None

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._attempts is None:
            return
        if (attempt := _attempt(event, arguments)) and not _is_our_own_work():
            self._attempts.append(attempt)
            raise PermissionError(f"replay does not let a hook {attempt}")


def _attempt(event: str, arguments: tuple[Any, ...]) -> str | None:
    if event in _STARTS:
        words = arguments[_STARTS[event]]
        words = [words] if isinstance(words, str | bytes | os.PathLike) else words
        argv = list(map(os.fsdecode, words))
        is_shell_text = event == "os.system" or argv[:2] == ["/bin/sh", "-c"]
        command = argv[-1] if is_shell_text else shlex.join(argv)
        return None if _HARMLESS.matches(command) else f"run `{command}`"
    if event in _CONNECTS:
        return f"connect to {arguments[1]}"
    if event not in _CHANGES or (event == "open" and not arguments[2] & _WRITING):
        return None
    paths = (
        os.fsdecode(each) for each in arguments[: _CHANGES[event]] if not isinstance(each, int)
    )
    return next((f"change {path}" for path in paths if not _is_free(event, path)), None)


def _is_free(event: str, path: str) -> bool:
    if path in (os.devnull, "/dev/stdout", "/dev/stderr", ":memory:"):
        return True
    # `makedirs(exist_ok=True)` tries anyway, and `rmtree`, which was let in, names files by
    # their folder's descriptor.
    if (event == "os.mkdir" and os.path.isdir(path)) or _is_called_by("_rmtree_safe_fd"):
        return True
    return (os.path.realpath(path) + os.sep).startswith(tempfile.gettempdir() + os.sep)


def _is_called_by(function: str) -> bool:
    return any(name.startswith(function) for _, name in _callers())


def _is_our_own_work() -> bool:
    """Matchers start git, and run a slow regex in a child process."""
    files = (file for file, _ in _callers() if file != __file__)
    outside = (f for f in files if "-packages" in f or not f.startswith(_STANDARD_LIBRARY))
    return next(outside, "").startswith(_PACKAGE)


def _callers() -> Iterator[tuple[str, str]]:
    frame: Any = sys._getframe(1)
    while frame is not None:
        yield frame.f_code.co_filename, frame.f_code.co_name
        frame = frame.f_back
