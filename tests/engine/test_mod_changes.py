"""What becomes of a built mod in the real engine when it is edited, rebuilt or damaged."""

import json

import pytest

from tests.engine.harness import ENGINE
from tests.engine.model import bash
from tests.engine.screen import on_screen
from tests.workspace import module

GUARD = module('on(Bash.where(command="echo forbidden")).deny("the first rule")')
CALLS = [bash("echo forbidden"), bash("echo plain")]
GREETER = module(
    """
    on(SessionStart).observe(lambda api, e: api.ui.status(f"{helper.WORD} start"))
    on(classic.UserPromptSubmit).guard(lambda e: Block(f"{helper.WORD} old answer"))
    """,
    "import helper\nfrom hooktypes.events import SessionStart",
)


def in_place(work, source):
    work.write("mod/.claude-plugin/plugin.json", {"name": "mod"})
    path = work.write("mod/guard.py", source)
    work.hooktypes("build", path, "--out", "mod")
    return path


def told(work, *flags):
    return [result["text"] for result in work.run(CALLS, *flags).results]


def test_a_rebuilt_mod_reaches_a_teammate_through_a_marketplace(work):
    market = work.tmp / "market"

    def must(*argv):
        done = work.spawn(argv)
        assert done.returncode == 0, done.stdout + done.stderr

    def publish(source):
        work.hooktypes("build", work.write(market / "guard.py", source), "--out", market / "guard")
        must("git", "-C", market, "add", "--all")
        must("git", "-C", market, "-c", "user.name=t", "-c", "user.email=t@t", "commit", "-mm")

    plugins = [{"name": "guard", "source": "./guard"}]
    listing = {"name": "m", "owner": {"name": "test"}, "plugins": plugins}
    work.write(market / ".claude-plugin/marketplace.json", listing)
    must("git", "init", market)
    publish(GUARD)
    must(ENGINE, "plugin", "marketplace", "add", market)
    # The engine reads a folder in place, and copies only from a marketplace that it has cloned.
    clone = work.home / ".claude/plugins/marketplaces/m"
    must("git", "clone", market, clone)
    known = work.home / ".claude/plugins/known_marketplaces.json"
    cloned = {"source": {"source": "git", "url": market.as_uri()}, "installLocation": str(clone)}
    work.write(known, {"m": json.loads(known.read_text())["m"] | cloned})
    work.write(work.home / ".claude/settings.json", {})
    must(ENGINE, "plugin", "install", "guard@m")

    publish(GUARD.replace("first", "second"))
    assert told(work)[0].endswith("the first rule")
    must("git", "-C", clone, "pull")
    must(ENGINE, "plugin", "update", "guard@m")
    denied, allowed = told(work)
    assert denied.endswith("the second rule")
    assert allowed == "plain"


def test_a_comment_changes_nothing_and_an_edit_needs_no_build(work):
    path = in_place(work, GUARD)
    path.write_text("# A comment.\n\n" + GUARD.replace("first", "second"))
    denied, allowed = told(work, "--plugin-dir", "mod")
    assert denied.endswith("the second rule")
    assert allowed == "plain"


@pytest.mark.parametrize("top", ["from hooktypes import parse_commands", "parse_commands"])
def test_an_edit_that_needs_more_of_hooktypes_asks_for_a_build(work, top):
    in_place(work, GUARD).write_text(f"{GUARD}{top}\n")
    refused = told(work, "--plugin-dir", "mod")[0]
    assert "did not use when it was built; run `hooktypes build` again" in refused


def test_an_edit_takes_effect_on_reload_and_a_broken_one_does_not(work):
    helper = work.write("mod/helper.py", "WORD = 'alpha'")
    path = in_place(work, GREETER)
    with on_screen(work, "--plugin-dir", "mod") as screen:
        screen.wait_for("alpha start")
        helper.write_text("WORD = 'omega'")
        path.write_text(GREETER.replace("old", "new"))
        screen.submit("/reload-plugins")
        screen.wait_for("Reloaded")
        screen.submit("one question")
        screen.wait_for("omega new answer")
        screen.wait_for("omega start")
        helper.write_text("WORD = (")
        screen.wait_for("the edit is not in effect")
        screen.submit("another question")
        screen.wait_until(lambda: screen.text.count("omega new answer") == 2)


@pytest.mark.parametrize("name", ["bridge.js", "register.js", "hooktypes_launch.py"])
def test_no_call_runs_past_a_guard_whose_file_is_empty(work, name):
    in_place(work, GUARD)
    work.write(f"mod/hooks/{name}", "")
    session = work.run([bash("touch ran"), *CALLS], "--plugin-dir", "mod")
    texts = [result["text"] for result in session.results]
    assert "forbidden" not in texts
    assert "hooktypes build" in session.stdout + session.stderr + "".join(texts)
