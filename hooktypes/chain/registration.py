"""`on`, and the registrations that it makes."""

from __future__ import annotations

import sys

from hooktypes.chain.hook import TIERS as TIERS
from hooktypes.chain.hook import Hook, Plugin
from hooktypes.chain.selection import clauses, refuse_if_dead
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.pattern import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hooktypes.catalog import Catalog
    from hooktypes.chain.selection import Clause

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


def refused(plugin: Plugin, kind: str, message: str, path: Any = ()) -> RegistrationError:
    return RegistrationError(kind, message, path, f"{caller_place()}: plugin {plugin.name}")


class Registration:
    """A registered hook. It takes one handler for its failures."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, record: Hook) -> None:
        self._record = record
        self.hook = record.function

    def catch(self, handler: Callable[..., Any], /) -> Registration:
        """Sets what answers when the hook raises, misreturns or overruns."""
        hook = self._record
        _refuse_if_late(hook.plugin)
        if hook.catch_handler is not None:
            raise refused(hook.plugin, "second-catch", f"{hook.name} already has a catch handler")
        _check_function(hook.plugin, handler, hook.streams)
        hook.catch_handler = hook.catch = handler
        return self

    def refuse_on_failure(self, reason: str | None = None) -> Registration:
        """Makes a guard refuse the event when it fails."""
        from hooktypes.events.refusals import only_decides, refusal

        hook = self._record
        names = hook.event_names
        if hook.streams or not any(refusal(hook.catalog, name, "") for name in names):
            raise refused(hook.plugin, "cannot-refuse", f"{names[0]} has no refusal; use .catch")

        def refuse(api: object, e: object, next: Any) -> object:
            if next.called and not only_decides(next.event):
                return next(e)
            why = f"{hook.plugin.name}: {hook.name} failed: {next.error.message or 'timed out'}"
            return refusal(hook.catalog, next.event, reason or why)

        self.catch(refuse)
        hook.refuses_on_failure, hook.refusal_reason = True, reason
        return self

    def __repr__(self) -> str:
        return repr(self._record)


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
            raise refused(self._on._plugin, "needs-stream", message)
        return self._register(hook, streams=False)

    def stream(self, hook: Callable[..., Any], /) -> Registration:
        """Registers an async generator on a streaming event."""
        if len(self._streaming) < len(self._clauses):
            message = ".stream is for a streaming event that is named, such as 'turn.step'"
            raise refused(self._on._plugin, "not-a-stream", message)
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
                raise refused(plugin, "repeated-pattern", message)
            self._on._bare[text] = self._place
        if self in plugin.unapplied:
            plugin.unapplied.remove(self)
        record = Hook(plugin, self._on._catalog, self._clauses, self._place, hook)
        record.streams = streams
        plugin.hooks.append(record)
        return Registration(record)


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
            raise refused(self._plugin, "bad-call", message)
        try:
            heard = clauses(self._catalog, pattern, *matchers)
            for clause in heard:
                refuse_if_dead(self._catalog, clause)
        except MatcherError as error:
            raise refused(self._plugin, error.kind, error.message, error.path) from None
        hooking = Hooking(self, heard)
        if not has_hook:
            return hooking
        self._plugin.unapplied.remove(hooking)
        return (hooking.stream if hooking._streaming else hooking)(rest[-1])


def _refuse_if_late(plugin: Plugin) -> None:
    if not plugin.is_registering:
        raise refused(plugin, "late", "register() has returned; register every hook inside it")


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
        raise refused(plugin, "bad-hook", "a hook or a catch handler takes (api, e, next)")
    inner = getattr(function, "func", function)
    code = getattr(inner, "__code__", None) or getattr(inner.__call__, "__code__", None)
    flags = code.co_flags if code else 0
    if streams and not flags & _ASYNC_GENERATOR:
        message = "this event streams, so it takes an `async def` that yields its chunks"
        raise refused(plugin, "needs-stream", message)
    if not streams and flags & (_ASYNC_GENERATOR | _GENERATOR):
        raise refused(plugin, "not-a-stream", "only a streaming event takes a hook that yields")
