"""Every command and host loads a module in one way, from its source, and vets it."""

import os

import pytest

from tests.workspace import call, denial, module

FAULTY = {
    "register adds no hook": module("pass"),
    "register is a generator": module("yield on(Bash).deny('no')"),
    "hooks.py:7: this call of on was given no hook": module("on(Bash).deny\non(Read).allow()"),
}


@pytest.mark.parametrize("cause", FAULTY)
@pytest.mark.parametrize("command", ["run", "install", "build --out mod", "serve --port 0"])
def test_a_module_that_would_leave_a_rule_off_is_refused(work, command, cause):
    work.write("hooks.py", FAULTY[cause])
    name, *flags = command.split()
    assert cause in work.hooktypes(name, "hooks.py", *flags, stdin=call(), status=1).stderr


def test_options_may_switch_every_hook_off(work):
    assert work.answer("def register(on, options): pass", call(command="ls")) == {}


def test_an_edit_that_keeps_size_and_time_counts_and_no_bytecode_is_left(work):
    top = "sys.path.append('lib')\nimport beside, far\nfrom words import inner"
    source = module("on(Bash).deny(beside.WORD + far.WORD + inner.WORD)", top)
    work.write("words/__init__.py", "")
    for word in "ab":
        for name in ("beside.py", "lib/far.py", "words/inner.py"):
            os.utime(work.write(name, f"WORD = {word!r}"), (1, 1))
        assert denial(work.answer(source, call(command="ls"))) == word * 3
    assert not list(work.project.rglob("__pycache__"))
