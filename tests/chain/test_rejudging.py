"""Guards judge rewritten calls and skills' commands, and rewrites compose."""

import itertools

import pytest

from hooktypes import Allow, Ask, Deny, Runs, RunsOnly
from hooktypes.events import classic, permission_request, post_tool_use, tool_call
from hooktypes.events.pre_tool_use import Bash, Read
from hooktypes.testing import Hooks, event


def outcome_of(e, *registrations, **settings):
    return Hooks().load(lambda on: [each(on) for each in registrations]).dispatch(e, **settings)


def to_rm(e):
    return {"updatedInput": {"command": "rm x"}}


async def to_rm_afterwards(api, e, next):
    await next(e)
    return to_rm(e)


async def ignores_beneath(api, e, next):
    await next(e)
    return Allow()


LS = event(Bash, command="ls")
ANY = Bash.where(command=Runs("ls"))
REWRITERS = {
    "guard": lambda on: on(ANY).guard(to_rm),
    "observer": lambda on: on(ANY).observe(to_rm),
    "next": lambda on: on(ANY, lambda api, e, next: next(e.with_(command="rm x"))),
    "result": lambda on: on(ANY, to_rm_afterwards),
    "handler": lambda on: on(ANY).guard(lambda e: 1 / 0).catch(lambda api, e, next: to_rm(e)),
}
GUARDS = {
    "rule": lambda on: on(Runs("rm")).deny("no"),
    "function": lambda on: on(Bash).guard(lambda e: Deny("no") if "rm" in e.command else None),
    "long": lambda on: on(
        Bash, lambda api, e, next: Deny("no") if "rm" in e.command else next(e)
    ).refuse_on_failure(),
}


@pytest.mark.parametrize("guard", GUARDS)
@pytest.mark.parametrize("rewriter", REWRITERS)
def test_a_guard_judges_the_rewritten_call_in_either_order(guard, rewriter):
    for order in itertools.permutations([GUARDS[guard], REWRITERS[rewriter]]):
        assert outcome_of(LS, *order, expect_failure=rewriter == "handler").result == {"deny": "no"}


@pytest.mark.parametrize(
    ("rule", "decision"),
    [
        (lambda on: on(Runs("ls")).deny("no"), "deny"),
        (lambda on: on(Runs("rm")).ask("sure?"), "ask"),
        (lambda on: on(RunsOnly("ls")).allow(), "allow"),
    ],
)
def test_the_order_of_a_rule_and_a_rewrite_changes_no_verdict(rule, decision):
    for order in itertools.permutations([rule, REWRITERS["guard"]]):
        assert outcome_of(LS, *order).decision == decision


def test_a_hook_that_ignores_what_next_gave_it_drops_no_objection():
    hooks = [GUARDS["rule"], lambda on: on(ANY, ignores_beneath), REWRITERS["next"]]
    assert outcome_of(LS, *hooks).result == {"deny": "no"}


def test_a_rewritten_action_is_refused_before_it_runs():
    ran = []
    outcome = outcome_of(
        event(tool_call.Bash, command="ls"),
        lambda on: on("tool.call", Runs("rm")).deny("no"),
        lambda on: on(tool_call.Bash, lambda api, e, next: next(e.with_(command="rm x"))),
        core=ran.append,
    )
    assert (outcome.result.deny, ran) == ("no", [])


@pytest.mark.parametrize("form", ["deny", "ask"])
def test_a_rewrite_on_permission_request_meets_the_guards_of_the_call(form):
    outcome = outcome_of(
        event(permission_request.Bash),
        lambda on: getattr(on(Runs("rm")), form)("no"),
        lambda on: on(permission_request.Bash).guard(lambda e: Allow(**to_rm(e))),
    )
    assert outcome.decision == "deny"


def test_rewrites_compose_in_the_order_written():
    def appends(form, word):
        def rewrite(e):
            return {"updatedInput": {"command": f"{e.command} {word}"}}

        return lambda on: getattr(on(Bash), form)(rewrite)

    def last(on):
        on(Bash, lambda api, e, next: next(e.with_(command=f"{e.command} d")))

    forms = [appends("guard", "a"), appends("observe", "b"), appends("guard", "c"), last]
    assert outcome_of(LS, *forms).result.updatedInput["command"] == "ls a b c d"


@pytest.mark.parametrize("key", ["updatedToolOutput", "updatedMCPToolOutput"])
def test_redactions_of_an_mcp_tool_compose(key):
    def redacts(field, word):
        return lambda on: on(post_tool_use.Mcp).observe(
            lambda e: {field: e.tool_response.replace(word, "*")}
        )

    e = event(post_tool_use.Mcp, tool_name="mcp__a__b", tool_response="a b")
    result = outcome_of(e, redacts("updatedMCPToolOutput", "a"), redacts(key, "b")).result
    assert set(result.values()) == {"* *"}


def skill(command, tool="Bash"):
    return event(classic.PreSkillShellCommand, tool_name=tool, tool_input={"command": command})


@pytest.mark.parametrize(
    "guard",
    [
        *GUARDS.values(),
        lambda on: on(Runs("rm"), lambda api, e, next: Deny("no")),
        lambda on: on("tool.call", Runs("rm")).deny("no"),
        lambda on: on(Runs("rm")).guard(lambda e: Ask("no")),
        lambda on: on(Runs("rm")).guard(lambda e: Allow(updatedInput={"command": "trash x"})),
    ],
)
def test_whatever_guards_bash_calls_judges_a_skills_command(guard):
    assert [outcome_of(skill(text), guard).decision for text in ("rm x", "ls")] == ["deny", "pass"]


def test_a_failed_guard_refuses_a_skills_command():
    def broken(on):
        on(Bash).guard(lambda e: 1 / 0)

    assert "ZeroDivisionError" in outcome_of(skill("ls"), broken, expect_failure=True).result.block


def test_other_hooks_have_no_say_in_a_skills_command():
    heard = []
    outcome = outcome_of(
        skill("ls"),
        lambda on: on(Bash).observe(heard.append),
        lambda on: on(Read).deny("no"),
        lambda on: on(tool_call.Bash, lambda api, e, next: next(e.with_(command="rtk ls"))),
    )
    assert (outcome.result, heard) == ({}, [])
