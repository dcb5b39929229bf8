"""Reads what a user's callable takes, without `inspect` where it is a plain function."""

from __future__ import annotations

import sys
from types import FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    import inspect
    from collections.abc import Callable

# Flags of a code object.
_VARARGS, GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x04, 0x20, 0x80, 0x200


def _signature(function: Callable[..., object]) -> inspect.Signature:
    import inspect

    if sys.version_info >= (3, 14):
        # An annotation may name what is imported only for type checkers.
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.STRING)
    return inspect.signature(function)


def takes(function: Callable[..., object], count: int) -> bool:
    """Whether a callable can be given `count` positional arguments."""
    if isinstance(function, FunctionType) and not hasattr(function, "__wrapped__"):
        code = function.__code__
        fewest = code.co_argcount - len(function.__defaults__ or ())
        return bool(fewest <= count and (count <= code.co_argcount or code.co_flags & _VARARGS))
    try:
        _signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not say what they take.
        return True
    return True


def first_parameters(function: Callable[..., object]) -> list[str]:
    """The names of its first two parameters."""
    return list(_signature(function).parameters)[:2]


def names_options(register: Callable[..., object]) -> bool:
    """A second parameter with a default is often there to bind a loop's variable."""
    return first_parameters(register)[1:] == ["options"]


def takes_api(function: Callable[..., object]) -> bool:
    """Whether the function of a short form is `(api, e)`. `(e, limit=3)` is not."""
    if not takes(function, 1):
        return True
    return takes(function, 2) and first_parameters(function)[:1] == ["api"]


def mistaken_for_api(function: Callable[..., object]) -> str | None:
    """The first parameter of a function of `(api, e)`, if it is plainly meant for another."""
    if not isinstance(function, FunctionType) or function.__code__.co_argcount < 2:
        return None
    first = function.__code__.co_varnames[0]
    try:
        declared = function.__annotations__.get(first)
    except NameError:  # Since Python 3.14, for a name that is imported only for type checkers.
        return None
    if declared is None:
        return first if first in ("e", "event") else None
    if isinstance(declared, str):
        declared = function.__globals__.get(declared, declared)
    name = declared.__name__ if isinstance(declared, type) else str(declared)
    is_open = name.endswith(("object", "Any")) or getattr(declared, "_is_protocol", False)
    return None if is_open or "Api" in name else first


def code_flags(function: Callable[..., object]) -> int:
    """The flags of the code behind a function, a partial or a callable object."""
    inner = getattr(function, "func", function)
    code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
    return int(code.co_flags) if code else 0
