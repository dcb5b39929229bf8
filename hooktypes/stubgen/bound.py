"""A project's `Matcher`, whose `matches` narrows by the matchers that the project holds.

The type of the mapping picks a subclass, and the type that the matcher is bound to picks an
overload of its `matches`. A checker sees no values, so a matcher that was never seen may have the
type of one that was. Whatever is claimed here must hold for that one too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from hooktypes.matching import nodes
from hooktypes.matching.combining import Not
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.matcher import Matcher
from hooktypes.matching.narrow import narrow_branch
from hooktypes.matching.own_types import OwnUnion
from hooktypes.schemas import hints
from hooktypes.stubgen.dicts import Dicts
from hooktypes.stubgen.exact import breadth, mapping_type
from hooktypes.stubgen.text import attribute, block, docstring, either, function, overloads, unused
from hooktypes.stubgen.users_types import NotImportable, UsersTypes

if TYPE_CHECKING:
    from hooktypes.schemas.hints import Hint, Scope

_SUMMARY = "`hooktypes.Matcher`, with exact types for the matchers that `hooktypes stubs` has seen."
_DOC = docstring(
    _SUMMARY,
    "`Matcher({...}, of=Cat | Dog).matches(value)` narrows `value` to the members that it keeps.",
)


def bound_matchers(modules: Iterable[ModuleType]) -> list[Matcher]:
    """The matchers at the top level of these modules that are one mapping, bound to a type."""
    values = [value for module in modules for value in vars(module).values()]
    matchers = [value for value in values if isinstance(value, Matcher) and value.bound is not None]
    return [each for each in matchers if not each.alternatives[0].node.conditions]


class BoundMatchers:
    """Writes the classes. `types.imports` then has the users' modules that they need."""

    def __init__(self, dicts: Dicts, folder: Path) -> None:
        self._dicts, self.types = dicts, UsersTypes(folder)
        # Subclasses of users' classes in which a field is narrower, by their source.
        self._subclasses: dict[tuple[str, ...], str] = {}

    def source(self, matchers: list[Matcher]) -> str:
        # For each mapping, the overloads of `matches`; and the mappings that must narrow less.
        seen: dict[nodes.Object, list[str]] = {}
        shorter: list[nodes.Object] = []
        by_type: dict[str, nodes.Object] = {}
        for matcher in matchers:
            node = matcher.alternatives[0].node
            node = by_type.setdefault(mapping_type(self._dicts, node), node)
            try:
                signatures, decides = self._matches(matcher.bound, node)
            except NotImportable:
                continue
            seen.setdefault(node, []).extend(signatures)
            shorter += _with_one_choice_less(node) if decides else ()
        names = {node: f"_Seen{number}" for number, node in enumerate(seen, 1)}
        made = [*names.items(), *((node, "Matcher") for node in shorter)]
        # A short list has the type of a longer one as well, so it must come first.
        made.sort(key=lambda pair: breadth(pair[0]))
        makers = [_maker(mapping_type(self._dicts, node), name) for node, name in made]
        lines = [_DOC, *overloads([*makers, _maker("_b.Fields", "Matcher")])]
        return "\n".join(
            [
                block("class Matcher(_x.Matcher[_M_co])", lines),
                *(_seen_class(names[node], signatures) for node, signatures in seen.items()),
                *(
                    block(f"class {name}({base})", body)
                    for (base, *body), name in self._subclasses.items()
                ),
            ]
        )

    def _matches(self, declared: Hint, node: nodes.Object) -> tuple[list[str], bool]:
        """The overloads for one matcher, and whether they narrow the `else` branch too."""
        receiver = f"self: {{seen}}[{self.types.spelt(declared)}]"
        scope = hints.callers_scope()
        union = OwnUnion(declared, scope)
        kept = self._kept(union, scope, [_as_typed(node)], 1)
        if _decides(union, node):
            return [_matches(receiver, "object", f"TypeIs[{kept}]")], True
        # A value that has the type already keeps its own, which may be narrower.
        guard = _matches(receiver, "object", f"TypeGuard[{kept}]")
        return [_matches(receiver, kept, "bool"), guard], False

    def _kept(self, union: OwnUnion, scope: Scope, options: list[nodes.Object], depth: int) -> str:
        """The type of a value of the union that matches one of the options."""
        return either(
            self._member(hint, scope, option, depth)
            for option in options
            for hint, _ in union.kept(option)
        )

    def _member(self, hint: Hint, scope: Scope, node: nodes.Object, depth: int) -> str:
        base, (cls, arguments) = self.types.spelt(hint), hints.parts(hint)
        if not isinstance(cls, type) or depth > nodes.MAX_DEPTH:
            return base
        fields = hints.field_hints(cls, scope.inside(cls, arguments))
        lines = [
            f"{key}: {narrowed}" if hints.is_typed_dict(cls) else _property(key, narrowed)
            for key, inner in sorted(node.fields.items())
            if key in fields and attribute(key) == key
            if (narrowed := self._field(*fields[key], inner, depth))
        ]
        if not lines:
            return base
        name = unused(f"_Matched{cls.__name__}", self._subclasses.values())
        return self._subclasses.setdefault((base, *lines), name)

    def _field(self, hint: Hint, scope: Scope, node: nodes.Node, depth: int) -> str | None:
        """The type of a field that holds objects, if the node makes it narrower."""
        options = [each for each in node.options() if isinstance(each, nodes.Object)]
        if len(options) < len(list(node.options())):
            return None
        try:
            union = OwnUnion(hint, scope)
            whole = either(self.types.spelt(member) for member, _ in union.members)
            kept = self._kept(union, scope, options, depth + 1)
        except (MatcherError, NotImportable):
            return None
        return None if set(kept.split(" | ")) == set(whole.split(" | ")) else kept


