"""MCP tools in a project catalogue, and events of one's own."""

import ast
import json

import pytest

from hooktypes import Catalog, Narrowed
from hooktypes.catalog import PROJECT_FILE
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
    assert "write 'sql'" in work.hooktypes("check", "hooks.py", status=1).stdout


def test_adding_a_server_again_replaces_its_tools(work):
    add(work, {"old": {"a": TEXT}})
    add(work, {"new": {"a": TEXT}})
    assert work.hooktypes("catalog", "diff").stdout == "+ tool mcp__db__new\n"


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
