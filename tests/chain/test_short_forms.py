"""Rules, guards and observers: how they merge, how they fail, and what is refused at once."""

import itertools
import time

import pytest

from hooktypes import Allow, Api, Ask, Block, Budgets, Chain, Deny, RegistrationError, Runs
from hooktypes.events import TurnStep, classic, tool_call
from hooktypes.events.pre_tool_use import Bash
from hooktypes.testing import Hooks, event


def outcome_of(*registrations, e=None, **settings):
    hooks = Hooks().load(lambda on: [each(on) for each in registrations])
    return hooks.dispatch(event(Bash, command="ls") if e is None else e, **settings)


def context(text):
    return lambda on: on(Bash).observe(lambda e: Bash.Result(additionalContext=[text]))


def allows(on):
    on(Bash).allow()


def asks(on):
    on(Bash).ask("sure?")


def denies(on):
    on(Bash).guard(lambda e: Deny("no", additionalContext=["from the guard"]))


def answers_alone(on):
    on(Bash, lambda api, e, next: Allow(additionalContext=["from beneath"]))


@pytest.mark.parametrize("order", [*itertools.permutations([allows, asks, denies, answers_alone])])
def test_deny_wins_in_any_order_and_every_context_is_kept(order):
    outcome = outcome_of(*order, context("seen"))
    assert (outcome.result.deny, outcome.result.ask, outcome.result.allow) == ("no", None, None)
    assert sorted(outcome.result.additionalContext) == ["from beneath", "from the guard", "seen"]


@pytest.mark.parametrize("order", [(allows, asks), (asks, allows)])
def test_ask_wins_over_allow(order):
    assert outcome_of(*order).result == Ask("sure?")


def test_an_allow_does_not_undo_a_refusal_beneath():
    assert outcome_of(allows, core=Deny("beneath")).result == Deny("beneath")


def test_a_refused_event_does_not_count_as_reaching_the_core():
    assert outcome_of(denies).reached is None
    assert outcome_of(asks).reached is not None


@pytest.mark.parametrize(
    ("cls", "expected"),
    [
        (Bash, {"deny": "no"}),
        (tool_call.Bash, {"deny": "no"}),
        (classic.UserPromptSubmit, {"block": "no"}),
        (classic.PermissionRequest, {"decision": {"behavior": "deny", "message": "no"}}),
    ],
)
def test_deny_is_the_events_own_refusal(cls, expected):
    assert outcome_of(lambda on: on(cls).deny("no"), e=event(cls)).result == expected


def test_a_refusal_stops_a_real_action_but_no_observer():
    seen, ran = [], []
    outcome = outcome_of(
        lambda on: on("tool.call", Runs("rm -r")).deny("no"),
        lambda on: on(tool_call.Bash).observe(lambda e: seen.append(e.command)),
        e=event(tool_call.Bash, command="sudo rm -rf /"),
        core=ran.append,
    )
    assert (outcome.result, seen, ran) == (Deny("no"), ["sudo rm -rf /"], [])


async def with_api(api, e):
    return Deny(api.plugin.name + e.command)


async def without_api(e, prefix="plugin"):
    return Deny(prefix + e.command)


@pytest.mark.parametrize(
    "function", [with_api, without_api, lambda api, e: with_api(api, e), lambda e: Deny("pluginls")]
)
def test_each_shape_of_function(function):
    assert outcome_of(lambda on: on(Bash).guard(function)).result == Deny("pluginls")


@pytest.mark.parametrize("fault", [lambda e: 1 / 0, lambda e: "no", lambda e: False])
def test_a_failed_guard_refuses_and_a_failed_observer_does_not(fault):
    guarded = outcome_of(lambda on: on(Bash).guard(fault), allows, expect_failure=True)
    assert f"(at {__file__}:" in guarded.result.deny
    observed = outcome_of(lambda on: on(Bash).observe(fault), asks, expect_failure=True)
    assert observed.result == Ask("sure?")


@pytest.mark.parametrize(
    ("handler", "key"),
    [(lambda api, e, next: Ask("?"), "ask"), (lambda api, e, next: None, "deny")],
)
def test_a_guards_catch_handler_goes_before_its_refusal(handler, key):
    outcome = outcome_of(
        lambda on: on(Bash).guard(lambda e: 1 / 0).catch(handler), expect_failure=True
    )
    assert list(outcome.result) == [key]


def test_a_guards_catch_handler_does_not_skip_the_other_rules():
    outcome = outcome_of(
        lambda on: on(Bash).guard(lambda e: 1 / 0).catch(lambda api, e, next: Allow()),
        denies,
        expect_failure=True,
    )
    assert outcome.result.deny == "no"


