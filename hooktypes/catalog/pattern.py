"""Patterns: an event's name, a glob over namespaces, or the negation of either."""

from __future__ import annotations

from hooktypes.catalog import current
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import Immutable, Unchecked, put

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

# No glob or negation selects these.
_NAMED_ONLY = ("tool.run", "ui.key")
_TELEMETRY = "telemetry."


class Pattern(Immutable):
    """Selects events by name. `Pattern.parse` picks the right class for a text."""

    __slots__ = ("_names", "text")
    text: str
    _names: Collection[str]

    def __new__(cls, text: str | Unchecked, names: Collection[str] | None = None) -> Pattern:
        known = current().event_names if names is None else names
        if isinstance(text, Unchecked):
            text = text.value
            if isinstance(text, str) and text not in known and not {*"!*"} & set(text):
                known = (*known, text)
        if not isinstance(text, str):
            raise MatcherError("bad-pattern", f"a pattern is a string, not {text!r}")
        kind = Negation if text.startswith("!") else Glob if "*" in text else Pattern
        if not issubclass(kind, cls):
            cause = f"{text!r} is no {cls.__name__}"
            raise MatcherError("bad-pattern", cause, fix="use Pattern.parse")
        _check(text, known)
        pattern = object.__new__(kind)
        put(pattern, "text", text)
        put(pattern, "_names", known)
        return pattern

    @staticmethod
    def parse(text: str | Unchecked, names: Collection[str] | None = None) -> Pattern:
        """Reads `text`, and refuses it if it picks none of `names` (the catalogue's)."""
        return Pattern(text, names)

    def selects(self, name: str) -> bool:
        return name == self.text

    @property
    def selected(self) -> frozenset[str]:
        return frozenset(filter(self.selects, self._names))

    def _key(self) -> tuple[object, ...]:
        return (self.text,)

    def __reduce__(self) -> tuple[object, ...]:
        return Pattern, (self.text, tuple(self._names))

    def __str__(self) -> str:
        return self.text


class Glob(Pattern):
    """`*` or `namespace.*`."""

    __slots__ = ()

    def selects(self, name: str) -> bool:
        if name in _NAMED_ONLY or (self.text == "*" and name.startswith(_TELEMETRY)):
            return False
        return _covers(self.text, name)


class Negation(Pattern):
    """`!name` or `!namespace.*`."""

    __slots__ = ()

    def selects(self, name: str) -> bool:
        if name in _NAMED_ONLY or name.startswith(_TELEMETRY):
            return False
        return not _covers(self.text[1:], name)


def _covers(operand: str, name: str) -> bool:
    return name.startswith(operand[:-1]) if operand.endswith("*") else name == operand


def _check(text: str, names: Collection[str]) -> None:
    operand = text.removeprefix("!")
    if text == "!*":
        fix = "negate a name or 'namespace.*'"
        raise MatcherError("bad-pattern", "'!*' selects no event", fix=fix)
    if operand != "*" and ("*" in operand.removesuffix(".*") or operand.startswith("!")):
        fix = "write a name, '*' or 'namespace.*', or one '!' first"
        raise MatcherError("bad-pattern", f"{text!r} is no pattern", fix=fix)
    if operand in names or any(_covers(operand, name) for name in names):
        return
    from hooktypes.matching.suggest import hint

    candidates = [f"{space}.*" for space in namespaces(names)] if "*" in operand else names
    qualified = [name for name in names if name.lower().endswith("." + operand.lower())]
    guess = f" Did you mean {qualified[0]!r}?" if qualified else hint(operand, candidates)
    newer = "" if "*" in operand else f" For a newer event, write Unchecked({operand!r})."
    raise MatcherError("unknown-event", f"{operand!r} selects no event", fix=guess + newer)


def namespaces(names: Collection[str]) -> list[str]:
    """Every run of whole leading segments."""
    runs = (name[:at] for name in names for at, letter in enumerate(name) if letter == ".")
    return list(dict.fromkeys(runs))
