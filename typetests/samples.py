"""Gathers all the code to be checked in one folder, so that each checker has to run only once.

Each function writes one group of samples there, and gives the files that it wrote.
"""

import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

from hooktypes.catalog import current
from hooktypes.events.classes import event_class, info_of
from hooktypes.stubgen.layout import variants
from tests.docs import python_blocks
from tests.wheel import ROOT
from typetests.recorded import write_recorded_project
from typetests.soundness import write_soundness_project

HERE = Path(__file__).parent
PROJECTS = {
    "exact": ["stubs hooks.py"],
    "class_form": ["stubs hooks.py"],
    "own_unions": ["stubs hooks.py"],
    "mcp": ["catalog add-mcp tools.json --server db --plugin data", "stubs hooks.py"],
    "own_events": ["stubs hooks.py --events declared.py"],
}


def hooktypes(python, folder, arguments):
    argv = [python.with_name("hooktypes"), *arguments.split()]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def _gathered(project, folder):
    """Copies a project's modules, each under a name that starts with the project's."""
    files = sorted(project.glob("*.py*"))
    importing = rf"^(from|import) ({'|'.join(file.stem for file in files)})\b"
    copies = []
    for file in files:
        if file.name != "_hooks.py":
            text = file.read_text(encoding="utf-8")
            copies.append(folder / f"{project.name}_{file.name}")
            renamed = re.sub(importing, rf"\1 {project.name}_\2", text, flags=re.MULTILINE)
            copies[-1].write_text(renamed, encoding="utf-8")
    return copies


def case(name, python, folder, scratch):
    return [Path(shutil.copy(HERE / "cases" / f"{name}.py", folder))]


def every_name(python, folder, scratch):
    """The string form of every event, and both forms of every tool where they narrow by it."""
    catalog, modules, lines = current(), set(), []

    def name_of(cls):
        modules.add(cls.__module__)
        return f"{cls.__module__}.{cls.__name__}"

    def expect(arguments, cls):
        lines.append(f"    on({arguments})(lambda a, e, n: n(assert_type(e, {name_of(cls)})))")

    for name in catalog.event_names:
        if "chunk" not in catalog.event(name):
            expect(repr(name), event_class(catalog, name))
    for name in ("tool.call", "classic.PreToolUse"):
        for cls in variants(event_class(catalog, name))[1:]:
            expect(f"{name!r}, {{'tool': {info_of(cls).tag!r}}}", cls)
    after = event_class(catalog, "classic.PostToolUse")
    for cls in variants(after)[1:]:
        expect(f"{name_of(after)}.where(tool_name={info_of(cls).tag!r})", cls)
    head = ["from typing import assert_type", *(f"import {module}" for module in sorted(modules))]
    file = folder / "every_name.py"
    file.write_text("\n".join([*head, "def register(on: hooktypes.On) -> None:", *lines]) + "\n")
    return [file]


def manual(python, folder, scratch):
    """The samples of the README and the manual, and the examples."""
    for name, code in python_blocks():
        (scratch / f"{name}.py").write_text(code, encoding="utf-8")
    for example in (ROOT / "docs" / "examples").glob("*.py"):
        if not example.name.startswith("test_"):
            shutil.copy(example, scratch)
    files = sorted(scratch.glob("*.py"))
    exact = [file.name for file in files if "from _hooks" in file.read_text(encoding="utf-8")]
    hooktypes(python, scratch, f"stubs {' '.join(exact)}")
    return _gathered(scratch, folder)


def project(name, python, folder, scratch):
    shutil.copytree(HERE / "projects" / name, scratch, dirs_exist_ok=True)
    for step in PROJECTS[name]:
        hooktypes(python, scratch, step)
    return _gathered(scratch, folder)


def shop(python, folder, scratch):
    for file in (ROOT / "docs/examples/orders").glob("*.py"):
        shutil.copy(file, scratch)
    hooktypes(python, scratch, "stubs shop.py --events order_events.py")
    return _gathered(scratch, folder)


def recorded(python, folder, scratch):
    write_recorded_project(scratch)
    hooktypes(python, scratch, "stubs hooks.py --events declared.py")
    return _gathered(scratch, folder)


def soundness(python, folder, scratch):
    write_soundness_project(scratch)
    hooktypes(python, scratch, "stubs hooks.py")
    # The probes prove little unless some matchers narrow each way.
    stub = (scratch / "_hooks.pyi").read_text(encoding="utf-8")
    assert all(stub.count(mark) > 5 for mark in ("TypeIs[", "TypeGuard[", "class _Matched"))
    return _gathered(scratch, folder)


GROUPS = {
    **{file.stem: partial(case, file.stem) for file in sorted(HERE.glob("cases/*.py"))},
    **{f"project_{name}": partial(project, name) for name in PROJECTS},
    **{group.__name__: group for group in (every_name, manual, shop, recorded, soundness)},
}
