"""Arranges tokens into lists, pipelines and compound statements, with tree-sitter-bash.

tree-sitter's own tokenizer differs from Bash's in ways that hide commands: around here-documents,
backticks, backslashes and words after a redirection. So it is given only the symbols of tokens
that are already read, as in `if c ; then c | c ; fi`, and each node leads back to its token.
"""

from __future__ import annotations

from collections.abc import Sequence
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import accumulate

from hooktypes.shell.limits import Unparsable
from hooktypes.shell.nodes import (
    AndOr,
    Array,
    Background,
    Block,
    Case,
    For,
    Function,
    If,
    Negated,
    Pipeline,
    Redirected,
    SimpleCommand,
    Statement,
    Subshell,
    While,
    Word,
)
from hooktypes.shell.tokens import Token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import TypeVar

    from tree_sitter import Node

    _Kind = TypeVar("_Kind")


def _binding(name: str) -> ModuleType:
    """Loads a package's compiled module without its `__init__`.

    Those files add only types and the queries for highlighting, and each takes a fifth of a run.
    """
    package = find_spec(name)
    folders = package.submodule_search_locations if package else None
    compiled = PathFinder.find_spec(f"{name}._binding", folders or [])
    if compiled is None or compiled.loader is None:
        missing = name.replace("_", "-")
        raise ImportError(f"the package {missing} is missing; install hooktypes again")
    module = module_from_spec(compiled)
    compiled.loader.exec_module(module)
    return module


_TREE_SITTER = _binding("tree_sitter")
_BASH = _TREE_SITTER.Language(_binding("tree_sitter_bash").language())


def syntax_tree(text: str) -> Node:
    """tree-sitter's own reading of `text`."""
    root: Node = _TREE_SITTER.Parser(_BASH).parse(text.encode(errors="replace")).root_node
    return root


def arrange(tokens: Sequence[Token]) -> Block:
    root = syntax_tree(" ".join(token.symbol for token in tokens))
    if root.has_error:
        raise Unparsable("its operators and keywords are out of order")
    return _Converter(tokens).block(root.children)


class _Converter:
    def __init__(self, tokens: Sequence[Token]) -> None:
        offsets = list(accumulate((len(token.symbol) + 1 for token in tokens), initial=0))
        self._starting_at = dict(zip(offsets[:-1], tokens, strict=True))
        self._ending_at = {end - 1: token for end, token in zip(offsets[1:], tokens, strict=True)}

    def block(self, nodes: Sequence[Node]) -> Block:
        statements: list[Statement] = []
        for node in nodes:
            if node.is_named:
                statements.append(self._and_or(node))
            elif node.type == "&":
                statements[-1] = Background(statements[-1])
        return Block(tuple(statements))

    def _and_or(self, node: Node) -> Statement:
        """A long list nests as deep as it is long, so it is flattened without recursion."""
        pipelines: list[list[Node]] = [[]]
        operators = []
        pending = [node]
        while pending:
            node = pending.pop()
            if node.type in ("list", "pipeline"):
                pending += reversed(node.children)
            elif node.type in ("&&", "||"):
                operators.append(node.type)
                pipelines.append([])
            elif node.is_named:
                pipelines[-1].append(node)
        first, *rest = map(self._pipeline, pipelines)
        return AndOr(first, tuple(zip(operators, rest, strict=True))) if rest else first

    def _pipeline(self, nodes: Sequence[Node]) -> Statement:
        stages = tuple(map(self._stage, nodes))
        pipeline = Pipeline(stages) if len(stages) > 1 else stages[0]
        return Negated(pipeline) if self._starting_at[nodes[0].start_byte].negated else pipeline

    def _stage(self, node: Node) -> Statement:
        if node.type == "command" and node.child_count == 1:
            return self._value(node, SimpleCommand)
        if node.type == "function_definition":
            return Function(self._value(node, str), self._stage(node.children[-1]))
        compound = self._compound(node)
        redirects = self._ending_at[node.end_byte].redirects
        return Redirected(compound, redirects) if redirects else compound

    def _compound(self, node: Node) -> Statement:
        children = node.children
        match node.type:
            case "compound_statement":
                return self.block(children)
            case "subshell":
                return Subshell(self.block(children))
            case "if_statement":
                return self._if(children)
            case "while_statement":
                body = self.block(children[-1].children)
                return While(self.block(children[:-1]), body, children[0].type == "until")
            case "for_statement":
                head = self._value(node, For)
                return For(head.variable, head.values, self.block(children[-1].children))
            case "case_statement":
                arms = self._arms([item for item in children if item.type == "case_item"])
                return Case(self._value(node, Case).subject, arms)
        raise Unparsable("a statement stands where an operator belongs")

    def _if(self, children: Sequence[Node]) -> If:
        own = [child for child in children if child.type not in ("elif_clause", "else_clause")]
        branches = []
        for clause in (own, *(each.children for each in children if each.type == "elif_clause")):
            then = [child.type for child in clause].index("then")
            branches.append((self.block(clause[:then]), self.block(clause[then:])))
        last = children[-2]
        return If(tuple(branches), self.block(last.children if last.type == "else_clause" else ()))

    def _arms(self, items: Sequence[Node]) -> tuple[tuple[tuple[Word, ...], Block], ...]:
        """An arm that ends in `;&` or `;;&` goes on into the next one."""
        arms: list[tuple[tuple[Word, ...], Block]] = []
        for item in reversed(items):
            body = self.block(item.children[1:])
            if arms and self._ending_at[item.end_byte].value in (";&", ";;&"):
                body = Block((*body.statements, arms[-1][1]))
            arms.append((self._value(item, Array).elements, body))
        return tuple(reversed(arms))

    def _value(self, node: Node, kind: type[_Kind]) -> _Kind:
        token = self._starting_at[node.start_byte]
        if not isinstance(token.value, kind):
            raise Unparsable(f"`{token.symbol}` is out of place")
        return token.value
