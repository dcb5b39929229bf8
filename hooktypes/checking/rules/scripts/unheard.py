"""Advice that the model never sees, and keys that the engine never looks at."""

import json
import re
from collections.abc import Iterator, Mapping

from hooktypes.analysis.scripts.runs import Run
from hooktypes.catalog.classic import CLASSIC_EVENTS, classic_event
from hooktypes.checking.rules.examples import entry, python, python_entry
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.dropped_answers import SPECIFIC, parsed_answer, refusal_for
from hooktypes.checking.rules.scripts.payloads import folded
from hooktypes.checking.rules.scripts.refusals import SAYS_OWN_ERROR
from hooktypes.checking.rules.scripts.subjects import SharedCode
from hooktypes.checking.rules.settings.tool_names import one_slip_apart
from hooktypes.settings.findings import Finding
from hooktypes.settings.outputs.output_shape import shape_fault
from hooktypes.shell.nodes import UNKNOWN

_VERBS = (
    "run|re-?run|update|use|add|check|review|read|re-?read|write|fix|commit|verify|call|invoke"
    "|keep|follow|create|remove|bump|regenerate|rebuild|document|test|mention|tell|ask|look|try"
    "|double-check|think|stop and|summari[sz]e|explain|confirm|restart|include"
)
_OBJECTS = (
    r"(the|an?|your|all|any|it|this|that|these|tests|npm|pnpm|yarn|make|pytest|cargo|uv|git"
    r"|\S+\.md|\S+ (instead|before|after|first|too))\b|[`'\"/]\w"
)
# A sentence may follow a tag in capitals, such as IMPORTANT.
_SENTENCE_START = r"(^|(?-i:^[A-Z]{3,} )|[:.!,\]>—-] +)\W*"
# Sentences that tell someone what to do. "Running the tests" and "Check passed" do not.
_ADVICE = re.compile(
    r"\b(remember\b|reminder(\s*[^\w\s]| to\b)|(don'?t|do not) forget|make sure|be sure"
    r"|consider \w+ing|you (must|should|need to|have to)|(should|must|needs? to) be (run|\w+ed)\b"
    rf"|please [a-z]|(tip|hint|important|todo): *({_VERBS})\b)"
    rf"|{_SENTENCE_START}((ensure|prefer|avoid|always|never|do not|don't) (?!know|mind|\w+ed\b)"
    rf"|(now|then|also|so) ({_VERBS}|edit)\b|({_VERBS}) ({_OBJECTS}))",
    re.IGNORECASE | re.MULTILINE,
)
# A line that announces what the hook itself does next.
_PROGRESS = re.compile(r"(\.\.\.|…)\s*$|\bplease wait", re.IGNORECASE)

_COMMON_KEYS = ("continue", "decision", "reason", "stopReason", "systemMessage", SPECIFIC)
_REFUSING_WORDS = re.compile(r"(?i)block(ed)?|den(y|ied)|reject(ed)?|refuse|abort|forbid(den)?")
_TRUE_TO_REFUSE = re.compile(r"(should|is)?(block(ed|ing)?|den(y|ied)|reject(ed)?|abort|cancel)")
_FALSE_TO_REFUSE = re.compile(r"(should|is)?(allow(ed)?|approved?|proceed|permit(ted)?)")
_FALSE_WITH_A_REASON = ("ok", "valid", "safe")
_TEXT_KEYS = re.compile(
    r"(user|agent|followup)?(message|feedback|context|instructions?|reminder|warning)"
    r"|(modified|updated|new|enhanced)prompt"
)
_REASON_KEYS = ("reason", "message", "error", "feedback", "permissionDecisionReason")
_DECIDES = re.compile(r'"(permissionD|d)ecision":(?!\s*"(allow|approve)")|"continue":\s*false')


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
        is_setup = re.search("(?i:install)|PATH", text) or any(
            0 <= line - at <= 2 for at in own_errors
        )
        if not may_fail and not is_setup and _ADVICE.search(text) and not _PROGRESS.search(text):
            yield line
    for command in run.commands:
        is_notes = command.argv[0] == "cat" and command.argv[-1].endswith((".md", ".txt"))
        if is_notes and command.answers_for_caller:
            yield command.line


