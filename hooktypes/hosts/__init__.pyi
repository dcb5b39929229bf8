from collections.abc import Awaitable, Callable, Iterable, Mapping, MutableMapping
from os import PathLike
from types import ModuleType
from typing import Any, TypeAlias

from claude_agent_sdk.types import HookEvent, HookMatcher

from hooktypes._types.chain import Budgets, Register

__all__ = ["CallbackError", "LoadError", "SdkRegistry", "asgi_app", "sdk_hooks"]

_Source: TypeAlias = str | PathLike[str] | ModuleType | Register
_Message: TypeAlias = MutableMapping[str, Any]
_Receive: TypeAlias = Callable[[], Awaitable[_Message]]
_Send: TypeAlias = Callable[[_Message], Awaitable[None]]

class LoadError(Exception):
    """A hooks module cannot be used. The text is one line: place, cause and fix."""

class CallbackError(Exception):
    """A callback is unknown, raised or timed out. The text is for the error response."""

def asgi_app(
    source: _Source,
    *,
    token: str | None = None,
    max_bytes: int = ...,
    plugin: str | None = None,
    options: Mapping[str, object] | None = None,
    budgets: Budgets | None = None,
) -> Callable[[_Message, _Receive, _Send], Awaitable[None]]:
    """An app that answers a POST to any path. With `token`, each must carry it as a bearer."""

def sdk_hooks(
    source: _Source,
    *,
    plugin: str | None = None,
    options: Mapping[str, object] | None = None,
    budgets: Budgets | None = None,
) -> dict[HookEvent, list[HookMatcher]]:
    """What `ClaudeAgentOptions(hooks=…)` takes."""

class SdkRegistry:
    """Takes event → groups, each a `HookMatcher` or a mapping with the same fields."""

    def __init__(self, hooks: Mapping[Any, Iterable[HookMatcher | Mapping[str, Any]]]) -> None: ...
    @property
    def callback_ids(self) -> list[str]: ...
    def to_initialize_config(self) -> dict[str, list[dict[str, Any]]]: ...
    async def run(
        self, id: str, input: Mapping[str, Any], tool_use_id: str | None = None
    ) -> dict[str, Any]: ...
