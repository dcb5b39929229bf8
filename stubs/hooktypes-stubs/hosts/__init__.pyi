from collections.abc import Awaitable, Callable, Iterable, Mapping, MutableMapping
from os import PathLike
from types import ModuleType
from typing import Any, TypeAlias

from claude_agent_sdk.types import HookEvent, HookMatcher

from hooktypes._types.chain import Budgets, Register

__all__ = ["CallbackError", "LoadError", "SdkRegistry", "asgi_app", "sdk_hooks"]

_Path: TypeAlias = str | PathLike[str]
_Source: TypeAlias = _Path | ModuleType | Register
_Message: TypeAlias = MutableMapping[str, Any]
_Receive: TypeAlias = Callable[[], Awaitable[_Message]]
_Send: TypeAlias = Callable[[_Message], Awaitable[None]]

class LoadError(Exception):
    """A hooks module cannot be used. The text is one line: place, cause and fix."""

    place: str
    cause: str
    fix: str
    def __init__(self, cause: str = "", *, place: str = "", fix: str = "") -> None: ...
    @property
    def summary(self) -> str:
        """The text without that of an error which the module raised, as the model may read it."""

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
    state_file: _Path | None = None,
    log: _Path | None = None,
) -> Callable[[_Message, _Receive, _Send], Awaitable[None]]:
    """An ASGI app that answers the engine's HTTP hooks, at any path.

    `source` is a hooks module, its file or its `register`. With `token`, each request must carry
    it as a bearer. `state_file` keeps the atoms, and `log` gets a JSON line for each event.
    Raises LoadError if the module cannot be served.
    """

def sdk_hooks(
    source: _Source,
    *,
    plugin: str | None = None,
    options: Mapping[str, object] | None = None,
    budgets: Budgets | None = None,
    state_file: _Path | None = None,
    log: _Path | None = None,
) -> dict[HookEvent, list[HookMatcher]]:
    """A module's hooks in the form that `ClaudeAgentOptions(hooks=…)` takes.

    `source` is a hooks module, its file or its `register`. `state_file` keeps the atoms, and `log`
    gets a JSON line for each event. Raises LoadError if the SDK cannot serve the module.
    """

class SdkRegistry:
    """The Agent SDK's registry of hook callbacks, for a client that speaks its protocol itself.

    It takes event → groups, each a `HookMatcher` or a mapping with the same fields.
    """

    def __init__(self, hooks: Mapping[Any, Iterable[HookMatcher | Mapping[str, Any]]]) -> None: ...
    @property
    def callback_ids(self) -> list[str]:
        """`hook_0`, `hook_1` and so on: by event name, then group, then callback."""

    def to_initialize_config(self) -> dict[str, list[dict[str, Any]]]:
        """The `hooks` field of the SDK's `initialize` request."""

    async def run(
        self, id: str, input: Mapping[str, Any], tool_use_id: str | None = None
    ) -> dict[str, Any]:
        """Runs one callback, and gives its output. Raises CallbackError if it fails."""
