"""One committed entry guards every checkout, or refuses and says what to run."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.engine.harness import ENGINE
from tests.engine.releases import WITHOUT_ARGS, WITHOUT_ON_FAILURE, release
from tests.installing.machine import (
    DENIES,
    GUARD,
    IMPORTING_GUARD,
    UV,
    script_block,
    verdict_of,
    write_wheel,
)
from tests.workspace import module

PYPROJECT = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.11"\n'


@pytest.fixture(params=["current", WITHOUT_ON_FAILURE, WITHOUT_ARGS])
def engine(request):
    return ENGINE if request.param == "current" else release(request.param)


def install(machine, source, *flags, file="guard.py"):
    machine.write(file, source)
    done = machine.as_author("install", file, *flags)
    machine.commit()
    return done


def assert_guarded(machine, engine=ENGINE):
    commands = ("mkdir -p inner && cd inner", "echo forbidden", "echo plain")
    _, denied, allowed = machine.calls(*commands, engine=engine)
    assert denied.endswith("not that")
    assert allowed == "plain"


def test_a_worktree_works_and_a_clone_is_told_what_to_run(machine, engine):
    machine.make_venv("teamwords")
    install(machine, IMPORTING_GUARD)
    machine.add_worktree("""a b$HOME"'`tree`""")
    assert_guarded(machine, engine)
    machine.clone()
    [refused] = machine.calls("touch ran", engine=engine)
    assert f"'hooktypes @ {machine.packages.hooktypes.as_uri()}' teamwords==1.0" in refused
    assert not (machine.project / "ran").exists()


@pytest.mark.parametrize("has_uv", [False, True])
def test_the_advice_installs_what_is_missing(machine, has_uv):
    install(machine, IMPORTING_GUARD)
    assert machine.verdict() == "not that"
    # Git may be set to write CRLF, which no shell reads.
    machine.clone("it's a clone", "--config", "core.autocrlf=true")
    # On macOS and in Git Bash, `sh` is bash.
    (machine.bin / "sh").symlink_to(shutil.which("bash"))
    if has_uv:
        machine.get_uv()
    machine.follow_advice(machine.verdict())
    assert machine.verdict() == "not that"
    machine.must(UV, "pip", "uninstall", "teamwords")
    machine.follow_advice(machine.verdict())
    assert machine.verdict() == "not that"


def test_a_module_that_cannot_load_refuses_only_what_it_guards(machine, engine):
    passes = "lambda api, e, next: next(e)"
    body = f"""
    on(Write, {passes}).refuse_on_failure()
    on(classic.Stop, {passes}).refuse_on_failure()
    on("classic.*", {passes})
    """
    install(machine, module(body))
    machine.write("guard.py", "import missing")
    steps = [
        {"name": "Write", "input": {"file_path": str(machine.project / "new"), "content": ""}},
        {"name": "Bash", "input": {"command": "echo plain"}},
    ]
    session = machine.spawn([engine, "-p", "go", "--allowedTools", "Bash,Write"], steps)
    refused, allowed = session.results
    assert "No module named 'missing'" in refused["text"]
    assert allowed["text"] == "plain"
    assert not (machine.project / "new").exists()
    assert sum(bool(request.get("tools")) for request in session.requests) == 3


def test_a_guard_of_permission_requests_refuses_when_it_cannot_start(machine):
    install(
        machine, module("on(classic.PermissionRequest, lambda a, e, n: n(e)).refuse_on_failure()")
    )
    machine.clone()
    steps = [{"name": "Bash", "input": {"command": "touch ran"}}]
    for engine in (ENGINE, release(WITHOUT_ON_FAILURE)):
        argv = [engine, "-p", "go", "--permission-mode", "default"]
        [refused] = machine.spawn(argv, steps).results
        assert "guard.py cannot run" in refused["text"]


def test_a_missing_launcher_refuses_too(machine):
    install(machine, GUARD)
    shutil.rmtree(machine.project / ".claude/hooktypes")
    assert machine.verdict().startswith("exit 2")
    machine.as_author(*machine.verdict().partition("run: hooktypes")[2].split())
    assert machine.verdict() == "not that"


def test_a_command_of_the_users_works_from_any_folder(machine):
    machine.make_venv()
    install(machine, GUARD, "--command", ".venv/bin/python -m hooktypes")
    assert_guarded(machine)


def test_a_project_that_was_moved_or_is_deep_in_its_repository(machine):
    machine.enter("the project/deep")
    machine.make_venv()
    machine.write("guard.py", GUARD)
    machine.as_author("install", "guard.py")
    (machine.root / "the project").rename(machine.root / "moved")
    machine.enter("moved")
    machine.commit()
    machine.add_worktree()
    machine.enter("a worktree/deep")
    assert machine.verdict() == "not that"


