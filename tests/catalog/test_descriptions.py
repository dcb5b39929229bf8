"""The words for the shipped catalogue."""

import tomllib
from pathlib import Path
from typing import get_args

import pytest
from claude_agent_sdk.types import HookEvent

from hooktypes.catalog import SHIPPED, Catalog, read_entries
from hooktypes.catalog.classic import events_with
from hooktypes.catalog.descriptions import describe
from hooktypes.events.classes import envelope_keys, event_class, info_of, variant_tags
from hooktypes.events.records import merged_fields
from hooktypes.hosts.classic.support import SERVED_CALLS
from hooktypes.schemas.schema import branches

CATALOG = Catalog(read_entries(SHIPPED))
CLASSIC = [name for name in CATALOG.event_names if name.startswith("classic.")]
FILES = [tomllib.loads(p.read_text("utf-8")) for p in Path(SHIPPED).parent.glob("words/*.toml")]
COMMON_TOOLS = [name for name in CATALOG.tool_names if describe(CATALOG, "tool", name).fields]


def fields_of(kind, name):
    """The fields that the thing has. Raises if the catalogue has no such thing."""
    if kind in ("event", "result"):
        assert name in CATALOG.event_names
    if kind == "event":
        return {*info_of(event_class(CATALOG, name)).fields, *envelope_keys(CATALOG, name)}
    if kind == "result":
        return set(merged_fields(CATALOG.result_members(name)[0]))
    if kind == "element":
        entry = CATALOG.entry(f"element/{name}")
        return {*entry["props"]["properties"], *entry["callbacks"]}
    if kind == "def":
        return set(CATALOG.entry(f"def/{name}")["properties"])
    schema = CATALOG.entry(f"tool/{name}")["input" if kind == "tool" else "output"]
    return set(merged_fields(branches(schema, CATALOG.lookup)))


def test_every_event_says_when_it_fires_what_it_answers_and_where():
    for name in CATALOG.event_names:
        when, answer, hosts = describe(CATALOG, "event", name).text.split("\n\n")
        assert when.startswith("Fires "), name
        assert answer in describe(CATALOG, "result", name).text
        assert "serve" in hosts


def test_every_tool_call_element_and_variant_has_words():
    variants = [
        f"{name}:{tag}"
        for name in CATALOG.event_names
        if not CATALOG.tool_tag(name)
        for tag in variant_tags(event_class(CATALOG, name))
    ]
    things = {"tool": CATALOG.tool_names, "element": CATALOG.entry("elements"), "variant": variants}
    for kind, names in things.items():
        assert [name for name in names if not describe(CATALOG, kind, name).text] == []
    for call in CATALOG.entry("api"):
        assert "\n\n" in describe(CATALOG, "api", call).text, call


def test_every_field_of_the_classic_events_and_of_twenty_tools_has_words():
    assert len(COMMON_TOOLS) == 20
    for kind, names in (("event", CLASSIC), ("result", CLASSIC), ("tool", COMMON_TOOLS)):
        for name in names:
            assert fields_of(kind, name) - describe(CATALOG, kind, name).fields.keys() == set()


@pytest.mark.parametrize("kind", ["event", "result", "tool", "output", "element", "def"])
def test_no_words_are_left_over(kind):
    inside_decision = {"updatedInput", "updatedPermissions", "interrupt"}
    for name, entry in (pair for file in FILES for pair in file.get(kind, {}).items()):
        described = set(entry.get("fields", ())) if isinstance(entry, dict) else set()
        assert described - inside_decision <= fields_of(kind, name), name


def test_the_words_name_the_hosts_that_really_serve():
    [lists] = [file["hosts"] for file in FILES if "hosts" in file]
    in_the_sdk = {name for one in get_args(HookEvent) for name in get_args(one) or [one]}
    # The SDK's types lack this one, but the engine sends it, as tests/engine shows.
    assert set(events_with("is_in_sdk")) == {*in_the_sdk, "PreSkillShellCommand"}
    assert set(lists["calls_on_every_host"]) == set(SERVED_CALLS)


def test_a_field_that_a_mod_cannot_send_says_so():
    fields = describe(CATALOG, "result", "classic.Stop").fields
    assert "A mod cannot" in fields["systemMessage"]
    assert "A mod cannot" not in fields["block"]


def test_a_tools_shapes_have_the_tools_words():
    assert describe(CATALOG, "def", "BashInput") == describe(CATALOG, "tool", "Bash")


def test_a_librarys_own_event_does_not_borrow_the_engines_words():
    own = Catalog.declare({"tool.call": {"args": {"type": "object"}, "result": {"type": "object"}}})
    assert describe(own, "event", "tool.call").text == ""
