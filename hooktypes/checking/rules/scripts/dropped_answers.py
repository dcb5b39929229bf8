"""JSON answers that the engine drops, or reads as deciding nothing."""

import json
import re
from collections.abc import Iterator, Mapping

from hooktypes.analysis.scripts.behaviour import Output
from hooktypes.analysis.scripts.runs import Run
from hooktypes.analysis.scripts.values import Field
from hooktypes.catalog.classic import CLASSIC_EVENTS
from hooktypes.checking.rules.examples import (
    shell,
    shell_entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.subjects import SharedCode
from hooktypes.settings.findings import Finding
from hooktypes.settings.outputs.output_shape import shape_fault, takes
from hooktypes.shell.nodes import UNKNOWN

SPECIFIC = "hookSpecificOutput"
_ANSWER_KEY = re.compile(
    r"\b(decision|permissionDecision|hookSpecificOutput|systemMessage|continue)\b"
)
_STRING_OR_HOLE = re.compile(r'"(?:[^"\\]|\\.)*"|\0+', re.DOTALL)
_INNER_KEYS = ("permissionDecision", "additionalContext", "updatedInput")
_ALLOWING = ("allow", "approve", "continue", "proceed", "pass", "ok", "none", "undefined", "")

_Answer = Mapping[str, object]

_OFFLINE = shell_entry("PreToolUse WebFetch")
_DENIAL = {SPECIFIC: {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}
_DENY = f"echo '{json.dumps(_DENIAL)}'"


class RejectedAnswer(Rule, code="HT320"):
    """The answer is not valid JSON, or a field has a wrong type or value. The engine drops it."""

    wrong = _OFFLINE | shell("""echo '{"decision": "deny"}'""")
    right = shell(_DENY)


class WrongEventName(Rule, code="HT321"):
    """`hookSpecificOutput` lacks `hookEventName`, or names another event. The engine drops it."""

    wrong = _OFFLINE | shell("""echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'""")
    right = shell(_DENY)


class MisplacedAnswerKey(Rule, code="HT322"):
    """A key of the answer is at a level where the engine does not look for it."""

    wrong = _OFFLINE | shell("""echo '{"permissionDecision": "deny"}'""")
    right = shell(_DENY)


class TextBeforeAnswer(Rule, code="HT323"):
    """Stdout must hold the JSON answer and nothing else."""

    wrong = _OFFLINE | shell("echo checking", _DENY)
    right = shell("echo checking >&2", _DENY)


@check(SharedCode)
def _dropped_answers(shared: SharedCode) -> Iterator[Finding]:
    """An answer is sound if any of the code's handlers can give it."""
    runs = [run for run in shared.runs if run.answers]
    if not runs:
        return
    run, behaviour = runs[0], runs[0].code.behaviour
    events = dict.fromkeys(each.handler.event for each in runs)
    if Field(("hook_event_name",)) in behaviour.reads or behaviour.has_modes:
        served = run.code.words.intersection(CLASSIC_EVENTS)
    else:
        served = frozenset()
    for output in dict.fromkeys(behaviour.outputs):
        faults = [_fault(output, event, run) for event in events]
        may_be_for_another = not output.always and any(not _fault(output, e, run) for e in served)
        if faults[0] and all(faults) and not may_be_for_another:
            yield faults[0].in_code(run, output.line)
        elif output.preceded_by and _ANSWER_KEY.search(output.text) and _is_whole(output.text):
            message = "this text comes before the JSON answer, so the engine ignores the answer"
            fix = (
                "print it with `file=sys.stderr`" if run.code.language == "python" else "add `>&2`"
            )
            yield TextBeforeAnswer(message, fix).in_code(run, output.preceded_by.line)


def _is_whole(text: str) -> bool:
    return text.endswith("}") and text.count("{") == text.count("}")


def parsed_answer(text: str) -> _Answer | None:
    """The object that `text` spells, with UNKNOWN for each part that is filled in at run time."""
    quoted = _STRING_OR_HOLE.sub(lambda f: f'"{UNKNOWN}"' if f[0][0] == UNKNOWN else f[0], text)
    try:
        answer: _Answer = json.loads(quoted.removesuffix("\\n"), strict=False)
    except (ValueError, RecursionError):
        return None
    return answer


def _fault(output: Output, event: str, run: Run) -> Rule | None:
    text = output.text.removesuffix("\\n")
    if not _is_whole(text):
        return None
    if (parsed := parsed_answer(text)) is None:
        return _syntax_fault(text, run)
    answer = _known_part(parsed, event)
    if answer is None:
        return None
    cause = shape_fault(event, answer)
    if cause is None:
        return _misplaced_key(answer, event, run)
    specific = answer.get(SPECIFIC)
    message = f"the engine drops this answer, because {cause}"
    if isinstance(specific, dict) and specific.get("hookEventName") != event:
        named = {SPECIFIC: {"hookEventName": event}}
        if shape_fault(event, named) is None or takes(event, "decision"):
            fix = f'write `"hookEventName": "{event}"` inside "{SPECIFIC}"'
            return WrongEventName(message, fix)
    fix = (
        _fix_for(answer, event)
        if "decision" in cause.lower()
        else "correct that field, or leave it out"
    )
    return RejectedAnswer(message, fix)


def _syntax_fault(text: str, run: Run) -> Rule | None:
    # An unknown part may be what makes it valid, unless the quotes of its first key are wrong.
    has_bad_start = re.match(r"\{\s*'?\w+'?\s*:", text)
    if not _ANSWER_KEY.search(text) or not (has_bad_start or re.fullmatch(r'\{\s*"[^\0\\]*', text)):
        return None
    fix = "print `json.dumps(answer)`"
    if run.code.language == "shell":
        fix = "put single quotes around it and double quotes inside it, or build it with `jq -n`"
    return RejectedAnswer("this answer is not valid JSON", fix)


def _known_part(value: _Answer, event: str) -> _Answer | None:
    """The answer without its unknown values, or None if it may have other keys."""
    known: dict[str, object] = {}
    stand_ins = {"hookEventName": event, "behavior": "allow"}
    for key, inner in value.items():
        if UNKNOWN in key:
            return None
        if isinstance(inner, dict) and key in (SPECIFIC, "decision"):
            if (inner := _known_part(inner, event)) is None:
                return None
        elif isinstance(inner, str) and UNKNOWN in inner:
            if key == "decision" and takes(event, "decision"):
                return None
            inner = stand_ins.get(key, "" if key == "additionalContext" else UNKNOWN)
        if inner != UNKNOWN:
            known[key] = inner
    return known


def _misplaced_key(answer: _Answer, event: str, run: Run) -> Rule | None:
    # Code that serves other tools as well gives the right form on another branch.
    texts = [output.text for output in run.code.behaviour.outputs]
    for key in _INNER_KEYS:
        is_also_inside = any(re.search(f'(?s)"{SPECIFIC}".*"{key}"', text) for text in texts)
        if key in answer and takes(event, key) and not is_also_inside and "decision" not in answer:
            value = answer[key] if isinstance(answer[key], str) and answer[key] else "…"
            right = _dumped({SPECIFIC: {"hookEventName": event, key: value}})
            message = f'the engine reads "{key}" only inside "{SPECIFIC}"'
            return MisplacedAnswerKey(message, f"print `{right}`")
    specific = answer.get(SPECIFIC)
    if isinstance(specific, dict) and "decision" not in answer:
        deciding = [key for key in ("decision", "permissionDecision") if key in specific]
        if deciding and not any(takes(event, key) for key in deciding):
            message = f'{event} reads no "{deciding[0]}" inside "{SPECIFIC}"'
            return MisplacedAnswerKey(message, _fix_for(answer, event))
    return None


def _fix_for(answer: _Answer, event: str) -> str:
    specific = answer.get(SPECIFIC)
    fields = {**answer, **(specific if isinstance(specific, dict) else {})}
    key = next((key for key in ("permissionDecision", "decision") if key in fields), None)
    if key is None:
        return "correct that field, or leave it out"
    word = str(fields[key]).lower()
    # On most events, to allow is to say nothing. Where it is more, it skips the user's prompt.
    if word in _ALLOWING:
        return f'leave "{key}" out'
    reason = fields.get("permissionDecisionReason") or fields.get("reason") or "why"
    return refusal_for(event, reason, asks=word == "ask")


def refusal_for(event: str, reason: object, asks: bool = False) -> str:
    """The fix for an answer that is meant to refuse this event."""
    inner: dict[str, object] = {"hookEventName": event}
    if takes(event, "permissionDecision"):
        inner["permissionDecision"] = "ask" if asks else "deny"
        inner["permissionDecisionReason"] = reason
    elif takes(event, "decision"):
        inner["decision"] = {"behavior": "deny", "message": reason}
    else:
        return f"print `{_dumped({'decision': 'block', 'reason': reason})}`"
    return f"print `{_dumped({SPECIFIC: inner})}`"


def _dumped(answer: _Answer) -> str:
    return json.dumps(answer, ensure_ascii=False)
