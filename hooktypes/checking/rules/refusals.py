"""Refusals that do not work: the wrong exit status, a lost reason, too late, or without end."""

import re
from collections.abc import Iterator

from hooktypes.analysis.scripts.behaviour import Exit
from hooktypes.analysis.scripts.runs import Run
from hooktypes.checking.rules.fault import Fault
from hooktypes.settings import codes
from hooktypes.settings.events import BLOCK_EFFECTS, EVENTS_IGNORING_ON_FAILURE
from hooktypes.settings.findings import Finding, Severity
from hooktypes.shell.nodes import UNKNOWN

_STOP_EVENTS = ("Stop", "SubagentStop")
_AFTER_THE_FACT = ("PostToolUse", "PostToolUseFailure")
# Any failing status refuses this event.
_REFUSED_BY_FAILURE = ("WorktreeCreate",)

_REFUSING_ANSWER = re.compile(r'"(decision|permissionDecision|behavior)":\s*"(block|deny|ask)"')
_SAYS_REFUSED = re.compile(
    r"\b(block(ed|ing)|block:|(?<!permission )denied|deny(ing)?|refus(ed|ing)|rejected|forbidden"
    r"|prohibited|disallowed|not (allowed|permitted))|[⛔🚫🛑]",
    re.IGNORECASE,
)
_SAYS_NOT_REFUSED = re.compile(r"\b(non-?|not (be )?|nothing is |without )block", re.IGNORECASE)
_SUGGESTS_REFUSAL = re.compile(
    r"\b(dangerous|protected|do not|don't|never|instead|cannot (edit|modify|commit|push|stop)"
    r"|before (you )?(commit|push|stop|finish)|tests? (are |is )?fail)",
    re.IGNORECASE,
)
_SAYS_OWN_ERROR = re.compile(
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


def check_refusals(run: Run) -> Iterator[Finding]:
    handler = run.handler
    if not run.answers or handler.async_rewake:
        return
    if handler.async_:
        yield from _check_async(run)
        return
    if handler.event not in BLOCK_EFFECTS:
        return
    if handler.event in _STOP_EVENTS and run.always and not handler.once:
        yield from _check_endless_stop(run)
    exits = run.code.behaviour.exits
    knows_how = any(each.status == 2 for each in exits) or bool(_refusing_answers(run))
    failure_refuses = handler.event in _REFUSED_BY_FAILURE or (
        handler.on_failure == "block" and handler.event not in EVENTS_IGNORING_ON_FAILURE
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
            yield Fault(codes.EXIT_REFUSES_NOTHING, message, fix, "warning").in_code(
                run, ending.line
            )


def _is_meant_to_refuse(ending: Exit, event: str, knows_how: bool) -> bool:
    """Exit 1 is right for a hook's own errors and for warnings, so this looks for a sign of intent.

    `knows_how` says that the code refuses correctly elsewhere, and so needs the clearest sign.
    """
    if _SAYS_REFUSED.search(ending.words) and not _SAYS_NOT_REFUSED.search(ending.words):
        is_headline = re.match(r"(?i)\W*(blocked|denied|refused)\b", ending.words)
        return (
            bool(is_headline) or ending.follows_verdict or not _SAYS_OWN_ERROR.search(ending.words)
        )
    if event in _AFTER_THE_FACT or _SAYS_GOES_ON.search(ending.words):
        return False
    if _SAYS_OWN_ERROR.search(ending.words) or _SAYS_NOT_REFUSED.search(ending.words):
        return False
    signs = ending.follows_verdict + bool(_SUGGESTS_REFUSAL.search(ending.words))
    return signs > knows_how


def _check_reason(run: Run, ending: Exit) -> Iterator[Finding]:
    if ending.stdout is None or ending.may_have_written_stderr:
        return
    # Text that is not known may be a JSON answer, whose own reason the engine does show.
    is_unknown = ending.stdout.text.startswith(UNKNOWN) or UNKNOWN in ending.stdout.text[:12]
    if is_unknown and {"decision", "permissionDecision"} & run.code.words:
        return
    message = "on exit 2 the engine reads the reason from stderr, so this text is lost"
    fix = "print it with `file=sys.stderr`" if run.code.language == "python" else "add `>&2`"
    fault = Fault(codes.LOST_REASON, message, fix, "warning" if is_unknown else "error")
    yield fault.in_code(run, ending.stdout.line)


def _refusing_answers(run: Run) -> list[tuple[int, bool]]:
    """The line of each JSON answer that refuses, and whether it is always printed."""
    outputs = run.code.behaviour.outputs
    return [(each.line, each.always) for each in outputs if _REFUSING_ANSWER.search(each.text)]


def _refusals(run: Run) -> list[tuple[int, bool]]:
    exits = [(each.line, each.always) for each in run.code.behaviour.exits if each.status == 2]
    return sorted(exits + _refusing_answers(run))


def _check_async(run: Run) -> Iterator[Finding]:
    handler, refusals = run.handler, _refusals(run)
    if refusals and (handler.event in BLOCK_EFFECTS or handler.event == "PermissionRequest"):
        file, line = run.place(refusals[0][0])
        where = f" at {file}:{line}" if run.script else ""
        message = (
            f"the engine does not wait for an async handler, so its refusal{where} does nothing"
        )
        severity: Severity = "warning" if handler.event in _AFTER_THE_FACT else "error"
        fault = Fault(codes.ASYNC_REFUSAL, message, 'remove `"async": true`', severity)
        yield fault.at(handler.file, handler.line_of("async"))


def _check_endless_stop(run: Run) -> Iterator[Finding]:
    if any(re.search(r'"continue":\s*false', each.text) for each in run.code.behaviour.outputs):
        return
    for line in [line for line, always in _refusals(run) if always][:1]:
        message = (
            f"this blocks every {run.handler.event}, so the model is sent back again and again"
        )
        first = '[ "$(jq -r .stop_hook_active)" = true ] && exit 0'
        if run.code.language == "python":
            first = 'if json.load(sys.stdin)["stop_hook_active"]: sys.exit(0)'
        fix = f"start with `{first}`"
        if run.code.behaviour.reads_stdin:
            fix += ", using the event that the code has already read"
        yield Fault(codes.ENDLESS_STOP, message, fix).in_code(run, line)
