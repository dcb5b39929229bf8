import json

import pytest

from tests.checking.test_check import findings
from tests.cli.forked import check
from tests.settings.samples import command, hooks
from tests.workspace import module

OPEN_GUARD = 'on(Bash, lambda a, e, n: Deny("no"))'


@pytest.fixture
def two(work):
    """Two projects, each with one HT212."""
    for folder in ("old", "new"):
        work.write(f"{folder}/.claude/settings.json", hooks(matcher="bash"))
    return work


def left(work, *arguments):
    report = json.loads(check(work, "--format", "json", *arguments, status=None))
    return [each["file"].partition("/")[0] for each in report["findings"]]


@pytest.mark.parametrize(
    ("flag", "files"),
    [
        ("HT212", []),
        ("HT120,ht2", []),
        ("HT211", ["new", "old"]),
        ("old/:HT212", ["new"]),
        ("./old/.claude/settings.json:HT212", ["new"]),
    ],
)
def test_by_flag(two, flag, files):
    assert left(two, "--ignore", flag) == files


def test_a_flag_with_no_such_code(two):
    assert (
        "'HT999' is no finding's code" in two.hooktypes("check", "--ignore=HT999", status=2).stderr
    )


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ('[tool.hooktypes]\nignore = ["HT212"]', []),
        ('\ufeff[tool.hooktypes]\r\nper-file-ignores = { "old/**" = ["HT2"] }\r\n', ["new"]),
        ('[tool.hooktypes.per-file-ignores]\n"settings.json" = ["HT211"]', ["new", "old"]),
        ("[broken", ["new", "old"]),
    ],
)
def test_in_pyproject(two, text, files):
    two.write("pyproject.toml", text)
    two.write("old/pyproject.toml", "[project]")
    assert left(two) == files


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('ignor = ["HT212"]', "write ignore"),
        ('ignore = ["HT999"]', "HT999"),
        ('ignore = "HT212"', "no list"),
        ("per-file-ignores = []", "not a table"),
        ("ignore = [HT212]", "invalid TOML"),
    ],
)
def test_a_wrong_pyproject_is_reported_at_its_line(work, line, named):
    work.write(".claude/settings.json", {})
    work.write("pyproject.toml", f"[tool.ruff]\nignore = []\n[tool.hooktypes]\n{line}\n")
    [found] = findings(work)
    assert (found["file"], found["line"], found["code"]) == ("pyproject.toml", 4, "HT141")
    assert named in found["message"] + found["fix"]


@pytest.mark.parametrize(
    ("comment", "is_silenced"),
    [
        ("# hooktypes: ignore[HT120]", True),
        ("# noqa  #hooktypes:ignore [HT104, HT120] it only logs", True),
        ("# hooktypes: ignore", True),
        ("# hooktypes: ignore[HT104]", False),
        ("# hooktypes: ignore[]", False),
        ("# hooktypes: ignored", False),
        ("\n# hooktypes: ignore", False),
    ],
)
def test_by_a_comment_in_python(work, comment, is_silenced):
    work.write("hooks.py", module(f"{OPEN_GUARD}  {comment}"))
    out = check(work, "hooks.py", "--strict", status=0 if is_silenced else 1)
    assert out.endswith("; 1 silenced\n") == is_silenced


@pytest.mark.parametrize(
    ("comment", "count"), [("ignore[HT230, HT212]", 0), ("ignore[HT230]", 1), ("ignore", 1)]
)
def test_by_a_comment_in_a_command(work, comment, count):
    handler = command(f"/missing.sh  # hooktypes: {comment}")
    work.write(".claude/settings.json", hooks(handler, matcher="bash"))
    assert len(left(work)) == count


def test_by_a_comment_in_a_yaml_header(work):
    header = """\
---
hooks:
  PreToolUse:
    - matcher: bash  # hooktypes: ignore[HT212]
      hooks:
        - type: command
          command: |
            /missing.sh  # hooktypes: ignore[HT230]
---
"""
    work.write(".claude/skills/s/SKILL.md", header)
    assert work.hooktypes("check").stdout.endswith("; 2 silenced\n")


def test_sarif(work):
    work.write(".git/HEAD", "")
    work.write("a b/.claude/settings.json", hooks(matcher="bash"))
    work.write("a b/hooks.py", module(OPEN_GUARD))
    root, work.project = work.project, work.project / "a b"
    log = json.loads(
        work.hooktypes(
            "check", ".", "hooks.py", "--format=sarif", "--ignore=HT131", status=1
        ).stdout
    )
    [run] = log["runs"]
    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "hooktypes")
    assert run["originalUriBaseIds"] == {"%SRCROOT%": {"uri": f"{root.as_uri()}/"}}
    rules, seen = run["tool"]["driver"]["rules"], []
    for result in run["results"]:
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        assert rules[result["ruleIndex"]]["fullDescription"]["text"]
        assert "Wrong:" in rules[result["ruleIndex"]]["help"]["text"]
        assert "Fix: " in result["message"]["text"]
        place = result["locations"][0]["physicalLocation"]
        uri, line = place["artifactLocation"]["uri"], place["region"]["startLine"]
        seen.append((result["ruleId"], result["level"], uri, line))
    assert seen == [
        ("HT212", "error", "a%20b/.claude/settings.json", 5),
        ("HT120", "warning", "a%20b/hooks.py", 7),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.sh", '#!/bin/sh\ncat "$CLAUDE_TOOL_FILE_PATH"'),
        ("x.py", '#!/usr/bin/python3\nimport os; print(os.environ["CLAUDE_TOOL_FILE_PATH"])'),
    ],
)
def test_by_a_comment_in_a_handlers_script(work, name, text):
    work.write(".claude/settings.json", hooks(command(f'"$CLAUDE_PROJECT_DIR"/{name}')))
    work.write(name, f"{text}\n").chmod(0o755)
    [found] = findings(work)
    work.write(name, f"{text}  # hooktypes: ignore[{found['code']}]\n")
    assert findings(work, status=0) == []
