"""The syntax and builtins of Bash that a plain POSIX shell, such as dash, lacks."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence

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
_VARIABLES = ("BASH_SOURCE", "BASH_REMATCH", "PIPESTATUS")
_POSIX_OPERATORS = ("", "-", ":-", "=", ":=", "?", ":?", "+", ":+", "%", "%%", "#", "##")


def in_command(node: nodes.SimpleCommand, functions: Container[str]) -> Iterator[str]:
    """Each as the user would recognise it. `functions` are those that the code defines."""
    name, *arguments = [word.source for word in node.words] or [""]
    if name in _BUILTINS and name not in functions:
        yield name
    elif name in _ARGUMENTS:
        yield from (
            f"{name} … {each}" for each in arguments if re.fullmatch(_ARGUMENTS[name], each)
        )
    elif name == "echo" and re.match(r"""-e ["']\{""", " ".join(arguments)):
        yield "echo -e"  # The option is printed, which spoils the JSON after it.
    for assignment in node.assignments:
        if assignment.appends or assignment.subscript:
            yield f"{assignment.name}{'+=' if assignment.appends else '[…]='}"
    yield from in_words(nodes.words_of(node))
    yield from in_redirects(node.redirects)


def in_loop(node: nodes.For) -> Iterator[str]:
    if not node.variable:
        yield "for ((…))"
    for word in node.values:
        if re.fullmatch(r"""[^'"$]*\{[\w.]*(,|\.\.)[\w.,]*\}[^'"]*""", word.source):
            yield word.source
    yield from in_words(node.values)


def in_words(words: Iterable[nodes.Word]) -> Iterator[str]:
    for word in words:
        if re.match(r"(\w+=)?\$'", word.source):
            yield "$'…'"
        yield from filter(None, map(_in_part, nodes.parts_within(word)))


def in_redirects(redirects: Sequence[nodes.Redirect]) -> Iterator[str]:
    for redirect in redirects:
        if redirect.operator in ("<<<", "&>", "&>>"):
            yield redirect.operator
        elif redirect.operator == ">&" and "/" in (redirect.target.literal or ""):
            yield ">& FILE"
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
        case nodes.Substitution(nodes.Block([nodes.SimpleCommand((), (), [_])])):
            return "$(<…)"
        case nodes.Parameter(operator="") if part.name in _VARIABLES:
            return f"${part.name}"
        case nodes.Parameter() if part.prefix == "!" or part.operator not in _POSIX_OPERATORS:
            return f"${{{part.prefix}{part.name}{part.operator}…}}"
    return None
