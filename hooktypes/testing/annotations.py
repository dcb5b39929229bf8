"""Holds hooks to their annotations, with beartype."""

import inspect
import typing
import warnings
from collections.abc import Callable
from typing import Any

from beartype import BeartypeConf, beartype
from beartype.roar import BeartypeDecorException

from hooktypes.chain.hook import Plugin

# JSON has one kind of number, so an int is as good as a float.
_checked: Any = beartype(conf=BeartypeConf(is_pep484_tower=True, is_color=False))


def hold_to_annotations(plugin: Plugin) -> None:
    for hook in plugin.hooks:
        hook.run = hook.function and _held(hook.function)
        hook.catch = hook.catch_handler and _held(hook.catch_handler)


def _held(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        # A name that is imported only for type checkers would fail each call, here alone.
        if inspect.isroutine(function):
            typing.get_type_hints(function)
        held: Callable[..., Any] = _checked(function)
    except (BeartypeDecorException, NameError) as error:
        warnings.warn(f"the annotations of {function!r} are not checked: {error}", stacklevel=4)
        return function
    return held
