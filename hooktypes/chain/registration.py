"""`on`, and the registrations that it makes."""

from __future__ import annotations

from types import GenericAlias

from hooktypes.catalog.pattern import Pattern
from hooktypes.chain.clauses import approving, clauses
from hooktypes.chain.dead_matchers import refuse_if_dead
from hooktypes.chain.hook import Hook, Plugin
from hooktypes.chain.places import caller_place
from hooktypes.chain.signatures import (
    ASYNC_GENERATOR,
    GENERATOR,
    code_flags,
    mistaken_for_api,
    takes,
    takes_api,
)
from hooktypes.events.refusals import refusal
from hooktypes.matching.errors import MatcherError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from hooktypes.catalog import Catalog
    from hooktypes.chain.clauses import Clause
    from hooktypes.chain.hook import Form, UserFunction


class RegistrationError(MatcherError):
    """A hook that could never work, refused with the user's file and line."""

    @property
    def file_and_line(self) -> str:
        """`place` without the name of the plugin."""
        return self.place.partition(": plugin ")[0] if ": plugin " in self.place else ""

    def __str__(self) -> str:
        return f"{self.place}: {super().__str__()}" if self.place else super().__str__()


def refused(plugin: Plugin, kind: str, cause: str, fix: str) -> RegistrationError:
    return RegistrationError(kind, cause, (), _place_in(plugin), fix=fix)


def _placed(error: MatcherError, plugin: Plugin) -> RegistrationError:
    return RegistrationError(error.kind, error.cause, error.path, _place_in(plugin), fix=error.fix)


def _place_in(plugin: Plugin) -> str:
    return f"{caller_place()}: plugin {plugin.name}"


class Registration:
    """A registered hook. It takes one handler for its failures."""

    __class_getitem__: object = classmethod(GenericAlias)

    def __init__(self, record: Hook) -> None:
        self._record = record
        self.hook = record.function

    def __call__(self, *arguments: object, **keywords: object) -> object:
        """Calls the registered function, so that a test can use the decorated name."""
        if self.hook is None:
            raise TypeError(f"a .{self._record.form} rule has no function to call")
        return self.hook(*arguments, **keywords)

    def catch(self, handler: UserFunction, /) -> Self:
        """Sets what answers when the hook raises, returns a wrong shape or overruns."""
        hook = self._record
        self._refuse_second_handler()
        _check_function(hook.plugin, handler, hook.streams)
        hook.catch_handler = hook.catch = handler
        return self

    def refuse_on_failure(self, reason: str | None = None) -> Self:
        """Makes a guard refuse the event when it fails."""
        hook, names = self._record, self._record.event_names
        if hook.form == "background":
            message = "nothing waits for a background hook, so it cannot refuse"
            raise refused(hook.plugin, "cannot-refuse", message, "use .guard")
        if hook.streams or not any(refusal(hook.catalog, name, "") for name in names):
            raise refused(hook.plugin, "cannot-refuse", f"{names[0]} has no refusal", "use .catch")
        self._refuse_second_handler()
        hook.refuses_on_failure, hook.refusal_reason = True, reason
        return self

    def _refuse_second_handler(self) -> None:
        hook = self._record
        _refuse_if_late(hook.plugin)
        if hook.catch_handler is not None or (hook.refuses_on_failure and hook.form == "chain"):
            message = f"{hook.name} already has a catch handler"
            raise refused(hook.plugin, "second-catch", message, "merge the two")

    def __repr__(self) -> str:
        return repr(self._record)


