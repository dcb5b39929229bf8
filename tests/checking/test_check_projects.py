"""What `check` finds to check."""

import json
import shutil

import pytest
import yaml

from tests.checking.test_check import PASS, findings, runs
from tests.settings.samples import command, hooks
from tests.wheel import ROOT
from tests.workspace import module

DEAD = hooks(matcher="bash")


def places(found):
    return [(each["file"].rpartition("/project/")[2], each["code"]) for each in found]


def from_folder(work, folder, *arguments, status=1):
    inner = type(work)(work.home.parent)
    inner.project = work.project / folder
    inner.project.mkdir(parents=True, exist_ok=True)
    return findings(inner, *arguments, status=status)


def marketplace(work, *plugins, **keys):
    work.write(".claude-plugin/marketplace.json", {"name": "m", "plugins": plugins, **keys})


@pytest.mark.parametrize("folder", ["src/deep", ".claude/hooks", ".claude"])
def test_the_root_is_found_from_a_subfolder(work, folder):
    work.write(".claude/settings.json", DEAD)
    work.write("src/pyproject.toml", "")
    *not_read, found = sorted(from_folder(work, folder), key=lambda each: each["code"] != "HT241")
    assert len(not_read) == (folder == "src/deep")
    assert (work.project / folder / found["file"]).samefile(work.project / ".claude/settings.json")


def test_the_home_folder_is_no_root_and_nothing_to_check_is_a_warning(work):
    work.write("../home/.claude/settings.json", DEAD)
    [found] = from_folder(work, "../home/empty", status=0)
    assert (found["code"], found["severity"]) == ("HT140", "warning")
    assert str(work.home / "empty") in found["message"]


def test_projects_and_plugins_in_subfolders(work):
    work.write("apps/web/.claude/settings.json", DEAD)
    work.write("tools/p/.claude-plugin/plugin.json", {"name": "p"})
    work.write("tools/p/hooks/hooks.json", DEAD)
    for skipped in (".claude/worktrees/w", "node_modules/x", "tests/fixture"):
        work.write(f"{skipped}/.claude/settings.json", DEAD)
    assert places(findings(work)) == [
        ("apps/web/.claude/settings.json", "HT212"),
        ("tools/p/hooks/hooks.json", "HT212"),
    ]


@pytest.mark.parametrize("path", [(), (".",), (".claude-plugin/marketplace.json",)])
def test_a_marketplace(work, path):
    work.write("plugins/a/.claude-plugin/plugin.json", {"name": "a"})
    for folder in ("plugins/a", "plugins/bare", "tests/c"):
        work.write(f"{folder}/hooks/hooks.json", DEAD)
    marketplace(
        work,
        {"name": "a", "source": "./plugins/a"},
        {"name": "b", "source": "bare"},
        {"name": "c", "source": "./tests/c/"},
        {"name": "gone", "source": "./gone"},
        {"name": "far", "source": {"source": "github", "repo": "a/b"}},
        None,
        metadata={"pluginRoot": "./plugins"},
    )
    assert places(findings(work, *path)) == [
        (".claude-plugin/marketplace.json", "HT201"),
        ("plugins/a/hooks/hooks.json", "HT212"),
        ("plugins/bare/hooks/hooks.json", "HT212"),
        ("tests/c/hooks/hooks.json", "HT212"),
    ]


@pytest.mark.parametrize(
    ("entry", "file", "code"),
    [
        (hooks(event="PostToolUse", matcher="bash"), "marketplace.json", "HT212"),
        (hooks(), "hooks.json", "HT206"),
        ({"hooks": "./more.json"}, "marketplace.json", "HT206"),
        ({"strict": False, "skills": ["./s"]}, "marketplace.json", "HT203"),
    ],
)
def test_the_hooks_of_a_marketplaces_entry(work, entry, file, code):
    work.write("p/.claude-plugin/plugin.json", {"name": "p"})
    work.write("p/hooks/hooks.json", hooks())
    marketplace(work, {"name": "p", "source": "./p", **entry})
    [found] = findings(work)
    assert (found["file"].rpartition("/")[2], found["code"]) == (file, code)


