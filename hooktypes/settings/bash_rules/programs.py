"""The programs that a command starts, where its arguments are known only at run time."""

from hooktypes.settings.bash_rules.syntax import Opaque
from hooktypes.settings.bash_rules.wrappers import runs_other_commands
from hooktypes.shell.builtins import DECLARATIONS
from hooktypes.shell.nodes import (
    Block,
    Parameter,
    SimpleCommand,
    Statement,
    Substitution,
    Text,
    Word,
)

_NOT_PROGRAMS = (*DECLARATIONS, "unset", "[", "[[")


def programs(root: Block) -> list[str]:
    """Raises Opaque unless `root` is one command with variables or substitutions as arguments."""
    names = []
    dynamic = False
    pending: list[Statement] = [root]
    while pending:
        name, *arguments = _words_of_only_command(pending.pop())
        if name.literal != name.source or name.source in _NOT_PROGRAMS:
            raise Opaque
        names.append(name.source)
        for word in arguments:
            for part in word.parts:
                if isinstance(part, Substitution):
                    pending.append(part.body)
                elif not _is_followed(part, word):
                    raise Opaque
                dynamic = dynamic or not isinstance(part, Text)
    if not dynamic or any(map(runs_other_commands, names)):
        raise Opaque
    return names


def _is_followed(part: object, word: Word) -> bool:
    if isinstance(part, Parameter):
        return not part.quoted and len(word.parts) == 1
    return (
        isinstance(part, Text) and "\\" not in word.source and f"'{part.text}'" not in word.source
    )


def _words_of_only_command(statement: Statement) -> tuple[Word, ...]:
    match statement:
        case Block([SimpleCommand([], words, [])]) if words:
            return words
    raise Opaque
