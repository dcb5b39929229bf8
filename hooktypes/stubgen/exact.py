"""The exact types of one registration: what its matcher looks like, and what gets through it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from hooktypes.catalog.names import pascal
from hooktypes.catalog.pattern import Pattern, namespaces
from hooktypes.events.classes import Event, event_class, glob_class, info_of, name_of
from hooktypes.events.unions import class_members, has_keys, matched_results
from hooktypes.matching import nodes
from hooktypes.matching.narrow import narrow_member
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.layout import events_under
from hooktypes.stubgen.own_classes import OwnClasses
from hooktypes.stubgen.results import tagged_results
from hooktypes.stubgen.text import either, literal
from hooktypes.stubgen.uses import Selection

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

# A key narrows more than any number of alternatives can widen.
_WEIGHT_OF_A_KEY = 1000


def field_types(dicts: Dicts, node: nodes.Object, computed: Iterable[str] = ()) -> dict[str, str]:
    """The type of each value in a matcher. Those of the `computed` keys may be anything."""
    types = {key: matcher_type(dicts, inner) for key, inner in node.fields.items()}
    return dict(sorted((types | dict.fromkeys(computed, "object")).items()))


def mapping_type(dicts: Dicts, node: nodes.Object, computed: Iterable[str] = ()) -> str:
    fields = field_types(dicts, node, computed)
    return dicts.define(["exact", fields], "_Matcher", lambda: fields, fields, closed=True)


def matcher_type(dicts: Dicts, node: nodes.Node) -> str:
    """A type that this value has, and no value that lets more through."""
    if isinstance(node, nodes.Object):
        return mapping_type(dicts, node)
    if isinstance(node, nodes.AnyOf):
        one = either(sorted(matcher_type(dicts, inner) for inner in node.items))
        return f"list[{one}] | tuple[{one}, ...]"
    if isinstance(node, nodes.Exempt):
        return "_x.Unchecked"
    if not isinstance(node, nodes.Scalar):
        return "_b.Regex" if isinstance(node, nodes.Regex) else "_x.Leaf"
    if isinstance(node.value, float):
        return "float"
    return "None" if node.value is None else literal([node.value])


def breadth(node: nodes.Node) -> int:
    """Smaller for a matcher whose any-ofs are subsets of another's, whose type fits both."""
    if isinstance(node, nodes.Object):
        return sum(breadth(inner) - _WEIGHT_OF_A_KEY for inner in node.fields.values())
    if isinstance(node, nodes.AnyOf):
        return sum(breadth(item) + 1 for item in set(node.items))
    return 0


class Exact:
    """`event`, `kept` and `answer` are the types of `e`, of what `next` takes and of the result."""

    def __init__(self, own: OwnClasses, events: list[str], chosen: Selection) -> None:
        self._own, catalog, node = own, own.catalog, chosen.node
        is_broad = type(chosen.pattern) is not Pattern
        narrowed: dict[type[Event], str] = {}
        kept: list[type[Event]] = []
        answers = []
        for name in events:
            parent = event_class(catalog, name)
            if is_broad and not has_keys(catalog, name, node):
                continue
            found = self._narrowed(parent if is_broad else chosen.owner or parent, node)
            is_whole = found.keys() >= {cls for cls, _ in class_members(parent)}
            kept += [parent] if is_whole else list(found)
            is_unchanged = all(each == own.name_of(cls) for cls, each in found.items())
            narrowed |= {parent: own.name_of(parent)} if is_whole and is_unchanged else found
            every_result = matched_results(catalog, name, nodes.Object({}))
            if matched_results(catalog, name, node) != every_result:
                answers += [cls for cls in found if info_of(cls).tag in tagged_results(parent)]
            elif found:
                answers.append(parent)
        plain = [cls for cls, each in narrowed.items() if each == own.name_of(cls)]
        changed = [each for cls, each in narrowed.items() if cls not in plain]
        self.event = either([*map(own.name_of, self._folded(plain)), *changed])
        self.kept = either(map(own.name_of, self._folded(kept)))
        self.answer = either(f"_b.Answer[{own.name_of(cls)}]" for cls in self._folded(answers))
        self.results = either(own.results_of(cls).type_for(cls) for cls in answers)

    def _narrowed(self, under: type[Event], node: nodes.Object) -> dict[type[Event], str]:
        own = self._own
        members: dict[type[Event], list[Schema]] = {}
        for cls, member in class_members(under):
            if (narrow := narrow_member(member, node, own.shapes.lookup)) is not None:
                members.setdefault(cls, []).append(narrow)
        return {
            cls: own.shapes.narrowed(
                own.name_of(cls), info_of(cls).members, some, pascal(cls.__name__)
            )
            for cls, some in members.items()
        }

    def _folded(self, classes: list[type[Event]]) -> list[type[Event]]:
        """The same events, with each whole namespace given as its glob."""
        catalog = self._own.catalog
        for space in namespaces(catalog.event_names) if len(classes) > 1 else ():
            glob = glob_class(catalog, space)
            if len(under := events_under(glob)) > 1 and set(under) <= set(classes):
                classes = [glob, *(cls for cls in classes if cls not in under)]
        return sorted(classes, key=lambda cls: (name_of(cls), cls.__name__))
