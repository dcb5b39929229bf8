"""The refusal of a pattern, a matcher or a regex."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class MatcherError(ValueError):
    """A refusal: `kind` says which rule, and `path` leads to the offending value."""

    def __init__(self, kind: str, message: str, path: Iterable[str | int] = ()) -> None:
        self.kind = kind
        self.message = message
        self.path = tuple(path)
        super().__init__(f"at {spell_path(self.path)}: {message}" if self.path else message)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.kind, self.message, self.path)


def spell_path(path: Iterable[str | int]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def brief(value: object, width: int = 80) -> str:
    """A repr that stays short however large or deep the value is."""
    import reprlib

    limits = reprlib.Repr()
    limits.maxlevel, limits.maxstring, limits.maxother = 3, width, width
    return limits.repr(value)
