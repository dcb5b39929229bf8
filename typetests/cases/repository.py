from typing import assert_type

from hooktypes import ChangesBranch, LosesWork, On
from hooktypes.events.pre_tool_use import Bash, Monitor, PowerShell


def register(on: On) -> None:
    on(LosesWork()).ask("this loses work")
    on(ChangesBranch("main", "release/*")).deny("open a pull request")
    ChangesBranch()  # error
    ChangesBranch(["main"])  # error
    LosesWork("main")  # error

    @on(LosesWork()).observe
    def note(e: Bash | Monitor | PowerShell) -> None:
        assert_type(LosesWork().matches(e), bool)
