"""Advice that the model never sees, and keys that the engine never looks at."""

import json
import re
from collections.abc import Iterator, Mapping

from hooktypes.analysis.scripts.behaviour import Output
from hooktypes.analysis.scripts.runs import Run
from hooktypes.catalog.classic import CLASSIC_EVENTS, classic_event
from hooktypes.checking.rules.examples import entry, python, python_entry
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.answers import SPECIFIC, parsed_answer, refusal_for
from hooktypes.checking.rules.scripts.payloads import folded
from hooktypes.checking.rules.scripts.refusals import SAYS_OWN_ERROR
from hooktypes.checking.rules.scripts.subjects import SharedCode
from hooktypes.settings.findings import Finding

_VERBS = (
    "run|re-?run|update|use|add|check|review|read|re-?read|write|fix|commit|verify|call|invoke|avoid"
    "|prefer|keep|follow|create|remove|bump|regenerate|rebuild|document|test|mention|tell|ask|look"
)
# Sentences that tell someone what to do. "Running the tests" and "Check passed" do not.
_ADVICE = re.compile(
    r"\b(remember\b|reminder\b|(don'?t|do not) forget|make sure|be sure|consider \w+ing"
    r"|you (must|should|need to|have to)"
    rf"|(please|now|then|also|always|never|do not|don't) ({_VERBS}|edit))"
    rf"|(^|[:.!\]—-] +)\W*(ensure|prefer|avoid|({_VERBS}) (the|an?|your|all|any|it|this|that|these"
    r"|tests|npm|pnpm|yarn|make|pytest|cargo|uv|git|\S+ (instead|before|after|first|too))\b"
    rf"|({_VERBS}) [`'\"/]\w)",
    re.IGNORECASE,
)

_COMMON_KEYS = ("continue", "decision", "reason", "stopReason", "systemMessage", SPECIFIC)
_REFUSING_WORDS = re.compile(r"(?i)block(ed)?|den(y|ied)|reject(ed)?|refuse|abort")
_TRUE_TO_REFUSE = re.compile(r"(should|is)?(block(ed|ing)?|den(y|ied)|reject(ed)?|abort|cancel)")
_FALSE_TO_REFUSE = re.compile(r"(should|is)?(allow(ed)?|approved?|proceed|permit(ted)?)")
_TEXT_KEYS = re.compile(r"(user|agent|followup)?(message|feedback|context|instructions?|reminder)")


class UnheardAdvice(Rule, code="HT325", severity="warning"):
    """The code prints advice as plain text, which the model never sees on this event.

    Plain stdout reaches the model only on SessionStart, UserPromptSubmit and UserPromptExpansion,
    and stderr only with exit 2. This is reported for text that tells someone what to do, and not
    for a log line.
    """

    wrong = entry("PostToolUse Edit", "echo 'Now update the changelog'")
    right = entry("PostToolUse Edit", "echo 'Now update the changelog' >&2; exit 2")


@check(SharedCode)
def _unheard_advice(shared: SharedCode) -> Iterator[Finding]:
    run, behaviour = shared.runs[0], shared.runs[0].code.behaviour
    events = {each.handler.event for each in shared.runs}
    # Code that has modes may print its advice only for another event, or for a person.
    events |= run.code.words.intersection(CLASSIC_EVENTS)
    rows = list(map(classic_event, events))
    is_unheard = all("additionalContext" in row.output and row.refusal for row in rows)
    is_unheard &= not any(row.reads_plain_text for row in rows)
    is_own = all(each.answers and not each.handler.async_rewake for each in shared.runs)
    if not is_unheard or not is_own or behaviour.outputs or behaviour.has_modes:
        return
    if line := next(_advice_lines(run), None):
        event = run.handler.event
        message = f"on {event} the model never sees text that a hook prints and then exits with 0"
        answer = {SPECIFIC: {"hookEventName": event, "additionalContext": "…"}}
        fix = f"print `{json.dumps(answer, ensure_ascii=False)}`"
        yield UnheardAdvice(message, fix).in_code(run, line)


