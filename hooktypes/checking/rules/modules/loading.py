"""Modules that do not load, and registrations that are refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hooktypes.chain.registration import RegistrationError
from hooktypes.checking.rules.examples import module
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.loading import Loaded, LoadError
from hooktypes.matching.errors import MatcherError, spell_path
from hooktypes.settings.findings import Finding


@dataclass(frozen=True)
class Loading:
    """How the loading of a module ended, and the registrations that were refused on the way."""

    file: Path
    outcome: Loaded | LoadError
    refusals: list[RegistrationError]


class NotLoaded(Rule, code="HT101"):
    """The module cannot be imported, or `register` raises or takes over 60 seconds."""

    wrong = module('on(Runs(PUSH)).deny("no pushes")')
    right = module('on(Runs(PUSH)).deny("no pushes")', top='PUSH = "git push"')


class BadPattern(Rule, code="HT102"):
    """The pattern is malformed, or selects no event."""

    wrong = module('on("classic.SessionStrat").observe(print)')
    right = module('on("classic.SessionStart").observe(print)')


class BadMatcher(Rule, code="HT103"):
    """The engine would refuse the matcher, or it has an empty list."""

    wrong = module('on(PreToolUse.where(tool=[])).deny("no network")')
    right = module('on(PreToolUse.where(tool=["WebFetch", "WebSearch"])).deny("no network")')


class NeverMatches(Rule, code="HT104"):
    """No event can match, because a key or a value is wrong."""

    wrong = module('on(SessionStart.where(source="start")).observe(print)')
    right = module('on(SessionStart.where(source="startup")).observe(print)')


class BadRegistration(Rule, code="HT105"):
    """The registration is refused for another reason, such as a function's parameters."""

    wrong = module("on(Stop, lambda e: print(e.cwd))")
    right = module("on(Stop).observe(lambda e: print(e.cwd))")


# The rule for each kind of refusal that has one of its own.
_RULE_OF_KIND: dict[str, type[Rule]] = {
    **dict.fromkeys(("bad-pattern", "unknown-event"), BadPattern),
    **dict.fromkeys(("impossible-key", "impossible-value", "never-matches"), NeverMatches),
    **dict.fromkeys(("empty-any-of", "not-an-object", "bad-value", "reserved-key"), BadMatcher),
    **dict.fromkeys(("too-deep", "too-many-values", "bad-spec", "bad-type"), BadMatcher),
    **dict.fromkeys(("bad-regex", "stateful-flag", "nested-quantifier"), BadMatcher),
}


@check(Loading)
def _failures(loading: Loading) -> Iterator[Finding]:
    for refusal in loading.refusals:
        yield _refused(refusal, str(loading.file))
    if isinstance(error := loading.outcome, LoadError):
        place = error.place or str(loading.file)
        if isinstance(error.__cause__, MatcherError):
            yield _refused(error.__cause__, place)
        elif isinstance(error.__cause__, ModuleNotFoundError):
            fix = "install that package, or list it in the module's script block"
            yield NotLoaded(error.cause, error.fix or fix).at_place(place)
        else:
            yield NotLoaded(error.cause, error.fix or "correct it").at_place(place)


def _refused(error: MatcherError, place: str) -> Finding:
    """`place` is used where the error has none."""
    rule: type[Rule] = BadMatcher
    if isinstance(error, RegistrationError):
        rule, place = BadRegistration, error.file_and_line or place
    cause = f"at {spell_path(error.path)}: {error.cause}" if error.path else error.cause
    fix = (error.fix[:1].lower() + error.fix[1:]).rstrip(".") or "correct it"
    return _RULE_OF_KIND.get(error.kind, rule)(cause.rstrip("."), fix).at_place(place)


class NoHook(Rule, code="HT106", severity="error or warning"):
    """`on(...)` is given no hook, or `register` adds none, which is the warning."""

    wrong = module('on(Touches(".env"))')
    right = module('on(Touches(".env")).deny("that file holds secrets")')


@check(Loading)
def _no_hook(loading: Loading) -> Iterator[Finding]:
    if isinstance(loaded := loading.outcome, LoadError):
        return
    refused = {each.file_and_line for each in loading.refusals}
    for fault in loaded.faults():
        if fault.place in loaded.plugin.unapplied and fault.place not in refused:
            yield NoHook(fault.cause, fault.fix).at_place(fault.place)
        elif not loaded.plugin.unapplied and not refused:
            yield NoHook(fault.cause, fault.fix, "warning").at(loading.file, 1)
