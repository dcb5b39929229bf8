"""The Agent SDK host: a hooks module as the `hooks=` option."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, get_args

from hooktypes.catalog import current
from hooktypes.catalog.classic import classic_event
from hooktypes.chain.budgets import Budgets
from hooktypes.chain.hook import SKILL_COMMAND
from hooktypes.hosts.classic.host import say
from hooktypes.hosts.classic.needs import by_event, needs_of, tightest_matcher
from hooktypes.hosts.classic.wire import checked_payload
from hooktypes.hosts.resident import FilePath, ResidentHost
from hooktypes.hosts.sdk_registry import DEFAULT_SECONDS
from hooktypes.hosts.trio_bridge import on_asyncio
from hooktypes.loading import LoadError
from hooktypes.matching.values import Unchecked

if TYPE_CHECKING:
    from hooktypes.chain.chain import Chain
    from hooktypes.loading import Source

_SLACK_SECONDS = 5
# A JavaScript timer that is set for much longer rings at once.
_LONGEST_SECONDS = 24 * 24 * 3600


def sdk_hooks(
    source: Source,
    *,
    plugin: str | None = None,
    options: Mapping[str, object] | None = None,
    budgets: Budgets | None = None,
    state_file: FilePath | None = None,
    log: FilePath | None = None,
) -> dict[Any, list[Any]]:
    """What `ClaudeAgentOptions(hooks=…)` takes."""
    try:
        from claude_agent_sdk.types import HookEvent, HookMatcher
    except ImportError as error:
        raise ImportError("sdk_hooks needs claude-agent-sdk; install the `sdk` extra") from error

    served = {f"classic.{name}" for one in get_args(HookEvent) for name in get_args(one) or [one]}
    # The SDK's types leave this event out, but it hands the engine whatever it is given.
    unserved = {*current().event_names} - served - {SKILL_COMMAND}
    settings: dict[str, Any] = {"plugin": plugin, "options": options, "budgets": budgets}
    settings |= {"state_file": state_file, "log": log}
    host = ResidentHost(source, name="the Agent SDK host", unserved=unserved, **settings)

    async def callback(payload: Any, tool_use_id: str | None, context: object) -> Any:
        try:
            return await on_asyncio(host.respond(checked_payload(payload)))
        except LoadError as error:
            # The engine shows the model the text of whatever is raised here.
            say(f"hooktypes: {error}")
            raise LoadError(error.summary) from None

    if host.loaded.plugin.is_registering:
        # Its hooks are not known yet, so any event may have a guard.
        return {
            name.removeprefix("classic."): [
                HookMatcher(
                    hooks=[callback],
                    timeout=_LONGEST_SECONDS,
                    on_failure=None if classic_event(name).refusal_prolongs else "block",
                )
            ]
            for name in sorted({*served, SKILL_COMMAND})
        }
    return {
        event: [
            HookMatcher(
                matcher=tightest_matcher(needs),
                hooks=[callback],
                timeout=_timeout(host.chain, event),
                on_failure="block" if any(need.fails_closed for need in needs) else None,
            )
        ]
        for event, needs in by_event(needs_of(host.loaded.plugin.hooks, unserved)).items()
    }


def _timeout(chain: Chain, event: str) -> float | None:
    """Seconds that outlast the budgets of an event's hooks, or None if the SDK's default does."""
    hooks = [step.hook for step in chain.plan(Unchecked(f"classic.{event}")).steps]
    each = (hook.seconds(chain.budgets) for hook in hooks if hook.form != "background")
    seconds = sum(own + chain.budgets.catch_ms / 1000 for own in each)
    return min(seconds + _SLACK_SECONDS, _LONGEST_SECONDS) if seconds >= DEFAULT_SECONDS else None