@pytest.mark.parametrize("scope", ["local", "user"])
def test_other_scopes_run_the_hooktypes_that_installed_them(machine, scope):
    file = machine.write("../guard.py", GUARD).resolve()
    machine.as_author("install", file, "--scope", scope)
    machine.write(".venv/bin/hooktypes", "#!/bin/sh\nexit 0").chmod(0o755)
    settings = {"local": ".claude/settings.local.json", "user": "../home/.claude/settings.json"}
    assert machine.verdict(settings[scope]) == "not that"


@pytest.mark.parametrize("listed", ["with a source", "bare", "not at all"])
def test_a_clone_of_a_uv_project_sets_itself_up(machine, listed):
    machine.get_uv()
    needs = ["teamwords"] + ["hooktypes"] * (listed != "not at all")
    tool = f'sources.hooktypes.path = "{machine.packages.hooktypes}"' * (listed == "with a source")
    machine.write("pyproject.toml", f"{PYPROJECT}dependencies = {needs}\n[tool.uv]\n{tool}\n")
    if listed != "bare":
        machine.must(UV, "lock")
    install(machine, IMPORTING_GUARD, file=".claude/hooks/guard.py")
    machine.clone()
    if listed == "with a source":
        assert_guarded(machine)
    running = [machine.start_entry() for _ in range(3)]
    assert list(map(verdict_of, running)) == ["not that"] * 3
    assert not machine.must("git", "status", "--porcelain").stdout
    assert_starts_nothing_else(machine)


def assert_starts_nothing_else(machine):
    """With the environment there, the launcher needs no program but its shell."""
    (machine.bin / "uv").unlink()
    for name in ("uv", "git", "sed", "grep", "cat", "mkdir"):
        machine.write(machine.bin / name, f'#!/bin/sh\n: > "{machine.tmp}/started"').chmod(0o755)
    assert machine.verdict() == "not that"
    assert not (machine.tmp / "started").exists()


@pytest.mark.parametrize("listed", ['"hooktypes @ {url}",', '"hooktypes>=0.1",', ""])
def test_a_clone_with_a_script_block_sets_itself_up(machine, listed):
    machine.get_uv()
    listed = listed.format(url=machine.packages.hooktypes.as_uri())
    install(machine, script_block(f'dependencies = [{listed} "teamwords"]') + IMPORTING_GUARD)
    machine.clone()
    if "@" in listed:
        (machine.bin / "sh").symlink_to(shutil.which("bash"))
    for file in ("guard.py", ".claude/hooktypes/guard.sh"):
        os.utime(machine.project / file, (0, 0))
    if not listed:
        assert_guarded(machine)
    running = [machine.start_entry() for _ in range(3)]
    assert list(map(verdict_of, running)) == ["not that"] * 3
    assert not machine.must("git", "status", "--porcelain").stdout
    assert_starts_nothing_else(machine)


def test_uv_provides_a_blocks_packages_to_install_and_follows_an_edit(machine):
    def source(version):
        wheel = write_wheel(machine.project / "wheels", "ours", version, f"WORD = '{version}'")
        lines = [
            'dependencies = ["ours"]',
            "[tool.uv.sources]",
            f'ours.path = "wheels/{wheel.name}"',
        ]
        return script_block(*lines) + GUARD.replace('"not that"', "ours.WORD") + "import ours\n"

    machine.write("guard.py", source("1"))
    assert "install uv" in machine.spawn([machine.packages.author, "install", "guard.py"]).stderr
    machine.get_uv()
    install(machine, source("1"))
    assert machine.verdict() == "1"
    # Python's bytecode cache would miss a package that changes within a second at the same size.
    machine.write("guard.py", source("2.0"))
    assert machine.verdict() == "2.0"


def test_a_package_that_asks_for_hooktypes_never_gets_the_indexs(machine):
    machine.get_uv()
    write_wheel(machine.project, "rules", "1", "", requires=["hooktypes"])
    sources = 'tool.uv.sources.rules.path = "rules-1-py3-none-any.whl"'
    install(machine, script_block('dependencies = ["rules"]', sources) + GUARD + "import rules\n")
    machine.clone()
    machine.verdict()
    assert not list(machine.root.glob("**/hooktypes-99*"))


def test_without_uv_a_script_block_gets_the_command(machine):
    install(machine, script_block('dependencies = ["teamwords>=1"]') + IMPORTING_GUARD)
    machine.clone()
    assert machine.verdict().endswith("'teamwords>=1'\n")


def test_the_source_is_kept_and_holds_no_credentials(machine):
    url = "git+https://me:s3cret@git.invalid/team/hooktypes.git@v1"
    assert "credentials" in install(machine, GUARD, "--source", url).stderr
    assert not machine.as_author("install", "guard.py").stderr
    machine.clone()
    assert "'hooktypes @ git+https://git.invalid/team/hooktypes.git@v1'" in machine.verdict()
    assert subprocess.run(["git", "grep", "s3cret"], cwd=machine.project).returncode == 1