def test_all_adds_the_users_settings_and_enabled_plugins(work):
    folder, installs = work.home / ".claude", {}
    for name, scope in (("on", {}), ("off", {}), ("theirs", {"projectPath": str(work.tmp)})):
        work.write(folder / f"plugins/cache/m/{name}/1/hooks/hooks.json", DEAD)
        installs[f"{name}@m"] = [
            {"installPath": str(folder / f"plugins/cache/m/{name}/1"), **scope}
        ]
    work.write(folder / "plugins/installed_plugins.json", {"version": 2, "plugins": installs})
    work.write(folder / "settings.json", DEAD | {"enabledPlugins": dict.fromkeys(installs, True)})
    work.write(".claude/settings.json", {"enabledPlugins": {"off@m": False}})
    assert findings(work, status=0) == []
    assert [each["file"] for each in findings(work, "--all")] == [
        str(folder / "plugins/cache/m/on/1/hooks/hooks.json"),
        str(folder / "settings.json"),
    ]
    explained = work.hooktypes("explain", "--format", "json", "--command", "ls").stdout
    assert len(json.loads(explained)["handlers"]) == 2


@pytest.mark.parametrize("parameters", ["on", "on, tool"])
def test_a_module_whose_hooks_are_registered_by_its_neighbours(work, parameters):
    part = module(f"on(Bash, {PASS})").replace("register(on)", f"register({parameters})")
    work.write("rules.py", part)
    work.write("hooks.py", module(f"rules.register({parameters})", "import rules; tool = 1"))
    work.write(".claude/settings.json", hooks(runs()))
    assert findings(work, status=0) == []
    assert findings(work, "--only-hooks", "rules.py", status=0) == []


def test_a_neighbour_that_is_imported_but_not_registered(work):
    work.write("rules.py", module(f"on(Read, {PASS})"))
    work.write("hooks.py", module(f"on(Bash, {PASS})", "import rules"))
    work.write(".claude/settings.json", hooks(runs()))
    assert "note: no entry names the hooks module rules.py" in work.hooktypes("check").stdout
    assert places(findings(work, ".", "rules.py", status=0)) == [("rules.py", "HT131")]


@pytest.mark.parametrize("staged", [["other.py"], ["app.py"], []])
def test_a_module_that_a_commit_moves(work, staged):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    work.write("guard.py", module(f"on(Bash, {PASS})"))
    work.write("app.py", "")
    work.hooktypes("install", "guard.py")
    shutil.move(work.project / "guard.py", work.project / "other.py")
    assert hook["always_run"]
    assert "HT230" in work.hooktypes(*hook["entry"].split()[1:], *staged, status=1).stdout


@pytest.mark.parametrize(
    "entry",
    [
        command("uv run --script guard.py"),
        command('cd "$CLAUDE_PROJECT_DIR" && python3 -u guard.py || exit 2'),
        command("python", args=["${CLAUDE_PROJECT_DIR}/guard.py"]),
    ],
)
def test_a_module_that_is_run_as_a_script(work, entry):
    work.write("guard.py", module(f"on(Bash, {PASS})"))
    work.write(".claude/settings.json", hooks(entry))
    assert (".claude/settings.json", "HT133") in places(findings(work))


@pytest.mark.parametrize(
    ("text", "end"),
    [("ruff check guard.py", ""), ("python guard.py", "if __name__ == '__main__':\n    serve()\n")],
)
def test_a_module_that_is_only_named_or_has_its_own_main(work, text, end):
    work.write("guard.py", module(f"on(Bash, {PASS})") + end)
    work.write(".claude/settings.json", hooks(command(text)))
    assert "HT133" not in work.hooktypes("check").stdout


@pytest.mark.parametrize("path", [(), ("guard.py",)])
def test_a_module_in_the_users_own_folder(work, path):
    file = work.write(work.home / ".claude/hooks/guard.py", module(f"on(Write, {PASS})"))
    entry = command("hooktypes", args=["run", str(file)])
    work.write(work.home / ".claude/settings.json", hooks(entry, matcher="Bash"))
    assert places(from_folder(work, file.parent, *path)) == [("guard.py", "HT130")]
