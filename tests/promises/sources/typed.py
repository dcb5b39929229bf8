from __future__ import annotations

from hooktypes import Deny


def register(on):
    @on("classic.PreToolUse", {"tool": "mcp__db__query", "mode": "write"})
    async def guard(api, e, next):
        return Deny(f"read only: {e.sql}")
