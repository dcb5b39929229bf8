"""The handlers that `explain` predicts for installed plugins are those that the engine runs."""

import json
import shutil

from tests.engine.harness import ENGINE
from tests.engine.model import bash
from tests.settings.samples import command, hooks


def logging(name, event="PreToolUse"):
    return hooks(command(f'echo {name} >> "$CLAUDE_PROJECT_DIR"/ran'), event=event)["hooks"]


def both_events(name):
    return {"hooks": logging(name) | logging(f"{name}-after", "PostToolUse")}


def ran_and_predicted(work):
    work.write("ran", "")
    work.run([bash("true")])
    predicted = set()
    for event in ("PreToolUse", "PostToolUse"):
        done = work.hooktypes("explain", "--format=json", "--event", event, "--command", "true")
        handlers = json.loads(done.stdout)["handlers"]
        predicted |= {each["label"].split()[1] for each in handlers if each["fires"]}
    return set((work.project / "ran").read_text().split()), predicted


def test_installed_plugins(work):
    market, user = work.tmp / "market", work.home / ".claude"
    entries = {
        "plain": {},
        "disabled": {},
        "merged": {"hooks": logging("merged-entry")},
        "bare": {"hooks": logging("bare-entry")},
        "conflict": {"hooks": logging("conflict-entry"), "strict": False},
    }
    for name in entries:
        work.write(market / name / "hooks/hooks.json", both_events(name))
        if name != "bare":
            work.write(market / name / ".claude-plugin/plugin.json", {"name": name})
    plugins = [{"name": name, "source": f"./{name}", **entry} for name, entry in entries.items()]
    listing = {"name": "m", "owner": {"name": "test"}, "plugins": plugins}
    work.write(market / ".claude-plugin/marketplace.json", listing)
    work.write(user / "skills/own/.claude-plugin/plugin.json", {"name": "own"})
    work.write(user / "skills/own/hooks/hooks.json", {"hooks": logging("own")})
    steps = [("marketplace", "add", market), *(("install", f"{name}@m") for name in entries)]
    for step in (*steps, ("disable", "disabled@m")):
        assert work.spawn([ENGINE, "plugin", *step]).returncode == 0

    # A local marketplace's plugins are read in place, so an edit counts at once.
    work.write(market / "plain/hooks/hooks.json", {"hooks": logging("edited")})
    others = {"merged-entry", "merged-after", "bare-entry", "own"}
    assert ran_and_predicted(work) == ({"edited", *others},) * 2

    # Those of a marketplace that was cloned are read from their copies.
    clone = shutil.copytree(market, user / "plugins/marketplaces/m")
    known = json.loads((user / "plugins/known_marketplaces.json").read_text())
    source = {"source": "git", "url": clone.as_uri()}
    known["m"] |= {"source": source, "installLocation": str(clone)}
    work.write(user / "plugins/known_marketplaces.json", known)
    enabled = json.loads((user / "settings.json").read_text())["enabledPlugins"]
    work.write(user / "settings.json", {"enabledPlugins": enabled})
    assert ran_and_predicted(work) == ({"plain", "plain-after", *others},) * 2
