"""Whether a whole text runs a command of a spec, or runs nothing but such commands."""

from collections.abc import Sequence

from hooktypes.matching.verdict import Verdict
from hooktypes.shell import Spec
from hooktypes.shell.fitting import fits, fits_as_written, has_words
from hooktypes.shell.nodes import UNFOLLOWED, UNKNOWN
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Invocation, Reading
from hooktypes.shell.rough import read_powershell, rough_words

_NETWORK = ("/dev/tcp/", "/dev/udp/")


def runs(spec: Spec, text: str, *, computed: bool = False, powershell: bool = False) -> Verdict:
    reading = read_powershell(text) if powershell else read(text)
    for command in reading.invocations:
        if fits(spec, command.argv, computed):
            hidden = command.argv == (UNKNOWN,)
            return Verdict(
                True, "a command that is known only at run time" if hidden else f"`{command}`"
            )
    if reading.past_limit:
        return Verdict(None, f"text that could run anything, since {reading.past_limit}")
    for command in reading.invocations if reading.unfollowed else ():
        if UNFOLLOWED in " ".join(command.argv) and fits(spec, command.argv, computed=True):
            return Verdict(None, f"`{command}`, which is not worked out since {reading.unfollowed}")
    for unread in dict.fromkeys(reading.unparsed):
        if has_words(spec, rough_words(unread.text)):
            return Verdict(None, f"those words in text that is not parsed: {unread.reason}")
    if reading.unparsed:
        reason = reading.unparsed[0].reason
        return Verdict(False, f"text that lacks those words, and is not parsed: {reason}")
    return Verdict(False, f"only {_listed(reading)}" if reading.invocations else "no command")


def runs_only(specs: Sequence[Spec], text: str) -> Verdict:
    reading = read(text)
    if reason := reading.past_limit or next((each.reason for each in reading.unparsed), None):
        return Verdict(None, f"text that cannot be read: {reason}")
    if any(character < " " and character not in "\t\n" for character in set(text)):
        return Verdict(False, "a control character, which shells read in different ways")
    for command in reading.invocations:
        if command.argv and not _is_allowed(specs, command):
            return Verdict(False, f"`{command}`, which fits no spec as written")
        for each in command.redirections:
            if each.writes and each.target != "/dev/null":
                return Verdict(False, f"`{command}`, which writes to a file")
            if each.reads and (UNKNOWN in each.target or each.target.startswith(_NETWORK)):
                return Verdict(False, f"`{command}`, which may open a connection")
    if reading.indirection:
        return Verdict(False, f"text that may run something else: {reading.indirection}")
    if not any(command.argv for command in reading.invocations):
        return Verdict(False, "no command")
    return Verdict(True, f"only {_listed(reading)}")


def _is_allowed(specs: Sequence[Spec], command: Invocation) -> bool:
    """The spec `uv run pytest` also allows the `pytest` that such a command starts."""
    launcher = command.launcher
    # An unknown argument of a wrapper, or of `find`, could start any other command.
    wrapper = command if command.argv[0] == "find" else launcher
    if wrapper and any(UNKNOWN in word for word in wrapper.argv):
        return False
    if any(fits_as_written(spec, command.argv) for spec in specs):
        return True
    spellings = {command.argv[0], command.argv[0].removeprefix("./")}
    while launcher:
        for spec in specs:
            names_it = any(spellings.intersection(choices) for choices in spec.operands)
            if names_it and fits_as_written(spec, launcher.argv):
                return True
        launcher = launcher.launcher
    return False


def _listed(reading: Reading) -> str:
    shown = list(dict.fromkeys(f"`{command}`" for command in reading.invocations[:100]))
    return ", ".join(shown[:5]) + (" and more" if shown[5:] else "")
