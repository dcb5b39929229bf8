import pytest

from hooktypes import Runs, Touches
from hooktypes.events.pre_tool_use import Read
from hooktypes.testing import event


def register(on):
    on(Runs("git push -f")).deny("no force")
    on(Runs("npm publish")).ask("sure?")
    on(Runs("make test")).allow()
    on(Touches("/.env")).deny("secret")


def test_a_table_of_commands_and_events(hooks, tmp_path):
    hooks.project = tmp_path
    table = {"git push -f": "deny", "npm publish": "ask", "make test": "allow", "ls": "pass"}
    table |= {"cat .env": "deny", event(Read, file_path=str(tmp_path / ".env")): "deny"}
    hooks.load(register).expect(table)


def test_every_wrong_row_is_listed(hooks):
    with pytest.raises(AssertionError) as failure:
        hooks.load(register).expect({"git push -f": "pass", "ls": "pass", "pwd": "ask"})
    assert str(failure.value).splitlines() == [
        "2 of 3 rows are wrong:",
        "  'git push -f': expected pass, got deny (no force)",
        "  'pwd': expected ask, got pass",
    ]


@pytest.mark.parametrize("table", [{}, {"ls": "passes"}])
def test_a_table_that_could_not_check_anything_is_refused(hooks, table):
    with pytest.raises(ValueError):
        hooks.load(register).expect(table)
