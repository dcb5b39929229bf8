"""The shipped catalogue, and the importer on the real engine's declarations."""

import json
import os

import pytest

from hooktypes.catalog import PROJECT_FILE, SHIPPED, Catalog, read_entries
from hooktypes.catalog.descriptions import describe
from hooktypes.catalog.storage import HEAD_BYTES, dump
from hooktypes.events import shapes
from tests.workspace import call, denial, module


def test_the_shipped_catalogue_is_whole():
    catalog = Catalog(read_entries(SHIPPED))
    classic = [name for name in catalog.event_names if name.startswith("classic.")]
    assert (len(catalog.event_names), len(classic), len(catalog.tool_names)) == (185, 35, 98)


def test_it_holds_none_of_the_engines_comments():
    with open(SHIPPED, "rb") as file:
        assert [key for key in json.load(file) if key.startswith("about/")] == []


def test_a_classic_hook_finds_its_entries_in_the_head_and_the_rest_beyond():
    with open(SHIPPED, "rb") as file:
        text = file.read()
    for key in ("tool/Write", "def/PowerShellInput", "def/ClassicStopResult", "def/Envelope"):
        assert f'\n"{key}":'.encode() in text[:HEAD_BYTES]
    entries, read = json.loads(text), read_entries(SHIPPED)
    assert [key for key in entries if key != "end" and read(key) != entries[key]] == []


def test_counts_are_whole_and_times_are_not():
    catalog = Catalog(read_entries(SHIPPED))

    def kind(shape, key):
        return catalog.entry(f"def/{shape}")["properties"][key]["type"]

    assert kind("ReadInput", "offset") == kind("TurnUsage", "input_tokens") == "integer"
    assert kind("BashInput", "timeout") == kind("SessionCost", "usd") == "number"


def test_a_badly_named_shape_gets_a_better_name():
    assert "ApiAcknowledgement" in shapes.__all__
    assert not hasattr(shapes, "EnvSetResult")


def test_an_engine_that_the_first_release_imported_gains_the_additions(work):
    text = {"type": "string"}
    call_fields = {"type": "object", "properties": {"tool": text}, "required": ["tool"]}
    verdicts = [{"$ref": "#/$defs/Refused"}, {"$ref": "#/$defs/Undecided"}]
    old = {
        "engine": "2.1.300",
        "events": ["classic.PreToolUse"],
        "tools": [],
        "api": [],
        "event/classic.PreToolUse": {
            "tools": "spread",
            "args": call_fields,
            "result": {"anyOf": verdicts},
        },
        "def/Refused": {"type": "object", "properties": {"deny": text}, "required": ["deny"]},
        "def/Undecided": {"type": "object", "properties": {"deny": False}},
    }
    work.write(PROJECT_FILE, dump(old))
    source = (
        "from hooktypes import Deny\n"
        "def register(on):\n"
        '    refuse = lambda *_: Deny("no", systemMessage="hi")\n'
        '    on("classic.PreToolUse", {"tool": "PowerShell"})(refuse)\n'
    )
    answer = work.answer(source, call("PowerShell", command="ls"))
    assert (denial(answer), answer["systemMessage"]) == ("no", "hi")


@pytest.fixture
def npm(work):
    """npm fetches the compiler, so it keeps this machine's own configuration."""
    return {**os.environ, "PATH": work.environment()["PATH"]}


def test_the_engines_declarations_give_the_shipped_catalogue(work, npm):
    work.write(".claude-plugin/types/claude-code.d.ts", work.declarations().read_bytes())
    assert "no difference" in work.hooktypes("catalog", "import", env=npm).stdout


def test_a_newer_engines_tool_can_be_hooked(work, npm):
    work.write("types/claude-code.d.ts", work.declarations().read_bytes())
    work.write(
        "types/newer.d.ts",
        "export {}\ndeclare module 'claude-code' {\n"
        "  interface BuiltinToolInputs {\n/** Goes far. */\n"
        "Teleport: {\n/** Where to. */\nplace: 'moon' | 'mars' } }\n}\n",
    )
    source = module(
        'on("classic.PreToolUse", {"tool": "Teleport", "place": "mars"})(lambda *_: Deny("far"))'
    )
    work.write("hooks.py", source)
    assert "Teleport" in work.hooktypes("check", "hooks.py", status=1).stdout
    shown = work.hooktypes("catalog", "import", "types", env=npm).stdout
    assert shown.splitlines()[1:] == ["+ tool Teleport"]
    own = Catalog(read_entries(str(work.project / PROJECT_FILE)))
    assert describe(own, "tool", "Teleport") == ("Goes far.", {"place": "Where to."})
    assert denial(work.answer(source, call("Teleport", place="mars"))) == "far"
    work.write("hooks.py", source.replace("mars", "marz"))
    assert "'mars'" in work.hooktypes("check", "hooks.py", status=1).stdout


def test_without_declarations_nothing_is_written(work):
    assert "no declarations here" in work.hooktypes("catalog", "import", status=1).stderr
    assert not (work.project / PROJECT_FILE).exists()
