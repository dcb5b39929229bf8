"""The base of matchers that judge a tool call, whichever event carries it."""

from __future__ import annotations

from hooktypes.matching import nodes
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.errors import MatcherError, brief
from hooktypes.matching.matcher import Matcher
from hooktypes.matching.values import Immutable, JsonView, envelope_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hooktypes.matching.values import Json


class Call:
    """A tool call. `tool` and `cwd` are None where the event does not say."""

    __slots__ = ("arguments", "cwd", "tool", "transcript")

    def __init__(self, tool: str | None, arguments: Mapping[str, object], cwd: str | None) -> None:
        self.tool, self.arguments, self.cwd = tool, arguments, cwd
        self.transcript: str | None = None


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

    A subclass sets `tools`, and gives `_key`, `test_call`, `found_in_call` and `wanted`. If it
    reads just one argument, it names that in `argument`. It can then also be the value of a key in
    a matcher, and test bare text.
    """

    argument: str | None = None

    def __init__(self) -> None:
        pass

    def __bool__(self) -> bool:
        raise TypeError(f"`or` and `and` would drop a matcher beside {self!r}; join them with |")

    def test_call(self, call: Call) -> bool:
        """Whether a call of one of `tools`, or of an unnamed tool, matches."""
        raise NotImplementedError

    def found_in_call(self, call: Call) -> str:
        """What made the call match, or why nothing did, in words that follow "found"."""
        raise NotImplementedError

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return (Alternative(None, nodes.Object({}, [self])),)

    def matches(self, value: object, /) -> bool:
        """Whether an event, or a mapping that spells one, matches."""
        return self.test(value, value)

    def test_one(self, value: object, root: object) -> bool:
        call = self._call(value, root)
        return call is not None and self.test_call(call)

    def found(self, value: object, root: object) -> str | None:
        call = self._call(value, root)
        if call is not None:
            return self.found_in_call(call)
        tool = call_in(root).tool if value is root else None
        return f"a call of {tool}" if tool else brief(value)

    def _call(self, value: object, root: object) -> Call | None:
        """The call to judge, or None if there is nothing here that could match."""
        root = root.root if isinstance(root, nodes.Timed) else root
        call = call_in(root)
        if isinstance(value, str) and self.argument:
            return Call(call.tool, {self.argument: value}, call.cwd)
        if value is not root or nodes.fields_of(root) is None:
            return None
        return call if self.tools is None or call.tool in (None, *self.tools) else None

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
