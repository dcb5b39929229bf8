"""Every command and host loads a module in one way, from its source, and vets it."""

import os
import sys

import pytest

from hooktypes.importing import import_hooks_file
from tests.workspace import call, denial, module

FAULTY = {
    "register adds no hook": module("pass"),
    "hooks.py: register adds no hook": "async def register(on): pass",
    "hooks.py:10: this register replaces the one on line 6": module("on(Bash).deny()")
    + "\n\ndef register(on): on(Read).deny()",
    "register is a generator": module("yield on(Bash).deny('no')"),
    "hooks.py:7: this call of on was given no hook": module("on(Bash).deny\non(Read).allow()"),
}


@pytest.mark.parametrize("cause", FAULTY)
@pytest.mark.parametrize("command", ["run", "install", "build --out mod", "serve --port 0"])
def test_a_module_that_would_leave_a_rule_off_is_refused(work, command, cause):
    work.write("hooks.py", FAULTY[cause])
    name, *flags = command.split()
    assert cause in work.hooktypes(name, "hooks.py", *flags, stdin=call(), status=1).stderr


def test_a_register_that_is_kept_under_another_name_may_be_defined_again(work):
    source = module("on(Bash).deny('first')") + "\nfirst = register\ndef register(on): first(on)"
    assert denial(work.answer(source, call(command="ls"))) == "first"


def test_options_may_switch_every_hook_off(work):
    source = "def register(on, options): pass"
    assert work.answer(source, call(command="ls"), "--options", '{"strict": false}') == {}
    assert "adds no hook" in work.hooktypes("run", "hooks.py", stdin=call(), status=1).stderr


def test_an_edit_that_keeps_size_and_time_counts_and_no_bytecode_is_left(work):
    top = "sys.path.append('lib')\nimport beside, far\nfrom words import inner"
    source = module("on(Bash).deny(beside.WORD + far.WORD + inner.WORD)", top)
    work.write("words/__init__.py", "")
    for word in "ab":
        for name in ("beside.py", "lib/far.py", "words/inner.py"):
            os.utime(work.write(name, f"WORD = {word!r}"), (1, 1))
        assert denial(work.answer(source, call(command="ls"))) == word * 3
    assert not list(work.project.rglob("__pycache__"))


def test_the_environment_keeps_compiled_code_for_its_owner_and_survives_damage(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "env"))
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    file = tmp_path / "hooks.py"
    file.write_text("WORD = 1")
    import_hooks_file(str(file))
    [kept] = (tmp_path / "env" / "hooktypes-cache").iterdir()
    assert kept.stat().st_mode & 0o077 == 0
    with monkeypatch.context() as patch:
        patch.setattr("hooktypes.importing.compile", None, raising=False)
        assert import_hooks_file(str(file)).WORD == 1
    for damaged in (b"", b"N", kept.read_bytes()[:-9]):
        kept.write_bytes(damaged)
        assert import_hooks_file(str(file)).WORD == 1
