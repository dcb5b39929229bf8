from typing import Any, assert_type

from claude_agent_sdk import ClaudeAgentOptions

from hooktypes import On
from hooktypes.hosts import SdkRegistry, asgi_app, sdk_hooks
from hooktypes.settings import matcher_fires


def register(on: On) -> None: ...


# This module has no stub, so its types come from the source.
assert_type(matcher_fires("PreToolUse", "Bash", "Bash"), bool)


async def hosts() -> None:
    ClaudeAgentOptions(hooks=sdk_hooks("guard.py"))
    ClaudeAgentOptions(hooks=sdk_hooks(register, options={"strict": True}))
    ClaudeAgentOptions(model=sdk_hooks(register))  # error
    assert_type(await SdkRegistry(sdk_hooks(register)).run("hook_0", {}), dict[str, Any])
    asgi_app(register, token=5)  # error
