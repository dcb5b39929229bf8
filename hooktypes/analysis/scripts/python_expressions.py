"""Evaluates Python expressions to `Value`s, and notes the inputs that they read."""

import ast
import builtins
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hooktypes.analysis.scripts import python_library as library
from hooktypes.analysis.scripts.flow import Flow
from hooktypes.analysis.scripts.python_imports import statements_in
from hooktypes.analysis.scripts.values import (
    ANYTHING,
    Argument,
    Record,
    Value,
    Variable,
    constant,
    derived,
    joined,
)
from hooktypes.shell.nodes import UNKNOWN


class Expressions:
    """`call` follows a call. The reader passes it in, because a call can run statements."""

    def __init__(self, flow: Flow, tree: ast.Module, call: Callable[[ast.Call], Value]) -> None:
        self._flow, self._call = flow, call
        self._imports = _imported_names(tree)
        # What a function assigns through `global` can change at any call.
        nodes = (
            node for node in statements_in(tree) if isinstance(node, ast.Global | ast.Nonlocal)
        )
        self.shared_names = {name for node in nodes for name in node.names}

    def dotted_name(self, node: ast.expr) -> str | None:
        """The full name of a builtin or of something imported, such as `sys.stdin.read`."""
        if isinstance(node, ast.Attribute):
            holder = self.dotted_name(node.value)
            return holder and f"{holder}.{node.attr}"
        if not isinstance(node, ast.Name) or node.id in self._flow.state.variables:
            return None
        is_builtin = hasattr(builtins, node.id) or node.id in library.EXITS
        return self._imports.get(node.id, node.id if is_builtin else None)

    def evaluate(self, node: ast.expr | None) -> Value:
        flow = self._flow
        flow.step()
        match node:
            case None:
                return constant(None)
            case ast.Constant(value=str() | int() | float() | None as literal):
                return constant(literal)
            case ast.Name() | ast.Attribute() if self.dotted_name(node) in library.STDIN:
                return library.read_stdin(flow)
            case ast.Name(id=name):
                value = flow.state.variables.get(name, ANYTHING)
                return derived([value]) if name in self.shared_names else value
            case ast.JoinedStr(values=parts):
                return joined(map(self.evaluate, parts))
            case ast.FormattedValue():
                return derived([self.evaluate(node.value)])
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
                return constant(-number)
            case ast.UnaryOp(op=ast.Not()):
                outcome, is_judgement = self.condition(node.operand)
                return (
                    Value(is_judgement=is_judgement) if outcome is None else constant(not outcome)
                )
            case ast.BinOp():
                return self._operation(node)
            case ast.BoolOp(op=ast.Or(), values=[first, *others]):
                value = self.evaluate(first)
                defaults = [flow.default_for(value, partial(self.evaluate, n)) for n in others]
                return self._either([value, *defaults])
            case ast.BoolOp():
                return derived(map(self.evaluate, node.values))
            case ast.IfExp():
                outcome, is_judgement = self.condition(node.test)
                if outcome is not None:
                    return self.evaluate(node.body if outcome else node.orelse)
                value = self._either([self._one_arm(node.body), self._one_arm(node.orelse)])
                return replace(value, is_judgement=value.is_judgement or is_judgement)
            case ast.Compare():
                return self._comparison(node)
            case ast.Dict():
                return self._record(node)
            case ast.Subscript():
                return self._item(node)
            case ast.NamedExpr():
                self.assign(node.target, value := self.evaluate(node.value))
                return value
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Call():
                return self._call(node)
            case ast.Lambda():
                return ANYTHING
        children = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
        values = [self.evaluate(child) for child in children]
        for value in values:
            library.lose_track_of(value)
        if isinstance(node, ast.List | ast.Tuple):
            flow.fallback(values)
        return derived(values)

    def condition(self, node: ast.expr) -> tuple[bool | None, bool]:
        """Return the outcome of a test if it is fixed, and whether it judges the event."""
        judgements = self._flow.judgements
        value = self.evaluate(node)
        self._flow.test(value)
        return bool(value.constant) if value.is_known else None, self._flow.judgements > judgements

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                self._flow.assign(name, value)
            case ast.Subscript() if self.dotted_name(target.value) == "os.environ":
                library.set_environment_variable(self._flow, self.evaluate(target.slice))
            case ast.Subscript():
                holder, key = self.evaluate(target.value), self.evaluate(target.slice)
                library.set_item(self._flow, holder, key, value)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                for part in parts:
                    self.assign(part, derived([value]))
            case ast.Starred():
                self.assign(target.value, value)
            case _:
                library.lose_track_of(value)
                if self.dotted_name(target) in library.STREAMS:
                    self._flow.lose_track_of_stdout()
                elif self.dotted_name(target) in library.STDIN:
                    self._flow.state.stdin_reads = ()

    def _one_arm(self, node: ast.expr) -> Value:
        """An arm of `a if test else b` may not run, and so may leave stdin unread."""
        before = self._flow.state.stdin_reads
        value = self.evaluate(node)
        self._flow.state.stdin_reads = before
        return value

    def _either(self, values: list[Value]) -> Value:
        result = values[0]
        for value in values[1:]:
            result = self._flow.with_default(result, value)
        return result

    def _operation(self, node: ast.BinOp) -> Value:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        is_text = any(isinstance(v.constant, str) and v.text != UNKNOWN for v in (left, right))
        if isinstance(node.op, ast.Add) and is_text:
            return joined([left, right])
        if isinstance(node.op, ast.Mod) and is_text and not left.text.lstrip().startswith("{"):
            return joined([left, derived([right])])
        return derived([left, right])

    def _comparison(self, node: ast.Compare) -> Value:
        flow, operator, other = self._flow, node.ops[0], node.comparators[0]
        left, right = self.evaluate(node.left), self.evaluate(other)
        if isinstance(operator, ast.In | ast.NotIn):
            if self.dotted_name(other) == "os.environ":
                flow.behaviour.checked.add(Variable(left.text))
            if _asks_for_a_key(left, right):
                return ANYTHING
            if left.text.startswith("-"):
                flow.compare(right, [left])  # It may be looking for an option.
            choices = [self.evaluate(each) for each in getattr(other, "elts", ())]
            return derived([flow.compare(right), flow.compare(left, choices or [ANYTHING])])
        is_equality = isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot)
        if is_equality and left.is_known and right.is_known and len(node.ops) == 1:
            is_equal = left.constant == right.constant
            return constant(is_equal == isinstance(operator, ast.Eq | ast.Is))
        return flow.compare(right, [left]) if left.is_known else flow.compare(left, [right])

    def _record(self, node: ast.Dict) -> Value:
        record, values = Record({}), [self.evaluate(value) for value in node.values]
        for key_node, value in zip(node.keys, values, strict=True):
            key = self.evaluate(key_node) if key_node else ANYTHING
            record.fields[key.text] = value
            record.complete &= key.is_known
        return replace(derived(values), options=(record,))

    def _item(self, node: ast.Subscript) -> Value:
        flow, key = self._flow, self.evaluate(node.slice)
        line = node.end_lineno or node.lineno
        match self.dotted_name(node.value), key.constant:
            case "os.environ", _:
                return library.environment_variable(flow, key, line)
            case "sys.argv", int(number) if number > 0:
                return flow.read(Argument(number), line)
            case "sys.argv", _:
                return ANYTHING if key.is_known else flow.read_all_arguments(line)
        return library.item_of(flow, self.evaluate(node.value), key, line)

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> Value:
        values: list[Value] = []
        for generator in node.generators:
            self.assign(generator.target, derived([self.evaluate(generator.iter)]))
            values += map(self.evaluate, generator.ifs)
        values.append(self.evaluate(node.value if isinstance(node, ast.DictComp) else node.elt))
        return derived(values)


def _asks_for_a_key(left: Value, right: Value) -> bool:
    """Whether `left in right` is about an object's keys, and so does not judge any content."""
    if right.path == ():  # The event may still be text.
        return "_" in left.text or left.text in ("prompt", "cwd")
    return right.path in (("tool_input",), ("tool_response",))


def _imported_names(tree: ast.Module) -> dict[str, str]:
    names = {}
    for node in statements_in(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                names[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            names |= {each.asname or each.name: f"{module}.{each.name}" for each in node.names}
    return names
