"""The table of classic events is the one place that a new event needs."""

import asyncio
import json
from pathlib import Path

import pytest

from hooktypes import Block, Runs, catalog
from hooktypes.catalog import PROJECT_FILE, SHIPPED, current, descriptions
from hooktypes.catalog.additions import with_additions
from hooktypes.catalog.classic import CLASSIC_EVENTS, ClassicEvent
from hooktypes.catalog.storage import dump
from hooktypes.events.refusals import can_refuse
from hooktypes.hosts.classic.needs import needs_of, tightest_matcher
from hooktypes.hosts.resident import ResidentHost
from hooktypes.settings.matchers import matcher_fires
from hooktypes.settings.outputs.output_shape import shape_fault, takes

TEXT = {"type": "string"}


def test_each_classic_event_has_a_row_that_fits_its_shape():
    assert sorted(CLASSIC_EVENTS) == sorted(current().classic_names)
    for name, row in CLASSIC_EVENTS.items():
        assert vars(row).keys() <= vars(ClassicEvent).keys(), name
        if name == "PreToolUse":
            continue
        fields = next(current().members(f"classic.{name}"))["properties"]
        [result], _ = current().result_members(f"classic.{name}")
        assert {row.matcher_field, *row.rewrites} - {None} <= fields.keys(), name
        assert row.marks_repeats == ("stop_hook_active" in fields), name
        assert row.carries_call == ("tool_input" in fields), name
        common = {"block", "preventContinuation", "stopReason", "systemMessage"}
        own = result["properties"].keys() - common - {"suppressOutput", "terminalSequence"}
        assert own == row.output.keys(), name


def test_a_notification_may_carry_a_context_which_does_nothing():
    own = {"hookEventName": "Notification", "additionalContext": "x"}
    assert shape_fault("Notification", {"hookSpecificOutput": own}) is None
    assert not takes("Notification", "additionalContext")


@pytest.fixture
def pre_deploy(tmp_path, monkeypatch):
    """An event that an engine has gained, with its row and its words."""
    row = ClassicEvent(matcher_field="tool_name", refusal="nothing ships", output={"ticket": str})
    monkeypatch.setitem(CLASSIC_EVENTS, "PreDeploy", row)
    monkeypatch.setitem(descriptions._words()["event"], "classic.PreDeploy", "Fires on a deploy.")

    entries = json.loads(Path(SHIPPED).read_bytes())
    entries["events"].append("classic.PreDeploy")
    fields = {"hook_event_name": TEXT, "tool_name": TEXT, "tool_input": {"type": "object"}}
    entries["def/Declared"] = {"type": "object", "properties": {"block": TEXT}}
    entries["event/classic.PreDeploy"] = {
        "args": {"type": "object", "properties": fields},
        "result": {"$ref": "#/$defs/Declared"},
    }
    (tmp_path / PROJECT_FILE).write_bytes(dump(with_additions(entries)))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalog, "_in_use", [])


def test_a_new_event_is_one_row_and_its_words(pre_deploy):
    def register(on):
        on("classic.PreDeploy", Runs("ship --prod")).guard(lambda e: Block("no", ticket="T-1"))

    host = ResidentHost(register, name="a host", unserved=())
    payload = {"hook_event_name": "PreDeploy", "tool_name": "Bash"}
    answer = asyncio.run(host.respond(payload | {"tool_input": {"command": "ship --prod"}}))
    own = {"hookEventName": "PreDeploy", "ticket": "T-1"}
    assert answer == {"decision": "block", "reason": "no", "hookSpecificOutput": own}
    assert asyncio.run(host.respond(payload | {"tool_input": {"command": "ship"}})) == {}

    assert can_refuse(current(), "classic.PreDeploy")
    assert shape_fault("PreDeploy", answer) is None
    assert "not a string" in shape_fault("PreDeploy", {"hookSpecificOutput": own | {"ticket": 1}})
    matcher = tightest_matcher(list(needs_of(host.loaded.plugin.hooks)))
    assert matcher_fires("PreDeploy", matcher, "Bash")
    assert not matcher_fires("PreDeploy", matcher, "Read")
    words = descriptions.describe(current(), "event", "classic.PreDeploy").text
    assert "Fires on a deploy." in words
    assert "The Agent SDK does not" in words
