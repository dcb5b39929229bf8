from typing import Literal, assert_type

from hooktypes import Runs, RunsOnly, parse_commands
from hooktypes.events.pre_tool_use import Bash

Runs("kubectl apply", unless="--dry-run")
RunsOnly("git stash", "git tag", unless=["drop", "-d"])
Runs("kubectl apply", unless=True)  # error


def fields(e: Bash) -> None:
    for command in parse_commands(e) + parse_commands(e.command):
        assert_type(command.folder, str)
        assert_type(command.subcommand, str)
        assert_type(command.options["-m"], tuple[str, ...])
        assert_type(command.effects[0].kind, Literal["read", "write", "remove", "open"])
    parse_commands(5)  # error
