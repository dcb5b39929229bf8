"""`Narrowed`, `KeptMembers`, `MatchedNames` and `MatchedResult`, over events, types and schemas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from hooktypes.catalog import Catalog, current
from hooktypes.catalog.pattern import Pattern
from hooktypes.catalog.reach import local_lookup, standalone
from hooktypes.events.classes import (
    Event,
    event_class,
    info_of,
    name_of,
    variant_class,
    variant_tags,
)
from hooktypes.matching import nodes
from hooktypes.matching.matcher import Matcher, event_classes, trees_of
from hooktypes.matching.narrow import narrow_branch
from hooktypes.matching.own_types import OwnUnion
from hooktypes.matching.values import Unchecked
from hooktypes.schemas.schema import admits, branches, field, union

if TYPE_CHECKING:
    from hooktypes.schemas.schema import Lookup, Schema

_Matcher = Matcher | Mapping[str, object]


def _classes(source: Any, given: Catalog | None) -> list[type[Event]]:
    """The events or variants that a name, a pattern, a class or a union of classes covers."""
    found: list[type[Event]] = []
    for one in event_classes(source) or [source]:
        is_class = isinstance(one, type) and issubclass(one, Event)
        if is_class and "*" not in name_of(one):
            found.append(one)
            continue
        catalog = info_of(one).catalog if is_class else given or current()
        text = name_of(one) if is_class else one
        pattern = text if isinstance(text, Pattern) else Pattern(text, catalog.event_names)
        found += [event_class(catalog, n) for n in catalog.event_names if pattern.selects(n)]
    return found


def class_members(cls: type[Event]) -> Iterator[tuple[type[Event], Schema]]:
    """Each declared member under a class, with the narrowest class that it has."""
    info = info_of(cls)
    if info.tag or info.is_mcp or not info.tag_key:
        yield from ((cls, member) for member in info.members)
        return
    for tag in variant_tags(cls):
        yield from class_members(variant_class(cls, tag))
    if info.catalog.tool_tag(info.pattern):
        yield from class_members(variant_class(cls, None))
        return
    for member in info.members:
        options = branches(field(member, info.tag_key), info.catalog.lookup)
        if not all("const" in option for option in options):
            yield cls, member


def _members(
    source: Any, trees: list[nodes.Object], given: Catalog | None
) -> tuple[list[tuple[Any, Schema]], Lookup]:
    """Each member as it is reported and as a schema, and what resolves their references."""
    if isinstance(source, Mapping):
        lookup = local_lookup(source)
        return [(member, member) for member in branches(dict(source), lookup)], lookup
    if not isinstance(source, str | Pattern | Unchecked) and not event_classes(source):
        own = OwnUnion(source)
        return own.members, own.lookup
    classes = _classes(source, given)
    catalog = info_of(classes[0]).catalog if classes else current()
    if len(set(map(name_of, classes))) > 1:
        classes = _having_keys(classes, trees)
    return [each for cls in classes for each in class_members(cls)], catalog.lookup


def _having_keys(classes: list[type[Event]], trees: list[nodes.Object]) -> list[type[Event]]:
    return [
        cls
        for cls in classes
        if any(has_keys(info_of(cls).catalog, name_of(cls), tree) for tree in trees)
    ]


def has_keys(catalog: Catalog, event: str, node: nodes.Object) -> bool:
    """Whether each key that the matcher names is in some variant of the event."""
    if node.judges_call and not catalog.call_tag(event):
        return False
    members = list(catalog.members(event))
    keys = [key for key, wanted in node.fields.items() if not isinstance(wanted, nodes.Exempt)]
    return all(any(field(member, key) is not False for member in members) for key in keys)


def _schema(members: Iterable[Schema | None], lookup: Lookup) -> Schema | None:
    whole = union(member for member in members if member is not None)
    return None if whole is None else standalone(whole, lookup)


class KeptMembers(tuple[Any, ...]):
    """The members that can match, as declared: event classes, your own classes, or schemas."""

    schema: Schema | None

    def __new__(cls, union: object, matcher: _Matcher, catalog: Catalog | None = None) -> Self:
        trees = trees_of(matcher)
        members, lookup = _members(union, trees, catalog)
        kept = [
            (shown, member)
            for shown, member in members
            if any(narrow_branch(member, tree, lookup) is not None for tree in trees)
        ]
        self = super().__new__(cls, {id(shown): shown for shown, _ in kept}.values())
        self.schema = _schema((member for _, member in kept), lookup)
        return self


class Narrowed:
    """The kept members with each named key narrowed. `schema` is None if nothing can match."""

    def __init__(self, union: object, matcher: _Matcher, catalog: Catalog | None = None) -> None:
        trees = trees_of(matcher)
        members, lookup = _members(union, trees, catalog)
        narrowed = (narrow_branch(each, tree, lookup) for _, each in members for tree in trees)
        self.schema = _schema(narrowed, lookup)

    def __repr__(self) -> str:
        return f"Narrowed(schema={self.schema!r})"


class MatchedNames(frozenset[str]):
    """The events that a registration covers: under a glob, those with every key it names."""

    def __new__(
        cls, pattern: object, matcher: _Matcher | None = None, catalog: Catalog | None = None
    ) -> Self:
        classes = _classes(pattern, catalog)
        if matcher is not None and len(classes) > 1:
            classes = _having_keys(classes, trees_of(matcher))
        return super().__new__(cls, map(name_of, classes))


class MatchedResult:
    """The result narrowed by the matcher's tag keys; the whole result where none applies."""

    def __init__(self, event: object, matcher: _Matcher, catalog: Catalog | None = None) -> None:
        classes, covered = _classes(event, catalog), MatchedNames(event, matcher, catalog)
        catalog = info_of(classes[0]).catalog if classes else current()
        members = [
            member
            for name in sorted(covered)
            for tree in trees_of(matcher)
            for member in matched_results(catalog, name, tree)
        ]
        self.schema = _schema(members, catalog.lookup)

    def __repr__(self) -> str:
        return f"MatchedResult(schema={self.schema!r})"


def matched_results(catalog: Catalog, event: str, node: nodes.Object) -> list[Schema]:
    """The results of an event that carry the same tags as the matcher; all if none does."""
    members = list(catalog.members(event))

    def literal(member: Schema, key: str) -> Schema | None:
        options = branches(field(member, key), catalog.lookup)
        is_single = len(options) == 1 and "const" in options[0]
        return options[0] if is_single and key in member.get("required", ()) else None

    tags = {
        key: [option.written() for option in wanted.options()]
        for key, wanted in node.fields.items()
        if all(literal(member, key) for member in members)
        and all(isinstance(option, nodes.Scalar) for option in wanted.options())
    }

    def is_selected(result: Schema, key: str) -> bool:
        own = literal(result, key)
        return own is not None and any(admits(own, value) for value in tags[key])

    results = branches(catalog.event(event)["result"], catalog.lookup)
    return [each for each in results if all(is_selected(each, key) for key in tags)] or results
