"""A program that was written from the manual of the latest release keeps working."""

import json
import pkgutil
from pathlib import Path

import pytest

from hooktypes.catalog.shape_names import better_name
from tests.promises import surface

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
BY_KEYWORD = ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY")


@pytest.fixture
def released():
    [latest] = Path(__file__).parent.glob("released/*/surface.json")
    return json.loads(latest.read_text())


def breaks(old, new):
    """Yields each way in which a call that fitted the parameters `old` does not fit `new`."""
    kinds = {kind for _, kind, _ in new}
    positional = [each for each in new if each[1] in POSITIONAL]
    by_keyword = {each[0]: each for each in new if each[1] in BY_KEYWORD}
    filled = set()
    for position, (name, kind, default) in enumerate(old):
        ways = [] if kind in POSITIONAL + BY_KEYWORD else [(None, kind)]
        if kind in POSITIONAL:
            ways.append((dict(enumerate(positional)).get(position), "VAR_POSITIONAL"))
        if kind in BY_KEYWORD and name != "self":
            ways.append((by_keyword.get(name), "VAR_KEYWORD"))
        heirs = [heir for heir, _ in ways if heir]
        if any(not heir and catch_all not in kinds for heir, catch_all in ways):
            yield f"{name} is no longer taken"
        elif heirs[1:] and heirs[0] != heirs[1]:
            yield f"{name} has moved"
        elif heirs and default != "required" and heirs[0][2] != default:
            yield f"the default of {name} was {default}"
        filled.update(heir[0] for heir in heirs)
    for name, kind, default in new:
        if default == "required" and kind in POSITIONAL + BY_KEYWORD and name not in filled:
            yield f"{name} is new and required"


@pytest.mark.parametrize(
    ("new", "is_broken"),
    [
        (lambda a, b=1, *, c=None: 0, False),
        (lambda a=0, b=1, c=None, d=2, **more: 0, False),
        (lambda a, *, b=1, c=None: 0, True),
        (lambda a, b=2, *, c=None: 0, True),
        (lambda a, d=1, b=1, *, c=None: 0, True),
        (lambda z, b=1, *, c=None: 0, True),
        (lambda a, b=1: 0, True),
        (lambda a, b=1, *, c=None, d: 0, True),
    ],
)
def test_a_break_is_told_from_an_addition(new, is_broken):
    old = surface.parameters_of(lambda a, b=1, *, c=None: 0)
    assert any(breaks(old, surface.parameters_of(new))) == is_broken


def test_functions_classes_and_methods(released):
    problems, exported = [], surface.callables()
    for name, old in released["callables"].items():
        module, _, dotted = name.partition(":")
        if f"{module}:{dotted.partition('.')[0]}" not in exported:
            problems.append(f"{name} is not in __all__")
            continue
        try:
            new = surface.parameters_of(pkgutil.resolve_name(name))
        except AttributeError:
            problems.append(f"{name} is gone")
            continue
        if old is not None:
            problems += [f"{name}: {problem}" for problem in breaks(old, new or [])]
    assert not problems, "\n".join(problems)


def test_event_classes(released):
    today = surface.event_classes()
    for module, listed in released["events"].items():
        # The changelog gives the new names of the shapes that the importer had named badly.
        names = set(map(better_name, listed.split()))
        assert names - set(today[module].split()) == set(), module
        for name in names:
            assert isinstance(pkgutil.resolve_name(f"{module}:{name}"), type)


def test_commands_and_flags(released):
    today = surface.commands()
    wider = {None: ("?", "*", "+"), "?": ("*",), "+": ("*",)}
    for name, old in released["commands"].items():
        new = today[name]
        assert new["nargs"] in (old["nargs"], *wider.get(old["nargs"], ())), name
        assert not new["choices"] or set(old["choices"] or [None]) <= set(new["choices"]), name
    commands = {name.rpartition(" ")[0] for name in released["commands"]}
    for name, new in today.items():
        if new["required"] and name.rpartition(" ")[0] in commands:
            assert released["commands"].get(name, {}).get("required"), name


def test_finding_codes_keep_their_meaning(released):
    assert released["codes"].items() <= surface.finding_codes().items()
