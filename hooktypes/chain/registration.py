"""`on`, and the registrations that it makes."""

from __future__ import annotations

import sys

from hooktypes.chain.selection import clauses, refuse_if_dead
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.pattern import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hooktypes.catalog import Catalog
    from hooktypes.chain.selection import Clause

TIERS = ("prepend", "user", "append", "builtin", "core")
_ASYNC_GENERATOR, _GENERATOR, _VARARGS = 0x200, 0x20, 0x04


class RegistrationError(MatcherError):
    """A hook that could never work, refused with the user's file and line."""

    def __init__(self, kind: str, message: str, path: Any = (), place: str = "") -> None:
        super().__init__(kind, message, path)
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {super().__str__()}" if self.place else super().__str__()


def caller_place() -> str:
    """`file:line` of the nearest frame that is not the toolkit's."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("hooktypes."):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


class Plugin:
    def __init__(self, name: str, tier: str, root: str | None = None) -> None:
        self.name, self.tier, self.root = name, tier, root
        self.hooks: list[Registration] = []
        # Decorators that `on` made and nothing applied.
        self.unapplied: list[Hooking] = []
        self.is_registering = True

    def refusal(self, kind: str, message: str, path: Any = ()) -> RegistrationError:
        return RegistrationError(kind, message, path, f"{caller_place()}: plugin {self.name}")


class Registration:
    """A registered hook. It takes one handler for its failures."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, hooking: Hooking, hook: Callable[..., Any], streams: bool) -> None:
        self.hook = hook
        self._plugin, self._catalog = hooking._on._plugin, hooking._on._catalog
        self._clauses, self._place = hooking._clauses, hooking._place
        self._streams = streams
        self._handler: Callable[..., Any] | None = None
        # What is really called for each: a host may wrap them.
        self._runs = hook
        self._catches: Callable[..., Any] | None = None
        self._refuses_on_failure = False
        self._refusal_reason: str | None = None
        # What `next.is_` has been asked, so that each pattern is read once.
        self._asked: dict[object, list[Clause]] = {}

    @property
    def _name(self) -> str:
        return str(getattr(self.hook, "__name__", type(self.hook).__name__))

    def catch(self, handler: Callable[..., Any], /) -> Registration:
        """Sets what answers when the hook raises, misreturns or overruns."""
        _refuse_if_late(self._plugin)
        if self._handler is not None:
            raise self._plugin.refusal("second-catch", f"{self._name} already has a catch handler")
        _check_function(self._plugin, handler, self._streams)
        self._handler = self._catches = handler
        return self

    def refuse_on_failure(self, reason: str | None = None) -> Registration:
        """Makes a guard refuse the event when it fails."""
        from hooktypes.events.refusals import only_decides, refusal

        names = [name for clause in self._clauses for name in clause.names()]
        if self._streams or not any(refusal(self._catalog, name, "") for name in names):
            raise self._plugin.refusal("cannot-refuse", f"{names[0]} has no refusal; use .catch")

        def refuse(api: object, e: object, next: Any) -> object:
            if next.called and not only_decides(next.event):
                return next(e)
            why = f"{self._plugin.name}: {self._name} failed: {next.error.message or 'timed out'}"
            return refusal(self._catalog, next.event, reason or why)

        self.catch(refuse)
        self._refuses_on_failure, self._refusal_reason = True, reason
        return self

    def __repr__(self) -> str:
        return f"<hook {self._name} of plugin {self._plugin.name} at {self._place}>"