def _advice_lines(run: Run) -> Iterator[int]:
    printed = run.code.behaviour.printed
    # Advice that follows the hook's own error, such as "jq not found", is for whoever set it up.
    own_errors = [line for text, line in printed if SAYS_OWN_ERROR.search(text)]
    for (text, line), may_fail in printed.items():
        is_setup = "install" in text.lower() or any(0 <= line - at <= 2 for at in own_errors)
        if not may_fail and not is_setup and _ADVICE.search(text):
            yield line
    for command in run.commands:
        is_notes = command.argv[0] == "cat" and command.argv[-1].endswith(".md")
        if is_notes and command.answers_for_caller:
            yield command.line


class InventedAnswerKey(Rule, code="HT324", severity="error or warning"):
    """The answer has a key that the engine does not know, in place of one that it does.

    The engine ignores such a key in silence. This is reported for a key that seems to refuse, to
    carry a message or to misspell a real one, unless the code also gives the real thing.
    """

    wrong = python_entry("UserPromptSubmit") | python('print(json.dumps({"action": "block"}))')
    right = python('print(json.dumps({"decision": "block", "reason": "we are closed"}))')


@check(SharedCode)
def _invented_keys(shared: SharedCode) -> Iterator[Finding]:
    run = next((run for run in shared.runs if run.answers), None)
    if run is None:
        return
    behaviour = run.code.behaviour
    # Code that serves other tools as well gives the engine's form on another branch.
    given = set(re.findall(r'"(\w+)"\s*:', " ".join(each.text for each in behaviour.outputs)))
    failing = {ending.stdout for ending in behaviour.exits if ending.status == 2}
    for output in dict.fromkeys(behaviour.outputs):
        if (output.text, output.line) not in failing and (fault := _invented(output, run, given)):
            yield fault.in_code(run, output.line)


def _invented(output: Output, run: Run, given: set[str]) -> Rule | None:
    answer, event = parsed_answer(output.text) or {}, run.handler.event
    row, specific = classic_event(event), answer.get(SPECIFIC)
    fields = {**answer, **(specific if isinstance(specific, Mapping) else {})}
    real = {folded(key): key for key in (*_COMMON_KEYS, *row.output)}
    real |= (
        dict.fromkeys(("modifiedinput", "newinput"), "updatedInput")
        if row.decides_permission
        else {}
    )
    decides = given & {"decision", "permissionDecision"}
    tells = decides or given & {"additionalContext", "systemMessage", "stopReason"}
    for key, value in fields.items():
        if key in real.values() or key in ("permissionDecision", "hookEventName"):
            continue
        name, ignored = folded(key), f'the engine does not know "{key}"'
        if name in real and real[name] not in given:
            fix = f'write `"{real[name]}"`'
            if real[name] in row.output and key in answer:
                fix += f', inside "{SPECIFIC}"'
            return InventedAnswerKey(f"{ignored}, and ignores it", fix)
        if row.refusal and not decides and _seems_to_refuse(name, value):
            message = f"{ignored}, so this answer refuses nothing"
            return InventedAnswerKey(message, refusal_for(event, fields.get("reason") or "why"))
    key = next((key for key in fields if _TEXT_KEYS.fullmatch(folded(key)) and fields[key]), "")
    if key and not tells and "additionalContext" in row.output:
        fix = f'use "additionalContext" inside "{SPECIFIC}", or "systemMessage" for the user'
        return InventedAnswerKey(
            f'the engine does not know "{key}", so nobody sees it', fix, "warning"
        )
    return None


def _seems_to_refuse(name: str, value: object) -> bool:
    if isinstance(value, bool):
        return bool((_TRUE_TO_REFUSE if value else _FALSE_TO_REFUSE).fullmatch(name))
    return isinstance(value, str) and bool(_REFUSING_WORDS.fullmatch(value))
