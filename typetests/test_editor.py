"""Asks pyright's language server what an editor would offer, and show on hover."""

import shutil

import pytest

from hooktypes.catalog import current
from hooktypes.catalog.descriptions import describe
from typetests.editor import UNFINISHED, editing
from typetests.samples import HERE, PROJECTS, hooktypes

SOURCE = f"""\
from _hooks import On as OwnOn, pre_tool_use
{UNFINISHED}
def own(register_own: OwnOn, query: pre_tool_use.McpDbQuery):
    register_own(), query.sql
"""
MOST_SIGNATURES = 15


@pytest.fixture(scope="module")
def server(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor")
    shutil.copytree(HERE / "projects" / "mcp", folder, dirs_exist_ok=True)
    for step in PROJECTS["mcp"]:
        hooktypes(python, folder, step)
    file = folder / "guard.py"
    file.write_text(SOURCE)
    with editing(python, file) as editor:
        yield editor


def test_every_request_is_answered_with_few_signatures(server):
    answers = [answer for method, answer, _ in server.everywhere() if method == "signatureHelp"]
    counts = [len(answer["signatures"]) for answer in answers if answer]
    assert len(counts) > 50 and max(counts) <= MOST_SIGNATURES


@pytest.mark.parametrize(
    "place",
    [
        *("    on()", "register_own()", ".guard()", "    Bash.where()", "PreToolUse.where()"),
        *("next()", "is_(e", "Bash.Result(u", "Allow(u", "with_()", "matches()", "run()"),
    ],
)
def test_each_signature_says_what_it_is_for(server, place):
    signatures = server.signatures(place)
    assert signatures and all(each["documentation"]["value"] for each in signatures)


def test_completions_of_strings(server):
    for place in ('on(""', 'is_(e, ""', 'event == ""'):
        assert '"tool.call"' in server.offered(place), place
    assert {'"command"', '"timeout"'} <= {*server.offered('updatedInput={""')}


def test_a_verdicts_own_fields_come_first(server):
    offered = server.offered('Deny("x").\n')
    assert "deny" in offered[:3] and offered.index("systemMessage") < offered.index("agentId")


def test_completions(server):
    bash = set(server.offered("on(Bash)(lambda api, e, next: e.)"))
    assert {"command", "timeout", "cwd", "with_"} <= bash
    assert "file_path" not in bash
    assert {"text", "attachments"} <= {*server.offered('submit")(lambda api, e, next: e.)')}
    assert "command" in server.offered("guard(lambda e: e.)")
    assert {"command=", "run_in_background="} <= {*server.offered("    Bash.where()")}
    assert {"tool=", "command="} <= {*server.offered("PreToolUse.where()")}
    assert "flexDirection=" in server.offered("Box()")


@pytest.mark.parametrize(
    ("place", "shown"),
    [
        ("bash: Bash", ["Runs shell text", "Fires before", "Every host"]),
        ("e: Stop", ["Fires when", "Block", "Every host"]),
        ("SessionStart", ["Fires when", "the Agent SDK do not"]),
        ("Stop.Result", ["The result of Stop"]),
        ("    stopped", ["StopResult"]),
        ("    focused", ["Acknowledgement"]),
        ("api.ui.focus", ["Only a mod"]),
        ("where(source", ["startup", "source: "]),
        ("where(cwd", ["working directory"]),
        ("on: On", ["Registers hooks"]),
        ("Deny", ["Refuses a tool call"]),
        ("Runs", ["Matches shell text"]),
        (".guard", ["the event is refused"]),
        ("post_tool_use.Bash.where", ["A matcher for"]),
        ("PreToolUse.where", ["A matcher for"]),
        ("pre_tool_use.McpDbQuery", ['Runs a "query"']),
        ("query.sql", ["The statement"]),
    ],
)
def test_hover(server, place, shown):
    text = server.hover(place)
    assert [each for each in shown if each not in text] == [], text


@pytest.mark.parametrize(
    ("place", "kind", "name"),
    [
        ("e.stop_hook_active", "event", "classic.Stop"),
        ("bash.command", "tool", "Bash"),
        ("bash.cwd", "event", "classic.PreToolUse"),
        ("stopped.block", "result", "classic.Stop"),
    ],
)
def test_hover_on_a_field_shows_the_catalogues_words(server, place, kind, name):
    assert describe(current(), kind, name).fields[place.partition(".")[2]] in server.hover(place)
