"""Turns a matcher into one specialised function.

The generated code settles dicts, strings, integers and booleans itself, and hands every other
value to the node. Strings reach it as escaped literals, and all else as named constants.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.values import JsonView, data_of

Test = Callable[[object], bool]

_ABSENT = object()


def compile_alternatives(alternatives: tuple[Alternative, ...]) -> Test:
    tests = [_compiled(alternative) for alternative in alternatives]
    if len(tests) == 1:
        return tests[0]
    return lambda value: any(test(value) for test in tests)


def _compiled(alternative: Alternative) -> Test:
    test = _tree_test(alternative.node)
    if alternative.owner is None and alternative.binding is None:
        return test
    return lambda value: test(value) and alternative.mismatch(value) is None


def _tree_test(tree: nodes.Object) -> Test:
    # A condition needs the event itself, with its envelope, and costs far more than the rest.
    if any(isinstance(each, nodes.Condition) for each in nodes.walk(tree)):
        return lambda value: tree.test(value, value)
    return _Writer().function(tree)


class _Writer:
    """Writes the function. `v0` is the object, `v1` one of its fields, and so on down."""

    def __init__(self) -> None:
        self.scope: dict[str, object] = {
            "ABSENT": _ABSENT,
            "JsonView": JsonView,
            "data_of": data_of,
        }

    def constant(self, value: object) -> str:
        if type(value) is str:
            return ascii(value)
        name = f"c{len(self.scope)}"
        self.scope[name] = value
        return name

    def function(self, tree: nodes.Object) -> Test:
        body = [
            "if type(v0) is not dict:",
            " if isinstance(v0, JsonView): return matches(data_of(v0))",
            f" return {self.constant(tree)}.test(v0, v0)",
            *self.fields(tree, 0),
            "return True",
        ]
        exec("\n ".join(["def matches(v0, /):", *body]), self.scope)
        return self.scope["matches"]  # type: ignore[return-value]

    def fields(self, node: nodes.Object, depth: int) -> Iterator[str]:
        for key, field in node.cheapest_first:
            name, read = f"v{depth + 1}", f"v{depth}.get({self.constant(key)}"
            if field.test(None, None):
                yield f"if ({name} := {read}, ABSENT)) is ABSENT: return False"
            else:
                # None cannot match, so a missing key may as well read as None.
                yield f"{name} = {read})"
            yield from self.value(field, depth + 1)

    def value(self, node: nodes.Node, depth: int) -> Iterator[str]:
        name = f"v{depth}"
        fails = f"not {self.constant(node)}.test({name}, v0)"
        texts = {
            option.value if isinstance(option, nodes.Text) else None for option in node.options()
        }
        if isinstance(node, nodes.Object) and node.fields:
            kind, lines = "dict", list(self.fields(node, depth))
        elif isinstance(node, nodes.Text):
            kind, lines = "str", [f"if {name} != {self.constant(node.value)}: return False"]
        elif isinstance(node, nodes.Singleton) and node.value is not None:
            kind, lines = "bool", [f"if {name} is not {node.value}: return False"]
        elif isinstance(node, nodes.Number) and abs(node.value) < nodes.EXACT_INTEGERS:
            kind, lines = "int", [f"if {name} != {self.constant(node.value)}: return False"]
        elif isinstance(node, nodes.Regex):
            kind, lines = "str", [f"if not {self.constant(node.search)}({name}): return False"]
        elif None not in texts:
            kind, lines = "str", [f"if {name} not in {self.constant(texts)}: return False"]
        else:
            yield f"if {fails}: return False"
            return
        yield f"if type({name}) is {kind}:"
        yield from (f" {line}" for line in lines)
        yield f"elif {fails}: return False"
