"""The commands of shell text, for the body of a hook."""

from hooktypes.shell.limits import PastLimit, Unparsable
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import program_name
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Invocation, Redirection
from hooktypes.shell.records import NamedTuple


class Command(NamedTuple):
    """One command that shell text may run.

    `program` has no folder, and is empty where there are only redirections, as after `done`.
    Quotes are removed from `arguments`, and known variables are filled in. Text that is known
    only at run time stands as `…`, and makes `computed` true. `line` counts from 1.
    """

    program: str
    arguments: tuple[str, ...]
    redirections: tuple[Redirection, ...]
    computed: bool
    line: int


def parse_commands(text: str) -> list[Command]:
    """Every command that `text` may run, on any branch, as `Runs` sees them.

    A wrapper comes before what it starts: `sudo git push` gives `sudo`, then `git`. Raises
    ValueError if the text is not valid Bash or is past a limit, so a guard that calls it refuses.
    """
    reading = read(text)
    if reading.past_limit:
        raise PastLimit(f"the command cannot be read: {reading.past_limit}")
    if reading.unparsed:
        raise Unparsable(f"the command cannot be read: {reading.unparsed[0].reason}")
    return list(dict.fromkeys(map(_command, reading.invocations)))


def _command(invocation: Invocation) -> Command:
    program, *arguments = invocation.argv or ("",)
    targets = [each.target for each in invocation.redirections]
    return Command(
        program_name(_shown(program)),
        tuple(map(_shown, arguments)),
        tuple(each._replace(target=_shown(each.target)) for each in invocation.redirections),
        any(UNKNOWN in word for word in (*invocation.argv, *targets)),
        invocation.line,
    )


def _shown(word: str) -> str:
    return str(word).replace(UNKNOWN, "…")
