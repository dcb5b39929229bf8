"""A guard that refuses when it fails: if the list of paths cannot be read, nothing is written."""

from pathlib import Path, PurePath

from hooktypes import Api, Deny, Next, On
from hooktypes.events.classic import PreToolUse
from hooktypes.events.pre_tool_use import Edit, Write


def register(on: On) -> None:
    @on(Edit | Write)
    async def protect(api: Api, e: Edit | Write, next: Next[Edit | Write]) -> PreToolUse.Result:
        listing = Path(e.cwd, "protected.txt").read_text(encoding="utf-8-sig")
        for pattern in listing.split():
            if PurePath(e.file_path).match(pattern):
                return Deny(f"{e.file_path} is protected by {pattern}")
        return await next(e)

    protect.refuse_on_failure()
