"""Rebuilds the payloads that hooks were given from the rows of one transcript."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hooktypes.replay.lines import NO_CALL, NO_RESULT, UNCLEAR_ERROR, UNKNOWN, Skipped
from hooktypes.replay.past_event import PastEvent
from hooktypes.settings.aliases import current_name

if TYPE_CHECKING:
    from hooktypes.events.frozen import JsonObject

_MAX_OPEN_CALLS = 100
_SESSION_FIELDS = {
    "sessionId": "session_id",
    "cwd": "cwd",
    "promptId": "prompt_id",
    "permissionMode": "permission_mode",
    "attributionAgent": "agent_type",
}
_PATH_ARGUMENTS = ("file_path", "notebook_path")
# The engine's rows that stand for no hook event.
_BOOKKEEPING = re.compile(
    r"api-request.*|attachment|system|summary|progress|queue-operation|file-history-.*|last-prompt"
    r"|call-started|tools-used|atis-latch|cost-state|(custom|ai)-title|agent-\w+|tag|mode"
    r"|permission-mode|pr-link|worktree-state|relocated"
)
_NOT_A_PROMPT = re.compile(r"<(local-command-|bash-)|\[Request interrupted")
_SLASH_COMMAND = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.S)
# The engine wraps its own objections to a call in this tag, and raises them before any hook.
_NEVER_REACHED_HOOKS = re.compile(r"<tool_use_error>(?!Error calling tool)")
# Older transcripts have only the text of an error to tell whether the tool ran.
_FAILED = re.compile(
    r"Exit code|E[A-Z]{3,}:|File (does not exist|content)|Path does not exist|Request failed"
    r"|MCP error|Command (timed out|failed)|(<tool_use_error>)?Error\b"
)
_REFUSED = re.compile(
    r"PreToolUse:|Hook PreToolUse|Permission (to|for|denied by)|Claude requested permissions"
    r"|The user doesn't want|This command requires approval|\[Request interrupted"
)


class Transcript:
    """Some events are held, until a later row says whether hooks saw them at all."""

    def __init__(self, file: Path, skipped: Skipped) -> None:
        self._file, self._skipped = file, skipped
        self._path = os.path.abspath(file)
        self._open_calls: dict[str, PastEvent] = {}
        # A Stop, with its message. More of that message may follow, and may be a call.
        self._stop: tuple[PastEvent, JsonObject] | None = None
        # A slash command. One that the engine answers itself, such as /model, reaches no hook.
        self._command: PastEvent | None = None
        self._has_started = False
        self._was_sent_back = False
        # Fields that a row gives once and that hold until another row changes them.
        self._session: JsonObject = {"session_id": file.stem, "cwd": os.getcwd()}

    def events(self, row: JsonObject, line: int) -> Iterator[PastEvent]:
        kind, message = row.get("type"), row.get("message")
        content = message.get("content") if isinstance(message, dict) else None
        if kind == "attachment" and (prompt := _queued_prompt(row)) and not row.get("isSidechain"):
            yield self._event(row, line, "UserPromptSubmit", prompt=prompt)
        if kind not in ("user", "assistant") or not isinstance(content, str | list):
            if not (isinstance(kind, str) and _BOOKKEEPING.fullmatch(kind)):
                self._skipped[UNKNOWN] += 1
            return
        blocks = _blocks(content)
        yield from self._held_events(row, _text(blocks))
        for key, field in _SESSION_FIELDS.items():
            if isinstance(row.get(key), str):
                self._session[field] = row[key]
        if kind == "assistant":
            yield from self._from_model(row, line, blocks)
        elif results := [block for block in blocks if block.get("type") == "tool_result"]:
            for result in results:
                yield from self._finished_call(row, line, result)
        elif not row.get("isSidechain"):
            yield from self._prompt(row, line, _text(blocks))

    def end(self) -> Iterator[PastEvent]:
        """What is still held when the file ends."""
        yield from self._unfinished_calls()
        if self._stop:
            yield self._stop[0]

    def _held_events(self, row: JsonObject, text: str) -> Iterator[PastEvent]:
        """The held events that this row shows to have happened."""
        command, stop, self._command, self._stop = self._command, self._stop, None, None
        is_local = text.startswith("<local-command-")
        if command and not is_local and (row.get("isMeta") or row["type"] == "assistant"):
            yield from self._started(command)
        if stop is not None:
            event, message = stop
            goes_on = row["type"] == "assistant" and row["message"].get("id") == message.get("id")
            is_cut_off = text.startswith("[Request interrupted") and not message.get("stop_reason")
            if not goes_on and not is_cut_off:
                yield event

    def _unfinished_calls(self, keep: int = 0) -> Iterator[PastEvent]:
        """Gives up waiting for the results of the oldest calls."""
        while len(self._open_calls) > keep:
            yield self._open_calls.pop(next(iter(self._open_calls)))

    def _event(self, row: JsonObject, line: int, name: str, **fields: object) -> PastEvent:
        payload = {**self._session, "transcript_path": self._path, "hook_event_name": name}
        if row.get("isSidechain"):
            payload["agent_id"] = str(row.get("agentId", ""))
            payload.setdefault("agent_type", "")
        else:
            payload.pop("agent_type", None)
        return PastEvent(payload | fields, self._file, line, str(row.get("timestamp", "")))

    def _prompt(self, row: JsonObject, line: int, text: str) -> Iterator[PastEvent]:
        if row.get("isMeta"):
            self._was_sent_back |= text.startswith("Stop hook feedback")
        elif text.startswith("<command-"):
            parts = dict(_SLASH_COMMAND.findall(text))
            typed = f"{parts.get('name', '')} {parts.get('args', '')}".strip()
            self._command = self._event(row, line, "UserPromptSubmit", prompt=typed)
        elif not row.get("isCompactSummary") and not _NOT_A_PROMPT.match(text):
            yield from self._started(self._event(row, line, "UserPromptSubmit", prompt=text))

    def _started(self, prompt: PastEvent) -> Iterator[PastEvent]:
        """The events of a turn's beginning."""
        self._was_sent_back = False
        yield from self._unfinished_calls()
        if not self._has_started:
            self._has_started = True
            yield self._event(
                {"timestamp": prompt.time}, prompt.line, "SessionStart", source="startup"
            )
        yield prompt

    def _from_model(
        self, row: JsonObject, line: int, blocks: list[JsonObject]
    ) -> Iterator[PastEvent]:
        for block in (block for block in blocks if block.get("type") == "tool_use"):
            name, arguments, call_id = block.get("name"), block.get("input"), str(block.get("id"))
            if not isinstance(name, str) or not isinstance(arguments, dict):
                self._skipped[UNKNOWN] += 1
                continue
            if call_id in self._open_calls:
                yield self._open_calls.pop(call_id)
            call = {"tool_name": current_name(name), "tool_input": self._as_sent(name, arguments)}
            self._open_calls[call_id] = self._event(
                row, line, "PreToolUse", **call, tool_use_id=call_id
            )
            yield from self._unfinished_calls(keep=_MAX_OPEN_CALLS)
        # Up to 2.1.42 there is no `stop_reason`, so a turn ends with a message that has no call.
        message = row["message"]
        reason = message.get("stop_reason")
        may_be_last = reason != "tool_use" and (reason or not self._open_calls)
        if (
            may_be_last
            and not row.get("isApiErrorMessage")
            and message.get("model") != "<synthetic>"
        ):
            stop = {
                "stop_hook_active": self._was_sent_back,
                "last_assistant_message": _text(blocks),
            }
            if row.get("isSidechain"):
                stop["agent_transcript_path"] = self._path
            name = "SubagentStop" if row.get("isSidechain") else "Stop"
            self._stop = self._event(row, line, name, **stop), message

    def _as_sent(self, tool: str, arguments: JsonObject) -> JsonObject:
        """The engine makes the path of a file tool absolute before hooks see it."""
        for key in () if tool.startswith("mcp__") else _PATH_ARGUMENTS:
            if isinstance(path := arguments.get(key), str) and "\0" not in path:
                path = os.path.join(self._session["cwd"], os.path.expanduser(path))
                arguments[key] = os.path.normpath(path)
        return arguments

    def _finished_call(self, row: JsonObject, line: int, result: JsonObject) -> Iterator[PastEvent]:
        call = self._open_calls.pop(str(result.get("tool_use_id")), None)
        text = _text(_blocks(result.get("content")))
        if call is None:
            self._skipped[NO_CALL] += 1
            return
        has_run = _has_run(row, text)
        if result.get("is_error") and not has_run and _NEVER_REACHED_HOOKS.match(text):
            return
        yield call
        own = {key: call.payload[key] for key in ("tool_name", "tool_input", "tool_use_id")}
        if result.get("is_error"):
            if has_run is None:
                self._skipped[UNCLEAR_ERROR] += 1
            elif has_run:
                yield self._event(
                    row, line, "PostToolUseFailure", **own, error=text, is_interrupt=False
                )
        elif "toolUseResult" in row:
            yield self._event(row, line, "PostToolUse", **own, tool_response=row["toolUseResult"])
        else:
            self._skipped[NO_RESULT] += 1


def _has_run(row: JsonObject, error: str) -> bool | None:
    """Tells a call that failed from one that was refused. None if the row does not say."""
    if isinstance(permission := row.get("permissionDecision"), dict):
        return permission.get("decision") == "accept"
    if _REFUSED.match(error) or _NEVER_REACHED_HOOKS.match(error):
        return False
    return True if _FAILED.match(error) else None


def _queued_prompt(row: JsonObject) -> str:
    """What the user sent while the model was at work."""
    attachment = row.get("attachment")
    if isinstance(attachment, dict) and attachment.get("type") == "queued_command":
        return _text(_blocks(attachment.get("prompt")))
    return ""


def _blocks(content: object) -> list[JsonObject]:
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}] if isinstance(content, str) else []


def _text(blocks: list[JsonObject]) -> str:
    return "\n".join(str(block.get("text", "")) for block in blocks if block.get("type") == "text")
