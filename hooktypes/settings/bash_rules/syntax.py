"""Shell text to a syntax tree."""

import re

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_BASH = Language(tree_sitter_bash.language())
_LONGEST_COMMAND = 10_000

# Text that shells and parsers split in different ways; the engine does not try to read it.
_AMBIGUOUS = re.compile(
    r"""
    [\x00-\x08\x0b-\x1f\x7f]
    | [\u00a0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]
    | \\[ \t]
    | [^ \t\n\\]\\\n
    | ~\[
    | (?:^|[\s;&|])=[A-Za-z_]
    """,
    re.VERBOSE,
)


class Opaque(Exception):
    """The engine gives up on working out what this command runs."""


def parse(command: str) -> Node:
    if len(command) > _LONGEST_COMMAND or _AMBIGUOUS.search(command):
        raise Opaque
    root = Parser(_BASH).parse(command.encode(errors="replace")).root_node
    if root.has_error:
        raise Opaque
    return root


def text_of(node: Node) -> str:
    return (node.text or b"").decode()