class InventedAnswerKey(Rule, code="HT324", severity="error or warning"):
    """The answer has a key that the engine does not know, in place of one that it does.

    The engine ignores such a key in silence. This is reported for a key that seems to refuse, to
    carry a message or a reason, or to misspell a real one, unless the code also gives the real one.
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
    texts = " ".join(each.text for each in behaviour.outputs)
    failing = {ending.stdout for ending in behaviour.exits if ending.status == 2}
    decides = bool(failing or _DECIDES.search(texts))
    for output in dict.fromkeys(behaviour.outputs):
        answer, event = parsed_answer(output.text), run.handler.event
        if answer and (output.text, output.line) not in failing:
            fault = _misnamed(answer, event, texts) or _lost_reason(answer, event)
            if fault := fault or (None if decides else _invented(answer, event, texts)):
                yield fault.in_code(run, output.line)


def _specific_part(answer: Mapping[str, object]) -> Mapping[str, object]:
    specific = answer.get(SPECIFIC)
    return specific if isinstance(specific, Mapping) else {}


def _misnamed(answer: Mapping[str, object], event: str, texts: str) -> Rule | None:
    """`texts` are all the answers that the code may give."""
    row = classic_event(event)
    real = {folded(key): key for key in (*_COMMON_KEYS, *row.output)}
    if row.decides_permission:
        real |= dict.fromkeys(("modifiedinput", "newinput"), "updatedInput")
    for key, value in {**answer, **_specific_part(answer)}.items():
        name = folded(key)
        slips = (real[each] for each in real if len(each) > 9 and one_slip_apart(name, each))
        meant = real.get(name) or next(slips, None)
        if isinstance(value, Mapping) and value.get("hookEventName") == event:
            meant = SPECIFIC
        if meant and f'"{meant}"' not in texts:
            inside = f', inside "{SPECIFIC}"' if meant in row.output and key in answer else ""
            message = f'the engine does not know "{key}", and ignores it'
            return InventedAnswerKey(message, f'write `"{meant}"`{inside}')
    return None


def _invented(answer: Mapping[str, object], event: str, texts: str) -> Rule | None:
    row, fields = classic_event(event), {**answer, **_specific_part(answer)}
    unknown = [key for key in fields if key not in (*_COMMON_KEYS, *row.output)]
    key = next((key for key in unknown if _seems_to_refuse(key, fields)), None)
    if key and row.refusal:
        message = f'the engine does not know "{key}", so this answer refuses nothing'
        return InventedAnswerKey(message, refusal_for(event, fields.get("reason") or "why"))
    key = next((key for key in unknown if _TEXT_KEYS.fullmatch(folded(key)) and fields[key]), None)
    tells = re.search(r'([dD]ecision|"additionalContext|"systemMessage|"stopReason)":', texts)
    if key and not tells and "additionalContext" in row.output:
        fix = f'use "additionalContext" inside "{SPECIFIC}", or "systemMessage" for the user'
        message = f'the engine does not know "{key}", so nobody sees it'
        return InventedAnswerKey(message, fix, "warning")
    return None


def _lost_reason(answer: Mapping[str, object], event: str) -> Rule | None:
    specific = _specific_part(answer)
    if specific.get("permissionDecision") == "deny":
        right = "permissionDecisionReason"
    elif answer.get("decision") == "block":
        right = "reason"
    else:
        return None
    is_told = "reason" in answer or "permissionDecisionReason" in specific or UNKNOWN in answer
    key = next((key for key in _REASON_KEYS if key in answer or key in specific), None)
    if is_told or not key or shape_fault(event, answer):
        return None
    message = f'the engine does not read "{key}" there, so the model is refused and not told why'
    return InventedAnswerKey(message, f'write `"{right}"` beside the decision', "warning")


def _seems_to_refuse(key: str, fields: Mapping[str, object]) -> bool:
    name, value = folded(key), fields[key]
    if value is False:
        has_reason = name in _FALSE_WITH_A_REASON and "reason" in fields
        return has_reason or bool(_FALSE_TO_REFUSE.fullmatch(name))
    if value is True or (value and name in ("block", "deny") and isinstance(value, str)):
        return value != UNKNOWN and bool(_TRUE_TO_REFUSE.fullmatch(name))
    is_misplaced = key == "permissionDecision"  # HT322 reports that.
    return isinstance(value, str) and not is_misplaced and bool(_REFUSING_WORDS.fullmatch(value))
