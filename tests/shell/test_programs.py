"""The one table of programs, and what is derived from it."""

from collections import Counter
from pathlib import Path

import pytest

from hooktypes import Runs, Touches, Writes
from hooktypes.shell.options import spellings
from hooktypes.shell.programs import PROGRAMS, files, git, resolve, shortcut, tools, wrappers


def test_each_program_has_one_row():
    names = Counter(name for table in (files, git, tools, wrappers) for name in table.ROWS)
    assert [name for name, count in names.items() if count > 1] == []


def test_no_option_is_said_to_take_two_kinds_of_value():
    for name, row in PROGRAMS.items():
        kinds = (row.flags, row.texts, row.attached, row.inputs, row.outputs, row.filters)
        listed = Counter(spellings(" ".join([*kinds, row.folder, row.scripts])))
        assert [option for option, count in listed.items() if count > 1] == [], name


def test_the_lists_of_the_shortcut_are_fresh():
    generated = Path(__file__).parents[2] / shortcut.PATH
    assert generated.read_text() == shortcut.program_names(), "run `make generate`"


def test_resolve():
    usage = resolve(["/bin/git", "-C", "a", "-c", "x=y", "-Cb", "push", "--forc", "o", "--", "m"])
    given = usage.program.split(usage.words)
    assert (usage.name, usage.folder, usage.outer.values("-c")) == ("git push", "a/b", ["x=y"])
    assert (given.has("-f"), given.has("-d"), given.operands) == (True, False, ["o", "m"])
    assert given.dashes == 1
    assert resolve(["git push"]).program is not PROGRAMS["git push"]


@pytest.mark.parametrize(
    "template, options, matcher, matches",
    [
        ("curl {} secrets https://a", "-u --user -A --user-agent -X --request", Touches, False),
        ("curl {} secrets https://a", "-D --dump-header -c --cookie-jar -o --output", Writes, True),
        ("curl {} secrets https://a", "-H --header -d --data -F --form -w", Touches, False),
        ("curl {} @secrets https://a", "-H --header -d --data -w --data-binary", Touches, True),
        ("curl {} 'a=<secrets;type=b' https://a", "-F --form", Touches, True),
        ("cut {} secrets a", "-f --fields -d --delimiter", Touches, False),
        ("sort {} secrets a", "-k --key -t --field-separator", Touches, False),
        ("git commit {} secrets", "-m --message --author -C --reuse-message", Touches, False),
        ("git tag {} secrets a", "-F --file", Touches, True),
        ("git config {} secrets a.b", "-f --file", Touches, True),
        ("kubectl {} secrets get pods", "-n --namespace", Touches, False),
        ("kubectl get {} secrets", "-f --filename --kubeconfig", Touches, True),
        ("aws s3 ls {} secrets", "--output --profile", Touches, False),
        ("sudo {} secrets ls a", "-u --user", Touches, False),
    ],
)
def test_every_spelling_of_an_option_means_the_same(template, options, matcher, matches, tmp_path):
    for option in options.split():
        call = {"tool": "Bash", "command": template.format(option), "cwd": str(tmp_path)}
        assert matcher("secrets").matches(call) == matches, option


def test_a_value_that_is_optional_is_no_cluster():
    assert not Runs("git commit -n").matches("git commit -unormal -m x")
    assert Runs("git commit -n").matches("git commit -u -n")
