"""What the engine makes of one handler's exit code and output."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn

from hooktypes.catalog.classic import classic_event
from hooktypes.events.delivery import context_overflow, is_allowed_sequence
from hooktypes.settings.model import CommandHandler, Handler, HttpHandler
from hooktypes.settings.outputs.output_shape import fits_another_event, shape_fault, takes

# Events that decide a permission say `deny` where the others say `block`.
Ruling = Literal["allow", "ask", "defer", "deny", "block"]

# What the fields of `hookSpecificOutput` that decide nothing do.
_EFFECTS = {
    "updatedMCPToolOutput": "it replaces the output of an MCP tool",
    "classifierContext": "it leaves a note for auto mode",
    "watchPaths": "it sets the watched files",
    "sessionTitle": "it renames the session",
    "initialUserMessage": "it gives the first prompt",
    "reloadSkills": "it reloads the skills",
    "suppressOriginalPrompt": "it hides a refused prompt",
    "displayContent": "it changes what is shown",
    "worktreePath": "it names the worktree",
    "retry": "it lets the model try again",
}
_SEQUENCE_DROPPED = "its terminalSequence is dropped, since it is no bell, title or notification"


@dataclass(frozen=True)
class Reply:
    """`status` is an exit code or an HTTP status. Without one, `failure` says what happened."""

    status: int | None = None
    stdout: str = ""
    stderr: str = ""
    failure: str | None = None


@dataclass(frozen=True)
class HandlerOutput:
    """One handler's part in the decision. `reply` is None if it was not run."""

    handler: Handler
    account: str
    reply: Reply | None = None
    failed: bool = False
    decision: Ruling | None = None
    reason: str | None = None
    updated_input: Mapping[str, object] | None = None
    context: str | None = None
    continue_: bool = True
    stop_reason: str | None = None
    system_message: str | None = None


def read_answer(handler: CommandHandler | HttpHandler, reply: Reply) -> HandlerOutput:
    """What the engine would make of a reply, with an account of it in words."""
    if isinstance(handler, CommandHandler) and handler.async_:
        status = reply.failure or f"exit {reply.status}"
        return HandlerOutput(handler, f"{status}; it is async, so it decides nothing", reply)
    if reply.failure:
        return _failed(HandlerOutput(handler, reply.failure, reply), reply.failure)
    if isinstance(handler, HttpHandler):
        return _read_response(handler, reply)
    answer = _read_output(HandlerOutput(handler, f"exit {reply.status}", reply), reply)
    stderr = reply.stderr.strip() or "No stderr output"
    if reply.status == 2:
        return _refused(answer, stderr, "exit 2")
    if reply.status or answer.failed:
        return _failed(answer, stderr if reply.status else answer.account)
    return answer


def _read_response(handler: HttpHandler, reply: Reply) -> HandlerOutput:
    answer = HandlerOutput(handler, f"HTTP {reply.status}", reply)
    if not 200 <= (reply.status or 0) < 300:
        return _failed(_noting(answer, "the body is ignored"), answer.account)
    answer = _read_output(answer, reply)
    return _failed(answer, answer.account) if answer.failed else answer


