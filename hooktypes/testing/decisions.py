"""A table of commands, with the decision that the hooks should come to on each."""

from collections.abc import Callable, Mapping

from hooktypes.catalog import current
from hooktypes.catalog.names import PRE_TOOL_USE
from hooktypes.events.classes import Event, class_for, event_class
from hooktypes.events.samples import sample_event
from hooktypes.testing.outcome import Outcome

_DECISIONS = ("allow", "ask", "deny", "pass")


def check_decisions(
    dispatch: Callable[[Event], Outcome], table: Mapping[str | Event, str], folder: str
) -> None:
    """Raises one AssertionError that lists every row that is wrong."""
    __tracebackhide__ = True
    if not table:
        raise ValueError("the table has no rows, so it would check nothing")
    wrong = []
    for row, wanted in table.items():
        if wanted not in _DECISIONS:
            raise ValueError(f"{row!r} expects {wanted!r}; write one of {', '.join(_DECISIONS)}")
        outcome = dispatch(_bash_call(row, folder) if isinstance(row, str) else row)
        if outcome.decision != wanted:
            reason = f" ({outcome.reason})" if outcome.reason else ""
            wrong.append(f"  {row!r}: expected {wanted}, got {outcome.decision}{reason}")
    if wrong:
        raise AssertionError("\n".join([f"{len(wrong)} of {len(table)} rows are wrong:", *wrong]))


def _bash_call(command: str, folder: str) -> Event:
    bash = class_for(event_class(current(), PRE_TOOL_USE), {"tool": "Bash"})
    return sample_event(bash, {"command": command, "cwd": folder})
