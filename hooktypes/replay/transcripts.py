"""Rebuilds the payloads that hooks were given from the rows of one transcript."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hooktypes.replay.lines import NO_RESULT, UNKNOWN, Skipped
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
_NOT_A_PROMPT = re.compile(r"<(command-|local-command-|bash-)|\[Request interrupted")
_NEVER_REACHED_HOOKS = re.compile(r"<tool_use_error>(InputValidationError|Error: No such tool)")


class Transcript:
    """A call is held until its result comes, which says whether hooks saw it at all."""

    def __init__(self, file: Path, skipped: Skipped) -> None:
        self._file, self._skipped = file, skipped
        self._path = os.path.abspath(file)
        self._open_calls: dict[str, PastEvent] = {}
        self._has_started = False
        self._was_sent_back = False
        # Fields that a row gives once and that hold until another row changes them.
        self._session: JsonObject = {"session_id": file.stem, "cwd": os.getcwd()}

    def events(self, row: JsonObject, line: int) -> Iterator[PastEvent]:
        kind, message = row.get("type"), row.get("message")
        content = message.get("content") if isinstance(message, dict) else None
        if kind not in ("user", "assistant") or not isinstance(content, str | list):
            self._skipped[UNKNOWN] += not (isinstance(kind, str) and _BOOKKEEPING.fullmatch(kind))
            return
        for key, field in _SESSION_FIELDS.items():
            if isinstance(row.get(key), str):
                self._session[field] = row[key]
        blocks = _blocks(content)
        if kind == "assistant":
            yield from self._from_model(row, line, blocks)
        elif results := [block for block in blocks if block.get("type") == "tool_result"]:
            for result in results:
                yield from self._finished_call(row, line, result)
        elif not row.get("isSidechain"):
            yield from self._prompt(row, line, _text(blocks))

    def unfinished_calls(self, keep: int = 0) -> Iterator[PastEvent]:
        """Give up waiting for the results of the oldest calls."""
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
        elif not row.get("isCompactSummary") and not _NOT_A_PROMPT.match(text):
            self._was_sent_back = False
            yield from self.unfinished_calls()
            if not self._has_started:
                self._has_started = True
                yield self._event(row, line, "SessionStart", source="startup")
            yield self._event(row, line, "UserPromptSubmit", prompt=text)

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
            yield from self.unfinished_calls(keep=_MAX_OPEN_CALLS)
        if row["message"].get("stop_reason") == "end_turn" and (text := _text(blocks)):
            stop = {"stop_hook_active": self._was_sent_back, "last_assistant_message": text}
            if row.get("isSidechain"):
                yield self._event(
                    row, line, "SubagentStop", **stop, agent_transcript_path=self._path
                )
            else:
                yield self._event(row, line, "Stop", **stop)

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
        if call is None or (result.get("is_error") and _NEVER_REACHED_HOOKS.match(text)):
            return
        yield call
        own = {key: call.payload[key] for key in ("tool_name", "tool_input", "tool_use_id")}
        if result.get("is_error"):
            if _has_run(row, text):
                yield self._event(
                    row, line, "PostToolUseFailure", **own, error=text, is_interrupt=False
                )
        elif "toolUseResult" in row:
            yield self._event(row, line, "PostToolUse", **own, tool_response=row["toolUseResult"])
        else:
            self._skipped[NO_RESULT] += 1


def _has_run(row: JsonObject, error: str) -> bool:
    """Tell a call that failed from one that was refused."""
    if isinstance(permission := row.get("permissionDecision"), dict):
        return permission.get("decision") == "accept"
    return error.startswith("Exit code")


def _blocks(content: object) -> list[JsonObject]:
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}] if isinstance(content, str) else []


def _text(blocks: list[JsonObject]) -> str:
    return "\n".join(str(block.get("text", "")) for block in blocks if block.get("type") == "text")