def test_a_wheel_in_the_project_is_named_from_its_root(machine):
    wheel = shutil.copy(machine.packages.hooktypes, machine.project)
    assert not install(machine, GUARD, "--source", wheel).stderr
    assert str(machine.root) not in machine.must("git", "grep", "-I", "").stdout
    machine.clone()
    machine.get_uv()
    machine.follow_advice(machine.verdict())
    assert machine.verdict() == "not that"


@pytest.mark.parametrize(
    ("record", "named"),
    [
        (
            {
                "url": "https://t0ken@git.invalid/h.git",
                "vcs_info": {"vcs": "git", "commit_id": "c0"},
            },
            "'hooktypes @ git+https://git.invalid/h.git@c0'",
        ),
        (
            {"url": "ssh://git@git.invalid/h.git", "vcs_info": {"vcs": "git", "commit_id": "c0"}},
            "'hooktypes @ git+ssh://git@git.invalid/h.git@c0'",
        ),
        (
            {"url": "https://files.invalid/h.whl?t0ken=1"},
            "'hooktypes @ https://files.invalid/h.whl'",
        ),
        ({}, "which is on no package index"),
    ],
)
def test_the_refusal_names_where_hooktypes_came_from(machine, record, named):
    machine.make_venv()
    [path] = machine.project.glob(".venv/lib/*/site-packages/hooktypes-*/direct_url.json")
    path.unlink()
    path.write_text(json.dumps(record))
    install(machine, GUARD)
    machine.clone()
    assert named in machine.verdict()


def versions(machine):
    return sorted(path.name for path in machine.project.glob(".venv/lib/*/*/*.dist-info"))


def uv_project(machine, needs, *lines, python=">=3.11"):
    machine.get_uv()
    text = PYPROJECT.replace(">=3.11", python) + f"dependencies = {needs}\n[tool.uv]\n"
    machine.write("pyproject.toml", text + "\n".join(lines))


def test_the_projects_environment_stays_as_the_project_chose_it(machine):
    wheel = write_wheel(machine.project, "pathspec", "0.1", "")
    source = f'sources.pathspec.path = "{wheel.name}"'
    uv_project(machine, ["pathspec", "teamwords"], source, 'constraint-dependencies = ["tqdm<1"]')
    machine.must(UV, "sync")
    before = versions(machine)
    # Only the project's environment has this package.
    machine.must(UV, "pip", "install", write_wheel(machine.tmp, "word", "1", "WORD = 'theirs'"))
    install(machine, GUARD)
    machine.write("guard.py", GUARD.replace('"not that"', "word.WORD") + "import word\n")
    assert machine.verdict() == "theirs"
    assert versions(machine) == [*before, "word-1.dist-info"]


OWN_GUARD = module(DENIES.format("app.WORD"), "import app")


def test_a_module_imports_its_uv_projects_own_package(machine):
    # This wheel does what an editable install does, and needs no build backend.
    wheel = write_wheel(machine.project, "link", "1", "", pth=machine.project / "src")
    machine.write("src/app.py", "WORD = 'ours'")
    uv_project(machine, ["link"], f'sources.link.path = "{wheel.name}"')
    machine.must(UV, "sync")
    install(machine, OWN_GUARD)
    assert "0 errors" in machine.as_author("check").stdout
    machine.clone()
    assert machine.verdict() == "ours"
    assert versions(machine) == ["link-1.dist-info"]


def test_a_module_imports_the_packages_of_an_environment_that_lacks_hooktypes(machine):
    def make_environment():
        machine.must(UV, "venv", ".venv")
        machine.must(UV, "pip", "install", write_wheel(machine.tmp, "app", "1", "WORD = 'ours'"))

    make_environment()
    install(machine, OWN_GUARD)
    assert machine.verdict() == "ours"
    machine.clone()
    make_environment()
    machine.get_uv()
    machine.follow_advice(machine.verdict())
    assert (machine.verdict(), versions(machine)) == ("ours", ["app-1.dist-info"])
    machine.add_worktree()
    assert machine.verdict() == "ours"


def test_a_teammate_who_has_only_the_launchers_hooktypes_can_follow_the_reminder(machine):
    machine.write("pyproject.toml", PYPROJECT)
    install(machine, GUARD)
    machine.clone()
    machine.get_uv()
    machine.follow_advice(machine.verdict())
    machine.write("guard.py", GUARD + "    on(classic.Stop).guard(lambda e: None)\n")
    said = json.loads(machine.start_entry(event="SessionStart").communicate()[0])["systemMessage"]
    machine.must("sh", "-c", said.split("`")[1])
    assert machine.start_entry(event="SessionStart").communicate()[0] == "{}"
    changed = machine.must("git", "diff", "--name-only").stdout
    assert changed.split() == [".claude/settings.json", "guard.py"]


