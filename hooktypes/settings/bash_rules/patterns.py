"""The pattern of an `if` rule on Bash. When in doubt, the engine runs the handler."""

import re
from collections.abc import Iterator

from hooktypes.settings.bash_rules.programs import programs
from hooktypes.settings.bash_rules.subcommands import Subcommand, subcommands
from hooktypes.settings.bash_rules.syntax import Opaque, parse
from hooktypes.settings.bash_rules.wrappers import unwrapped, without_prefixes
from hooktypes.settings.wildcards import literal_pieces, wildcard_matches
from hooktypes.shell.nodes import UNKNOWN, Block

_PROGRAM_ONLY = re.compile(r"(?P<name>[^\s*[]+?)(?P<tail>\s\*|:\*|\*)")


def command_miss(pattern: str, command: str, home: str) -> str | None:
    """Why `pattern` does not fire on `command`, or None if it does."""
    try:
        root = parse(command)
        try:
            found = subcommands(root, home)
        except Opaque:
            return _program_miss(pattern, root)
    except Opaque:
        return None
    if any(_fits(pattern, subcommand) for subcommand in found):
        return None
    if not found:
        return "the command runs no program"
    shown = ", ".join(f'"{" ".join(each.argv)}"' for each in found).replace(UNKNOWN, "...")
    return f"the pattern matches no subcommand, with or without its wrappers: {shown}"


def _program_miss(pattern: str, root: Block) -> str | None:
    """With unknown arguments, only a pattern that fixes nothing but the program can miss."""
    wanted = _PROGRAM_ONLY.fullmatch(pattern)
    if not wanted:
        return None
    names = programs(root)
    fits = str.startswith if wanted["tail"] == "*" else str.__eq__
    if any(fits(name, wanted["name"]) for name in names):
        return None
    return f"the command starts only {', '.join(names)}"


def _fits(pattern: str, subcommand: Subcommand) -> bool:
    words = _squeeze(" ".join(subcommand.argv)).strip()
    texts = [words, *_spellings(subcommand)]
    if len(pattern) > 2 and pattern.endswith(":*"):
        prefix = _squeeze(pattern[:-2])
        starts = (f"{prefix} ", f"xargs {prefix} ")
        return any(f"{_squeeze(text)} ".startswith(starts) for text in texts)
    squeezed = _squeeze(pattern)
    if len(literal_pieces(pattern)) == 1:
        return wildcard_matches(squeezed, words) or pattern in texts
    forms = (squeezed, f"xargs {squeezed}")
    return any(wildcard_matches(form, _squeeze(text)) for form in forms for text in texts)


def _spellings(subcommand: Subcommand) -> Iterator[str]:
    yield from without_prefixes(subcommand.text)
    for argv in (subcommand.argv, *unwrapped(subcommand.argv)):
        yield from without_prefixes(" ".join(argv))


def _squeeze(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text)
