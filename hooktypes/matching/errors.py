"""The refusal of a pattern, a matcher or a regex."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class MatcherError(ValueError):
    """A refusal: `kind` says which rule, and `path` leads to the offending value.

    `cause` says what is wrong and `fix` what to do about it; `message` is the two together.
    `place` is the user's file and line, where they are known.
    """

    def __init__(
        self,
        kind: str,
        message: str,
        path: Iterable[str | int] = (),
        place: str = "",
        *,
        fix: str = "",
    ) -> None:
        self.kind, self.path, self.place = kind, tuple(path), place
        self.cause, self.fix = message, fix.strip()
        # A fix is either the rest of the sentence or a sentence of its own.
        separator = ". " if self.fix[:1].isupper() else "; "
        self.message = message + separator + self.fix if self.fix else message
        super().__init__(
            f"at {spell_path(self.path)}: {self.message}" if self.path else self.message
        )

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.kind, self.message, self.path), self.__dict__


def spell_path(path: Iterable[str | int]) -> str:
    """A path as Python would index it: `edits[0].old_string`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def brief(value: object, width: int = 80) -> str:
    """A repr that stays short however large or deep the value is."""
    import reprlib

    limits = reprlib.Repr()
    limits.maxlevel, limits.maxstring, limits.maxother = 3, width, width
    return limits.repr(value)
