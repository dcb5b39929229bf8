"""The plain data that `next` and a host are told."""

from dataclasses import dataclass, replace
from types import GenericAlias
from typing import ClassVar, Literal

from hooktypes.events.classes import Event
from hooktypes.events.results import Result


@dataclass(frozen=True)
class Origin:
    """Who raised a dispatch."""

    plugin: str = "engine"
    tier: str = "core"


@dataclass(frozen=True)
class NextBudget:
    """A hook's whole budget and what is left of it. With no bound they are 0 and infinity."""

    ms: float
    remaining_ms: float


@dataclass(frozen=True)
class HookFailure:
    """Why a hook failed. `budget` is the milliseconds that its catch handler has."""

    kind: Literal["throw", "timeout"]
    message: str | None
    budget: float


@dataclass(frozen=True)
class TraceEntry:
    """One hook, or the core, that has answered a dispatch. `ms` is its own time."""

    __class_getitem__: ClassVar[object] = classmethod(GenericAlias)

    index: int
    plugin: str
    tier: str
    event: str
    outcome: str
    reason: str | None
    ms: float
    chunks: int | None
    received: Event
    returned: Result | None


@dataclass(frozen=True)
class Failure:
    """A failure as the host hears of it.

    `stage` is hook, catch, lingering, callback, timer or task.
    """

    plugin: str
    hook: str
    place: str
    event: str
    stage: str
    cause: str
    error: BaseException | None
    traceback: str = ""

    @property
    def summary(self) -> str:
        """As `str`, for a line that the model may read: an error's text may hold a secret."""
        kind = type(self.error).__name__
        return str(replace(self, cause=kind) if self.cause.startswith(kind) else self)

    def __str__(self) -> str:
        who = f"the catch handler of {self.hook}" if self.stage == "catch" else f"hook {self.hook}"
        if self.stage in ("callback", "timer", "task"):
            who = f"a {self.stage} of {who}"
        return f"{self.place}: plugin {self.plugin}: {who} failed on {self.event}: {self.cause}"
