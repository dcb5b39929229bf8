"""What `hooktypes stubs` writes, on every checker."""

import shutil
import subprocess
from pathlib import Path

import pytest

from hooktypes import Catalog, Chain, RegistrationError
from tests.conformance import revive, rows
from tests.wheel import ROOT
from typetests.checkers import disagreements, errors

PROJECTS = Path(__file__).parent / "projects"
STEPS = {
    "exact": ["stubs hooks.py"],
    "mcp": ["catalog add-mcp tools.json --server db --plugin data", "stubs hooks.py"],
    "own_events": ["stubs hooks.py --events declared.py"],
}


def hooktypes(python, folder, arguments):
    argv = [python.with_name("hooktypes"), *arguments.split()]
    done = subprocess.run(argv, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def assert_agrees(checker, python, folder):
    found = errors(checker, python, folder, ["hooks.py", "_hooks.pyi"])
    assert disagreements(found, [folder / "hooks.py"], checker) == []


@pytest.mark.parametrize("name", STEPS)
def test_project(name, checker, python, tmp_path):
    shutil.copytree(PROJECTS / name, tmp_path, dirs_exist_ok=True)
    for step in STEPS[name]:
        hooktypes(python, tmp_path, step)
    assert_agrees(checker, python, tmp_path)


def test_the_shop_example(checker, python, tmp_path):
    shutil.copytree(ROOT / "docs/examples/orders", tmp_path, dirs_exist_ok=True)
    hooktypes(python, tmp_path, "stubs shop.py --events order_events.py")
    assert errors(checker, python, tmp_path, ["shop.py", "order_events.py"]) == {}


def spelt(matcher):
    if isinstance(matcher, list):
        return f"[{', '.join(map(spelt, matcher))}]"
    if not isinstance(matcher, dict):
        return repr(matcher)
    if "$regex" in matcher:
        return f"RegExp({matcher['$regex']!r})"
    return "{" + ", ".join(f"{key!r}: {spelt(value)}" for key, value in matcher.items()) + "}"


def scalar_type(schema, is_required):
    """The Python type that a recorded schema stands for; None if it holds a container."""
    options = schema.get("anyOf", [schema])
    names = {"string": "str", "number": "float", "boolean": "bool"}
    if not all("const" in each or each.get("type") in names for each in options):
        return None
    types = [names.get(each.get("type")) or f"Literal[{each['const']!r}]" for each in options]
    types = [each.replace("Literal[None]", "None") for each in types] + ["None"] * (not is_required)
    # The typing rules have no Literal for a float.
    return None if any(isinstance(o.get("const"), float) for o in options) else " | ".join(types)


def assertions(schema, path):
    """An `assert_type` for each scalar that can be reached without narrowing."""
    for key, field in schema["properties"].items():
        is_required = key in schema["required"]
        if expected := scalar_type(field, is_required):
            yield f"assert_type({path}.{key}, {expected})"
        elif is_required and "properties" in field:
            yield from assertions(field, f"{path}.{key}")


def test_recorded_narrowings(checker, python, tmp_path):
    sample = rows("narrowing")[::4]
    events = {
        f"e{n}.x": {"args": {"anyOf": r["members"]}, "result": {}} for n, r in enumerate(sample)
    }
    catalog, lines = Catalog.declare(events), []
    for name, row in zip(events, sample, strict=True):
        for case in row["cases"][:6]:
            kept = [schema for schema in case["narrowed"] if schema]
            try:
                Chain(catalog=catalog).load(
                    lambda on, name=name, case=case: on(name, revive(case["matcher"]))
                )
            except RegistrationError:
                continue  # It, or one of its alternatives, can never match.
            kinds = ", ".join(repr(schema["properties"]["kind"]["const"]) for schema in kept)
            checks = [f"assert_type(e.kind, Literal[{kinds}])"]
            checks += assertions(kept[0], "e") if len(kept) == 1 else []
            body = f"({', '.join(checks)}, n(e))[-1]"
            lines.append(f"    on({name!r}, {spelt(case['matcher'])})(lambda a, e, n: {body})")
    assert len(lines) > 50
    declared = f"from hooktypes import Catalog\ncatalog = Catalog.declare({events!r})\n"
    (tmp_path / "declared.py").write_text(declared)
    head = ["from typing import Literal, assert_type", "from hooktypes import RegExp"]
    head += ["from _hooks import On", "def register(on: On) -> None:"]
    (tmp_path / "hooks.py").write_text("\n".join(head + lines) + "\n")
    hooktypes(python, tmp_path, "stubs hooks.py --events declared.py")
    assert_agrees(checker, python, tmp_path)
