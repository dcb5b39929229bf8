"""Type-checking 50 hooks with no cache, beside an empty file."""

import subprocess
import tempfile
from pathlib import Path

from hooktypes.catalog import current
from tests.benchmarks.timing import medians
from tests.wheel import install
from typetests.checkers import command

CHAIN_HOOK = """
    @on({registration})
    async def on_{tool}(api: Api, e: {tool}, next: Next[{tool}]) -> {tool}.Result:
        if e.tool_use_id == "x":
            return Deny("no")
        return await next(e.with_())
"""
GUARD = """
    @on({registration}).guard
    def on_{tool}(e: {tool}) -> Deny | None:
        return Deny("no") if e.tool_use_id == "x" else None
"""
BY_CLASS = "{tool}.where(tool_use_id='x')"
BY_NAME = "'classic.PreToolUse', {{'tool': '{tool}', 'tool_use_id': 'x'}}"
FORMS = {
    "class": (CHAIN_HOOK, BY_CLASS, "at most 3"),
    "short": (GUARD, BY_CLASS, "at most 3"),
    "string": (CHAIN_HOOK, BY_NAME, "at most 6"),
}


def source(hook, registration):
    tools = [tool for tool in current().tool_names if tool.isalpha() and tool[0].isupper()][:50]
    return (
        "from hooktypes import Api, Deny, Next, On\n"
        f"from hooktypes.events.pre_tool_use import {', '.join(tools)}\n"
        "def register(on: On) -> None:"
    ) + "".join(hook.format(registration=registration.format(tool=t), tool=t) for t in tools)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        python = install(folder)
        Path(folder, "empty_form.py").write_text("")
        for form, (hook, registration, _) in FORMS.items():
            Path(folder, f"{form}_form.py").write_text(source(hook, registration))

        def checking(checker, form):
            argv = [*command(checker, python), f"{form}_form.py"]
            return lambda: subprocess.run(argv, cwd=folder, check=True, capture_output=True)

        for checker in ("mypy", "pyright"):
            time = medians({form: checking(checker, form) for form in ("empty", *FORMS)}, 5)
            for form, (_, _, target) in FORMS.items():
                label = f"{checker}, 50 hooks in the {form} form: time over an empty file"
                yield label, time[form] / time["empty"], target
