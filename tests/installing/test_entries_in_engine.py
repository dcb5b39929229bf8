"""Budgets, background hooks, the log and HTTP, from `install` through the real engine."""

import json
import shutil

import pytest

from tests.engine.model import bash
from tests.engine.releases import WITHOUT_ARGS, release
from tests.installing.machine import GUARD
from tests.workspace import module

STEPS = [bash("echo forbidden"), bash("echo plain")]


def install(work, source, *flags):
    work.write("guard.py", source)
    work.hooktypes("install", "guard.py", *flags)
    events = json.loads((work.project / ".claude/settings.json").read_text())["hooks"]
    return {event: [group["hooks"][0] for group in groups] for event, groups in events.items()}


def texts(session):
    return [result["text"] for result in session.results]


@pytest.mark.parametrize(
    ("form", "blocks"),
    [
        ('.deny("no")', True),
        ('.ask("sure?")', True),
        (".guard(lambda e: None)", True),
        ("(lambda a, e, n: n(e)).catch(lambda a, e, n: NO)", True),
        (".allow()", False),
        (".observe(lambda e: None)", False),
    ],
)
def test_which_forms_block_on_failure(work, form, blocks):
    [entry] = install(work, module(f"on(Bash){form}", 'NO = Deny("no")'))["PreToolUse"]
    assert (entry.get("onFailure") == "block") == entry["command"].endswith("exit 2") == blocks


def test_a_budget_sets_the_timeout_and_the_users_own_timeout_is_kept(work):
    def source(seconds):
        return module(f"""
        on(classic.Stop).with_budget({seconds}_000).guard(lambda e: None)
        on(Bash).observe(lambda e: None)
        """)

    entries = install(work, source(300))
    assert (entries["Stop"][0]["timeout"], entries["PreToolUse"][0].get("timeout")) == (331, None)
    assert install(work, source(900))["Stop"][0]["timeout"] == 931
    path = work.project / ".claude/settings.json"
    path.write_text(path.read_text().replace('"timeout": 931', '"timeout": 60', 1))
    assert "would cut short" in work.hooktypes("install", "guard.py").stderr
    assert install(work, source(300))["Stop"][0]["timeout"] == 60


def test_a_hook_at_the_sessions_end_outlasts_the_engines_default(work):
    body = """
    @on(classic.SessionEnd).with_budget(20_000).observe
    def slow(e):
        time.sleep(2)
        open("ended", "w").close()
    """
    install(work, module(body))
    work.run()
    assert (work.project / "ended").exists()


def test_a_background_hook_holds_nothing_up_and_every_hook_runs_once(work):
    body = """
    on(Bash.where(command="echo forbidden")).deny("not that")
    on("classic.PreToolUse").observe(lambda e: note("observed"))

    @on(Bash.where(command="touch called")).with_budget(60_000).background
    def later(e):
        while not os.path.exists("called"):
            time.sleep(0.02)
        note("later")
    """
    top = 'def note(word):\n    print(word, file=open("notes", "a"), flush=True)'
    entries = install(work, module(body, top), "--log", "events.jsonl")["PreToolUse"]
    assert [entry.get("async") for entry in entries] == [None, None, True]
    waits = bash("until grep -q later notes; do sleep 0.1; done")
    assert texts(work.run([STEPS[0], bash("touch called"), waits]))[0].endswith("not that")
    assert sorted((work.project / "notes").read_text().split()) == ["later", *["observed"] * 3]
    assert "not that" in (work.project / "events.jsonl").read_text()


def test_a_server_answers_only_for_its_own_module(work):
    def assert_guarded(session):
        denied, allowed = texts(session)
        assert (denied.endswith("not that"), allowed) == (True, "plain")

    other = work.write("../other/guard.py", module("on(Bash).allow()"))
    with work.serving(other) as url:
        install(work, GUARD, "--http", url)
        assert all(result["is_error"] for result in work.run(STEPS).results)
    with work.serving("guard.py") as url:
        install(work, GUARD, "--http", url)
        argv = [release(WITHOUT_ARGS), "-p", "go", "--allowedTools", "Bash"]
        assert_guarded(work.spawn(argv, STEPS))
    # An edit needs no new install, and a worktree may use the main checkout's server.
    work.write("guard.py", GUARD + "# edited\n")
    with work.serving("guard.py") as edited_url:
        settings = work.project / ".claude/settings.json"
        settings.write_text(settings.read_text().replace(url, edited_url))
        work.project = shutil.copytree(work.project, work.project.with_name("worktree"))
        assert_guarded(work.run(STEPS))
