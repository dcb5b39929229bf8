"""The base of matchers that judge a tool call, whichever event carries it."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.errors import MatcherError, brief
from hooktypes.matching.matcher import Matcher
from hooktypes.matching.values import Immutable, JsonView, envelope_of
from hooktypes.matching.verdict import LEANS_YES, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import TypeVar

    from hooktypes.matching.values import Json
    from hooktypes.matching.verdict import Degree

    T = TypeVar("T")


class Call:
    """A tool call, which is one object for all the rules of a dispatch.

    `tool` and `cwd` are None where the event does not say. `deadline` is the time of
    `time.monotonic` at which the budget of the rule that is being tested ends.
    """

    def __init__(self, tool: str | None, arguments: Mapping[str, object], cwd: str | None) -> None:
        self.tool, self.arguments, self.cwd = tool, arguments, cwd
        self.transcript: str | None = None
        self.deadline = float("inf")
        self._shared: dict[object, Json] = {}

    def shared(self, key: object, make: Callable[[], T]) -> T:
        """What `make` gives, worked out once for all rules."""
        if key not in self._shared:
            self._shared[key] = make()
        made: T = self._shared[key]
        return made

    def with_arguments(self, arguments: Mapping[str, object]) -> Call:
        """The same call with other arguments, of which nothing is worked out yet."""
        call = object.__new__(Call)
        vars(call).update(vars(self), arguments=arguments, _shared={})
        return call


def call_in(event: object) -> Call:
    """Reads an event or a mapping, whose arguments are beside `tool` or under `tool_input`."""
    data = nodes.fields_of(event) or {}
    envelope = envelope_of(event) if isinstance(event, JsonView) else None
    cwd = (envelope or data).get("cwd")
    if "tool" in data or "tool_input" not in data:
        tool, arguments = data.get("tool"), data
    else:
        tool, arguments = data.get("tool_name"), nodes.fields_of(data["tool_input"]) or {}
    call = Call(_text(tool), arguments, _text(cwd))
    call.transcript = _text((envelope or data).get("transcript_path"))
    return call


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


class CallMatcher(nodes.Condition, Matcher):
    """A matcher over a whole tool call. Given to `on` alone, it selects PreToolUse.

    A subclass sets `tools`, and gives `_key`, `judge_call` and `wanted`. If it reads just one
    argument, it names that in `argument`. It can then also be the value of a key in a matcher, and
    test bare text.
    """

    argument: str | None = None

    def __init__(self) -> None:
        pass

    def judge_call(self, call: Call) -> Verdict:
        """The verdict on a call of one of `tools`, or of an unnamed tool."""
        raise NotImplementedError

    def rules_out(self, call: Call) -> bool:
        """A quick test that spares `judge_call` most calls. False only means that it must judge."""
        return False

    def approving(self) -> CallMatcher:
        """The matcher that stands for it under `.allow()`: one that covers the whole call."""
        cause = f"{self!r} says nothing about the rest of a call, so it cannot approve one"
        raise MatcherError("bad-call", cause, fix="use RunsOnly(...), .ask or .deny")

    def for_approval(self, is_negated: bool = False) -> CallMatcher:
        # Under `~`, a match anywhere in the call withholds the approval.
        return self if is_negated else self.approving()

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return (Alternative(None, nodes.Object({}, [self])),)

    def matches(self, value: object, /) -> bool:
        """Whether an event, or a mapping that spells one, matches."""
        return self.test(value, value) >= LEANS_YES

    def test_one(self, value: object, root: object) -> Degree:
        call = self._call(value, root)
        if call is None or self.rules_out(call):
            return False
        answer = self._verdict(call).answer
        return self.leaning if answer is None else answer

    def found(self, value: object, root: object) -> str | None:
        call = self._call(value, root)
        if call is not None:
            return self._verdict(call).found
        tool = call_in(value).tool
        return f"a call of {tool}" if tool else brief(value)

    def _verdict(self, call: Call) -> Verdict:
        return call.shared(self, lambda: self.judge_call(call))

    def _call(self, value: object, root: object) -> Call | None:
        """The call to judge, or None if there is nothing here that could match."""
        trial = root if isinstance(root, nodes.Trial) else nodes.Trial(root)
        # The memo holds the event too, so that no other can take its id.
        if id(trial.root) not in trial.memo:
            trial.memo[id(trial.root)] = trial.root, call_in(trial.root)
        call: Call = trial.memo[id(trial.root)][1]
        if isinstance(value, str) and (key := self.argument):
            if call.arguments.get(key) is not value:
                call = call.shared((key, value), lambda: call.with_arguments({key: value}))
        else:
            is_call = value is trial.root and nodes.fields_of(value) is not None
            if not is_call or (self.tools is not None and call.tool not in (None, *self.tools)):
                return None
        call.deadline = trial.deadline
        return call

    def can_match(self, branch: dict[str, Json]) -> bool:
        return branch.get("type") == "string" or isinstance(branch.get("const"), str)

    def check(self, path: nodes.Path) -> None:
        if self.argument is None:
            name = type(self).__name__
            cause = f"{name} judges a whole tool call, and cannot be the value of a key"
            fix = f"write on({name}(...)), or on(event, {name}(...))"
            raise MatcherError("bad-value", cause, path, fix=fix)

    # `Matcher` builds these three from its alternatives, which here hold this very object.
    def _key(self) -> tuple[object, ...]:
        raise NotImplementedError

    __repr__ = Immutable.__repr__
    __reduce__ = Immutable.__reduce__
