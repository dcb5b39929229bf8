import re

from hooktypes import Deny, On, Runs, Touches
from hooktypes.events.pre_tool_use import Write


def register(on: On) -> None:
    on(Runs("git push -f|--force")).deny("no force pushes")
    on(Touches(".env*", "!.env.example")).deny("those files hold secrets")

    @on(Write.where(file_path=re.compile(r"\.py$"))).guard
    def no_debugger(e: Write) -> Deny | None:
        return Deny("remove breakpoint()") if "breakpoint()" in e.content else None
