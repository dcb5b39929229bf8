"""Mistakes in how a hook's code uses `api`, `e` and `next`."""

from collections.abc import Iterator, Mapping

from hooktypes.analysis.hooks.scan import UNKNOWN, ScannedCall, scan
from hooktypes.chain.hook import TIERS, Hook, Plugin
from hooktypes.chain.next import asked_clauses
from hooktypes.chain.places import split_place
from hooktypes.checking.rules.examples import module
from hooktypes.checking.rules.modules.delivery import delivered, listed, short_name
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.events.classes import Event, envelope_keys, info_of, name_of
from hooktypes.events.rewrites import pinned_keys
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.matcher import event_classes
from hooktypes.matching.suggest import nearest
from hooktypes.schemas.schema import branches
from hooktypes.settings.findings import Finding


class WrongCall(Rule, code="HT119"):
    """`api` has no such call, or the result of `next` is read with no `await`."""

    wrong = module('on(Stop).observe(lambda api, e: api.ui.logg("done"))')
    right = module('on(Stop).observe(lambda api, e: api.ui.log("done"))')


@check(Hook)
def _unknown_calls(hook: Hook) -> Iterator[Finding]:
    declared = hook.catalog.entry("api") or ()
    # A project with events of its own gives its own calls when it dispatches.
    for call in scan(hook).api_calls if declared else ():
        if "." in call.name and call.name not in declared:
            guess = nearest(call.name, declared)
            if guess or any(name.startswith(call.name.split(".")[0] + ".") for name in declared):
                fix = (
                    f"write api.{guess}"
                    if guess
                    else "use a call that docs/reference/events.md lists"
                )
                yield WrongCall(f"api has no {call.name!r}", fix).at_place(call.place)


@check(Hook)
def _unawaited_results(hook: Hook) -> Iterator[Finding]:
    for read in () if hook.streams else scan(hook).unawaited_reads:
        name = read.names[0]
        message = f"next(e) is not awaited here, so it has no {name!r}"
        fix = f"write (await next(e)).{name}, in an async def"
        yield WrongCall(message, fix).at_place(read.place)


class OutsidePattern(Rule, code="HT113"):
    """`next.is_` asks for an event outside the hook's pattern.

    It is also reported where `next.event` is compared with a name that no event has.
    """

    wrong = module('on("tool.*", lambda api, e, next: print(next.is_(e, "turn.*")) or next(e))')
    right = module('on("tool.*", lambda api, e, next: print(next.is_(e, "tool.call")) or next(e))')


@check(Hook)
def _unknown_names(hook: Hook) -> Iterator[Finding]:
    names = (*hook.catalog.event_names, *hook.event_names)
    for text, place in sorted(scan(hook).compared_names.items()):
        if text not in names:
            guess = f"classic.{text}" if f"classic.{text}" in names else nearest(text, names)
            fix = f"write {guess!r}" if guess else "use a name that docs/reference/events.md lists"
            yield OutsidePattern(f"next.event is never {text!r}", fix).at_place(place)


class BadTier(Rule, code="HT114"):
    """`next.to` names a tier that cannot be gone to."""

    wrong = module('on("prompt.submit", lambda api, e, next: next.to(e, "prepend"))')
    right = module('on("prompt.submit", lambda api, e, next: next.to(e, "core"))')


@check(Hook)
def _wrong_steering(hook: Hook) -> Iterator[Finding]:
    for call in scan(hook).next_calls:
        target = call.arguments[1] if len(call.arguments) == 2 else UNKNOWN
        if call.name == "is_" and target is not UNKNOWN:
            try:
                asked_clauses(hook, target)
            except MatcherError as error:
                fix = error.fix or "ask for one of the hook's own events, or widen its pattern"
                yield OutsidePattern(error.cause, fix).at_place(call.place)
        elif call.name == "to" and isinstance(target, str) and target not in TIERS[1:]:
            message = f"next.to goes only to a lower tier, and {target!r} is none"
            yield BadTier(message, f"use one of {', '.join(TIERS[1:])}").at_place(call.place)


class WrongUseOfEvent(Rule, code="HT118", severity="error or warning"):
    """A rewrite changes a key that names the call, such as `tool`.

    The warning is for an attribute such as `e.effort`, which some tool's own argument hides.
    """

    wrong = module('on(Bash, lambda api, e, next: next(e.with_(tool="PowerShell")))')
    right = module("on(Bash, lambda api, e, next: next(e.with_(timeout=60_000)))")


