"""Finds the hooks that a classic host cannot serve, since only a mod has their events or calls."""

from __future__ import annotations

from hooktypes.catalog.pattern import Pattern
from hooktypes.loading import LoadError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from hooktypes.chain.hook import Hook

SERVED_CALLS = (
    *("ui.log", "session.id", "session.cwd", "session.root"),
    *("clock.now", "clock.sleep", "state.get", "state.set"),
)
_AS_A_MOD = "`hooktypes build` makes a mod, which can"


def unservable(
    hooks: Collection[Hook], host: str, unserved: Collection[str] = ()
) -> Iterator[LoadError]:
    """`host` is the host's name in a sentence, and `unserved` the classic events it never gets."""
    yield from unserved_events(hooks, host, unserved)
    yield from unserved_calls(hooks, host)


def unserved_events(
    hooks: Iterable[Hook], host: str, unserved: Collection[str] = ()
) -> Iterator[LoadError]:
    """Each pattern that selects no event of the host's. It is quick, and reads no source."""
    for hook in hooks:
        for clause in hook.clauses:
            text = clause.pattern.text
            names = [text] if type(clause.pattern) is Pattern else clause.names()
            if not any(name.startswith("classic.") and name not in unserved for name in names):
                yield LoadError(f"{host} cannot serve {text!r}", place=hook.place, fix=_AS_A_MOD)


def unserved_calls(hooks: Iterable[Hook], host: str) -> Iterator[LoadError]:
    """Each call on `api` that the host does not serve, wherever the hooks' code makes it."""
    # `hooktypes run` imports this module, and never scans.
    from hooktypes.analysis.hooks.scan import scan

    reported = set()
    for hook in hooks:
        declared = hook.catalog.entry("api") or ()
        for call in scan(hook).api_calls:
            is_unserved = call.name in declared and call.name not in SERVED_CALLS
            if is_unserved and (call.name, call.place) not in reported:
                reported.add((call.name, call.place))
                cause = f"{host} cannot serve api.{call.name}"
                yield LoadError(cause, place=call.place, fix=_AS_A_MOD)