class Hooking:
    """What `on` gives when it gets no hook: a decorator."""

    def __init__(self, on: On, heard: list[Clause]) -> None:
        self._on, self._clauses, self._place = on, heard, caller_place()
        named = [clause.pattern.text for clause in heard if type(clause.pattern) is Pattern]
        self._streaming = [name for name in named if "chunk" in on._catalog.event(name)]
        on._plugin.unapplied.append(self)

    def __call__(self, hook: Callable[..., Any], /) -> Registration:
        if self._streaming:
            name = self._streaming[0]
            message = f"{name} streams; put an async generator under @on({name!r}).stream"
            raise self._on._plugin.refusal("needs-stream", message)
        return self._register(hook, streams=False)

    def stream(self, hook: Callable[..., Any], /) -> Registration:
        """Registers an async generator on a streaming event."""
        if len(self._streaming) < len(self._clauses):
            message = ".stream is for a streaming event that is named, such as 'turn.step'"
            raise self._on._plugin.refusal("not-a-stream", message)
        return self._register(hook, streams=True)

    def _register(self, hook: Any, streams: bool) -> Registration:
        plugin = self._on._plugin
        _refuse_if_late(plugin)
        hook = hook.hook if isinstance(hook, Registration) else hook
        _check_function(plugin, hook, streams)
        for text in {clause.pattern.text for clause in self._clauses if not clause.written[1]}:
            if text in self._on._bare:
                first = self._on._bare[text]
                message = f"{text!r} is already hooked at {first}; merge the two, or add a matcher"
                raise plugin.refusal("repeated-pattern", message)
            self._on._bare[text] = self._place
        if self in plugin.unapplied:
            plugin.unapplied.remove(self)
        plugin.hooks.append(Registration(self, hook, streams))
        return plugin.hooks[-1]


class On:
    """Registers hooks: `on(pattern, hook)`, `on(pattern, matcher, hook)`, or as a decorator."""

    def __init__(self, plugin: Plugin, catalog: Catalog) -> None:
        self._plugin, self._catalog = plugin, catalog
        # Where each pattern was hooked with no matcher.
        self._bare: dict[str, str] = {}

    def __call__(self, pattern: object, /, *rest: Any) -> Any:
        _refuse_if_late(self._plugin)
        has_hook = bool(rest) and (callable(rest[-1]) or isinstance(rest[-1], Registration))
        matchers = rest[:-1] if has_hook else rest
        if len(matchers) > 1 or None in matchers:
            message = "write on(pattern, hook) or on(pattern, matcher, hook)"
            raise self._plugin.refusal("bad-call", message)
        try:
            heard = clauses(self._catalog, pattern, *matchers)
            for clause in heard:
                refuse_if_dead(self._catalog, clause)
        except MatcherError as error:
            raise self._plugin.refusal(error.kind, error.message, error.path) from None
        hooking = Hooking(self, heard)
        if not has_hook:
            return hooking
        self._plugin.unapplied.remove(hooking)
        return (hooking.stream if hooking._streaming else hooking)(rest[-1])


def _refuse_if_late(plugin: Plugin) -> None:
    if not plugin.is_registering:
        raise plugin.refusal("late", "register() has returned; register every hook inside it")


def takes(function: Any, count: int) -> bool:
    """Whether a callable can be given `count` positional arguments."""
    if type(function) is type(takes) and not hasattr(function, "__wrapped__"):
        code = function.__code__
        fewest = code.co_argcount - len(function.__defaults__ or ())
        return bool(fewest <= count and (count <= code.co_argcount or code.co_flags & _VARARGS))
    import inspect

    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _check_function(plugin: Plugin, function: Any, streams: bool) -> None:
    if not takes(function, 3):
        raise plugin.refusal("bad-hook", "a hook or a catch handler takes (api, e, next)")
    inner = getattr(function, "func", function)
    code = getattr(inner, "__code__", None) or getattr(inner.__call__, "__code__", None)
    flags = code.co_flags if code else 0
    if streams and not flags & _ASYNC_GENERATOR:
        message = "this event streams, so it takes an `async def` that yields its chunks"
        raise plugin.refusal("needs-stream", message)
    if not streams and flags & (_ASYNC_GENERATOR | _GENERATOR):
        raise plugin.refusal("not-a-stream", "only a streaming event takes a hook that yields")
