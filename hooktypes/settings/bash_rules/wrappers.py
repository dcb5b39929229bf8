"""The wrappers that the engine takes off a command, and what is left."""

import os
import re
from collections.abc import Iterator
from itertools import dropwhile

from hooktypes.shell.programs import PROGRAMS

_TAKEN_OFF = (
    *("builtin", "chrt", "command", "doas", "env", "exec", "flock", "ionice", "ltrace"),
    *("nocorrect", "noglob", "nohup", "nsenter", "pkexec", "script", "setsid", "strace", "sudo"),
    *("taskset", "time", "timeout", "unshare", "watch", "xargs"),
)

_TIMEOUT = (
    r"timeout(?: +(?:--foreground|--preserve-status|--verbose|-v|-[ks] *[\w.+-]+"
    r"|--(?:kill-after|signal)[= ][\w.+-]+))*(?: +--)? +\d+(?:\.\d+)?[smhd]?"
)
# These wrappers come off only in the forms given; with any other option they stay.
_ACCEPTED_FORMS = {
    "command": re.compile(r"command(?: -p)*(?: --)? [^-]"),
    "time": re.compile(r"time(?: -p)?(?: --)? [^-]"),
    "timeout": re.compile(_TIMEOUT + " "),
}
_ASSIGNMENT = re.compile(r"""[A-Za-z_]\w*\+?=(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\])*[ \t]+""")
_HARMLESS_PREFIX = re.compile(
    rf"(?:{_TIMEOUT}|time|nice(?: +-n +-?\d+| +-\d+)?|stdbuf(?: +-[ioe][LN\d]+)+|nohup"
    r"|command(?: +-p)*(?! +-[vV])|builtin|noglob)(?: +--)?[ \t]+"
)

_OTHER_RUNNERS = (
    *("nice", "stdbuf", "chroot", "su", "runuser", "parallel", "busybox", "find", "awk"),
    *("eval", "source", ".", "trap", "sh", "bash", "zsh", "dash", "ksh", "fish"),
    *("python", "python3", "node", "perl", "ruby", "php"),
)


def runs_other_commands(program: str) -> bool:
    name = os.path.basename(program)
    return name in _TAKEN_OFF or name in _OTHER_RUNNERS


def unwrapped(argv: list[str]) -> Iterator[list[str]]:
    """The command that each wrapper runs, from the outside in."""
    while argv := _inner_command(argv):
        yield argv


def without_prefixes(text: str) -> Iterator[str]:
    """`text`, then what is left as assignments and runs of harmless wrappers come off."""
    while True:
        yield text
        rest = _strip_all(_HARMLESS_PREFIX, text)
        if rest == text:
            rest = _strip_all(_ASSIGNMENT, text)
        if rest == text:
            return
        text = rest


def _strip_all(prefix: re.Pattern[str], text: str) -> str:
    while found := prefix.match(text):
        text = text[found.end() :]
    return text


def _inner_command(argv: list[str]) -> list[str]:
    name = os.path.basename(argv[0]) if argv else ""
    form = _ACCEPTED_FORMS.get(name)
    if name not in _TAKEN_OFF or (form and not form.match(" ".join([name, *argv[1:]]))):
        return []
    wrapper = PROGRAMS[name]
    own_operands = wrapper.wraps or 0
    given = wrapper.split(argv[1:], own_operands + 1)
    if scripts := given.values(wrapper.scripts):
        return scripts[0].split()
    command = given.operands[own_operands:]
    if name in ("env", "sudo"):
        return list(dropwhile(lambda word: "=" in word or word == "-", command))
    return [*command[0].split(), *command[1:]] if command and name == "watch" else command
