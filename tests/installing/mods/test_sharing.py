"""A built mod keeps its plugin whole, and runs where hooktypes is not installed."""

import json
import os
import re
import signal
import subprocess
import sys
from itertools import takewhile

import pytest

from tests.engine.harness import ENGINE
from tests.engine.model import bash
from tests.engine.releases import WITHOUT_ON_FAILURE, release
from tests.engine.screen import on_screen
from tests.installing.machine import GUARD, IMPORTING_GUARD, script_block, write_wheel
from tests.policy import POLICY
from tests.wheel import ROOT
from tests.workspace import README_GUARD, module

LOADED = ("--plugin-dir", "../mod")
READS_ITS_FILES = module(
    """
    @on(Bash.where(command="echo files"))
    async def reads(api, e, next):
        beside = (HERE / "words.txt").read_text()
        ran = subprocess.check_output([f"{api.plugin.root}/bin/greet"], text=True)
        return Deny(f"{beside} {ran}")
    """,
    "import subprocess\nfrom pathlib import Path\nHERE = Path(__file__).parent",
)
BAND = module(
    """
    @on(AbovePrompt)
    async def band(api, e, next):
        return Text(f"{await read(api, calls)} calls in {os.path.basename(sys.prefix)}")

    @on(Bash.where(command=re.compile("^echo"))).observe
    async def counts(api, e):
        await update(api, calls, lambda count: count + 1)
    """,
    """
    from hooktypes.events.ui_render import AbovePrompt
    from hooktypes.ui import Text
    calls = Atom[int]("calls", 0)
    """,
)
CLASSIC = {"type": "command", "command": "echo 'from the classic hook' >&2; exit 2"}


def share(machine, source, *flags):
    machine.write("guard.py", source)
    done = machine.as_author("build", "guard.py", "--out", "../mod", *flags)
    machine.enter("elsewhere")
    return done


def assert_guarded(machine):
    denied, allowed = machine.calls("echo forbidden", "echo plain", flags=LOADED)
    assert denied.endswith("not that")
    assert allowed == "plain"


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_with_uv_it_runs_where_nothing_is_installed(machine):
    assert "packages: teamwords==1.0" in share(machine, IMPORTING_GUARD).stdout
    machine.get_uv()
    assert_guarded(machine)


def test_uv_is_enough_where_no_python_is_on_the_path(machine):
    share(machine, GUARD)
    machine.get_uv()
    (machine.bin / "python3").unlink()
    (machine.bin / "bash").symlink_to("/bin/bash")
    env = {"PATH": str(machine.bin), "UV_PYTHON_SEARCH_PATH": f"{sys.base_prefix}/bin"}
    [denied] = machine.calls("echo forbidden", flags=LOADED, env=env)
    assert denied.endswith("not that")


def test_a_script_block_and_its_sources_go_along(machine):
    wheel = write_wheel(machine.project / "wheels", "ours", "1", "WORD = 'not that'", ["hooktypes"])
    sources = f'tool.uv.sources.ours.path = "wheels/{wheel.name}"'
    source = GUARD.replace('"not that"', "ours.WORD") + "import ours\n"
    machine.get_uv()
    block = script_block('dependencies = ["hooktypes", "ours"]', sources)
    share(machine, block + source, "--include", "wheels")
    assert_guarded(machine)
    assert not list(machine.packages.cache.glob("environments*/*/lib/*/*/hooktypes-99*"))


def test_without_uv_a_guard_refuses_with_the_command(machine):
    share(machine, IMPORTING_GUARD)
    [refused] = machine.calls("echo forbidden", flags=LOADED)
    assert "teamwords" in refused
    machine.follow_advice(refused)
    assert_guarded(machine)


def test_an_engine_that_is_too_old_is_named(work):
    work.write("guard.py", GUARD)
    work.hooktypes("build", "guard.py", "--out", "mod")
    argv = [
        release(WITHOUT_ON_FAILURE),
        "-p",
        "go",
        "--plugin-dir",
        "mod",
        "--allowedTools",
        "Bash",
    ]
    [refused] = work.spawn(argv, [bash("echo forbidden")]).results
    assert "2.1.358" in refused["text"]


def test_it_holds_no_path_of_this_machine(work):
    work.write("guard.py", GUARD + "import attrs\n")
    work.hooktypes("build", "guard.py", "--out", "mod")
    texts = "".join(
        (work.project / "mod" / name).read_text() for name in files_in(work.project / "mod")
    )
    for path in (work.project, work.home, ROOT, sys.prefix, sys.base_prefix):
        assert f"{path}/" not in texts


def carried(work, source):
    """The lines of each module of hooktypes in the mod, all of which can be imported there."""
    work.write("guard.py", source)
    work.hooktypes("build", "guard.py", "--out", "mod")
    library = work.project / "mod/hooks/hooktypes_lib"
    names = modules_in(library)
    program = f"import sys; sys.path.insert(0, '{library}'); import {', '.join(names)}\n"
    done = work.spawn(["python", "-B", "-c", f"{program}from hooktypes import *\n{source}"])
    assert done.returncode == 0, done.stderr
    return names