def _read_output(answer: HandlerOutput, reply: Reply) -> HandlerOutput:
    text, event = reply.stdout.strip(), answer.handler.event
    if not text:
        return _noting(answer, "no output")
    if not (text.startswith("{") and text.endswith("}")):
        if answer.handler.type == "http":
            return _noting(answer, "the body is not a JSON object", failed=True)
        if classic_event(event).reads_plain_text and reply.status == 0:
            return _warned_of_length(_noting(answer, "its text goes to the model", context=text))
        return _noting(answer, "its output is not one JSON object alone, so it is ignored")
    try:
        output = json.loads(text, parse_constant=_not_json)
    except (ValueError, RecursionError) as error:
        return _noting(answer, f"its output is invalid JSON ({error})", failed=True)
    fault = shape_fault(event, output)
    if not fault:
        return _read_json(answer, output)
    if output.get("decision") == "block" and fits_another_event(output):
        answer = _noting(answer, f"all but its block is dropped because {fault}", failed=True)
        return _read_json(answer, {"decision": "block", "reason": output.get("reason")})
    return _noting(answer, f"its whole answer is dropped because {fault}", failed=True)


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _read_json(answer: HandlerOutput, output: Mapping[str, Any]) -> HandlerOutput:
    event = answer.handler.event
    specific = {k: v for k, v in output.get("hookSpecificOutput", {}).items() if takes(event, k)}
    decision, reason = _ruling(event, output, specific)
    updated = specific.get("decision", specific).get("updatedInput")
    answer = replace(
        answer,
        decision=decision,
        reason=reason,
        updated_input=updated,
        context=specific.get("additionalContext") or None,
        continue_=output.get("continue", True),
        stop_reason=output.get("stopReason"),
        system_message=output.get("systemMessage") or None,
    )
    replacement = specific.get("updatedToolOutput")
    effects = {
        f"it answers {decision}" + (f": {reason}" if reason else ""): decision,
        "it replaces the input": updated is not None,
        f"it replaces the output with {json.dumps(replacement)}": replacement is not None,
        "it adds context": answer.context,
        "it ends the turn": not answer.continue_,
        f"it tells the user: {answer.system_message}": answer.system_message,
        f"it replies {specific.get('action')} to the server": "action" in specific,
        "it hides its output": output.get("suppressOutput"),
        **{words: specific.get(key) not in (None, False) for key, words in _EFFECTS.items()},
    }
    parts = [words for words, applies in effects.items() if applies]
    if sequence := output.get("terminalSequence"):
        is_written = is_allowed_sequence(sequence)
        parts.append("it writes to the terminal" if is_written else _SEQUENCE_DROPPED)
    return _warned_of_length(_noting(answer, "; ".join(parts) or "its JSON decides nothing"))


def _warned_of_length(answer: HandlerOutput) -> HandlerOutput:
    warning = context_overflow(answer.context or "")
    return _noting(answer, warning) if warning else answer


def _ruling(
    event: str, output: Mapping[str, Any], specific: Mapping[str, Any]
) -> tuple[Ruling | None, str | None]:
    row = classic_event(event)
    if "decision" in row.output:
        permission = specific.get("decision", {})
        if permission.get("behavior") == "deny":
            return "deny", permission.get("message") or "Permission denied by hook"
        return permission.get("behavior"), None
    if specific.get("action") == "decline":
        return "block", output.get("reason") or "Declined by hook"
    reason = specific.get("permissionDecisionReason") or output.get("reason")
    decision = specific.get("permissionDecision")
    if decision == "deny":
        return "deny", reason or "Blocked by hook"
    if output.get("decision") == "block" and row.on_exit_2:
        return _refusal(event), output.get("reason") or "Blocked by hook"
    if not decision and output.get("decision") == "approve" and row.decides_permission:
        decision = "allow"
    return decision, reason if decision else None


def _failed(answer: HandlerOutput, detail: str) -> HandlerOutput:
    event = answer.handler.event
    answer = replace(answer, failed=True)
    if answer.decision == _refusal(event):
        return answer
    if answer.handler.on_failure != "block" or classic_event(event).refusal_prolongs:
        return _noting(answer, "this failure blocks nothing")
    cause = 'onFailure "block"'
    if "decision" in classic_event(event).output:
        return _noting(answer, f"{cause} makes that a deny", decision="deny", reason=detail)
    return _refused(answer, detail, cause)


def _refused(answer: HandlerOutput, reason: str, cause: str) -> HandlerOutput:
    event = answer.handler.event
    if answer.decision == _refusal(event):
        return answer
    if not (effect := classic_event(event).on_exit_2):
        return _noting(answer, f"{cause} stops nothing on {event}")
    words = f"{cause} means that {effect}: {reason}"
    return _noting(answer, words, decision=_refusal(event), reason=reason)


def _refusal(event: str) -> Ruling:
    return "deny" if classic_event(event).decides_permission else "block"


def _noting(answer: HandlerOutput, words: str, **changes: Any) -> HandlerOutput:
    return replace(answer, account=f"{answer.account}; {words}", **changes)
