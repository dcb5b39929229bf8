"""The words that editors and the event reference show. Nothing that runs a hook imports this.

Ours are in `words/`. A project's catalogue adds those of its own engine and MCP servers, under
"about/KIND/NAME", and they show wherever we have none.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hooktypes.catalog import Catalog
from hooktypes.catalog.classic import classic_event
from hooktypes.catalog.names import short

Kind = Literal["event", "result", "variant", "tool", "output", "api", "element", "def"]

# For each kind, the entry that holds its schemas, and their keys there.
_SHAPES = {
    "event": ("event", ("args",)),
    "result": ("event", ("result",)),
    "tool": ("tool", ("input",)),
    "output": ("tool", ("output", "structured")),
}
_ALL_HOSTS = "Every host serves it."
_MODS_ONLY = "Only a mod, made by `hooktypes build`, serves it."
_ONLY_INFORMS = "It only informs: no answer can refuse or change it."
_ANSWERS_A_CALL = "`Deny` fails the call, and any other result answers it in the engine's place."


class Description(NamedTuple):
    """Some paragraphs about one thing, and a sentence or two for each field that has any."""

    text: str = ""
    fields: Mapping[str, str] = {}


def describe(catalog: Catalog, kind: Kind, name: str) -> Description:
    """The words for one thing in a catalogue. They are empty where nobody wrote any.

    A "result" goes by its event's name, an "output" by its tool's, and a "variant" by `EVENT:TAG`.
    """
    theirs = _project_words(catalog, kind, name)
    if not catalog.is_the_engines:
        return theirs
    ours = _read(_words().get(kind, {}).get(name))
    text = ours.text or theirs.text
    fields = {**theirs.fields, **_shared_fields(catalog, kind, name), **ours.fields}
    if kind == "event":
        parts = [ours.text or _from_call(name) or text, _answer(catalog, name), _hosts(name)]
        text = "\n\n".join(filter(None, parts))
    elif kind == "result":
        text = f"The result of {short(name)}. {_answer(catalog, name)}".strip()
        fields |= _classic_only(catalog, name, fields)
    elif kind == "api":
        is_everywhere = name in _words()["hosts"]["calls_on_every_host"]
        text = f"{text}\n\n{_ALL_HOSTS if is_everywhere else _MODS_ONLY}".strip()
    elif kind == "output":
        text = text or f"The output of {name}."
    elif kind == "def" and (part := _tool_parts(catalog).get(name)):
        whole = describe(catalog, *part)
        text, fields = ours.text or whole.text, dict(whole.fields)
    return Description(text, fields)


@cache
def _words() -> dict[str, dict[str, Any]]:
    """The tables of all the files, by kind."""
    tables: dict[str, dict[str, Any]] = {}
    for path in sorted(Path(__file__).with_name("words").glob("*.toml")):
        for kind, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
            tables.setdefault(kind, {}).update(table)
    return tables


def _read(entry: Any) -> Description:
    if isinstance(entry, dict):
        return Description(entry.get("text", ""), entry.get("fields", {}))
    return Description(entry or "")


def _project_words(catalog: Catalog, kind: Kind, name: str) -> Description:
    """The words that came with an import. Those for fields are kept with their shape."""
    holder, parts = _SHAPES.get(kind, ("", ()))
    entry = catalog.entry(f"{holder}/{name}") or {}
    shapes = [shape for part in parts for shape in catalog.shape_names(entry.get(part, False))]
    found = [
        _read(catalog.entry(f"about/{key}"))
        for key in (f"{kind}/{name}", *(f"def/{shape}" for shape in shapes))
    ]
    text = next((each.text for each in found if each.text), "")
    return Description(text, {key: words for each in found for key, words in each.fields.items()})


def _shared_fields(catalog: Catalog, kind: Kind, name: str) -> dict[str, str]:
    """The words that many things of one kind have for the same field."""
    if kind in ("event", "result") and not name.startswith("classic."):
        return {}
    if kind == "output" and name not in _words()["tool"]:
        return {}
    shared: dict[str, str] = _words()["shared"].get(kind, {})
    return shared


def _from_call(event: str) -> str:
    """When an event fires that just mirrors the `api` call of the same name."""
    call = _read(_words()["api"].get(event)).text.partition(". ")[0].rstrip(".")
    return call and f"Fires when a mod calls `api.{event}`, which {call[0].lower()}{call[1:]}."


def _answer(catalog: Catalog, event: str) -> str:
    """What a hook's answer can do."""
    if own := _read(_words()["result"].get(event)).text:
        return own
    members = catalog.result_members(event)[0]
    if not event.startswith("classic.") and any(m.get("required") == ["deny"] for m in members):
        return _ANSWERS_A_CALL
    return _ONLY_INFORMS if event in _words()["event"] else ""


def _hosts(event: str) -> str:
    if not event.startswith("classic."):
        return _MODS_ONLY
    if classic_event(event).is_in_sdk:
        return _ALL_HOSTS
    if classic_event(event).is_at_startup:
        return "The command host and mods serve it. HTTP and the Agent SDK do not."
    return "The command host, HTTP and mods serve it. The Agent SDK does not."


def _classic_only(catalog: Catalog, event: str, fields: Mapping[str, str]) -> dict[str, str]:
    keys = catalog.event(event).get("classicOnly", ())
    return {key: f"{fields.get(key, '')} A mod cannot send it.".strip() for key in keys}


def _tool_parts(catalog: Catalog) -> dict[str, tuple[Kind, str]]:
    """For each named shape that is a tool's input or output, the kind and name of its words."""

    def make() -> dict[str, tuple[Kind, str]]:
        parts: dict[str, tuple[Kind, str]] = {"Envelope": ("event", "classic.PreToolUse")}
        for tool in reversed(catalog.tool_names):
            entry = catalog.entry(f"tool/{tool}")
            parts |= dict.fromkeys(catalog.shape_names(entry["input"]), ("tool", tool))
            parts |= dict.fromkeys(
                catalog.shape_names(entry.get("structured", entry["output"])), ("output", tool)
            )
        return parts

    return catalog.cached(_tool_parts, make)
