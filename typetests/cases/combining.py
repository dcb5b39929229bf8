"""`&` takes its narrower side, and `~` the whole event."""

from dataclasses import dataclass
from typing import Literal, assert_type

from hooktypes import (
    HOOKS,
    OUTSIDE,
    SECRETS,
    ChangesBranch,
    Deny,
    LosesWork,
    Matcher,
    On,
    Reads,
    Removes,
    Runs,
    RunsOnly,
    Writes,
)
from hooktypes.events import ToolCall, post_tool_use, tool_call
from hooktypes.events.classic import PreToolUse, SessionStart
from hooktypes.events.pre_tool_use import Bash, Edit, Monitor, PowerShell, Write

Shells = Bash | Monitor | PowerShell


def policy(on: On) -> None:
    on(LosesWork()).ask()
    on(ChangesBranch("main", "release/*")).deny("open a pull request")
    on(Runs("git push -f|--force|+*")).deny("no force pushes")
    on(Removes(OUTSIDE)).deny()
    on(Reads(SECRETS, "!tests/fixtures/")).deny()
    on(Writes(HOOKS)).ask()
    on(Runs("kubectl apply|delete", unless="--dry-run")).ask("this changes the cluster")
    on(Runs("git clean", unless=["-n", "--dry-run"])).ask()
    Runs("git clean", unless=True)  # error


def both(on: On) -> None:
    docs, ls = Writes("docs/"), Bash.where(command="ls")
    assert_type(Edit & docs, Matcher[Edit])
    assert_type(docs & Edit, Matcher[Edit])
    assert_type(docs & Edit.where(replace_all=True), Matcher[Edit])
    assert_type(Edit.where(replace_all=True) & docs, Matcher[Edit])
    assert_type(Bash & Runs("rm") & ~docs, Matcher[Bash])
    assert_type(ls & ~Bash.where(timeout=5), Matcher[Bash])
    assert_type(~Bash.where(timeout=5) & ls, Matcher[Bash])
    assert_type(ls & Matcher({"timeout": 5}), Matcher[Bash])
    assert_type(post_tool_use.Edit & docs, Matcher[post_tool_use.Edit])
    assert_type(tool_call.Bash.where() & (docs | Runs("rm")), Matcher[tool_call.Bash])
    assert_type(Runs("rm") & ToolCall.where(tool="Bash"), Matcher[tool_call.Bash])
    on((Edit | Write) & docs).guard(lambda e: Deny(e.file_path))
    on(docs & (Edit | Write)).guard(lambda e: Deny(assert_type(e, Edit | Write).file_path))
    on(docs & Runs("sed")).guard(lambda e: Deny(assert_type(e, Shells).tool))
    on(Runs("sed") & docs).guard(lambda e: Deny(assert_type(e, Shells).tool))
    on(Runs("git") & ~RunsOnly("git status")).guard(lambda e: Deny(assert_type(e, Shells).tool))
    on(Runs("rm") & ~Monitor.where()).guard(lambda e: Deny(assert_type(e, Shells).tool))
    on(~Monitor.where() & Runs("rm")).guard(lambda e: Deny(assert_type(e, Shells).tool))
    on(docs & ~Writes("docs/api/")).guard(lambda e: Deny(assert_type(e, PreToolUse).tool))
    on(Edit & docs).guard(lambda e: Deny(e.command))  # error
    _ = docs & "*.md"  # error
    _ = Edit & "*.md"  # error


def negated(on: On) -> None:
    assert_type(~Bash, Matcher[PreToolUse])  # error but on mypy, pyright, ty
    assert_type(~Bash.where(command="ls"), Matcher[PreToolUse])
    assert_type(~tool_call.Bash.where(), Matcher[ToolCall])
    assert_type(~SessionStart.where(source="startup"), Matcher[SessionStart])
    assert_type(~(Edit.where() | Write), Matcher[PreToolUse])
    on(~Runs("rm")).guard(lambda e: Deny(assert_type(e, PreToolUse).tool))
    on(~Edit.where() & ~Write.where()).ask()
    on(~Bash.where()).guard(lambda e: Deny(e.command))  # error
    _ = ~(Edit | Write)  # error but on pyright


@dataclass
class Cat:
    kind: Literal["cat"]


@dataclass
class Dog:
    kind: Literal["dog"]


cats = Matcher({"kind": "cat"}, of=Cat | Dog)
assert_type(~cats, Matcher[Cat | Dog])
assert_type(cats & ~cats, Matcher[Cat | Dog])
