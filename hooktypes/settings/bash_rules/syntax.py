"""The shell text that the engine declines to read."""

import re

from tree_sitter import Node

from hooktypes.shell import parser
from hooktypes.shell.grammar import syntax_tree
from hooktypes.shell.limits import Unreadable
from hooktypes.shell.nodes import Block

# The engine judges by the shape of tree-sitter's own tree, and gives up on these nodes.
_UNFOLLOWED = (
    *("expansion", "ansi_c_string", "translated_string", "process_substitution", "array"),
    *("brace_expression", "compound_statement", "case_statement", "function_definition"),
    "c_style_for_statement",
)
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


def parse(command: str) -> Block:
    if len(command) > _LONGEST_COMMAND or _AMBIGUOUS.search(command):
        raise Opaque
    pending = [syntax_tree(command)]
    while pending:
        node = pending.pop()
        if node.has_error or _is_unfollowed(node):
            raise Opaque
        pending += node.named_children
    try:
        return parser.parse(command)
    except Unreadable:
        raise Opaque from None


def _is_unfollowed(node: Node) -> bool:
    kinds = [child.type for child in node.named_children if child.type != "file_descriptor"]
    match node.type:
        case "subshell" | "command_substitution":
            return not kinds or any(child.type == ";" for child in node.children)
        case "file_redirect" | "herestring_redirect":
            return len(kinds) != 1
        case "heredoc_redirect":
            # Only a quoted delimiter keeps the body from being expanded.
            delimiter = node.named_children[-len(kinds)].text or b""
            quoted = delimiter.startswith((b"'", b'"', b"\\"))
            return not quoted or not all(kind.startswith("heredoc_") for kind in kinds)
    return node.type in _UNFOLLOWED