@pytest.mark.parametrize("is_uv_project", [False, True])
def test_what_init_writes_works_for_a_teammate_who_has_only_uv(machine, is_uv_project):
    if is_uv_project:
        uv_project(machine, [])
    else:
        machine.get_uv()
    machine.as_author("init")
    guard = machine.project / "guard.py"
    guard.write_text(guard.read_text() + '    on(Runs("echo forbidden")).deny("not that")\n')
    assert machine.verdict() == "not that"
    # The author has a hooktypes, and only a uv project is set up all the same.
    assert any(machine.project.glob(".claude/hooktypes/local/*/pyvenv.cfg")) == is_uv_project
    machine.commit()
    machine.clone()
    assert machine.verdict() == "not that"
    done = machine.must("python3", "-m", "unittest", "-v")
    assert "skipped 'add hooktypes to the project" in done.stderr


def test_no_environment_is_borrowed_from_above_the_project(machine):
    machine.must(UV, "venv", "../.venv")
    wheel = write_wheel(machine.tmp, "app", "1", "WORD = 'theirs'")
    machine.must(UV, "pip", "install", "--python", "../.venv", wheel)
    machine.write("guard.py", OWN_GUARD)
    done = machine.spawn([machine.packages.author, "install", "guard.py"])
    assert "No module named 'app'" in done.stderr


def test_a_hooktypes_that_is_older_than_the_entry_is_named(machine):
    machine.make_venv()
    machine.write("web/index.html", "")
    install(machine, GUARD, "--subprojects", "web")
    program = machine.project / ".venv/bin/hooktypes"
    program.unlink()
    program.write_text("import argparse; argparse.ArgumentParser().parse_args()")
    machine.get_uv()
    machine.enter("the project/web")
    assert "bin/hooktypes is older than the entries" in machine.verdict()
    machine.follow_advice(machine.verdict())
    assert machine.verdict() == "not that"


def test_a_project_whose_python_is_too_old(machine):
    found = subprocess.run([UV, "python", "find", "--offline", "<3.11,>=3.8"], capture_output=True)
    old = [*Path.home().glob(".pyenv/versions/3.10*/bin/python"), found.stdout.decode().strip()][0]
    if not old:
        pytest.skip("this machine has no Python older than 3.11")
    uv_project(machine, ["teamwords"], python="<3.11,>=3.8")
    machine.must(UV, "sync", "--python", old)
    install(machine, IMPORTING_GUARD)
    assert machine.verdict() == "not that"
    assert versions(machine) == ["teamwords-1.0.dist-info"]
    # Without uv, the advice passes over the old Python too.
    machine.must("git", "rm", "pyproject.toml")
    machine.clone()
    (machine.bin / "uv").unlink()
    (machine.bin / "python3").rename(machine.bin / "python3.11")
    (machine.bin / "python3").symlink_to(old)
    machine.follow_advice(machine.verdict())
    assert machine.verdict() == "not that"


@pytest.mark.parametrize("has_uv", [False, True])
def test_a_broken_environment_is_named_and_the_advice_mends_it(machine, has_uv):
    machine.make_venv()
    install(machine, GUARD)
    if has_uv:
        machine.get_uv()
    (machine.project / ".venv/bin/hooktypes").unlink()
    machine.write(".venv/bin/hooktypes", "")
    assert "bin/hooktypes is damaged" in machine.verdict()
    assert "HT243" in machine.spawn([machine.packages.author, "check"]).stdout
    machine.follow_advice(machine.verdict())
    assert machine.verdict() == "not that"
    python = machine.project / ".venv/bin/python"
    python.unlink()
    python.symlink_to(machine.tmp / "gone")
    assert "bin/python leads to a Python that is gone" in machine.verdict()
    assert "HT243" in machine.spawn([machine.packages.author, "check"]).stdout
    machine.follow_advice(machine.verdict())
    assert machine.verdict() == "not that"
    assert not machine.must("git", "status", "--porcelain").stdout


def test_a_script_block_as_editors_save_it_leaves_nothing_in_git(machine):
    machine.get_uv()
    block = script_block('dependencies = ["teamwords"]').replace("\n", " \r\n")
    install(machine, f"\ufeff{block}{IMPORTING_GUARD}")
    machine.clone()
    assert machine.verdict() == "not that"
    # This is what pulling an uninstall does.
    machine.must("git", "rm", "-r", ".claude", ".gitignore")
    assert not machine.must("git", "ls-files", "--others", "--exclude-standard").stdout
