"""Reads from hooks' source the calls that they make, without running them."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from hooktypes.analysis.usage import reachable, scope_of
from hooktypes.events.classes import Event
from hooktypes.events.refusals import REFUSING_KEYS
from hooktypes.events.results import Ask, Block, Deny

if TYPE_CHECKING:
    from hooktypes.chain.registration import Registration

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(frozen=True)
class CallSite:
    """`callee` and each argument are None where only running the hook could tell."""

    callee: object
    # The method, if it is called on a parameter that holds a hook's `next`.
    on_next: str | None
    # The last two names of the callee as written, such as `env.get`.
    ending: str
    arguments: tuple[Any, ...]
    place: str


@lru_cache(maxsize=64)
def _definitions(source: str) -> dict[int, list[_Definition]]:
    by_line: dict[int, list[_Definition]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, _Definition):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            by_line.setdefault(first, []).append(node)
    return by_line


def _body(function: FunctionType) -> Iterator[ast.AST]:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    found = _definitions("".join(linecache.getlines(code.co_filename))).get(code.co_firstlineno, [])
    starts = [(line, at) for line, _, at, end in code.co_positions() if line and at and end]

    def holds_the_code(node: _Definition) -> bool:
        end = (node.end_lineno or 0, node.end_col_offset or 0)
        return all((node.lineno, node.col_offset) < start <= end for start in starts)

    # Several lambdas may share a line. The innermost comes last.
    for node in [each for each in found if holds_the_code(each)][-1:] or found:
        for part in node.body if isinstance(node.body, list) else [node.body]:
            yield from ast.walk(part)


def _value(node: ast.AST, scope: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {str(_value(key, scope)): _value(value, scope) for key, value in pairs if key}
        case ast.Name(name):
            return scope.get(name)
        case ast.Attribute(owner, name) if isinstance(held := _value(owner, scope), ModuleType):
            return getattr(held, name, None)
        case ast.Call(ast.Attribute(owner, "where")) if _is_event(cls := _value(owner, scope)):
            return cls
        case ast.BinOp(left, ast.BitOr(), right):
            first, second = _value(left, scope), _value(right, scope)
            return first | second if _is_event(first) and _is_event(second) else None
    return None


def _is_event(value: object) -> bool:
    members = getattr(value, "__args__", (value,))
    return all(isinstance(each, type) and issubclass(each, Event) for each in members)


def call_sites(roots: Iterable[object]) -> Iterator[CallSite]:
    """The calls in these callables, and in the user's functions that they may call."""
    for function in reachable(roots):
        code = function.__code__
        own = {*code.co_varnames, *code.co_cellvars}
        scope = {name: value for name, value in scope_of(function).items() if name not in own}
        nexts = {"next", "next_", *code.co_varnames[2 : code.co_argcount][:2]}
        for node in _body(function):
            if isinstance(node, ast.Call):
                arguments = tuple(_value(argument, scope) for argument in node.args)
                place = f"{code.co_filename}:{node.lineno}"
                ending = ".".join(ast.unparse(node.func).split(".")[-2:])
                callee, method = _value(node.func, scope), _method(node, nexts)
                yield CallSite(callee, method, ending, arguments, place)


def _method(call: ast.Call, owners: set[str]) -> str | None:
    match call.func:
        case ast.Attribute(ast.Name(owner), method) if owner in owners:
            return method
    return None


def may_refuse(root: object) -> bool:
    """Whether a hook or a handler builds a refusal anywhere."""
    if any(site.callee is kind for site in call_sites([root]) for kind in (Deny, Ask, Block)):
        return True
    return any(_spells_refusal(node) for function in reachable([root]) for node in _body(function))


def _spells_refusal(node: ast.AST) -> bool:
    match node:
        case ast.Dict():
            pairs = list(_value(node, {}).items())
        case ast.Call(ast.Attribute(_, "Result") | ast.Name("dict"), _, keywords):
            pairs = [(keyword.arg, _value(keyword.value, {})) for keyword in keywords]
        case _:
            return False
    return any(
        key in REFUSING_KEYS or (key in ("decision", "behavior") and value == "deny")
        for key, value in pairs
    )


def refuses_on_failure(hook: Registration) -> bool:
    return hook._refuses_on_failure or (hook._handler is not None and may_refuse(hook._handler))
