"""Reads from hooks' bytecode what they use, without running them."""

from __future__ import annotations

import dis
import functools
import inspect
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hooktypes.chain.registration import Registration

_INSTALLED = tuple(sysconfig.get_path(key) for key in ("stdlib", "purelib", "platlib"))


@dataclass(frozen=True)
class Mention:
    """A name and the attributes read off it, such as `api.ui.log`."""

    names: tuple[str, ...]
    place: str


def entry_points(hooks: Iterable[Registration]) -> list[object]:
    return [each for hook in hooks for each in (hook.hook, hook._handler) if each is not None]


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for const in code.co_consts:
        if isinstance(const, CodeType):
            yield from codes_in(const)


def mentions(function: FunctionType) -> list[Mention]:
    found: list[Mention] = []
    for code in codes_in(function.__code__):
        is_open = False
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and is_open:
                found[-1] = Mention((*found[-1].names, step.argval), found[-1].place)
            elif any(f"LOAD_{kind}" in step.opname for kind in ("FAST", "DEREF", "GLOBAL")):
                # Since 3.13 one instruction may load two locals.
                names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
                place = f"{code.co_filename}:{step.positions and step.positions.lineno}"
                found += [Mention((name,), place) for name in names]
                is_open = True
            elif step.opname != "EXTENDED_ARG":
                is_open = False
    return found


def scope_of(function: FunctionType) -> dict[str, Any]:
    """The globals and closed-over values that a function can see."""
    scope = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            scope[name] = cell.cell_contents
        except ValueError:  # Not assigned yet.
            continue
    return scope


def resolved(mention: Mention, scope: dict[str, Any]) -> object:
    """What a mention names, followed through modules only."""
    value = scope.get(mention.names[0])
    for name in mention.names[1:]:
        if isinstance(value, ModuleType):
            value = vars(value).get(name)
    return value


def _functions_of(value: Any) -> list[FunctionType]:
    if isinstance(value, functools.partial):
        return _functions_of(value.func)
    if isinstance(value, FunctionType):
        return [value, *_functions_of(vars(value).get("__wrapped__"))]
    if inspect.ismethod(value):
        return _functions_of(value.__func__) + _functions_of(value.__self__)
    owner = value if isinstance(value, type) else type(value)
    members = (
        getattr(each, "__func__", each) for base in owner.__mro__ for each in vars(base).values()
    )
    return [member for member in members if isinstance(member, FunctionType)]


def _is_users(function: FunctionType, homes: set[str]) -> bool:
    top = (function.__module__ or "").partition(".")[0]
    if top == "hooktypes" or (top in sys.stdlib_module_names and top != "__main__"):
        return False
    return top in homes or not function.__code__.co_filename.startswith(_INSTALLED)


def reachable(roots: Iterable[object]) -> list[FunctionType]:
    """The user's functions that these callables are or may call."""
    own = [function for root in roots for function in _functions_of(root)]
    homes = {(function.__module__ or "").partition(".")[0] for function in own}
    found = list(dict.fromkeys(function for function in own if _is_users(function, homes)))
    for function in found:
        scope = scope_of(function)
        for mention in mentions(function):
            callees = _functions_of(resolved(mention, scope))
            found += [each for each in callees if each not in found and _is_users(each, homes)]
    return found


def api_calls(hooks: list[Registration]) -> dict[str, str]:
    """Each `noun.method` that is spelt out on `api` (or a bare `noun`), with its first place."""
    roots = entry_points(hooks)
    first = {next(iter(inspect.signature(root).parameters)) for root in roots}  # type: ignore[arg-type]
    own = {function for root in roots for function in _functions_of(root)}
    known = {call for hook in hooks[:1] for call in hook._catalog.entry("api") or ()}
    found: dict[str, str] = {}
    for function in reachable(roots):
        code = function.__code__
        # A helper may call its `api` anything.
        given = () if function in own else code.co_varnames[: code.co_argcount]
        typed = {name for name, hint in function.__annotations__.items() if _is_api(hint)}
        spellings = {"api", *typed, *(first if function in own else ())}
        for mention in mentions(function):
            names = mention.names[1:] if mention.names[:2] == ("self", "api") else mention.names
            call = ".".join(names[1:3]).removesuffix("_")
            is_api = names[0] in spellings or (names[0] in given and call in known)
            if is_api and call and names[1] != "plugin":
                found.setdefault(call, mention.place)
    return found


def _is_api(annotation: object) -> bool:
    return str(getattr(annotation, "__name__", annotation)).rpartition(".")[2] == "Api"
