"""MCP tools in a project catalogue, and events of one's own."""

import ast
import json

import pytest

from hooktypes import Catalog, Narrowed
from hooktypes.catalog import PROJECT_FILE, read_entries
from hooktypes.catalog.descriptions import describe
from tests.workspace import call, denial, module

TEXT = {"type": "string"}
GUARD = module(
    'on(McpDbQuery.where(sql="drop"))(lambda api, e, next: Deny("no"))',
    top="from hooktypes.events.pre_tool_use import McpDbQuery",
)


def add(work, tools, *flags, status=0):
    listed = [
        {"name": name, "inputSchema": {"type": "object", "properties": fields}}
        for name, fields in tools.items()
    ]
    work.write("tools.json", {"jsonrpc": "2.0", "id": 1, "result": {"tools": listed}})
    return work.hooktypes(
        "catalog", "add-mcp", "tools.json", "--server", "db", *flags, status=status
    )


def test_an_added_tool_is_matched_under_both_names(work):
    assert "+ tool mcp__db__query" in add(work, {"query": {"sql": TEXT}}, "--plugin", "data").stdout
    for tool in ("mcp__db__query", "mcp__plugin_data_db__query"):
        assert denial(work.answer(GUARD, call(tool, sql="drop"))) == "no"
        assert denial(work.answer(GUARD, call(tool, sql="select"))) is None
    work.write("hooks.py", GUARD.replace("sql=", "sqll="))
    assert "'sql'" in work.hooktypes("check", "hooks.py", status=1).stdout


def test_adding_a_server_again_replaces_its_tools(work):
    add(work, {"old": {"a": TEXT}})
    add(work, {"new": {"a": TEXT}})
    assert work.hooktypes("catalog", "diff").stdout == "+ tool mcp__db__new\n"


def add_reply(work, *replies, status=0):
    files = [work.write(f"page{at}.json", reply) for at, reply in enumerate(replies)]
    return work.hooktypes("catalog", "add-mcp", *files, "--server", "db", status=status)


def page(*names, **more):
    return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names], **more}


def added(work):
    return json.loads((work.project / PROJECT_FILE).read_text())["mcp"]


def test_pages_add_up_and_only_the_last_removes_tools(work):
    add_reply(work, page("old", "a"))
    assert "has more tools" in add_reply(work, page("a", nextCursor="2")).stderr
    assert added(work) == ["mcp__db__old", "mcp__db__a"]
    assert add_reply(work, page("b", nextCursor=None)).stderr == ""
    assert added(work) == ["mcp__db__a", "mcp__db__b"]
    assert (
        add_reply(work, page("c", nextCursor="2"), page("d", nextCursor="3"), page()).stderr == ""
    )
    assert added(work) == ["mcp__db__c", "mcp__db__d"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (page(), "lists no tools"),
        ([], "lists no tools"),
        ({"id": 1, "error": {"message": "not initialized"}}, "not initialized"),
        ({"result": None}, "not a tools/list reply"),
        ("event: message\ndata: {}", "page0.json:1: not JSON"),
    ],
)
def test_a_reply_without_tools_changes_nothing(work, reply, words):
    add_reply(work, page("a"))
    assert words in add_reply(work, reply, status=1).stderr
    assert added(work) == ["mcp__db__a"]


def test_a_removed_server_leaves_nothing_behind(work):
    add(work, {"query": {"sql": {**TEXT, "description": "The query."}}})
    assert "['db']" in work.hooktypes("catalog", "remove-mcp", "--server", "bd", status=1).stderr
    work.hooktypes("catalog", "remove-mcp", "--server", "db")
    assert "query" not in (work.project / PROJECT_FILE).read_text().lower()


def test_a_schema_in_snake_case_is_read_and_a_missing_one_is_named(work):
    query = {"name": "query", "input_schema": {"type": "object", "properties": {"sql": TEXT}}}
    [warning] = add_reply(work, [query, {"name": "bare"}]).stderr.splitlines()
    assert "mcp__db__bare takes any arguments: it has no inputSchema" in warning
    work.write("hooks.py", GUARD.replace("sql=", "sqll="))
    assert "'sql'" in work.hooktypes("check", "hooks.py", status=1).stdout


def test_a_servers_descriptions_are_kept(work):
    arguments = {"type": "object", "properties": {"sql": {**TEXT, "description": "The query."}}}
    add_reply(work, [{"name": "query", "description": "Runs SQL.", "inputSchema": arguments}])
    catalog = Catalog(read_entries(str(work.project / PROJECT_FILE)))
    assert describe(catalog, "tool", "mcp__db__query") == ("Runs SQL.", {"sql": "The query."})


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: json.dumps(json.loads(text), indent=4, sort_keys=True),
    ],
)
def test_a_catalogue_reads_the_same_after_an_editor(work, resave):
    add(work, {"query": {"sql": TEXT}})
    work.write(PROJECT_FILE, resave((work.project / PROJECT_FILE).read_text()))
    assert work.hooktypes("catalog", "diff").stdout == "+ tool mcp__db__query\n"
    assert denial(work.answer(GUARD, call("mcp__db__query", sql="drop"))) == "no"


@pytest.mark.parametrize(
    ("text", "words"), [('{"format": 2}', "upgrade hooktypes"), ("{\n<<<<<<<", ":2: not JSON")]
)
def test_a_catalogue_that_cannot_be_read_is_named_and_kept(work, text, words):
    path = work.write(PROJECT_FILE, text)
    assert words in add(work, {"query": {}}, status=1).stderr
    assert path.read_text() == text


def test_what_cannot_be_expressed_is_a_warning(work):
    done = add(work, {"query": {"odd": {"not": TEXT}, "far": {"$ref": "other.json"}}})
    assert "query.odd is typed `object`" in done.stderr
    assert "query.far is typed `object`" in done.stderr


def test_names_from_a_schema_stay_text(work):
    text = 'x\'"""\nimport injected #\\'
    add(work, {"query": {"sql": TEXT, text: {"enum": [text]}, "class": TEXT}, text: {}})
    work.write("hooks.py", GUARD)
    work.hooktypes("stubs", "hooks.py")
    for name in ("_hooks.py", "_hooks.pyi"):
        tree = ast.parse((work.project / name).read_text())
        assert "injected" not in {n.name for n in ast.walk(tree) if isinstance(n, ast.alias)}
    assert "McpDbQuery" in ast.unparse(tree)


def test_a_recursive_schema_narrows():
    node = {"type": "object", "properties": {"name": TEXT, "child": {"$ref": "#"}}}
    catalog = Catalog.declare({"tree.grown": {"args": node, "result": {}}})
    assert Narrowed("tree.grown", {"child": {"child": {"name": "a"}}}, catalog).schema
    assert Narrowed("tree.grown", {"child": {"child": {"name": 1}}}, catalog).schema is None


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ({"no name": {"args": {}, "result": {}}}, "is no event name"),
        ({"a.b": {"args": {"type": "object"}}}, "give 'args' and 'result'"),
        ({"a.b": {"args": TEXT, "result": {}}}, "must be an object"),
    ],
)
def test_a_bad_declaration_is_refused(events, words):
    with pytest.raises(ValueError, match=words):
        Catalog.declare(events)
