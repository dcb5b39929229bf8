import re

from hooktypes import OUTSIDE, SECRETS, Deny, On, Reads, Removes, Runs
from hooktypes.events.pre_tool_use import Write


def register(on: On) -> None:
    on(Runs("git push -f|--force|+*")).deny("no force pushes")
    on(Reads(SECRETS)).deny("those files hold secrets")
    on(Removes(OUTSIDE)).deny()

    @on(Write.where(file_path=re.compile(r"\.py$"))).guard
    def no_debugger(e: Write) -> Deny | None:
        return Deny("remove breakpoint()") if "breakpoint()" in e.content else None
