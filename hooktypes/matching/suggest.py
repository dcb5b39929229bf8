"""The nearest valid name to a mistaken one."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(word: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The most alike of the candidates, if one is alike enough. Case is ignored."""
    by_folded = {name.casefold(): name for name in candidates if name != word}
    close = get_close_matches(word[:200].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


def hint(word: object, candidates: Iterable[str], most: int = 12) -> str:
    """The end of an error: the nearest name, or else the valid ones if they are few."""
    names = list(dict.fromkeys(candidates))
    if guess := nearest(str(word), names):
        return f" Did you mean {guess!r}?"
    return f" Valid: {', '.join(map(repr, names))}." if 0 < len(names) <= most else ""
