"""Matchers that say less, or more, than the rule behind them needs."""

from collections.abc import Iterator

from hooktypes.analysis.hooks.scan import scan
from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook
from hooktypes.checking.rules.examples import module
from hooktypes.checking.rules.modules.delivery import let_through
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.events.classes import info_of
from hooktypes.guards.runs import SHELL_TOOLS, Runs, RunsOnly
from hooktypes.guards.tool_calls import CallMatcher
from hooktypes.matching import nodes
from hooktypes.matching.combining import Not
from hooktypes.settings.findings import Finding
from hooktypes.shell import Spec


class ApprovesTooMuch(Rule, code="HT125", severity="warning"):
    """A function returns `Allow()` behind a matcher that needs only a part of the call to match.

    `Runs("ls")` matches `ls; rm -rf ~`, and so do `Touches` and its kin for one path among many.
    They also match a call that they cannot judge. An approval covers the whole call, so use
    `.allow()`, which approves only a call that the matcher covers whole, or match with `RunsOnly`.
    """

    wrong = module('on(Runs("ls")).guard(lambda e: Allow())')
    right = module('on(Runs("ls")).allow()')


@check(Hook)
def _approves_too_much(hook: Hook) -> Iterator[Finding]:
    if hook.form not in ("guard", "chain") or scan(hook).allows != "yes":
        return
    # A function that asks `RunsOnly` itself has made sure of the rest.
    if "matches" in scan(hook).attributes:
        return
    partial = (each for clause in hook.clauses for each in _partial_matchers(hook, clause))
    if (matcher := next(partial, None)) is not None:
        message = f"{hook.name} approves the whole call, though {matcher!r} needs only a part of it"
        fix = "register the approval apart, as on(...).allow(), or match with RunsOnly(...)"
        yield ApprovesTooMuch(message, fix).at_place(hook.place)


def _partial_matchers(hook: Hook, clause: Clause) -> list[CallMatcher]:
    """A file tool does one thing, so only shell text can hold more than the matcher saw."""
    matchers = list(_call_matchers(clause.node, negated=False))
    tools = [info_of(cls).tag for cls in let_through(hook.catalog, clause)]
    takes_shell = any(tool is None or tool in SHELL_TOOLS for tool in tools)
    is_whole = any(isinstance(each, RunsOnly) for each in matchers)
    return matchers if takes_shell and not is_whole else []


def _call_matchers(node: nodes.Node, negated: bool) -> Iterator[CallMatcher]:
    """Those that stand under a `~`, or else those that do not."""
    for option in node.options():
        if isinstance(option, CallMatcher) and not negated:
            yield option
        for part in option.parts():
            yield from _call_matchers(part, negated != isinstance(option, Not))


class ExceptionForWholeText(Rule, code="HT126", severity="warning"):
    """`Runs(a) & ~Runs(b)` on one program exempts the whole text, and not the one command.

    `kubectl apply --dry-run -f a; kubectl apply -f a` gets past it. `unless=` judges each command.
    """

    wrong = module('on(Runs("kubectl apply") & ~Runs("kubectl apply --dry-run")).ask()')
    right = module('on(Runs("kubectl apply", unless="--dry-run")).ask()')


@check(Hook)
def _exception_for_whole_text(hook: Hook) -> Iterator[Finding]:
    # Under `.allow()` the wider exception only withholds an approval.
    for clause in () if hook.form == "allow" else hook.clauses:
        others = _specs(clause, negated=True)
        for rule in _specs(clause, negated=False):
            exceptions = {words: other for other in others if (words := _more_words(rule, other))}
            if exceptions:
                first, unless = next(iter(exceptions.values())), [*rule.unless, *exceptions]
                message = f"one {first.text!r} anywhere in the text exempts every {rule.text!r}"
                fix = f"write Runs({rule.text!r}, unless={unless if unless[1:] else unless[0]!r})"
                yield ExceptionForWholeText(message, fix).at_place(hook.place)


def _specs(clause: Clause, negated: bool) -> list[Spec]:
    return [each.spec for each in _call_matchers(clause.node, negated) if isinstance(each, Runs)]


def _more_words(rule: Spec, other: Spec) -> str:
    """What `other` adds to `rule`, if one command could fit both: `git add` is no `git commit`."""
    places = zip([rule.programs, *rule.operands], [other.programs, *other.operands], strict=False)
    if any(set(own).isdisjoint(others) for own, others in places):
        return ""
    return " ".join("|".join(word) for word in other.words if word not in rule.words)
