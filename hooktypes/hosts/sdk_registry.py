"""Hook callbacks by id, for a host that speaks the engine's control protocol itself."""

import asyncio
import inspect
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from hooktypes.hosts.trio_bridge import on_asyncio

DEFAULT_SECONDS = 60
_SKILL_EVENT = "PreSkillShellCommand"
_PYTHON_SPELLINGS = {"async_": "async", "continue_": "continue"}


class CallbackError(Exception):
    """A callback is unknown, failed or timed out. The text is for the error response."""


class SdkRegistry:
    """Takes event → groups, each a `HookMatcher` or a mapping with the same fields."""

    def __init__(self, hooks: Mapping[Any, Iterable[Any]]) -> None:
        self._callbacks: dict[str, tuple[Callable[..., Any], str, float, bool]] = {}
        self._config = {
            event: [self._register(event, group) for group in hooks[event]]
            for event in sorted(hooks, key=lambda event: (event == _SKILL_EVENT, event))
        }
        self._has_warned = False

    def _register(self, event: str, group: Any) -> dict[str, Any]:
        fields = group if isinstance(group, Mapping) else vars(group)
        timeout, ids = fields.get("timeout"), []
        blocks = fields.get("on_failure") == "block"
        for callback in fields.get("hooks", ()):
            if not callable(callback):
                raise TypeError(f"{event}: a hook must be callable, not {callback!r}")
            facts = timeout or DEFAULT_SECONDS, blocks
            # A guard of tool calls also judges skills' commands, and is still one callback.
            as_guard = (callback, "PreToolUse", *facts) if event == _SKILL_EVENT else None
            known = (id for id, held in self._callbacks.items() if held == as_guard)
            ids.append(next(known, f"hook_{len(self._callbacks)}"))
            self._callbacks.setdefault(ids[-1], (callback, event, *facts))
        optional = {"timeout": timeout, "onFailure": fields.get("on_failure")}
        given = {key: value for key, value in optional.items() if value is not None}
        return {"matcher": fields.get("matcher"), "hookCallbackIds": ids, **given}

    @property
    def callback_ids(self) -> list[str]:
        return list(self._callbacks)

    def to_initialize_config(self) -> dict[str, list[dict[str, Any]]]:
        """The `hooks` of the `initialize` request."""
        return {
            event: [{**group, "hookCallbackIds": [*group["hookCallbackIds"]]} for group in groups]
            for event, groups in self._config.items()
        }

    async def run(
        self, id: str, input: Mapping[str, Any], tool_use_id: str | None = None
    ) -> dict[str, Any]:
        """The response to a `hook_callback` request."""
        return await on_asyncio(self._run(id, input, tool_use_id))

    async def _run(
        self, id: str, input: Mapping[str, Any], tool_use_id: str | None
    ) -> dict[str, Any]:
        if id not in self._callbacks:
            raise CallbackError(f"no hook callback has the id {id!r}")
        callback, event, seconds, blocks = self._callbacks[id]
        if input.get("hook_event_name") == _SKILL_EVENT:
            event = _SKILL_EVENT
        try:
            async with asyncio.timeout(seconds) as limit:
                output = callback(input, tool_use_id, {"signal": None})
                output = await output if inspect.isawaitable(output) else output
        except (Exception, SystemExit) as error:
            cause = f"timed out after {seconds:g} s" if limit.expired() else f"raised {error!r}"
            raise CallbackError(f"{id} on {event} {cause}") from error
        if output is None and blocks:
            fix = "return {} for no opinion"
            raise CallbackError(f"{id} on {event} returned None, which blocks here; {fix}")
        if not isinstance(output, Mapping | None):
            raise CallbackError(f"{id} on {event} gave a {type(output).__name__}, not a mapping")
        answer = {_PYTHON_SPELLINGS.get(k) or str(k): v for k, v in (output or {}).items()}
        if answer.get("decision") in ("allow", "deny"):
            self._warn_once(id)
            return _modernised(event, answer)
        return answer

    def _warn_once(self, id: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            message = f"{id} answers with the older {{decision, reason}}; use hookSpecificOutput"
            warnings.warn(message, DeprecationWarning, stacklevel=5)


def _modernised(event: str, answer: dict[str, Any]) -> dict[str, Any]:
    decision, reason = answer.pop("decision"), answer.pop("reason", None)
    own: dict[str, Any]
    if event == "PreToolUse":
        own = {"permissionDecision": decision}
        own |= {"permissionDecisionReason": reason} if reason else {}
    elif event == "PermissionRequest":
        message = {"message": reason} if reason and decision == "deny" else {}
        own = {"decision": {"behavior": decision, **message}}
    else:
        return answer | (
            {"decision": "block", "reason": reason or ""} if decision == "deny" else {}
        )
    given = answer.get("hookSpecificOutput", {})
    return answer | {"hookSpecificOutput": {"hookEventName": event, **given, **own}}
