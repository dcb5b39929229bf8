"""Programs that run another command, and what is left when they are taken off."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple


class _Wrapper(NamedTuple):
    valued: str = ""  # the options that take a value
    operands: int = 0  # words between the options and the command
    script: str = ""  # the options whose value is itself the command


_WRAPPERS = {
    "builtin": _Wrapper(),
    "chrt": _Wrapper(operands=1),
    "command": _Wrapper(),
    "doas": _Wrapper("-u -C -a"),
    "env": _Wrapper("-u -C --unset --chdir", script="-S --split-string"),
    "exec": _Wrapper("-a"),
    "flock": _Wrapper("-w -E --timeout --wait --conflict-exit-code", 1, "-c --command"),
    "ionice": _Wrapper("-c -n -p -P -u --class --classdata"),
    "ltrace": _Wrapper("-a -e -l -n -o -p -s -u"),
    "nocorrect": _Wrapper(),
    "noglob": _Wrapper(),
    "nohup": _Wrapper(),
    "nsenter": _Wrapper("-t -S -G --target --setuid --setgid"),
    "pkexec": _Wrapper("--user"),
    "script": _Wrapper(operands=1, script="-c --command"),
    "setsid": _Wrapper(),
    "strace": _Wrapper("-a -b -e -E -I -o -O -p -P -s -S -u -X"),
    "sudo": _Wrapper(
        "-u -g -h -p -r -t -C -D -R -T -U --user --group --host --prompt --role --type"
        " --close-from --chdir --chroot --command-timeout --other-user"
    ),
    "taskset": _Wrapper(operands=1),
    "time": _Wrapper(),
    "timeout": _Wrapper("-k -s --kill-after --signal", operands=1),
    "unshare": _Wrapper("-R -w -S -G --root --wd --setuid --setgid"),
    "watch": _Wrapper("-n --interval"),
    "xargs": _Wrapper(
        "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"
    ),
}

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
    return name in _WRAPPERS or name in _OTHER_RUNNERS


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
    wrapper, rest = _WRAPPERS.get(name), argv[1:]
    form = _ACCEPTED_FORMS.get(name)
    if wrapper is None or (form and not form.match(" ".join([name, *rest]))):
        return []
    operands = wrapper.operands
    while rest:
        word = rest.pop(0)
        if word.startswith("-"):
            option, value = _option(word, wrapper)
            if option in wrapper.script.split():
                return (value or "".join(rest[:1])).split()
            if option and not value:
                del rest[:1]
        elif name in ("env", "sudo") and "=" in word:
            continue
        elif operands:
            operands -= 1
        else:
            return [*word.split(), *rest] if name == "watch" else [word, *rest]
    return []


def _option(word: str, wrapper: _Wrapper) -> tuple[str, str]:
    """The option in `word` that takes a value, if any, and the value if it is attached."""
    valued = f"{wrapper.valued} {wrapper.script}".split()
    if word.startswith("--"):
        option, _, value = word.partition("=")
        return (option, value) if option in valued else ("", "")
    for end, letter in enumerate(word[1:], 2):
        if f"-{letter}" in valued:
            return f"-{letter}", word[end:]
    return "", ""
