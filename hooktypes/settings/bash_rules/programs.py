"""The programs that a command starts, where its arguments are known only at run time."""

from tree_sitter import Node

from hooktypes.settings.bash_rules.syntax import Opaque, text_of
from hooktypes.settings.bash_rules.wrappers import runs_other_commands

_PLAIN = ("word", "number", "string_content")


def programs(root: Node) -> list[str]:
    """Raises Opaque unless `root` is one command with variables or substitutions as arguments."""
    names = []
    dynamic = False
    pending = [_only_command(root)]
    while pending:
        node = pending.pop()
        match node.type:
            case "command":
                name, *arguments = node.children
                if name.type != "command_name" or name.children[0].type != "word":
                    raise Opaque
                names.append(text_of(name))
                pending += arguments
            case "command_substitution":
                dynamic = True
                pending.append(_only_command(node))
            case "simple_expansion" if node.parent and node.parent.type == "command":
                dynamic = True
            case "string" | "concatenation":
                pending += node.named_children
            case kind if kind not in _PLAIN or "\\" in text_of(node):
                raise Opaque
    if not dynamic or any("\\" in name or runs_other_commands(name) for name in names):
        raise Opaque
    return names


def _only_command(node: Node) -> Node:
    statements = [child for child in node.named_children if child.type != "comment"]
    if [statement.type for statement in statements] != ["command"]:
        raise Opaque
    return statements[0]
