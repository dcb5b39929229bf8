import asyncio
import subprocess
import sys
from pathlib import Path
from typing import Literal, TypedDict

import pytest

from hooktypes import Atom, Deny, derive, read, update
from hooktypes.events.pre_tool_use import Bash
from hooktypes.state.atoms import atoms_alive
from hooktypes.testing import event


class Verdict(TypedDict):
    kind: Literal["allow", "deny"]
    paths: list[str]


count = Atom[int]("count", 0)
annotated: Atom[list[int]] = Atom("annotated", [])


def doing(work):
    """A `register` whose one hook awaits `work(api)`."""

    async def hook(api, e, next):
        await work(api)
        return await next(e)

    return lambda on: on(Bash)(hook)


def failure_of(hooks):
    return str(hooks.dispatch(event(Bash), expect_failure=True).failures[0])


def test_a_value_lasts_from_one_dispatch_to_the_next(hooks):
    hooks.load(doing(lambda api: update(api, count, lambda n: n + 1)))
    assert hooks.read(count) == 0
    for _ in range(3):
        hooks.dispatch(event(Bash))
    assert hooks.read(derive((count, derive((count,), str)), lambda n, text: text * n)) == "333"


def test_an_update_that_is_overtaken_runs_again(hooks):
    versions = iter([{"value": 1, "version": 1}, {"value": 5, "version": 2}])
    hooks.load(doing(lambda api: update(api, count, lambda n: n + 1)))
    hooks.stand_in("state.get", lambda ref: next(versions))
    hooks.stand_in("state.set", lambda ref, n, o: {"isSet": o["ifVersion"] == 2, "version": 2})
    calls = hooks.dispatch(event(Bash)).calls
    assert [arguments[1] for name, arguments in calls if name == "state.set"] == [2, 6]


def test_concurrent_updates_all_land(hooks):
    hooks.load(
        doing(lambda api: asyncio.gather(*(update(api, count, lambda n: n + 1) for _ in range(50))))
    )
    hooks.dispatch(event(Bash))
    assert hooks.read(count) == 50


def test_a_read_is_a_copy(hooks):
    async def spoil(api):
        (await read(api, annotated)).append(1)

    hooks.load(doing(spoil)).dispatch(event(Bash))
    assert hooks.read(annotated) == []


@pytest.mark.parametrize(
    ("atom", "value", "words"),
    [
        (count, "1", "atom 'count'"),
        (count, True, "atom 'count'"),
        (count, {1}, "is not JSON"),
        (annotated, ["x"], "atom 'annotated'"),
        (Atom("bare", ""), 1, "atom 'bare'"),
        (Atom[Verdict | None]("last", None), {"kind": "ask", "paths": []}, "kind"),
        (Atom[Verdict | None]("last", None), {"kind": "deny"}, "paths"),
    ],
)
def test_a_value_that_does_not_fit_is_not_written(hooks, atom, value, words):
    hooks.load(doing(lambda api: update(api, atom, lambda _: value)))
    assert words in failure_of(hooks)
    assert hooks.read(atom) == atom.initial


def test_a_value_of_another_shape_reads_as_absent(hooks):
    old, new = Atom[int]("size", 0, shape="1"), Atom[str]("size", "none", shape="2")
    hooks.load(doing(lambda api: update(api, old, lambda _: 7))).dispatch(event(Bash))
    assert (hooks.read(old), hooks.read(new)) == (7, "none")


def test_only_the_owner_writes(hooks):
    theirs = Atom[int]("owner.count", 0)

    def neighbour(on):
        @on(Bash)
        async def hook(api, e, next):
            if e.command == "write":
                await update(api, theirs, lambda _: 99)
            return Deny(f"{await read(api, theirs)} and {await read(api, count)}")

    hooks.load(doing(lambda api: update(api, count, lambda _: 4)), plugin="owner")
    hooks.load(neighbour, plugin="neighbour")
    assert hooks.dispatch(event(Bash)).result == Deny("4 and 0")
    hooks.dispatch(event(Bash, command="write"), expect_failure=True)
    assert hooks.read(theirs) == 4


@pytest.mark.parametrize("name", ["", "plugin.", "a b", "é"])
def test_a_bad_name_is_refused(name):
    with pytest.raises(ValueError, match="no atom name"):
        Atom(name, 0)


rows = Atom[int]("rows", 0, keyed=True)


def test_each_member_of_a_keyed_atom_has_its_own_value(hooks):
    async def work(api):
        for id in ("a", "b#", "a", ""):
            await update(api, rows.member(id), lambda n: n + 1)

    calls = hooks.load(doing(work), plugin="list").dispatch(event(Bash)).calls
    assert calls[0] == ("state.get", ({"plugin": "list", "key": "rows", "id": "a"},))
    assert [hooks.read(rows.member(id)) for id in ("a", "b#", "b", "")] == [2, 1, 0, 1]
    assert hooks.read(derive((rows.member("a"), count), max)) == 2


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda api: read(api, rows), ".member(id)"),
        (lambda api: read(api, count.member("a")), "keyed=True"),
        (lambda api: read(api, rows.member(1)), "an id is a string"),
        (lambda api: read(api, rows.member("a\0")), "NUL"),
        (lambda api: update(api, rows.member("a"), str), "atom 'rows'"),
        (lambda api: update(api, derive((count,), str), str), "not a Derived"),
    ],
)
def test_a_keyed_atom_that_is_misused_names_the_fix(hooks, work, words):
    assert words in failure_of(hooks.load(doing(work)))


def test_atoms_are_listed_while_they_live():
    held = [Atom("in-a-list", 0)]
    assert held[0] in atoms_alive()
    held.clear()
    assert "in-a-list" not in [atom.name for atom in atoms_alive()]


def test_an_atom_of_plain_types_imports_no_heavy_module():
    code = (
        "import sys; before = set(sys.modules); from hooktypes import Atom;"
        "import hooktypes.state.sqlite;"
        "Atom[dict[str, list[int | None]]]('a', {}).check({'b': [1, None]});"
        "assert not {'typing', 'pathlib', 'inspect'} & (set(sys.modules) - before)"
    )
    subprocess.run([sys.executable, "-S", "-c", code], check=True, cwd=Path(__file__).parents[2])
