import ast
import subprocess
import sys

import pytest

from hooktypes.installing.starter import default_branch, starter_files

COMMIT = "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first"


def shell(work, text):
    subprocess.run(["sh", "-ec", text], cwd=work.project, env=work.environment(), check=True)


def python(work, *arguments):
    done = work.spawn([sys.executable, "-m", *arguments])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files(work):
    return {path: path.read_bytes() for path in work.project.rglob("*") if path.is_file()}


def test_it_writes_a_guard_that_is_installed_checked_and_tested(work):
    shell(work, f"git init -qb trunk && {COMMIT} && git switch -qc fix")
    assert "protects the branch trunk" in work.hooktypes("init").stdout
    assert 'ChangesBranch("trunk", "release/*")' in (work.project / "guard.py").read_text()
    work.hooktypes("check", "--strict")
    shown = work.hooktypes("explain", "--command", "git push origin HEAD:trunk", "--run").stdout
    assert "decision: deny" in shown
    assert "1 passed" in python(work, "pytest")
    python(work, "mypy", "--strict", "guard.py", "test_guard.py")
    python(work, "ruff", "format", "--check", "guard.py", "test_guard.py")


def test_its_test_holds_up_no_other_where_hooktypes_is_missing(work):
    work.write("test_guard.py", starter_files("main")["test_guard.py"])
    work.write("test_theirs.py", "def test_it(): pass")
    work.write("conftest.py", "import sys; sys.modules['hooktypes.testing'] = None")
    said = python(work, "pytest", "-rs")
    assert ("1 passed, 1 skipped" in said, "uv add --dev" in said) == (True, True)


def test_its_test_fails_without_any_one_rule(work):
    guard, test = starter_files("main").values()
    rules = [line for line in guard.splitlines(keepends=True) if line.startswith("    on(")]
    for number, rule in enumerate(rules):
        work.write(f"{number}/guard.py", guard.replace(rule, ""))
        work.write(f"{number}/test_{number}.py", test)
    output = work.spawn([sys.executable, "-m", "pytest", "-q"]).stdout
    assert output.count(" rows are wrong:\n") >= len(rules) == 7
    assert "\n7 failed in" in output


@pytest.mark.parametrize(
    ("history", "branch"),
    [
        ("true", "main"),
        ("git init -qb unborn", "unborn"),
        (f"git init -qb master; {COMMIT}; git switch -qc fix", "master"),
        (f"git init -qb master; {COMMIT}; git switch -qd", "master"),
        (f"git init -qb live; {COMMIT}; git switch -qc a; git switch -qc b", "live"),
        (f"git init -qb main; {COMMIT}; git update-ref refs/remotes/up/master HEAD", "master"),
        (
            f"git init -qb team/next ../tmp/up; (cd ../tmp/up; {COMMIT}; git branch main);"
            "git clone -q ../tmp/up .; git switch -q main",
            "team/next",
        ),
    ],
)
def test_the_default_branch(work, monkeypatch, history, branch):
    monkeypatch.setenv("HOME", str(work.home))
    shell(work, history)
    assert default_branch(str(work.project)) == branch


def test_a_branchs_name_stays_text(work):
    name = """a"),exit(3)#'$pattern{b}|é"""
    subprocess.run(["git", "init", "-qb", name], cwd=work.project, check=True)
    work.hooktypes("init")
    calls = ast.walk(ast.parse((work.project / "guard.py").read_bytes()))
    assert not any(isinstance(node, ast.Name) and node.id == "exit" for node in calls)
    assert "1 passed" in python(work, "pytest")


@pytest.mark.parametrize("name", ["two words", "release/*", "a\nb"])
def test_what_is_no_branch_is_refused(work, name):
    assert "is no name of a branch" in work.hooktypes("init", "--branch", name, status=1).stderr
    assert files(work) == {}


def test_an_existing_guard_stops_it(work):
    work.write("guard.py", "mine")
    before = files(work)
    assert "hooktypes install guard.py" in work.hooktypes("init", status=1).stderr
    assert files(work) == before


def test_an_existing_test_and_settings_are_kept(work):
    test = work.write("test_guard.py", "mine")
    settings = work.write(".claude/settings.json", {"model": "mine"})
    assert "kept test_guard.py" in work.hooktypes("init").stdout
    assert test.read_text() == "mine"
    assert '"model": "mine"' in settings.read_text()
    assert "guard.py" in settings.read_text()


def test_settings_that_cannot_be_read_are_kept_and_the_next_step_is_named(work):
    settings = work.write(".claude/settings.json", "{")
    assert "hooktypes install guard.py" in work.hooktypes("init", status=1).stderr
    assert settings.read_text() == "{"


def test_from_a_subfolder_it_writes_at_the_root(work):
    shell(work, "git init -q; mkdir src; cd src; hooktypes init")
    assert {"guard.py", "test_guard.py", ".claude"} < {each.name for each in work.project.iterdir()}
    assert list((work.project / "src").iterdir()) == []
    work.hooktypes("check", "--strict")
