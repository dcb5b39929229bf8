"""Whether a whole text runs a command of a spec, or runs nothing but such commands."""

from collections.abc import Sequence

from hooktypes.guards.tool_calls import Call
from hooktypes.matching.verdict import Verdict
from hooktypes.shell import Spec
from hooktypes.shell.fitting import fits, has_words
from hooktypes.shell.globs import glob_fits
from hooktypes.shell.guessing import guessed_commands
from hooktypes.shell.limits import Budget, PastLimit
from hooktypes.shell.nodes import UNFOLLOWED, UNKNOWN
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Invocation, Reading
from hooktypes.shell.rough import read_powershell, rough_words, without_other_parameters
from hooktypes.shell.strict_fitting import fits_as_written, is_exempt, unsafe_word

_NETWORK = ("/dev/tcp/", "/dev/udp/")


def runs(spec: Spec, call: Call, computed: bool = False) -> Verdict:
    if call.tool == "PowerShell":
        reading = read_powershell(without_other_parameters(_text_of(call), spec.programs))
    else:
        reading = _reading_of(call)
    try:
        return _runs(spec, reading, computed, Budget(call.deadline))
    except PastLimit as error:
        return Verdict(None, f"text that could run anything, since {error}")


def _text_of(call: Call) -> str:
    return str(call.arguments["command"])


def _reading_of(call: Call) -> Reading:
    """Specs are about words, so this reading leaves the disk alone. All rules share it."""
    return call.shared(read, lambda: read(_text_of(call), None, call.deadline))


def _runs(spec: Spec, reading: Reading, computed: bool, budget: Budget) -> Verdict:
    def is_match(argv: Sequence[str], computed: bool) -> bool:
        return fits(spec, argv, computed) and not is_exempt(spec, argv)

    for command in reading.invocations:
        budget.spend()
        if is_match(command.argv, computed):
            hidden = not "".join(command.argv).strip(UNKNOWN)
            return Verdict(
                True, "a command that is known only at run time" if hidden else f"`{command}`"
            )
    for command in reading.invocations:
        if any(is_match(argv, False) for argv in guessed_commands(spec, command, budget)):
            return Verdict(True, f"`{command}`")
    if reading.past_limit:
        raise PastLimit(reading.past_limit)
    for command in reading.invocations if reading.unfollowed else ():
        if UNFOLLOWED in " ".join(command.argv) and is_match(command.argv, True):
            return Verdict(None, f"`{command}`, which is not worked out since {reading.unfollowed}")
    for unread in dict.fromkeys(reading.unparsed):
        if has_words(spec, rough_words(unread.text)):
            return Verdict(None, f"those words in text that is not parsed: {unread.reason}")
    if reading.unparsed:
        reason = reading.unparsed[0].reason
        return Verdict(False, f"text that lacks those words, and is not parsed: {reason}")
    return Verdict(False, f"only {_listed(reading)}" if reading.invocations else "no command")


def runs_only(specs: Sequence[Spec], call: Call) -> Verdict:
    try:
        return _runs_only(specs, _reading_of(call), _text_of(call))
    except PastLimit as error:
        return Verdict(None, f"text that cannot be read: {error}")


def _runs_only(specs: Sequence[Spec], reading: Reading, text: str) -> Verdict:
    unread = next((each.reason for each in reading.unparsed), None)
    if reason := reading.past_limit or unread or reading.unfollowed:
        return Verdict(None, f"text that cannot be read: {reason}")
    if any(character < " " and character not in "\t\n" for character in set(text)):
        return Verdict(False, "a control character, which shells read in different ways")
    for command in reading.invocations:
        if command.argv and (objection := _objection(specs, command)):
            return Verdict(False, f"`{command}`, {objection}")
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


def _objection(specs: Sequence[Spec], command: Invocation) -> str | None:
    """Why no spec allows the command, or None if one does."""
    objection = "which fits no spec as written"
    for spec in specs:
        if not fits_as_written(spec, command.argv) and not _is_started_by(spec, command):
            continue
        if any(UNKNOWN in word for word in command.argv):
            return "which has a word that is known only at run time"
        if any(fits(each, command.argv) for each in spec.exceptions):
            objection = "which `unless` leaves out"
        elif unsafe := unsafe_word(spec, command):
            objection = f"where {unsafe}"
        else:
            return None
    return objection


def _is_started_by(spec: Spec, command: Invocation) -> bool:
    """The spec `uv run pytest` also allows the `pytest` that such a command starts."""
    program = command.argv[0].removeprefix("./")
    named = (each.removeprefix("./") for choices in spec.words for each in choices)
    if not any(each == program or (each[:1] != "*" and glob_fits(each, program)) for each in named):
        return False
    launcher = command.launcher
    while launcher and not fits_as_written(spec, launcher.argv):
        launcher = launcher.launcher
    return launcher is not None


def _listed(reading: Reading) -> str:
    shown = list(dict.fromkeys(f"`{command}`" for command in reading.invocations[:100]))
    return ", ".join(shown[:5]) + (" and more" if shown[5:] else "")
