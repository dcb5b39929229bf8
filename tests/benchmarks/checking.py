"""Type-checking 50 hooks, with pyright from cold and mypy after an edit; and the editor."""

import itertools
import subprocess
import tempfile
from pathlib import Path

from hooktypes.catalog import current
from tests.benchmarks.timing import medians
from tests.wheel import install
from typetests.checkers import command
from typetests.editor import REQUESTS, UNFINISHED, editing

TOOLS = [tool for tool in current().tool_names if tool.isalpha() and tool[0].isupper()][:50]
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
    "class": (CHAIN_HOOK, BY_CLASS),
    "short": (GUARD, BY_CLASS),
    "string": (CHAIN_HOOK, BY_NAME),
}
# The least that these hooks can be checked against: no overloads, and one field.
TOY_STUB = """
from collections.abc import Awaitable, Callable
from typing import Any, Generic, Self, TypeAlias, TypeVar
E = TypeVar("E")
class Api: ...
class Answer: ...
class Deny(Answer):
    def __init__(self, reason: str) -> None: ...
class Next(Generic[E]):
    async def __call__(self, e: E) -> Answer: ...
class Matcher(Generic[E]): ...
class Event:
    Result: TypeAlias = Answer
    tool_use_id: str
    @classmethod
    def where(cls, *, tool_use_id: str) -> Matcher[Self]: ...
    def with_(self) -> Self: ...
class Hooking(Generic[E]):
    def __call__(self, hook: Callable[[Api, E, Next[E]], Awaitable[Answer]]) -> None: ...
    def guard(self, function: Callable[[E], Answer | None]) -> None: ...
class On:
    def __call__(self, pattern: Matcher[E] | str, matcher: object = ...) -> Hooking[E]: ...
""" + "".join(f"class {tool}(Event): ...\n" for tool in TOOLS)


def source(form, package="hooktypes", tools="hooktypes.events.pre_tool_use"):
    hook, registration = FORMS[form]
    return (
        f"from {package} import Api, Deny, Next, On\n"
        f"from {tools} import {', '.join(TOOLS)}\n"
        "def register(on: On) -> None:"
    ) + "".join(hook.format(registration=registration.format(tool=t), tool=t) for t in TOOLS)


def checking(argv, file, text):
    """A run of a checker on the file, which is edited before each."""
    edits = itertools.count()

    def run():
        file.write_text(f"{text}\nedit = {next(edits)}\n")
        subprocess.run([*argv, file.name], cwd=file.parent, check=True, capture_output=True)

    return run


def pyright_rows(python, folder):
    (folder / "toy.pyi").write_text(TOY_STUB)
    texts = {form: source(form) for form in FORMS}
    texts |= {f"toy_{form}": source(form, "toy", "toy") for form in ("class", "short")}
    argv = command("pyright", python)
    time = medians({k: checking(argv, folder / f"{k}_form.py", v) for k, v in texts.items()}, 5)
    for form in FORMS:
        # A toy stub cannot narrow the string form, so the class form is its peer.
        toy, target = (form, "at most 2") if form != "string" else ("class", "")
        label = f"pyright, 50 hooks in the {form} form: time over a toy stub"
        yield label, time[form] / time[f"toy_{toy}"], target


def mypy_rows(python, folder):
    argv = [*command("mypy", python), "--cache-dir", folder / "cache"]
    texts = {"empty": "", **{form: source(form) for form in FORMS}}
    runs = {k: checking(argv, folder / f"{k}_form.py", v) for k, v in texts.items()}
    # The first run of each, which is not timed, fills the cache.
    time = medians(runs, 5)
    for form in FORMS:
        label = f"mypy after an edit, 50 hooks in the {form} form: time over an empty file"
        yield label, time[form] / time["empty"], "at most 2"


def editor_rows(python, folder):
    (folder / "editor").mkdir()
    file = folder / "editor" / "guard.py"
    file.write_text(UNFINISHED)
    with editing(python, file) as editor:
        before = editor.cpu_seconds()
        editor.offered("lambda e: e.)")
        first = editor.cpu_seconds() - before
        answers = list(editor.everywhere())
    for request in REQUESTS:
        slowest = max(seconds for method, _, seconds in answers if method == request)
        yield (
            f"the slowest {request} in the editor: CPU over its first completion",
            slowest / first,
            "below 1",
        )


def rows():
    with tempfile.TemporaryDirectory() as folder:
        python = install(folder)
        yield from editor_rows(python, Path(folder))
        yield from pyright_rows(python, Path(folder))
        yield from mypy_rows(python, Path(folder))