def modules_in(folder):
    files = {file.relative_to(folder): file for file in folder.glob("hooktypes/**/*.py")}
    return {
        ".".join(path.with_suffix("").parts).removesuffix(".__init__"): file.read_text().count("\n")
        for path, file in files.items()
    }


def under(names, *packages):
    return {name for name in names if f"{name}.".split(".")[1] in packages}


def test_it_carries_only_what_it_uses(work):
    assert not under(carried(work, BAND), "shell", "paths", "guards", "analysis", "testing")
    guard = carried(work, README_GUARD)
    assert not under(guard, "repository", "analysis", "checking", "testing")
    assert "hooktypes.schemas.hints" not in guard
    assert sum(guard.values()) <= 24_000
    carried(work, "from hooktypes import settings, testing\n" + GUARD)
    carried(work, "from hooktypes.hosts import asgi_app\n" + GUARD)


def test_prose_and_a_plugins_tests_make_it_need_nothing(work):
    work.write(".claude-plugin/plugin.json", {"name": "mod"})
    work.write("tests/test_it.py", "from hooktypes import Runs, testing")
    source = f'"""Runs a band, unlike hooktypes.settings."""\n{BAND}LABEL = "Writes"  # Touches\n'
    assert not under(carried(work, source), "shell", "settings", "testing")
    record = json.loads((work.project / "mod/hooks/hooktypes.json").read_text())
    assert record["requirements"]["hooktypes"] == []


@pytest.mark.parametrize(
    "top", ["import hooktypes as h\nh.Runs", "from hooktypes import Runs as R", "import helper"]
)
def test_a_name_is_carried_however_it_is_imported(work, top):
    work.write("helper.py", "def later():\n    from hooktypes import Runs")
    source = f"{top}\ndef register(on):\n    on('classic.Stop').observe(lambda e: None)"
    assert "hooktypes.guards.runs" in carried(work, source)


@pytest.mark.parametrize(
    "top", ["Matcher({'a': 1}, of=Own)", "Catalog.declare({'own.e': {'args': Own, 'result': Own}})"]
)
def test_what_reads_a_users_own_types_is_carried_on_request(work, top):
    own = "from typing import TypedDict\nOwn = TypedDict('Own', {'a': int})\n"
    assert "hooktypes.schemas.hints" in carried(work, f"{GUARD}{own}{top}")


def test_a_policy_carries_all_that_judges_a_call(work):
    policy, judging = carried(work, POLICY), ("shell", "paths", "repository")
    # This serves only `make generate`.
    unused = {"shell.programs.shortcut"}
    left_out = under(modules_in(ROOT), *judging) - policy.keys()
    assert left_out <= {f"hooktypes.{name}" for name in unused}
    library = work.project / "mod/hooks/hooktypes_lib"
    code = "".join(file.read_text() for file in library.rglob("*.py"))
    imported = set(re.findall(r"(?m)^ *(?:import|from(?= \S+ import )) (\w+)", code))
    # `annotationlib` is in newer Pythons, and the grammar is loaded by its path.
    imported -= {*sys.stdlib_module_names, "annotationlib", "hooktypes"}
    listed = re.findall(r'"([a-z][\w-]+)[<>=]', (library / "requirements.py").read_text())
    assert {name.replace("-", "_") for name in listed} == imported | {"tree_sitter_bash"}


def test_a_mod_with_no_regex_and_no_guard_runs_on_a_bare_python(machine):
    machine.write("guard.py", BAND)
    machine.as_author("stubs", "guard.py")
    assert "packages" not in share(machine, BAND + "import _hooks\n_hooks.On\n").stdout
    python = machine.root / "bare/bin/python"
    machine.must(sys.executable, "-m", "venv", "--without-pip", python.parents[1])
    env = {"PATH": f"{python.parent}:/usr/bin:/bin"}
    with on_screen(machine, *LOADED, steps=[bash("echo a")], env=env) as screen:
        screen.wait_for("0 calls in bare")
        screen.submit("go on")
        screen.wait_for("1 calls in bare")


def test_a_lone_modules_data_is_beside_it_and_under_the_root(work):
    work.write("guard.py", READS_ITS_FILES + 'PATTERN = "secrets.json"\n')
    work.write("bin/greet", "#!/bin/sh\nprintf hello").chmod(0o755)
    for name in ("words.txt", "secrets.json", ".env"):
        work.write(name, "beside")
    said = work.hooktypes("build", "guard.py", "--out", "mod", "--include", "bin").stdout
    assert "left out (see --include): secrets.json\n" in said
    assert files_in(work.project / "mod/python") == {"guard.py", "words.txt", "bin/greet"}
    [result] = work.run([bash("echo files")], "--plugin-dir", "mod").results
    assert result["text"].endswith("beside hello")


