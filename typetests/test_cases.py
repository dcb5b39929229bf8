import shutil
import subprocess
from pathlib import Path

from hooktypes.catalog import current
from hooktypes.events.classes import event_class
from hooktypes.stubgen.events import variants
from tests.docs import python_blocks
from tests.wheel import ROOT
from typetests.checkers import disagreements, errors

CASES = Path(__file__).parent / "cases"


def every_name():
    """The string form of every event, and of every tool on the two events that narrow by it."""
    catalog, modules, lines = current(), set(), []

    def expect(arguments, cls):
        modules.add(cls.__module__)
        wanted = f"{cls.__module__}.{cls.__name__}"
        lines.append(f"    on({arguments})(lambda a, e, n: n(assert_type(e, {wanted})))")

    for name in catalog.event_names:
        if "chunk" not in catalog.event(name):
            expect(repr(name), event_class(catalog, name))
    for name in ("tool.call", "classic.PreToolUse"):
        for cls in variants(event_class(catalog, name))[1:]:
            expect(f"{name!r}, {{'tool': {cls._tag!r}}}", cls)
    head = ["from typing import assert_type", *(f"import {module}" for module in sorted(modules))]
    return "\n".join([*head, "def register(on: hooktypes.On) -> None:", *lines]) + "\n"


def test_cases(checker, python, tmp_path):
    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "every_name.py").write_text(every_name())
    files = sorted(tmp_path.glob("*.py"))
    found = errors(checker, python, tmp_path, [file.name for file in files])
    assert disagreements(found, files, checker) == []
    lengths = {
        place: text.count("\n") for place, text in found.items() if place[0] == "mistakes.py"
    }
    assert max(lengths.values()) <= 12


def test_docs_and_examples(checker, python, tmp_path):
    for name, code in python_blocks():
        (tmp_path / f"{name}.py").write_text(code, encoding="utf-8")
    for example in (ROOT / "docs" / "examples").glob("*.py"):
        if not example.name.startswith("test_"):
            shutil.copy(example, tmp_path)
    files = sorted(tmp_path.glob("*.py"))
    exact = [file.name for file in files if "from _hooks" in file.read_text(encoding="utf-8")]
    subprocess.run([python.with_name("hooktypes"), "stubs", *exact], cwd=tmp_path, check=True)
    found = errors(checker, python, tmp_path, [file.name for file in files])
    assert disagreements(found, files, checker) == []


def test_any_would_be_noticed(checker, python, tmp_path):
    """The cases rest on `assert_type` rejecting Any, which is what missing stubs would give."""
    source = (
        "from typing import Any, assert_type\ndef f(e: Any) -> None:\n    assert_type(e.x, str)\n"
    )
    (tmp_path / "lost.py").write_text(source)
    assert list(errors(checker, python, tmp_path, ["lost.py"])) == [("lost.py", 3)]
