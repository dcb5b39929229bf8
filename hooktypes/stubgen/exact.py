"""The exact types of one registration: what its matcher looks like, and what gets through it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hooktypes.catalog.names import pascal
from hooktypes.events.classes import Event, event_class, glob_class
from hooktypes.events.unions import class_members, has_keys, matched_results
from hooktypes.matching import nodes
from hooktypes.matching.pattern import namespaces
from hooktypes.narrowing.narrow import narrow_member
from hooktypes.stubgen.events import events_under
from hooktypes.stubgen.own_classes import OwnClasses
from hooktypes.stubgen.results import tagged_results
from hooktypes.stubgen.text import either, literal

if TYPE_CHECKING:
    from hooktypes.matching.nodes import Node
    from hooktypes.narrowing.schema import Schema


def matcher_type(own: OwnClasses, node: Node) -> str:
    """A type that this matcher has, and no matcher that lets more through."""
    kind, payload = node
    if kind == nodes.OBJECT:
        fields = {
            key: matcher_type(own, inner) for key, inner in sorted(payload, key=lambda p: p[0])
        }
        return own.dicts.define(["exact", fields], "_Matcher", lambda: fields, fields)
    if kind == nodes.ANY_OF:
        one = either(sorted(matcher_type(own, inner) for inner in payload))
        return f"list[{one}] | tuple[{one}, ...]"
    if kind in (nodes.REGEX, nodes.UNCHECKED):
        return "_b.Regex" if kind == nodes.REGEX else "_x.Unchecked"
    return (
        "None" if payload is None else "float" if isinstance(payload, float) else literal([payload])
    )


def breadth(node: Node) -> int:
    """Smaller for a matcher whose any-ofs are subsets of another's, whose type fits both."""
    kind, payload = node
    if kind == nodes.OBJECT:
        return sum(breadth(inner) - 1000 for _, inner in payload)
    return sum(map(breadth, set(payload))) + len(set(payload)) if kind == nodes.ANY_OF else 0


class Exact:
    """`event`, `kept` and `answer` are the types of `e`, of what `next` takes and of the result."""

    def __init__(self, own: OwnClasses, events: list[str], node: Node, is_broad: bool) -> None:
        self._own, catalog = own, own.catalog
        narrowed: dict[type[Event], str] = {}
        kept: list[type[Event]] = []
        answers = []
        for name in events:
            parent = event_class(catalog, name)
            if is_broad and not has_keys(catalog, name, node):
                continue
            found = self._narrowed(parent, node)
            narrowed |= found
            is_whole = found.keys() >= {cls for cls, _ in class_members(parent)}
            kept += [parent] if is_whole else list(found)
            if is_whole and all(each == own.name_of(cls) for cls, each in found.items()):
                narrowed = {c: t for c, t in narrowed.items() if c not in found}
                narrowed[parent] = own.name_of(parent)
            is_tagged = matched_results(catalog, name, node) != matched_results(
                catalog, name, (nodes.OBJECT, ())
            )
            if found:
                answers += (
                    [c for c in found if c._tag in tagged_results(parent)]
                    if is_tagged
                    else [parent]
                )
        plain = [cls for cls, each in narrowed.items() if each == own.name_of(cls)]
        changed = [each for cls, each in narrowed.items() if cls not in plain]
        self.event = either([*map(own.name_of, self._folded(plain)), *changed])
        self.kept = either(map(own.name_of, self._folded(kept)))
        self.answer = either(f"_b.Answer[{own.name_of(cls)}]" for cls in self._folded(answers))
        self.results = either(map(own.result_type, answers))

    def _narrowed(self, parent: type[Event], node: Node) -> dict[type[Event], str]:
        own = self._own
        members: dict[type[Event], list[Schema]] = {}
        for cls, member in class_members(parent):
            if (narrow := narrow_member(member, node, own.shapes.lookup)) is not None:
                members.setdefault(cls, []).append(narrow)
        return {
            cls: own.shapes.narrowed(own.name_of(cls), cls._members, some, pascal(cls.__name__))
            for cls, some in members.items()
        }

    def _folded(self, classes: list[type[Event]]) -> list[type[Event]]:
        """The same events, with each whole namespace given as its glob."""
        catalog = self._own.catalog
        for space in namespaces(catalog.event_names) if len(classes) > 1 else ():
            glob = glob_class(catalog, space)
            if len(under := events_under(glob)) > 1 and set(under) <= set(classes):
                classes = [glob, *(cls for cls in classes if cls not in under)]
        return sorted(classes, key=lambda cls: (cls._pattern, cls.__name__))
