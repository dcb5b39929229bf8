"""Beyond the conformance data, each table here was observed in Claude Code 2.1.358."""

import pytest

from hooktypes.settings import rule_fires
from hooktypes.settings.gitignore import line_test
from hooktypes.settings.rules import rule_miss
from tests.conformance import rows

PLACES = {"project": "/home/dev/project", "home": "/home/dev"}


def fires(pattern, command):
    return rule_fires(f"Bash({pattern})", "Bash", {"command": command}, **PLACES)


def test_agrees_with_every_recorded_verdict():
    recorded = rows("if-rules")
    wrong = [
        r
        for r in recorded
        if rule_fires(r["if"], r["tool_name"], r["tool_input"], cwd=r["cwd"], **PLACES)
        != r["fires"]
    ]
    assert recorded
    assert wrong == []


@pytest.mark.parametrize(
    "command",
    [
        "env -u X git status",
        'env -S "git status"',
        "/usr/bin/env git status",
        "sudo -Eu x git status",
        "timeout -s KILL --foreground 5.5 git status",
        "nice -n 5 git status",
        "stdbuf -oL git status",
        "xargs -I {} git status",
        'flock x -c "git status"',
        "env sudo xargs nice git status",
        "nice A=1 nice git status",
        "A=git; $A status",
        "export A=status; git $A",
        "A=$(git status)",
        'echo "a $(git status)"',
        'A=$(true); echo "x $A"; git status',
        "for f in $(ls); do git status; done",
        "if [ -f x ]; then git status; fi",
        "(cd x && git status)",
        'git st""atus',
        "! ! git status",
        "> f git status",
    ],
)
def test_finds_the_command_inside(command):
    assert fires("git status", command)
    assert not fires("git push", command)


@pytest.mark.parametrize(
    "command",
    [
        "command -v git status",
        "timeout --bogus 5 git status",
        "nice -n5 git status",
        "nice env git status",
        "stdbuf -o L git status",
        "chroot /x git status",
        "find . -exec git status \\;",
        "xargs echo git status",
        "echo \"$(cat <<'EOF'\ngit status\nEOF\n)\"",
    ],
)
def test_leaves_other_forms_closed(command):
    assert not fires("git status", command)


@pytest.mark.parametrize(
    "command",
    [
        "echo ${HOME}",
        'echo "$FOO"',
        "echo {a,b}",
        "echo a\\ b",
        "(true; ls)",
        "(ls) > f",
        "case a in a) ls;; esac",
        "A=status || git $A",
        "echo $FOO | cat",
        "echo $(env ls)",
        "echo " + "a" * 10_010,
    ],
    ids=lambda command: command[:30],
)
def test_a_command_too_hard_to_read_fires_everything(command):
    assert fires("npm *", command)


@pytest.mark.parametrize("command", ["echo $FOO", 'echo "--x=$(true)"', "echo $(echo $(ls))"])
def test_unknown_arguments_spare_only_patterns_for_another_program(command):
    assert [fires(p, command) for p in ("npm *", "npm test", "ec*")] == [False, True, True]


@pytest.mark.parametrize(
    ("pattern", "command", "expected"),
    [
        ("git  status", "git status", True),
        ("git * *", "git status", False),
        ("git st*:*", "git status", False),
        ("git status > f", "git status > f", False),
        ('A="a b" git status', 'A="a b" git status', True),
        ("echo \\(x\\)", 'echo "(x)"', True),
        ("echo /*", "echo $HOME", True),
    ],
)
def test_pattern_syntax(pattern, command, expected):
    assert fires(pattern, command) is expected


def test_awkward_commands_still_get_an_answer():
    assert fires("npm *", "( " * 2000 + "ls" + " )" * 2000)
    assert not fires("npm *", "echo \ud800")
    assert not fires("*a" * 40 + "b", "a" * 5000)


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("*out*", "/home/dev/out.ts", True),
        ("out.ts", "/home/dev/out.ts", False),
        ("/home/dev/project/app.ts", "app.ts", True),
        ("/*.ts", "src/a.ts", False),
        ("./src", "lib/src/c.ts", True),
        ("deep/**", "src/deep/b.ts", False),
        ("src/**", "src", True),
        ("src/*", "src/deep/b.ts", True),
        ("[!a]*.ts", "app.ts", True),
        ("é.md", "É.md", True),
        ("[", "app.ts", False),
    ],
)
def test_paths(pattern, path, expected):
    verdict = rule_fires(
        f"Read({pattern})", "Read", {"file_path": path}, PLACES["project"], **PLACES
    )
    assert verdict is expected


def test_a_path_also_matches_where_its_link_leads(project):
    (project / "link").symlink_to("src")
    assert rule_fires("Read(src/**)", "Read", {"file_path": "link/a.ts"}, cwd=project)


def test_search_tools_compare_their_own_pattern():
    assert rule_fires("Grep(greet*)", "Grep", {"pattern": "greeting", "path": "src"})
    assert not rule_fires("Grep(src)", "Grep", {"pattern": "greeting", "path": "src"})


@pytest.mark.parametrize(
    ("rule", "tool", "arguments", "words"),
    [
        ("Edit(*)", "Write", {}, "this call is to Write"),
        ("Agent(Plan)", "Agent", {}, "Agent takes no pattern"),
        ("Bash(npm *)", "Bash", {"command": "ls | wc -l"}, '"ls", "wc -l"'),
        ("Bash(npm *)", "Bash", {}, 'no "command"'),
        ("Read(/a)", "Read", {"file_path": "/etc/a"}, "is outside it"),
    ],
)
def test_a_miss_gives_its_reason(rule, tool, arguments, words):
    assert words in rule_miss(rule, tool, arguments, **PLACES)


@pytest.mark.parametrize(
    ("line", "fitting"), [("**/", ["d/", "d/a"]), ("/**/", ["d/", "d/a"]), (" a", [" a"])]
)
def test_lines_that_releases_of_pathspec_read_differently(line, fitting):
    assert list(filter(line_test(line), ["a", " a", "d/", "d/a"])) == fitting
