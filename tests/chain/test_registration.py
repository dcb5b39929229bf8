"""What `on` and `load` refuse, and how they say so."""

import asyncio
import re

import pytest

from hooktypes import Chain, Deny, RegistrationError, Unchecked
from hooktypes.events import ToolCall, TurnStep
from hooktypes.events.classic import SessionStart
from hooktypes.events.tool_call import Bash


def hook(api, e, next):
    return next(e)


async def streams(api, e, next):
    yield


@pytest.mark.parametrize(
    ("register", "kind", "words"),
    [
        (lambda on: on("tool.cal", hook), "unknown-event", "'tool.call'"),
        (lambda on: on("PreToolUse", hook), "unknown-event", "'classic.PreToolUse'"),
        (lambda on: on("tol.*", hook), "unknown-event", "'tool.*'"),
        (lambda on: on("!*", hook), "bad-pattern", "selects no event"),
        (lambda on: on("tool.call", {"tool": "bash"}, hook), "impossible-value", "'Bash'"),
        (lambda on: on("tool.call", {"tol": "Bash"}, hook), "impossible-key", "'tool'"),
        (
            lambda on: on(ToolCall.where(tool=["Edit", "Wirte"]), hook),
            "impossible-value",
            "'Write'",
        ),
        (lambda on: on(Bash.where(comand="ls"), hook), "impossible-key", "'command'"),
        (lambda on: on(Bash.where(file_path="a"), hook), "impossible-key", "file_path"),
        (lambda on: on(Bash.where(command=5), hook), "impossible-value", "command"),
        (
            lambda on: on(Bash.where(command={"startsWith": "x"}), hook),
            "impossible-value",
            "command",
        ),
        (lambda on: on(Bash.where(command=[]), hook), "empty-any-of", "command"),
        (lambda on: on(Bash.where(command=re.compile("(a+)+$")), hook), "nested-quantifier", "a+"),
        (lambda on: on(SessionStart.where(source="start"), hook), "impossible-value", "'startup'"),
        (lambda on: on(SessionStart.where(sorce="clear"), hook), "impossible-key", "'source'"),
        (lambda on: on("turn.step", hook), "needs-stream", "yields"),
        (lambda on: on(TurnStep)(streams), "needs-stream", ".stream"),
        (lambda on: on("tool.call", streams), "not-a-stream", "yields"),
        (lambda on: on("tool.call", lambda e: e), "bad-hook", "(api, e, next)"),
        (lambda on: on(Bash, hook).catch(hook).catch(hook), "second-catch", "already"),
        (lambda on: [on("tool.call", hook), on(ToolCall, hook)], "repeated-pattern", "matcher"),
        (lambda on: on("session.start", hook).refuse_on_failure(), "cannot-refuse", ".catch"),
    ],
)
def test_a_refusal_has_the_users_line_and_the_fix(register, kind, words):
    with pytest.raises(RegistrationError) as refusal:
        Chain().load(register, plugin="mine")
    assert refusal.value.kind == kind
    place = f"{__file__}:{register.__code__.co_firstlineno}: plugin mine: "
    assert str(refusal.value).startswith(place)
    assert words in str(refusal.value).removeprefix(place)


def result_of(chain, tool="Bash", **fields):
    e = {"tool": tool, "tool_use_id": "1", **fields}
    return asyncio.run(chain.dispatch("tool.call", e, core=lambda e: {"result": "core"}))


def test_unchecked_hooks_what_is_newer_than_the_catalogue():
    def register(on):
        on("tool.call", {"tool": Unchecked("Teleport")}, lambda api, e, next: Deny(e.where_to))
        on(Bash.where(newer=Unchecked(1)), lambda api, e, next: Deny("newer"))

    chain = Chain().load(register)
    assert result_of(chain, "Teleport", where_to="Mars").deny == "Mars"
    assert result_of(chain, newer=1).deny == "newer"
    assert result_of(chain, newer=2).result == "core"


def test_registering_late_is_refused():
    kept = []
    Chain().load(kept.append)
    with pytest.raises(RegistrationError, match="has returned"):
        kept[0](Bash, hook)


def test_a_plugin_that_fails_to_load_adds_nothing():
    chain = Chain()
    with pytest.raises(ZeroDivisionError):
        chain.load(lambda on: [on(Bash, lambda api, e, next: Deny("no")), 1 / 0])
    assert result_of(chain).result == "core"


async def waits_then_registers(on):
    await asyncio.sleep(0)
    on(Bash, lambda api, e, next: Deny("registered"))


def test_an_async_register_outside_a_loop():
    assert result_of(Chain().load(waits_then_registers)).deny == "registered"


def test_a_dispatch_waits_for_an_async_register():
    async def main():
        return await Chain().load(waits_then_registers).dispatch("tool.call", {"tool": "Bash"})

    assert asyncio.run(main()).deny == "registered"


CONFIG = {
    "token": {"type": "string", "required": True},
    "limit": {"type": "number", "default": 3, "max": 10},
    "paths": {"type": "string", "multiple": True},
}


def options_for(given):
    seen = []
    Chain().load(
        lambda on, options: seen.append(options), options=given, manifest={"userConfig": CONFIG}
    )
    return seen[0]


def test_options_have_defaults_and_are_read_only():
    options = options_for({"token": "t"})
    assert (options.token, options["limit"], options.paths) == ("t", 3, None)
    assert options_for({"token": "t", "paths": ["a"]}).paths == ("a",)
    with pytest.raises(AttributeError, match="read-only"):
        options.limit = 4


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ({}, "token"),
        ({"token": 5}, "token"),
        ({"token": "t", "limit": 11}, "limit"),
        ({"token": "t", "paths": "a"}, "paths"),
    ],
)
def test_a_wrong_option_fails_the_load_by_name(given, name):
    with pytest.raises(RegistrationError, match=f"option '{name}'"):
        options_for(given)