class Hooking:
    """What `on` gives when it gets no hook: a decorator, which also has the short forms."""

    def __init__(self, plugin: Plugin, catalog: Catalog, heard: list[Clause]) -> None:
        self._plugin, self._catalog, self._clauses = plugin, catalog, heard
        self._place = caller_place()
        self._budget_ms: float | None = None
        self._streaming = _streaming_names(catalog, heard)
        self._is_applied = False
        plugin.unapplied.append(self._place)

    def __call__(self, hook: UserFunction | Registration, /) -> Registration:
        return self._add("chain", hook)

    def stream(self, hook: UserFunction | Registration, /) -> Registration:
        """Registers an async generator on a streaming event."""
        if len(self._streaming) < len(self._clauses):
            message = ".stream is for a streaming event that is named, such as 'turn.step'"
            raise refused(self._plugin, "not-a-stream", message, "leave .stream out")
        return self._add("chain", hook, streams=True)

    def deny(self, reason: str | None = None) -> Registration:
        """Refuses every matching event. With no reason, it says what it found."""
        return self._add("deny", None, reason=reason)

    def ask(self, reason: str | None = None) -> Registration:
        """Has the user confirm every matching call. With no reason, it says what it found."""
        return self._add("ask", None, reason=reason)

    def allow(self) -> Registration:
        """Lets a call that the matcher covers whole run unasked, unless another hook objects."""
        return self._add("allow", None)

    def guard(self, function: UserFunction | Registration, /) -> Registration:
        """Registers a function that returns a result or None. If it fails, the event is refused."""
        return self._add("guard", function)

    def observe(self, function: UserFunction | Registration, /) -> Registration:
        """Registers a function that decides nothing. If it fails, the event goes on."""
        return self._add("observe", function)

    def background(self, function: UserFunction | Registration, /) -> Registration:
        """Registers work that the engine does not wait for."""
        return self._add("background", function)

    def with_budget(self, ms: float) -> Self:
        """Gives the hook this many milliseconds of its own time, in place of the usual budget."""
        if type(ms) not in (int, float) or not ms > 0:
            message = f"{ms!r} is no budget"
            raise refused(self._plugin, "bad-call", message, "give milliseconds, such as 300_000")
        self._budget_ms = ms
        return self

    def _add(
        self,
        form: Form,
        given: UserFunction | Registration | None,
        streams: bool = False,
        reason: str | None = None,
    ) -> Registration:
        plugin = self._plugin
        _refuse_if_late(plugin)
        if self._streaming and not streams:
            name = self._streaming[0]
            fix = f"put an async generator under @on({name!r}).stream"
            raise refused(plugin, "needs-stream", f"{name} streams", fix)
        # Decorators may be stacked, and the upper one then gets the lower one's registration.
        function = given.hook if isinstance(given, Registration) else given
        if reason is not None and not (isinstance(reason, str) and reason):
            fix = f'write .{form}("why") or .{form}(), or put a function under .guard'
            raise refused(plugin, "bad-call", f".{form} takes a reason", fix)
        try:
            heard = approving(self._catalog, self._clauses) if form == "allow" else self._clauses
        except MatcherError as error:
            raise _placed(error, plugin) from None
        hook = Hook(plugin, self._catalog, heard, self._place, function, form)
        hook.streams, hook.reason, hook.budget_ms = streams, reason or "", self._budget_ms
        if form == "chain":
            _check_function(plugin, function, streams)
            _refuse_repeated_pattern(hook)
        else:
            _check_short_form(hook)
            hook.takes_api = function is not None and takes_api(function)
        if not self._is_applied:
            self._is_applied = True
            plugin.unapplied.remove(self._place)
        plugin.hooks.append(hook)
        return Registration(hook)


class On:
    """Registers hooks: `on(pattern, hook)`, `on(pattern, matcher, hook)`, or as a decorator."""

    def __init__(self, plugin: Plugin, catalog: Catalog) -> None:
        self._plugin, self._catalog = plugin, catalog

    def __call__(self, pattern: object, /, *rest: Any) -> Hooking | Registration:
        _refuse_if_late(self._plugin)
        has_hook = bool(rest) and callable(rest[-1])
        matchers = rest[:-1] if has_hook else rest
        if len(matchers) > 1 or None in matchers:
            fix = "write on(pattern, hook) or on(pattern, matcher, hook)"
            raise refused(self._plugin, "bad-call", "on cannot take these arguments", fix)
        try:
            heard = clauses(self._catalog, pattern, *matchers)
            for clause in heard:
                refuse_if_dead(self._catalog, clause)
        except MatcherError as error:
            raise _placed(error, self._plugin) from None
        hooking = Hooking(self._plugin, self._catalog, heard)
        if not has_hook:
            return hooking
        return (hooking.stream if _streaming_names(self._catalog, heard) else hooking)(rest[-1])


