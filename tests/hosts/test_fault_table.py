"""One table of faults, on the four hosts and in the kit. Each must give the same verdicts."""

import asyncio
import json
import re
import sys

import pytest

from hooktypes.hosts import sdk_hooks
from hooktypes.testing import Hooks
from tests.engine.model import bash
from tests.hosts import every_host
from tests.workspace import call, denial, module

HELPER = """def lookup():
    return {}["missing"]
"""
TOP = """
import asyncio
from . import helper

async def after_a_wait():
    await asyncio.sleep(0)
    raise ValueError("late")

async def in_a_task():
    async def task():
        sys.exit(3)
    await asyncio.create_task(task())
"""
# For each fault: an expression, and what the report of it must say.
FAULTS = {
    "raises": ("1 / 0", r"hooks\.py:\d+.*ZeroDivisionError"),
    "raises_after_a_wait": ("after_a_wait()", r"hooks\.py:11.*ValueError: late"),
    "raises_in_a_helper": ("helper.lookup()", r"helper\.py:2.*KeyError"),
    "returns_a_number": ("5", r"hooks\.py:\d+.*returned 5"),
    "misspells_an_input": ("Allow(updatedInput={'comand': 'ls'})", r"hooks\.py:\d+.*comand"),
    "exits": ("sys.exit(0)", r"hooks\.py:\d+.*SystemExit"),
    "exits_in_a_task": ("in_a_task()", r"hooks\.py:15.*(SystemExit|sys\.exit)"),
    "waits": ("asyncio.sleep(60)", r"hooks\.py:\d+.*overran its budget"),
    "blocks": ("time.sleep(60)", r"hooks\.py:\d+.*overran its budget"),
}
# For each form: how it is registered, and whether its failure refuses the call.
FORMS = {
    "guard": ("{on}.guard(lambda e: {fault})", True),
    "observe": ("{on}.observe(lambda e: {fault})", False),
    "chain": ("{on}(lambda api, e, next: {fault}).refuse_on_failure()", True),
}
SLOW_MATCH = "echo " + "git push " * 4000
CASES = {
    f"echo {form} {name}": (refuses, report)
    for name, (_, report) in FAULTS.items()
    for form, (_, refuses) in FORMS.items()
} | {SLOW_MATCH: (True, r"hooks\.py:\d+.*its matcher overran")}


def source():
    lines = ["on(Bash.where(command=re.compile('git.*push.*--force'))).with_budget(300).deny('no')"]
    for name, (fault, report) in FAULTS.items():
        for form, (line, _) in FORMS.items():
            budget = ".with_budget(100)" if "overran" in report else ""
            on = f"on(Bash.where(command='echo {form} {name}')){budget}"
            lines.append(line.format(on=on, fault=fault))
    return module("\n".join(lines), TOP)


def told(answer):
    return denial(answer) is not None, answer.get("systemMessage", "")


def as_a_command(work):
    for command in CASES:
        done = work.hooktypes("run", "hooks.py", stdin=call(command=command))
        yield told(json.loads(done.stdout))


def over_http(work):
    return map(told, every_host.over_http(work, [call(command=command) for command in CASES]))


def through_the_sdk(work):
    [callback] = sdk_hooks(work.project / "hooks.py")["PreToolUse"][0].hooks
    for command in CASES:
        yield told(asyncio.run(callback(call(command=command), None, None)))


def in_the_kit(work):
    hooks = Hooks().load(work.project / "hooks.py")
    for command in CASES:
        outcome = hooks.dispatch(call(command=command), expect_failure=True)
        yield outcome.result.deny is not None, str(outcome.failures[0])


def as_a_mod(work):
    work.hooktypes("build", "hooks.py", "--out", "mod")
    flags = ["--plugin-dir", "mod", "--debug-file", "debug.log"]
    env = {"HOOKTYPES_PYTHON": sys.executable}
    results = work.run([bash(command) for command in CASES], *flags, env=env).results
    log = (work.project / "debug.log").read_text()
    return [(result["is_error"], log) for result in results]


@pytest.mark.parametrize("host", [as_a_command, over_http, through_the_sdk, in_the_kit, as_a_mod])
def test_a_failed_guard_refuses_and_every_failure_is_told(work, host):
    work.write("helper.py", HELPER)
    work.write("hooks.py", source())
    found = {
        command[:40]: (is_refused, bool(re.search(report, text)) or text[-300:])
        for (command, (_, report)), (is_refused, text) in zip(
            CASES.items(), host(work), strict=True
        )
    }
    assert found == {command[:40]: (refuses, True) for command, (refuses, _) in CASES.items()}
