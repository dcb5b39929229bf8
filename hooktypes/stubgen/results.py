"""The result classes: one for each distinct result schema."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from hooktypes.catalog.names import pascal
from hooktypes.events.classes import Event, variant_tags
from hooktypes.events.records import merged_fields
from hooktypes.events.unions import matched_results
from hooktypes.matching import nodes
from hooktypes.narrowing.schema import field
from hooktypes.stubgen.shapes import Shapes
from hooktypes.stubgen.text import attribute, block, literal, overloads, unused

if TYPE_CHECKING:
    from hooktypes.narrowing.schema import Schema

_CONTEXT = "additionalContext: _b.Texts | None = ..."
_REWRITE = f"updatedInput: _b.Fields | None = ..., {_CONTEXT}"
# Each common result: its key, its summary and its constructor's parameters.
_COMMON = {
    "Deny": ("deny", "Refuses a tool call, or a call on `api`.", f"reason: str, *, {_CONTEXT}"),
    "Ask": ("ask", "Has the user confirm a tool call.", f"reason: str, *, {_REWRITE}"),
    "Allow": ("allow", "Lets a tool call run without a permission prompt.", f"*, {_REWRITE}"),
    "Block": ("block", "Blocks a classic event other than PreToolUse.", "reason: str"),
}


def answers(names: list[str]) -> str:
    return f"_answers: Final[_b.Takes[_b.Named[{literal([*names, '*'])}]]]"


def tagged_results(parent: type[Event]) -> dict[str, list[Schema]]:
    """For each variant whose tag picks out some of the results, those results."""
    catalog, event, key = parent._catalog, parent._pattern, parent._tag_key
    members, is_boxed = catalog.result_members(event)
    if is_boxed or not key or not any(field(member, key) for member in members):
        return {}
    picked = {
        t: matched_results(catalog, event, nodes.parse({key: t})) for t in variant_tags(parent)
    }
    return {tag: some for tag, some in picked.items() if len(some) < len(members)}


class Results:
    def __init__(self, shapes: Shapes, parents: list[type[Event]], prefix: str = "") -> None:
        self._shapes, self._prefix = shapes, prefix
        groups: dict[str, list[type[Event]]] = {}
        for parent in parents:
            members = self._members(parent)
            alone = parent._pattern if tagged_results(parent) else self._is_generic(parent)
            groups.setdefault(json.dumps([members, alone]), []).append(parent)
        self._groups: dict[str, list[type[Event]]] = {}
        for group in groups.values():
            # A class that many events share is named for what it holds.
            held = list(merged_fields(self._members(group[0]))) or ["empty"]
            stem = pascal(group[0]._pattern if len(group) < 3 else held[-1]) + "Answer"
            self._groups[unused(stem, self._groups)] = group
        self._names = {
            each._pattern: name for name, group in self._groups.items() for each in group
        }

    def __contains__(self, event: str) -> bool:
        return event in self._names

    def _members(self, parent: type[Event]) -> list[Schema]:
        return parent._catalog.result_members(parent._pattern)[0]

    def _is_generic(self, parent: type[Event]) -> bool:
        """Whether the result holds a tool's output."""
        is_flat_call = parent._catalog.tool_tag(parent._pattern) == "tool"
        return is_flat_call and "result" in merged_fields(self._members(parent))

    def type_for(self, cls: type[Event]) -> str:
        name = self._names[cls._pattern]
        parent = next(each for each in self._groups[name] if each._pattern == cls._pattern)
        if self._is_generic(parent):
            output = cls._catalog.entry(f"tool/{cls._tag}")["output"] if cls._tag else True
            return f"{self._prefix}{name}[{self._shapes.type_of(output)}]"
        suffix = pascal(cls._tag or "") if cls._tag in tagged_results(parent) else ""
        return self._prefix + name + suffix

    def source(self) -> str:
        generic = '_T_co = TypeVar("_T_co", covariant=True)\n'
        classes = [self._class(name, group) for name, group in self._groups.items()]
        return "\n".join([generic] * any("_T_co" in each for each in classes) + classes)

    def _class(self, name: str, group: list[type[Event]]) -> str:
        members, events = self._members(group[0]), [each._pattern for each in group]
        if tagged := tagged_results(group[0]):
            return self._tagged(name, events[0], members, tagged)
        lines = self._body(members, events)
        if not self._is_generic(group[0]):
            return block(f"class {name}(_b.Result)", lines)
        typed = [
            line.replace("result: Final[object]", "result: Final[_T_co | None]") for line in lines
        ]
        return block(f"class {name}(_b.Result, Generic[_T_co])", typed)

    def _body(self, members: list[Schema], names: list[str]) -> list[str]:
        shapes = self._shapes
        made = [shapes.parameters(m, tags_are_implied=len(members) == 1) for m in members]
        constructors = overloads([f"def __init__({each}) -> None: ..." for each in made])
        return [
            answers(names),
            *shapes.fields(members),
            *constructors,
            shapes.copier(members, "Self"),
        ]

    def _tagged(
        self, name: str, event: str, members: list[Schema], tagged: dict[str, list[Schema]]
    ) -> str:
        def made_as(member: Schema) -> str:
            return name + next((pascal(tag) for tag in tagged if member in tagged[tag]), "")

        def constructors(some: list[Schema]) -> list[str]:
            made = {self._shapes.parameters(m, "cls", False): made_as(m) for m in some}
            return overloads([f"def __new__({each}) -> {made[each]}: ..." for each in made])

        def lines(some: list[Schema], names: list[str]) -> list[str]:
            own = [line for line in self._body(some, names) if "def __init__" not in line]
            return own + constructors(some)

        variants = (
            block(f"class {name}{pascal(tag)}({name})", lines(some, [event, f"{event}:{tag}"]))
            for tag, some in tagged.items()
        )
        return "\n".join([block(f"class {name}(_b.Result)", lines(members, [event])), *variants])

    def common_source(self) -> str:
        """`Deny` and the like are subclasses of every result that they can stand for."""
        classes = []
        for name, (key, summary, parameters) in _COMMON.items():
            fitting = {
                base: group
                for base, group in self._groups.items()
                if any(field(member, key) for member in self._members(group[0]))
            }
            bases = [
                base + "[Never]" * self._is_generic(group[0]) for base, group in fitting.items()
            ]
            events = [each._pattern for group in fitting.values() for each in group]
            unset = {
                other: "Final[None]"
                for group in fitting.values()
                for other in merged_fields(self._members(group[0]))
                if f"{other}:" not in parameters and attribute(other) == other
            }
            unset[key] = "Final[Literal[True]]" if key == "allow" else "Final[str]"
            lines = [f'"""{summary}"""', answers(events), *(f"{k}: {v}" for k, v in unset.items())]
            lines.append(f"def __init__(self, {parameters}) -> None: ...")
            classes.append(block(f"class {name}({', '.join(bases)})", lines))
        return "\n".join(classes)