def _streaming_names(catalog: Catalog, heard: list[Clause]) -> list[str]:
    named = [clause.pattern.text for clause in heard if type(clause.pattern) is Pattern]
    return [name for name in named if "chunk" in catalog.event(name)]


def close_registration(plugin: Plugin) -> None:
    """Ends a plugin's registration, and puts its hooks in the order in which they run."""
    plugin.is_registering = False
    plugin.hooks.sort(key=_rank)


def _rank(hook: Hook) -> int:
    """Hooks of one rank run in the order written, and so their rewrites compose in that order."""
    # A hook that does not call `next` skips all beneath it, so the short forms go above it.
    if hook.form == "chain":
        return 2
    # An approval is for the call as it came. And on a mod's event a refusal ends the walk, which
    # an observer must not miss.
    is_classic = all(clause.pattern.text.startswith("classic.") for clause in hook.clauses)
    is_early_observer = hook.form in ("observe", "background") and not is_classic
    return 0 if hook.form == "allow" or is_early_observer else 1


def _refuse_if_late(plugin: Plugin) -> None:
    if not plugin.is_registering:
        raise refused(plugin, "late", "register() has returned", "register every hook inside it")


def _refuse_repeated_pattern(hook: Hook) -> None:
    places = hook.plugin.bare_patterns
    for text in {clause.pattern.text for clause in hook.clauses if clause.written.is_empty}:
        if text in places:
            message = f"{text!r} is already hooked at {places[text]}"
            fix = "merge the two, or add a matcher"
            raise refused(hook.plugin, "repeated-pattern", message, fix)
        places[text] = hook.place


def _check_function(plugin: Plugin, function: Any, streams: bool) -> None:
    if not callable(function) or not takes(function, 3):
        fix = "for a function of (e) or (api, e), write @on(...).guard or @on(...).observe"
        raise refused(plugin, "bad-hook", "a hook or a catch handler takes (api, e, next)", fix)
    _check_yields(plugin, function, streams)


def _check_yields(plugin: Plugin, function: UserFunction, streams: bool) -> None:
    flags = code_flags(function)
    if streams and not flags & ASYNC_GENERATOR:
        fix = "give it an `async def` that yields its chunks"
        raise refused(plugin, "needs-stream", "this event streams", fix)
    if not streams and flags & (ASYNC_GENERATOR | GENERATOR):
        message = "only a streaming event takes a hook that yields"
        raise refused(plugin, "not-a-stream", message, "return the result")


def _check_short_form(hook: Hook) -> None:
    plugin, form, function = hook.plugin, hook.form, hook.function
    if form in ("guard", "observe", "background"):
        if not callable(function) or not (takes(function, 1) or takes(function, 2)):
            message = f".{form} takes a function of (e) or (api, e)"
            raise refused(plugin, "bad-hook", message, "leave `next` out, and return None to pass")
        if name := takes_api(function) and mistaken_for_api(function):
            message = (
                f".{form} takes a function of (e) or (api, e), so its `{name}` would be given `api`"
            )
            raise refused(plugin, "bad-hook", message, "put other values after `e`, with defaults")
        _check_yields(plugin, function, streams=False)
    if form in ("observe", "background"):
        return
    for clause in hook.clauses:
        if not any(hook.rule_answer(name) for name in clause.names()):
            problem = f"has no {form!r}" if form in ("ask", "allow") else "cannot be refused"
            message = f"{clause.pattern.text} {problem}"
            raise refused(plugin, "cannot-refuse", message, "use .observe, or another event")