@check(Hook)
def _pinned_rewrites(hook: Hook) -> Iterator[Finding]:
    for call in scan(hook).event_calls:
        changes = [each for each in call.arguments if isinstance(each, Mapping)]
        keys = {key for each in changes for key in each} if call.name == "with_" else set()
        for name in hook.event_names:
            keys &= set(pinned_keys(hook.catalog, name))
        # `tool=e.tool` changes nothing.
        reads = [read.names for read in scan(hook).event_reads if read.place == call.place]
        for key in keys - {names[0] for names in reads}:
            message = f"a rewrite cannot change {key!r}, so the hook fails here"
            yield WrongUseOfEvent(message, "leave that key out").at_place(call.place)


@check(Hook)
def _shadowed_reads(hook: Hook) -> Iterator[Finding]:
    """A tool's argument hides the part of the classic envelope that has the same name."""
    found = scan(hook)
    for read in () if found.tells_events_apart else found.event_reads:
        name = read.names[0]
        if len(read.names) != 2 or hasattr(str, read.names[1]):
            continue
        tools = [cls.__name__ for cls in delivered(hook) if _hides_with_text(cls, name)]
        if tools:
            message = f"on a call of {listed(tools)}, e.{name} is the tool's own text argument"
            fix = f"write e.envelope.{'.'.join(read.names)}"
            yield WrongUseOfEvent(message, fix, "warning").at_place(read.place)


def _hides_with_text(cls: type[Event], name: str) -> bool:
    info = info_of(cls)
    if name not in info.fields or name not in envelope_keys(info.catalog, info.pattern):
        return False
    options = branches(info.fields[name], info.catalog.lookup)
    return all(each.get("type") == "string" or "const" in each for each in options)


class ClassNeverArrives(Rule, code="HT116", severity="error or warning"):
    """`isinstance`, `case` or `matches` tests for a class that the hook never gets.

    Several modules have a `Bash`, one for each event. It is a warning where only the tool
    differs, or in a helper in another file.
    """

    wrong = module("on(PreToolUse).observe(lambda e: print(isinstance(e, tool_call.Bash)))")
    right = module("on(PreToolUse).observe(lambda e: print(isinstance(e, Bash)))")


@check(Plugin)
def _dead_class_tests(plugin: Plugin) -> Iterator[Finding]:
    """A helper may serve several hooks, so a test is reported only if it is dead in them all."""
    reached: dict[ScannedCall, list[Hook]] = {}
    for hook in plugin.hooks:
        for test in scan(hook).class_tests:
            reached.setdefault(test, []).append(hook)
    for test, testers in reached.items():
        classes = _tested_classes(test.arguments)
        given = list(dict.fromkeys(cls for hook in testers for cls in delivered(hook)))
        is_possible = any(issubclass(a, b) or issubclass(b, a) for a in classes for b in given)
        if classes and given and not is_possible:
            yield _never_true(test.place, classes[0], given, testers[0])


def _tested_classes(written: object) -> tuple[type[Event], ...]:
    """`isinstance` takes tuples too. Nothing, if any part is no event class."""
    if not isinstance(written, tuple):
        return event_classes(written)
    found = list(map(_tested_classes, written))
    return sum(found, ()) if all(found) else ()


def _never_true(place: str, asked: type[Event], given: list[type[Event]], hook: Hook) -> Finding:
    events = list(dict.fromkeys(map(name_of, given)))
    arriving = list(map(short_name, given)) if name_of(asked) in events else events
    message = f"e is never a {short_name(asked)} here: the hook gets only {listed(arriving)}"
    twin = next((cls for cls in given if cls.__name__ == asked.__name__), None)
    fix = "widen the hook's matcher, or take the test out"
    if twin:
        fix = f"import {twin.__name__} from {twin.__module__}"
    # A helper in another file may also serve hooks of modules that are not seen here.
    is_own = split_place(place)[0] == split_place(hook.place)[0]
    is_certain = is_own and name_of(asked) not in events
    return ClassNeverArrives(message, fix, "error" if is_certain else "warning").at_place(place)
