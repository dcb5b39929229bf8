"""What a pattern covers."""

import random
import subprocess
from types import SimpleNamespace

import pytest

from hooktypes import MatcherError, Touches
from hooktypes.paths import coverage
from hooktypes.shell import windows
from tests.guards.scene import bash, reads


def test_patterns_start_from_the_project_wherever_the_model_is(project, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    rule = Touches("app/*.py", "/README.md")
    assert rule.matches(bash("cat environment.py", project / "app"))
    assert rule.matches(bash("cat $CLAUDE_PROJECT_DIR/README.md", project / "app"))
    assert not rule.matches(bash("cat README.md", project / "app"))
    assert not rule.matches(bash("cat app/environment.py", project.parent))


def test_the_folders_above_the_project_do_not_count(project):
    assert not Touches(project.parent.name).matches(reads("README.md", project))
    assert Touches(project.parent.name).matches(reads("../other", project))


def test_home_and_root(project):
    rule = Touches("~/.ssh/", "//etc/passwd")
    assert rule.matches(bash("cat ../.ssh/id", project))
    assert rule.matches(bash("cd /etc; cat passwd", project))
    assert not rule.matches(bash("cat .ssh/id etc/passwd", project))


def test_every_step_of_a_chain_of_links_counts(project):
    (project / ".env").unlink()
    (project / ".env").symlink_to("README.md")
    (project / "loop").symlink_to("loop")
    assert Touches(".env").matches(reads("link", project))
    assert not Touches(".env").matches(reads("loop", project))


def test_a_project_reached_through_a_link(project):
    alias = project.with_name("alias")
    alias.symlink_to(project)
    assert Touches("/README.md").matches(reads(project / "README.md", alias))
    assert Touches("/README.md").matches(reads(alias / "README.md", project))


def test_case_is_ignored_only_where_the_disk_ignores_it(project, monkeypatch):
    event = bash("cat .ENV", project)
    assert Touches(".env").matches(event) is (project / ".ENV").exists()
    monkeypatch.setattr(coverage, "ignores_case", lambda path: True)
    assert Touches(".env").matches(event)
    assert Touches("/App/*.py").matches(bash("cat APP/environment.PY", project))


def test_an_exception_with_a_slash_reaches_into_a_covered_folder(project):
    assert not Touches("secrets/", "!secrets/key.pem").matches(reads("secrets/key.pem", project))
    assert Touches("secrets/", "!key.pem").matches(reads("secrets/key.pem", project))


def test_patterns_mean_what_they_do_to_git(tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    folders = ["", "a/", "b/", "a/b/", "b/a/", "a/b/a/"]
    files = [folder + name for folder in folders for name in ("x.py", ".y", "ab", "a1")]
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    chance = random.Random(0)
    names = ["a", "b", "*", "**", "*.py", "?b", "[ab]", "[!a]", ".*", "x.py"]
    names += ["***", "a[[:alpha:]]", "[a-b]*"]
    for _ in range(250):
        body = "/".join(chance.choices(names, k=chance.randint(1, 3)))
        patterns = [chance.choice(["", "/"]) + body + chance.choice(["", "", "/"])]
        patterns += ["!" + chance.choice(names[:2] + names[4:10])] * chance.randrange(2)
        # An exception does not reach into a folder that `**` covers here, and it does in git.
        patterns = patterns[:1] if "**" in body else patterns
        (tmp_path / ".gitignore").write_text("\n".join(patterns))
        git = subprocess.run(["git", "check-ignore", *files], cwd=tmp_path, capture_output=True)
        ours = [name for name in files if Touches(*patterns).matches(reads(name, tmp_path))]
        assert ours == git.stdout.decode().split(), patterns


@pytest.mark.parametrize(
    "patterns",
    [
        (),
        ("",),
        ("!.env",),
        ("#a",),
        ("../a",),
        ("$HOME/a",),
        ("*.{a,b}",),
        ("a\\b",),
        ("[a",),
        ([],),
    ],
)
def test_a_pattern_that_would_never_fire_is_refused(patterns):
    with pytest.raises(MatcherError) as refusal:
        Touches(*patterns)
    assert refusal.value.fix


def test_the_paths_of_git_bash(monkeypatch):
    paths = ["/c/proj/x", "/cygdrive/d/x", "/c", "/usr/bin", "c/x"]
    assert list(map(windows.native_path, paths)) == paths
    monkeypatch.setattr(windows, "sys", SimpleNamespace(platform="win32"))
    assert list(map(windows.native_path, paths)) == ["C:/proj/x", "D:/x", "C:/", "/usr/bin", "c/x"]