def _property(name: str, held: str) -> str:
    """Ty would take a dataclass's own field before a plain annotation in a subclass."""
    setter = function(name, ["self", f"value: {held}"], "None")
    return f"@property\n{function(name, ['self'], held)}\n@{name}.setter\n{setter}"


def _maker(mapping: str, name: str) -> str:
    parameters = ["cls", f"mapping: {mapping}", "*", "of: TypeForm[_M_co] = ..."]
    return function("__new__", parameters, f"{name}[_M_co]", _SUMMARY)


def _matches(receiver: str, value: str, returns: str) -> str:
    return function("matches", [receiver, f"value: {value}", "/"], returns, "Whether it matches.")


def _seen_class(name: str, signatures: list[str]) -> str:
    """It is invariant, so that an overload serves only the very type that was seen."""
    own = [each.replace("{seen}", name, 1) for each in signatures]
    lines = overloads([*own, _matches("self", "object", "bool")])
    return block(f"class {name}(Matcher[_M])", lines)


def _as_typed(node: nodes.Object) -> nodes.Object:
    """The tree without the keys whose values their types do not pin, such as a float."""

    def typed(inner: nodes.Node) -> nodes.Node | None:
        if isinstance(inner, nodes.Object):
            return _as_typed(inner)
        if isinstance(inner, nodes.AnyOf):
            items = [each for item in inner.items if (each := typed(item)) is not None]
            return nodes.AnyOf(tuple(items)) if len(items) == len(inner.items) else None
        return inner if isinstance(inner, nodes.Regex) or _is_literal(inner) else None

    fields = {key: typed(inner) for key, inner in node.fields.items()}
    return nodes.Object({key: inner for key, inner in fields.items() if inner is not None})


def _is_literal(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Scalar) and not isinstance(node.value, float)


def _tests_only_literals(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Object):
        return all(map(_tests_only_literals, node.fields.values()))
    return all(map(_is_literal, node.items if isinstance(node, nodes.AnyOf) else [node]))


def _decides(union: OwnUnion, node: nodes.Object) -> bool:
    """Whether each member matches always or never, so that a miss rules out the kept ones."""
    kept, negated = union.kept(node), nodes.Object({}, [Not(node)])
    if not _tests_only_literals(node):
        return False
    if any(narrow_branch(schema, negated, union.lookup) is not None for _, schema in kept):
        return False
    classes = {hints.parts(hint)[0] for hint, _ in kept}
    # Under TypeIs, pyright cannot tell one TypedDict from another.
    if any(hints.is_typed_dict(hints.parts(hint)[0]) for hint, _ in union.members):
        return False
    # A checker would rule out a subclass along with its base.
    dropped = [hints.parts(pair[0])[0] for pair in union.members if pair not in kept]
    return all(classes.isdisjoint(getattr(cls, "__mro__", ())) for cls in dropped)


def _with_one_choice_less(node: nodes.Object) -> Iterator[nodes.Object]:
    """Every tree that lacks one item of one list. Its type would pass for that of the whole."""
    for key, inner in node.fields.items():
        if isinstance(inner, nodes.Object):
            for less in _with_one_choice_less(inner):
                yield nodes.Object(node.fields | {key: less})
        elif isinstance(inner, nodes.AnyOf):
            for item in inner.items:
                if rest := tuple(each for each in inner.items if each != item):
                    yield nodes.Object(node.fields | {key: nodes.AnyOf(rest)})
