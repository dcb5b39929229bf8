"""Refusals that do not work: the wrong exit status, a lost reason, too late, or without end."""

import re
from collections.abc import Iterator

from hooktypes.analysis.scripts.behaviour import Exit
from hooktypes.analysis.scripts.runs import Run
from hooktypes.catalog.classic import classic_event
from hooktypes.checking.rules.examples import (
    entry,
    shell,
    shell_entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.settings.findings import Finding, Severity
from hooktypes.shell.nodes import UNKNOWN

_REFUSING_ANSWER = re.compile(r'"(decision|permissionDecision|behavior)":\s*"(block|deny|ask)"')
_SAYS_REFUSED = re.compile(
    r"\b(block(ed|ing)|block:|(?<!permission )denied|deny(ing)?|refus(ed|ing)|rejected|forbidden"
    r"|prohibited|disallowed|not (allowed|permitted))|[⛔🚫🛑]",
    re.IGNORECASE,
)
_SAYS_NOT_REFUSED = re.compile(
    r"\b(non-?|not (be )?|no longer |nothing is |without )block", re.IGNORECASE
)
_SUGGESTS_REFUSAL = re.compile(
    r"\b(dangerous|protected|do not|don't|never|instead|cannot (edit|modify|commit|push|stop)"
    r"|before (you )?(commit|push|stop|finish)|tests? (are |is )?fail)",
    re.IGNORECASE,
)
SAYS_OWN_ERROR = re.compile(
    r"\b(missing|not (found|installed|set|available)|requires?d?|needed|please install"
    r"|invalid (json|input)|pars(e|ing)|usage|unexpected|malformed|could not|failed to"
    r"|unable to|skipp)",
    re.IGNORECASE,
)
_SAYS_GOES_ON = re.compile(
    r"\b(warn|note:|notice|heads.up|reminder"
    r"|tip:|hint:|fyi|consider|anyway|continuing|advisory)|⚠",
    re.IGNORECASE,
)


class ExitRefusesNothing(Rule, code="HT310", severity="warning"):
    """Only exit 2 refuses. After any other failing status the engine reports an error and goes on.

    This is reported where the exit follows a test of the event's content or a message such as
    "Blocked", and not for a hook's own errors.
    """

    wrong = entry("PreToolUse WebFetch", "echo 'Blocked: we work offline' >&2; exit 1")
    right = entry("PreToolUse WebFetch", "echo 'Blocked: we work offline' >&2; exit 2")


class LostReason(Rule, code="HT311", severity="error or warning"):
    """On exit 2 the reason is read from stderr. The model is refused, and not told why."""

    wrong = entry("PreToolUse WebFetch", "echo 'we work offline'; exit 2")
    right = entry("PreToolUse WebFetch", "echo 'we work offline' >&2; exit 2")


def _can_refuse(run: Run) -> bool:
    handler = run.handler
    is_awaited = not (handler.async_ or handler.async_rewake)
    return run.answers and is_awaited and bool(classic_event(handler.event).on_exit_2)


@check(Run)
def _exits(run: Run) -> Iterator[Finding]:
    if not _can_refuse(run):
        return
    handler, row = run.handler, classic_event(run.handler.event)
    exits = run.code.behaviour.exits
    knows_how = any(each.status == 2 for each in exits) or bool(_refusing_answers(run))
    failure_refuses = row.replaces_the_engine or (
        handler.on_failure == "block" and not row.refusal_prolongs
    )
    for ending in exits:
        if ending.may_have_answered or ending.status == 0:
            continue
        if ending.status == 2:
            yield from _check_reason(run, ending)
        elif not failure_refuses and _is_meant_to_refuse(ending, handler.event, knows_how):
            message = (
                f"exit {ending.status} refuses nothing: the engine reports an error and goes on"
            )
            fix = f"write `{'sys.exit(2)' if run.code.language == 'python' else 'exit 2'}`"
            fix += ", with the reason on stderr"
            yield ExitRefusesNothing(message, fix).in_code(run, ending.line)


def _is_meant_to_refuse(ending: Exit, event: str, knows_how: bool) -> bool:
    """Exit 1 is right for a hook's own errors and for warnings, so this looks for a sign of intent.

    `knows_how` says that the code refuses correctly elsewhere, and so needs the clearest sign.
    """
    if _SAYS_REFUSED.search(ending.words) and not _SAYS_NOT_REFUSED.search(ending.words):
        is_headline = re.match(r"(?i)\W*(blocked|denied|refused)\b", ending.words)
        return (
            bool(is_headline) or ending.follows_judgement or not SAYS_OWN_ERROR.search(ending.words)
        )
    if classic_event(event).is_after_the_fact or _SAYS_GOES_ON.search(ending.words):
        return False
    if SAYS_OWN_ERROR.search(ending.words) or _SAYS_NOT_REFUSED.search(ending.words):
        return False
    signs = (ending.follows_judgement, _SUGGESTS_REFUSAL.search(ending.words))
    return all(signs) if knows_how else any(signs)


def _check_reason(run: Run, ending: Exit) -> Iterator[Finding]:
    if ending.stdout is None or ending.may_have_written_stderr:
        return
    # Text that is not known may be a JSON answer, whose own reason the engine does show.
    is_unknown = ending.stdout.text.startswith(UNKNOWN) or UNKNOWN in ending.stdout.text[:12]
    if is_unknown and {"decision", "permissionDecision"} & run.code.words:
        return
    message = "on exit 2 the engine reads the reason from stderr, so this text is lost"
    fix = "print it with `file=sys.stderr`" if run.code.language == "python" else "add `>&2`"
    fault = LostReason(message, fix, "warning" if is_unknown else "error")
    yield fault.in_code(run, ending.stdout.line)


def _refusing_answers(run: Run) -> list[tuple[int, bool]]:
    """The line of each JSON answer that refuses, and whether it is always printed."""
    outputs = run.code.behaviour.outputs
    return [(each.line, each.always) for each in outputs if _REFUSING_ANSWER.search(each.text)]


def _refusals(run: Run) -> list[tuple[int, bool]]:
    exits = [(each.line, each.always) for each in run.code.behaviour.exits if each.status == 2]
    return sorted(exits + _refusing_answers(run))


class AsyncRefusal(Rule, code="HT312", severity="error or warning"):
    """The engine does not wait for an `async` handler, so its refusal does nothing."""

    wrong = entry("PreToolUse WebFetch", "echo 'we work offline' >&2; exit 2", async_=True)
    right = LostReason.right


@check(Run)
def _async_refusal(run: Run) -> Iterator[Finding]:
    handler, refusals = run.handler, _refusals(run)
    if not run.answers or not handler.async_ or handler.async_rewake:
        return
    if refusals and classic_event(handler.event).refusal:
        file, line = run.place(refusals[0][0])
        where = f" at {file}:{line}" if run.script else ""
        message = (
            f"the engine does not wait for an async handler, so its refusal{where} does nothing"
        )
        severity: Severity = (
            "warning" if classic_event(handler.event).is_after_the_fact else "error"
        )
        fault = AsyncRefusal(message, 'remove `"async": true`', severity)
        yield fault.at_key(handler, "async")


class EndlessStop(Rule, code="HT313"):
    """A Stop or SubagentStop hook always blocks, so the model is sent back again and again."""

    wrong = shell_entry("Stop") | shell('echo "update the changelog" >&2', "exit 2")
    right = shell(
        '[ "$(jq -r .stop_hook_active)" = true ] && exit 0',
        'echo "update the changelog" >&2',
        "exit 2",
    )


@check(Run)
def _endless_stop(run: Run) -> Iterator[Finding]:
    handler = run.handler
    if (
        not _can_refuse(run)
        or not classic_event(handler.event).marks_repeats
        or not run.always
        or handler.once
    ):
        return
    if any(re.search(r'"continue":\s*false', each.text) for each in run.code.behaviour.outputs):
        return
    if line := next((line for line, always in _refusals(run) if always), None):
        message = f"this blocks every {handler.event}, so the model is sent back again and again"
        first = '[ "$(jq -r .stop_hook_active)" = true ] && exit 0'
        if run.code.language == "python":
            first = 'if json.load(sys.stdin)["stop_hook_active"]: sys.exit(0)'
        fix = f"start with `{first}`"
        if run.code.behaviour.reads_stdin:
            fix += ", using the event that the code has already read"
        yield EndlessStop(message, fix).in_code(run, line)
