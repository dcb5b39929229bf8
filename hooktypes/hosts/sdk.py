"""The Agent SDK host: a hooks module as the `hooks=` option."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, get_args

from hooktypes.catalog import current
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.classic.needs import by_event, needs_of, tightest_matcher
from hooktypes.hosts.classic.wire import checked_payload
from hooktypes.hosts.resident import ResidentHost

if TYPE_CHECKING:
    from hooktypes.loading import Source


def sdk_hooks(
    source: Source,
    *,
    plugin: str | None = None,
    options: Mapping[str, object] | None = None,
    budgets: Budgets | None = None,
) -> dict[Any, list[Any]]:
    """What `ClaudeAgentOptions(hooks=…)` takes."""
    try:
        from claude_agent_sdk.types import HookEvent, HookMatcher
    except ImportError as error:
        raise ImportError("sdk_hooks needs claude-agent-sdk; install the `sdk` extra") from error

    served = {f"classic.{name}" for one in get_args(HookEvent) for name in get_args(one) or [one]}
    unserved = {*current().event_names} - served
    settings: dict[str, Any] = {"plugin": plugin, "options": options, "budgets": budgets}
    host = ResidentHost(source, name="the Agent SDK host", unserved=unserved, **settings)

    async def callback(payload: Any, tool_use_id: str | None, context: object) -> Any:
        return await host.answer(checked_payload(payload))

    return {
        event: [
            HookMatcher(
                matcher=tightest_matcher(needs),
                hooks=[callback],
                on_failure="block" if any(need.fails_closed for need in needs) else None,
            )
        ]
        for event, needs in by_event(needs_of(host.loaded.plugin.hooks, unserved)).items()
    }
