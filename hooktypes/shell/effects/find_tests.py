"""The tests of `find`. Each gives None where it cannot tell."""

import os
import re
import stat
import time
from collections.abc import Callable
from math import ceil, floor

from hooktypes.shell.effects.job import Job
from hooktypes.shell.limits import Budget, Unreadable
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.records import NamedTuple
from hooktypes.shell.wildcards import text_fits

_WITHOUT_VALUE = (
    "-print -print0 -ls -delete -prune -quit -true -false -empty -readable -writable -executable"
    " -nouser -nogroup -depth -d -xdev -mount -follow -daystart -noleaf -warn -nowarn"
    " -ignore_readdir_race -noignore_readdir_race"
)
# These are options, which stand in the expression as tests that always hold.
_ALWAYS = "-true -maxdepth -mindepth -depth -d -xdev -mount -follow -daystart -noleaf -regextype"
_TYPES = {"f": stat.S_IFREG, "d": stat.S_IFDIR, "l": stat.S_IFLNK, "p": stat.S_IFIFO}
_TYPES |= {"s": stat.S_IFSOCK, "b": stat.S_IFBLK, "c": stat.S_IFCHR}
_ACCESSES = {"-readable": os.R_OK, "-writable": os.W_OK, "-executable": os.X_OK}
_SIZE_UNITS = {"": 512, "b": 512, "c": 1, "w": 2, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}


class Found(NamedTuple):
    """A path as `find` prints it, and in full."""

    shown: str
    path: str
    follows_link: bool

    def status(self) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=self.follows_link and os.path.exists(self.path))


Test = Callable[[Found], bool | None]


def arity(word: str) -> int:
    if word in _WITHOUT_VALUE.split() or not word.startswith("-"):
        return 0
    return 2 if word == "-fprintf" else 1


def test_for(name: str, value: str, job: Job) -> Test:
    if name in _ALWAYS.split() or name == "-false":
        return lambda found: name != "-false"
    test = None if UNKNOWN in value else _on_text(name, value, job) or _on_status(name, value, job)

    def answer(found: Found) -> bool | None:
        try:
            return test(found) if test else None
        except (OSError, Unreadable):
            return None

    return answer


def _on_text(name: str, value: str, job: Job) -> Test | None:
    fold: Callable[[str], str] = str.lower if name.startswith("-i") else str
    glob = fold(value)
    if name in ("-name", "-iname"):
        return lambda found: text_fits(glob, fold(os.path.basename(found.shown.rstrip("/"))))
    if name in ("-path", "-ipath", "-wholename", "-iwholename"):
        return lambda found: text_fits(glob, fold(found.shown))
    if name not in ("-regex", "-iregex"):
        return None
    from hooktypes.shell.effects.regexes import WHOLE_LINE, LinePattern

    is_extended = any(word == "-E" or word.endswith(("-extended", "egrep")) for word in job.words)
    if not is_extended and "-regextype" not in job.words:
        # The default is the syntax of Emacs, where these two need no backslash.
        value = re.sub(r"\\[+?]|\\.|[+?]", _toggled, value)
    case = "any" if name == "-iregex" else "exact"
    pattern = LinePattern([value], "extended" if is_extended else "basic", case)
    pattern.frame, budget = WHOLE_LINE, Budget()
    return lambda found: pattern.is_in(found.shown, budget)


def _toggled(token: re.Match[str]) -> str:
    return {"+": "\\+", "?": "\\?", "\\+": "+", "\\?": "?"}.get(token[0], token[0])


def _on_status(name: str, value: str, job: Job) -> Test | None:
    if name == "-type":
        wanted = [_TYPES.get(letter) for letter in value.split(",")]
        return lambda found: stat.S_IFMT(found.status().st_mode) in wanted
    if name == "-empty":
        return _is_empty
    if name in _ACCESSES:
        return lambda found: os.access(found.path, _ACCESSES[name])
    if name == "-perm" and (mode := re.fullmatch("([-/]?)([0-7]{1,4})", value)):
        return lambda found: _has_mode(found.status().st_mode, mode[1], int(mode[2], 8))
    if name == "-newer":
        return lambda found: found.status().st_mtime_ns > os.stat(job.path(value)).st_mtime_ns
    number = re.fullmatch(r"([-+]?)([0-9]{1,18})([bcwkMG]?)", value)
    if number is None or "-daystart" in job.words:
        return None
    sign, limit, now = number[1], int(number[2]), time.time()
    measures: dict[str, Callable[[os.stat_result], float]] = {
        "-size": lambda status: ceil(status.st_size / _SIZE_UNITS[number[3]]),
        "-mtime": lambda status: floor((now - status.st_mtime) / 86400),
        "-ctime": lambda status: floor((now - status.st_ctime) / 86400),
        "-atime": lambda status: floor((now - status.st_atime) / 86400),
        "-mmin": lambda status: (now - status.st_mtime) / 60,
    }
    if name not in measures:
        return None

    def compared(found: Found) -> bool:
        measure = measures[name](found.status())
        return {"+": measure > limit, "-": measure < limit, "": ceil(measure) == limit}[sign]

    return compared


def _has_mode(mode: int, sign: str, bits: int) -> bool:
    """`-` asks for all of the bits, `/` for any, and no sign for just those."""
    tests = {"-": mode & bits == bits, "/": not bits or mode & bits > 0}
    return tests.get(sign, stat.S_IMODE(mode) == bits)


def _is_empty(found: Found) -> bool:
    status = found.status()
    if stat.S_ISDIR(status.st_mode):
        return not os.listdir(found.path)
    return stat.S_ISREG(status.st_mode) and not status.st_size