@pytest.mark.parametrize("out", ["../mod", "dist", "."])
def test_a_plugin_stays_whole(work, out):
    manifest = '{\n\t"name": "whole",\n\t"description": "é",\n\t"commands": "./more"\n}\n'
    classic = {"hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [CLASSIC]}]}}
    kept = {
        ".claude-plugin/plugin.json": manifest,
        ".mcp.json": '{"mcpServers": {}}',
        "skills/tidy/SKILL.md": "---\ndescription: Tidies the shelves\n---\nTidy.",
        "more/hello.md": "---\ndescription: Greets the reader\n---\nGreet.",
        "hooks/guard.py": READS_ITS_FILES,
        "hooks/words.txt": "beside",
    }
    private = {".env": "", ".gitignore": "*.key\n", "my.key": "", "env/pyvenv.cfg": ""}
    for name, text in (kept | private | {"hooks/hooks.json": classic}).items():
        work.write(name, text)
    work.write("bin/greet", "#!/bin/sh\nprintf hello").chmod(0o755)
    mod = work.project / out
    work.hooktypes("build", "hooks/guard.py", "--out", out)
    once = files_in(mod)
    work.hooktypes("build", "hooks/guard.py", "--out", out)
    assert files_in(mod) == once
    assert {name: (mod / name).read_text() for name in kept} == kept
    assert out == "." or once.isdisjoint(private)
    assert work.spawn([ENGINE, "plugin", "validate", out]).returncode == 0
    read = {"name": "Read", "input": {"file_path": str(work.project / ".env")}}
    session = work.run([bash("echo files"), read], "--plugin-dir", out)
    assert session.results[0]["text"].endswith("beside hello")
    assert "from the classic hook" in session.results[1]["text"]
    for description in ("Tidies the shelves", "Greets the reader"):
        assert description in json.dumps(session.requests)


def test_skills_beside_a_module_need_no_manifest(work):
    work.write("guard.py", GUARD)
    work.write("skills/tidy/SKILL.md", "Tidy.")
    work.write("data/words.txt", "")
    work.hooktypes("build", "guard.py", "--out", "mod")
    assert {"skills/tidy/SKILL.md", "data/words.txt"} <= files_in(work.project / "mod")
    assert "own copy" in work.hooktypes("build", "mod/guard.py", "--out", "mod", status=1).stderr


def test_building_in_place_adds_and_takes_back_only_its_own_keys(work):
    manifest = work.write(".claude-plugin/plugin.json", '{"name": "whole"}')
    work.write("guard.py", GUARD + "count = Atom[int]('count', 0)\n")
    work.hooktypes("build", "guard.py", "--out", ".")
    assert manifest.read_text() == '{"name": "whole", "types": "./types/index.d.ts"}'
    work.write("guard.py", GUARD)
    work.hooktypes("build", "guard.py", "--out", ".")
    assert manifest.read_text() == '{"name": "whole"}'
    assert not (work.project / "types").exists()


@pytest.mark.parametrize("out", ["mod", "."])
@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("hooks/register.js", "// mine", "rename this file"),
        ("hooks/hooks.json", '{"modules": ["./mine.ts"]}', "plugin of their own"),
        ("hooks/hooks.json", '{"hooks": {},}', "hooks.json:1"),
    ],
)
def test_a_plugins_own_files_are_never_replaced(work, out, name, text, named):
    work.write(".claude-plugin/plugin.json", {"name": "whole"})
    work.write("guard.py", GUARD)
    path = work.write(name, text)
    assert named in work.hooktypes("build", "guard.py", "--out", out, status=1).stderr
    assert path.read_text() == text
    assert not (work.project / out / "hooks/hooktypes.json").exists()


def test_watch_builds_after_each_change_and_outlives_a_mistake(work):
    def next_build():
        return "".join(takewhile(lambda line: not line.startswith("watching"), watcher.stdout))

    work.write("guard.py", "import helper\n" + GUARD)
    work.write("helper.py", "")
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # A test run that was started in the background hands down an ignored SIGINT.
    streams["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with work.start("build", "guard.py", "--out", "mod", "--watch", **streams) as watcher:
        try:
            assert "wrote mod" in next_build()
            script = (work.project / "mod/hooks/register.js").read_text()
            work.write(work.tmp / "saved", "def (").replace(work.project / "helper.py")
            assert "helper.py:1: SyntaxError" in next_build()
            work.write(work.tmp / "saved", "WORD = 1").replace(work.project / "helper.py")
            assert "wrote mod" in next_build()
            os.kill(watcher.pid, signal.SIGINT)
            assert watcher.wait(60) == 0
        finally:
            watcher.kill()
    assert (work.project / "mod/python/helper.py").read_text() == "WORD = 1"
    # The engine loads a mod again only when its JavaScript changes.
    assert (work.project / "mod/hooks/register.js").read_text() != script


def test_an_open_session_picks_up_a_new_build(work):
    def build(word):
        body = """
        @on("session.start")
        async def start(api, e, next):
            api.ui.status(helper.WORD)
            return await next(e)
        """
        work.write("helper.py", f"WORD = {word!r}")
        work.write("guard.py", module(body, "import helper"))
        work.hooktypes("build", "guard.py", "--out", "mod")

    build("the first build")
    with on_screen(work, "--plugin-dir", "mod") as screen:
        screen.wait_for("the first build")
        build("the second build")
        screen.wait_for("the second build")
