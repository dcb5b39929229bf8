# mypy: disable-error-code="misc, override"
# What `hooktypes.ui` exports beside the constructors.
from collections.abc import Iterable, Mapping
from typing import Any, Final, Literal, Self, TypeAlias

from hooktypes._types.base import Fields, Named, Pending, Takes
from hooktypes._types.event_results import AnyUiResult
from hooktypes.events import UiRender

class Element(AnyUiResult):
    """A drawn element, which is what a `ui.render` hook returns. It cannot be changed.

    Make one with the constructors in `hooktypes.ui`. Only a mod, made by `hooktypes build`, draws.
    """

    _answers: Final[Takes[Named[Literal["ui.render", "ui.*", "*"]]]]
    _for: Final[UiRender]
    type: Final[str]
    """The name of its constructor, such as "Box"."""
    props: Final[Mapping[str, Any]]
    children: Final[tuple[Element | str, ...]]
    def __init__(self, **fields: object) -> None: ...
    def with_(self, changes: Fields = ..., /, **fields: object) -> Self: ...

class PendingElement(Pending[Element], Element): ...

Child: TypeAlias = Element | str | float | Iterable[Child] | None
"""What an element may hold. None, True and False are left out, and lists are flattened."""

class Timer:
    """A callback that is due later. It runs until `cancel()`, or until the mod is unloaded."""

    def cancel(self) -> None:
        """Stops the timer. A callback that has started runs to its end."""
