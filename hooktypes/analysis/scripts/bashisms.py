"""The syntax and builtins of Bash that a plain POSIX shell, such as dash, lacks."""

import re
from collections.abc import Iterator, Sequence

from hooktypes.shell import nodes

_BUILTINS = (
    *("[[", "((", "source", "declare", "typeset", "shopt", "mapfile", "readarray", "let"),
    *("pushd", "popd", "disown"),
)
# For other builtins, the arguments that only Bash takes.
_ARGUMENTS = {
    "[": r"==|=~",
    "test": r"==|=~",
    "set": r"pipefail|-\w*E\w*",
    "read": r"-r?[adnNstu]\w*",
    "printf": r"-v",
    "trap": r"ERR",
    "local": r"-\w+",
}
_POSIX_OPERATORS = ("", "-", ":-", "=", ":=", "?", ":?", "+", ":+", "%", "%%", "#", "##")


def in_command(node: nodes.SimpleCommand) -> Iterator[str]:
    """Each as the user would recognise it."""
    name, *arguments = [word.literal or "" for word in node.words] or [""]
    if name in _BUILTINS:
        yield name
    elif name in _ARGUMENTS:
        yield from (
            f"{name} … {each}" for each in arguments if re.fullmatch(_ARGUMENTS[name], each)
        )
    for assignment in node.assignments:
        if assignment.appends or assignment.subscript:
            yield f"{assignment.name}{'+=' if assignment.appends else '[…]='}"
    for word in nodes.words_of(node):
        if re.match(r"(\w+=)?\$'", word.source):
            yield "$'…'"
        yield from filter(None, map(_in_part, nodes.parts_within(word)))
    yield from in_redirects(node.redirects)


def in_redirects(redirects: Sequence[nodes.Redirect]) -> Iterator[str]:
    for redirect in redirects:
        if redirect.operator in ("<<<", "&>", "&>>"):
            yield redirect.operator
        elif redirect.target.source.startswith(("<(", ">(")):
            yield f"{redirect.target.source[:2]}…)"


def _in_part(part: nodes.Part) -> str | None:
    match part:
        case nodes.Array():
            return "=(…)"
        case nodes.Substitution(opener="<(" | ">("):
            return f"{part.opener}…)"
        case nodes.Parameter() if part.subscript:
            return f"${{{part.name}[…]}}"
        case nodes.Parameter() if part.prefix == "!" or part.operator not in _POSIX_OPERATORS:
            return f"${{{part.prefix}{part.name}{part.operator}…}}"
    return None
