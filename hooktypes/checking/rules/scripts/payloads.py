"""The shape of what a handler gets on stdin, narrowed by its event, `matcher` and `if`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from hooktypes.analysis.scripts.values import FieldPath
from hooktypes.catalog import Catalog, current
from hooktypes.catalog.classic import classic_event
from hooktypes.checking.rules.settings.tool_names import RETIRED_TOOLS, one_slip_apart
from hooktypes.schemas.schema import branches, field, is_unknown
from hooktypes.settings.aliases import current_name
from hooktypes.settings.matchers import MATCH_ALL, listed_names, matcher_fires
from hooktypes.settings.model import Handler
from hooktypes.settings.rules import parse_rule

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

# The engine adds the plan to this tool's input, beyond what the tool declares.
_TOOLS_WITH_MORE_INPUT = ("ExitPlanMode",)

# Names that people guess, in lower case and without separators, and the fields that they mean.
_MEANINGS = {
    r"(tool|function)(name)?|name": ["tool_name"],
    r"(tool)?(input|args|arguments|params|parameters)(json)?|toolcall": ["tool_input"],
    r"(tool)?(result|output|response)": ["tool_response", "stdout", "last_assistant_message"],
    r"(target|edited|changed|modified)?(file)?(path|name)?s?": ["file_path", "notebook_path"],
    r"(bash|shell)?(cmd|command)|script": ["command"],
    r"(user)?(prompt|message|input|query|text|content)(text)?": ["prompt", "message"],
    r"(new|file)?(contents?|text|string|str)|edits": ["content", "new_string", "new_source"],
    r"old(content|text|str)": ["old_string"],
    r"(hook)?(event|type)(name|type)?": ["hook_event_name"],
    r"(session|conversation)(id)?": ["session_id"],
    r"(working|current|project)(dir|directory)|workspace": ["cwd"],
    r"transcript(file)?|messages|conversation": ["transcript_path"],
    r"notification(message|text)?": ["message"],
    r"(sub)?agent(name|type)?": ["agent_type", "subagent_type"],
}


class Audience(NamedTuple):
    """An event and the tools for which code runs. `tools` is None where any tool may come."""

    event: str
    tools: tuple[str, ...] | None
    # False where a regex may also match the name of some MCP tool.
    is_exact: bool = True

    def __str__(self) -> str:
        return f"{self.event} for {' or '.join(self.tools)}" if self.tools else self.event


def audience_of(handler: Handler) -> Audience:
    event, matcher = handler.event, handler.matcher
    if not classic_event(event).carries_call:
        return Audience(event, None)
    if handler.rule:
        return Audience(event, (current_name(parse_rule(handler.rule).tool),))
    if matcher is None or matcher in MATCH_ALL:
        return Audience(event, None)
    if (names := listed_names(event, matcher)) is not None:
        return Audience(event, tuple(dict.fromkeys(map(current_name, names))))
    known = (*current().tool_names, *RETIRED_TOOLS)
    tools = tuple(tool for tool in known if matcher_fires(event, matcher, tool))
    # A word that is part of no known name must be meant for a tool that we do not know.
    words = re.findall(r"[A-Za-z_]{2,}", matcher)
    is_closed = words and all(any(word in tool for tool in tools) for word in words)
    if not is_closed or "mcp" in matcher or matcher_fires(event, matcher, "mcp__a__b"):
        return Audience(event, None)
    return Audience(event, tools, is_exact=False)


class Payload:
    """What the catalogue says of the payloads that reach one audience."""

    def __init__(self, audience: Audience, catalog: Catalog) -> None:
        self._catalog = catalog
        self._members = [self._member(audience.event, tool) for tool in audience.tools or [None]]

    def _member(self, event: str, tool: str | None) -> "Schema":
        catalog, name = self._catalog, f"classic.{event}"
        entry = catalog.event(name)
        if catalog.tool_tag(name) is None:
            return {"anyOf": list(catalog.members(name))}
        # PostToolUse nests the tool's own shapes as the wire does, for every tool event.
        known = catalog.tool_named(tool) if tool and tool not in _TOOLS_WITH_MORE_INPUT else None
        call = dict(catalog.tool_member("classic.PostToolUse", known)["properties"])
        if tool in RETIRED_TOOLS and not known:
            call["tool_input"] = {"properties": dict.fromkeys(RETIRED_TOOLS[tool].arguments, True)}
            call["tool_response"] = False
        own = branches(entry.get("envelope", entry["args"]), catalog.lookup)[0]["properties"]
        # The catalogue holds PreToolUse as a mod sees it: the call, and apart from it an envelope.
        keys = ("tool_name", "tool_input", "tool_use_id") if "envelope" in entry else own
        narrowed = {key: call[key] for key in keys if key.startswith("tool_")}
        return {"type": "object", "properties": {**own, **narrowed}}

    def _objects_at(self, path: FieldPath) -> "list[Schema] | None":
        """The objects that may be at `path`, or None if anything may be."""
        schemas: list[Schema | bool] = [*self._members]
        for key in (*path, None):
            options = [
                each for schema in schemas for each in branches(schema, self._catalog.lookup)
            ]
            objects = [each for each in options if each.get("type") == "object"]
            if any(map(is_unknown, options)) or (options and not objects):
                return None
            if key is not None:
                schemas = [field(each, key) for each in objects]
        return objects

    def missing_part(self, path: FieldPath) -> FieldPath | None:
        """The shortest start of `path` that no payload has, or None if some payload has it all."""
        starts = (path[:length] for length in range(1, len(path) + 1))
        return next((start for start in starts if self._objects_at(start) == []), None)

    def keys_at(self, path: FieldPath) -> list[str]:
        objects = self._objects_at(path) or ()
        return list(dict.fromkeys(key for each in objects for key in each.get("properties", ())))

    def meant_by(self, name: str, holder: FieldPath = ()) -> list[FieldPath]:
        """The fields that someone may mean who asks for `name` inside `holder`, likeliest first."""
        places = dict.fromkeys([holder, ("tool_input",), (), ("tool_response",)])
        paths = [(*place, key) for place in places for key in self.keys_at(place)]
        plain = folded(name)
        meanings = [
            k for guess, keys in _MEANINGS.items() if re.fullmatch(guess, plain) for k in keys
        ]
        found = [path for path in paths if folded(path[-1]) == plain]
        found += [path for path in paths if path[-1] in meanings]
        if holder:
            found.sort(key=lambda path: path[:-1] != holder)
        slips = (key for key in self.keys_at(holder) if one_slip_apart(plain, folded(key)))
        return found or [(*holder, key) for key in slips]


@lru_cache(maxsize=256)
def _payload(audience: Audience, catalog: Catalog) -> Payload:
    return Payload(audience, catalog)


def payload_of(audience: Audience) -> Payload:
    return _payload(audience, current())


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def spelled(path: Iterable[str]) -> str:
    return "".join(f".{key}" for key in path) or "."
