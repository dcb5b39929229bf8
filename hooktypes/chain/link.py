"""The records of a dispatch in progress, and what a host plugs into it.

A `Dispatch` is one event on its way. A `Link` is one run of one function in it. The `api` and
`next` that the function receives are views of its link.
"""

from __future__ import annotations

from contextvars import ContextVar
from time import monotonic

from hooktypes.chain.budgets import INFINITY
from hooktypes.chain.hook import SKILL_COMMAND
from hooktypes.matching.nodes import Trial
from hooktypes.matching.verdict import is_unsure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Mapping
    from typing import Any, Protocol

    from hooktypes.chain.budgets import Budgets, Clock
    from hooktypes.chain.hook import Hook
    from hooktypes.chain.routing import Plan, Step
    from hooktypes.chain.signal import AbortController
    from hooktypes.chain.stream import OpenStream
    from hooktypes.chain.values import Failure, HookFailure, Origin, TraceEntry
    from hooktypes.events.classes import Event
    from hooktypes.events.results import Result
    from hooktypes.matching.nodes import Memo
    from hooktypes.matching.values import Unchecked

    # What serves each `api` call, by names such as "ui.log".
    Calls = Mapping[str, Callable[..., object]]

    class Downstream(Protocol):
        """What lies beneath a hook: the rest of the local chain, or the engine's own."""

        def call(self, caller: Link | None, e: Event, tier: str | None, /) -> Awaitable[Result]: ...
        def stream(self, caller: Link | None, e: Event, tier: str | None, /) -> OpenStream: ...
        def trace(self) -> tuple[TraceEntry, ...]: ...
        def reached(self) -> Event | None:
            """The event as it last went down, where a rewrite does not show in the result."""

    class Dispatcher(Protocol):
        """The `Chain` that a dispatch belongs to. `start` gives a `Walk`."""

        budgets: Budgets
        clock: Clock

        def plan(self, name: Unchecked, /) -> Plan: ...
        def start(
            self, name: Unchecked, e: Event, core: Any, origin: Origin | None, api: Calls, /
        ) -> Any: ...

    class Monitor(Protocol):
        """A host's watch over users' functions, which can stop one that blocks."""

        def enter(self, link: Link, /) -> None: ...
        def leave(self, link: Link, /) -> None: ...
        def call(self, function: Callable[..., object], /, *arguments: object) -> object:
            """Calls the function of a short form, perhaps in another thread."""


# The link whose code is running, where a monitor keeps it. A task that a hook starts inherits it.
running_link: ContextVar[Link | None] = ContextVar("running_link", default=None)


class Dispatch:
    """What the links of one dispatch share. A host sets the optional fields before it starts."""

    origin: Origin | None = None
    monitor: Monitor | None = None
    # Each raises for a result, or a changed event, that the host cannot deliver.
    check_result: Callable[[Event, Result, Event | None], object] | None = None
    check_rewrite: Callable[[Event, Event], object] | None = None
    # Checks a tree that a `ui.render` hook drew, and keeps its callbacks.
    keep_tree: Callable[[Link, object], Result] | None = None
    # Says which hooks take part, if not all do.
    includes: Callable[[Hook], bool] | None = None
    # Set when a short form has refused, while the hooks beneath it still have their say.
    is_refused = False
    # Set where one guard judges a call for another dispatch, as `rejudging.py` has it do.
    is_second_look = False

    def __init__(
        self, chain: Dispatcher, plan: Plan, calls: Calls, report: Callable[[Failure], object]
    ) -> None:
        self.chain, self.plan, self.calls, self.report = chain, plan, calls, report
        self.budgets, self.clock = budgets, clock = chain.budgets, chain.clock
        # What guards have said against rewrites.
        self.objections: list[Result] = []
        self.memo: Memo = {}
        is_cut_short = plan.name == "session.end"
        self.deadline = clock.now() + budgets.session_end_ms / 1000 if is_cut_short else INFINITY

    def link_for(self, step: Step, e: Event) -> Link | None:
        """The link in which a step's hook runs, or None if the hook does not match."""
        if self.includes is not None and not self.includes(step.hook):
            return None
        seconds = step.hook.seconds(self.budgets)
        try:
            degree = step.match(Trial(e, self.memo, monotonic() + seconds))
        except Exception as error:
            # A guard whose matcher gives no verdict has failed, and must not be passed over.
            link = Link(self, step.hook, e, seconds)
            link.match_error = None if link.judges_skill else error
            return link
        if not degree:
            return None
        link = Link(self, step.hook, e, seconds)
        link.is_unsure = is_unsure(degree)
        return link


class Link:
    """One run of a hook, of its catch handler or of a callback that it made."""

    downstream: Downstream
    # The link whose `next` led here, and how many lie above.
    above: Link | None = None
    depth = 0
    # A trace outcome such as "returned". It is set once the function has no more say.
    outcome: str | None = None
    # "callback" or "timer", if the function is one that a hook left behind.
    stage: str | None = None
    match_error: Exception | None = None
    # The hook runs because its matcher could not tell.
    is_unsure = False
    # In a catch handler: why the hook failed, and whether it had called `next`.
    failure: HookFailure | None = None
    called_next = False
    # What the function itself answered, unless it passed on the result from beneath.
    answer: Result | None = None
    # The event last given to `next`, if it was a changed one.
    passed: Event | None = None
    # The latest error that came up from the core, and the latest stream that `next` opened.
    rejection: BaseException | None = None
    stream: OpenStream | None = None
    # The dispatch was cancelled or closed under this link, which is no failure of its hook.
    is_interrupted = False
    _controller: AbortController | None = None

    def __init__(self, dispatch: Dispatch, hook: Hook, e: Event, seconds: float) -> None:
        self.dispatch, self.hook, self.e = dispatch, hook, e
        self.watch = dispatch.clock.stopwatch(seconds, dispatch.deadline)
        # What `next` has given, oldest first.
        self.results: list[Result] = []

    @property
    def judges_skill(self) -> bool:
        """Whether its hook guards Bash calls, and is asked here about a skill's shell command."""
        return self.dispatch.plan.name == SKILL_COMMAND and self.hook.shell_event is not None

    @property
    def controller(self) -> AbortController:
        """Made on first use, since a hook that never waits needs none."""
        if self._controller is None:
            from hooktypes.chain.signal import AbortController

            self._controller = AbortController()
        return self._controller

    def settle(self) -> None:
        if self._controller is not None:
            self._controller.settle()

    def for_handler(self, failure: HookFailure, called_next: bool, downstream: Downstream) -> Link:
        """The link in which the catch handler runs after this one has failed."""
        link = Link(self.dispatch, self.hook, self.e, failure.budget / 1000)
        link.failure, link.called_next, link.downstream = failure, called_next, downstream
        link.above, link.depth, link.stream = self.above, self.depth, self.stream
        return link


class HookFailed(Exception):
    """A function failed, and the host has been told. `__cause__` is the error itself."""

    def __init__(self, failure: HookFailure, summary: str) -> None:
        super().__init__(failure.message or "timed out")
        self.failure = failure
        # The error's type and place, for the model. Its text may hold a secret, and is left out.
        self.summary = summary