@pytest.mark.parametrize("cls", [classic.Stop, classic.SubagentStop])
def test_a_failing_guard_holds_a_stop_only_once(cls):
    def broken(on):
        on(cls).guard(lambda e: 1 / 0)

    first, again = (
        outcome_of(broken, e=event(cls, stop_hook_active=active), expect_failure=True).result
        for active in (False, True)
    )
    assert (isinstance(first, Block), again) == (True, {})


def test_a_guard_that_blocks_too_long_sets_no_action_off():
    ran = []
    hooks = Hooks()
    hooks.load(lambda on: on(tool_call.Bash).guard(lambda e: hooks.clock.advance(10_001)))
    outcome = hooks.dispatch(event(tool_call.Bash), core=ran.append, expect_failure=True)
    assert ("timed out" in outcome.result.deny, ran) == (True, [])


def test_a_hook_has_its_own_budget():
    async def slow(api, e):
        await api.clock.sleep(200_000)
        return Deny("done")

    def patient(on):
        on(Bash).with_budget(300_000).guard(slow)

    assert outcome_of(patient, advance=200_000).result == Deny("done")
    usual = outcome_of(lambda on: on(Bash).guard(slow), advance=200_000, expect_failure=True)
    assert "budget of 10000 ms" in usual.failures[0].cause


def test_the_kit_counts_real_time_too():
    hooks = Hooks(budgets=Budgets(hook_ms=50))
    hooks.load(lambda on: on(classic.Stop).observe(lambda e: time.sleep(60)))
    with pytest.raises(AssertionError, match="overran its budget of 50 ms"):
        hooks.dispatch(event(classic.Stop))


def test_a_background_hook_cannot_decide():
    outcome = outcome_of(lambda on: on(Bash).background(lambda e: Deny("no")), expect_failure=True)
    assert (outcome.result, "use .guard" in outcome.failures[0].cause) == ({}, True)


def test_a_recorded_payload_is_dispatched_as_it_is():
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "x"}}
    assert outcome_of(denies, e=payload).result.deny == "no"


def test_decorators_stack_and_the_function_stays_callable():
    def register(on):
        @on(Bash.where(command="a")).guard
        @on(Bash.where(command="b")).guard
        def both(e):
            return Deny(e.command)

        assert both(event(Bash, command="c")) == Deny("c")

    for command in "ab":
        assert outcome_of(register, e=event(Bash, command=command)).result == Deny(command)


def limited(limit: int, e: Bash): ...
def swapped(e: "Bash", api): ...
def renamed(host: Api, e): ...
def quoted(_: "Api | None", e): ...
def loose(_: object, e): ...


@pytest.mark.parametrize("function", [renamed, quoted, loose, lambda _, e: None])
def test_api_may_have_another_name(function):
    registered = []
    Chain().load(lambda on: registered.append(on(Bash).guard(function)))
    assert registered[0].hook is function


@pytest.mark.parametrize(
    ("register", "kind", "words"),
    [
        (lambda on: on("session.start").deny("no"), "cannot-refuse", "cannot be refused"),
        (lambda on: on(classic.SessionStart).guard(print), "cannot-refuse", ".observe"),
        (lambda on: on(classic.Stop).ask("?"), "cannot-refuse", "has no 'ask'"),
        (lambda on: on(tool_call.Bash).allow(), "cannot-refuse", "has no 'allow'"),
        (lambda on: on(Bash).deny(lambda e: None), "bad-call", "under .guard"),
        (lambda on: on(Bash).guard(lambda api, e, next: None), "bad-hook", "(e) or (api, e)"),
        (lambda on: on(Bash).guard(limited), "bad-hook", "its `limit` would be given `api`"),
        (lambda on: on(Bash).observe(swapped), "bad-hook", "its `e` would be given `api`"),
        (lambda on: on(Bash).guard(lambda e, next: None), "bad-hook", "its `e` would be given"),
        (lambda on: on(Bash).observe("text"), "bad-hook", "(e) or (api, e)"),
        (lambda on: on(TurnStep).observe(print), "needs-stream", ".stream"),
        (lambda on: on(Bash).with_budget(0), "bad-call", "milliseconds"),
        (lambda on: on(Bash).background(print).refuse_on_failure(), "cannot-refuse", ".guard"),
    ],
)
def test_a_refusal_has_the_users_line_and_the_fix(register, kind, words):
    with pytest.raises(RegistrationError) as refusal:
        Chain().load(register)
    assert refusal.value.kind == kind
    assert str(refusal.value).startswith(f"{__file__}:{register.__code__.co_firstlineno}: ")
    assert words in str(refusal.value)
