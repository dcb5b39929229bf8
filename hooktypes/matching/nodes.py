"""A matcher as a tree: objects and any-ofs, with scalars and leaves at the ends.

Every node can test a value, spell itself as the user wrote it, and give the part of itself that
the engine can test. A new kind of test is a subclass of `Leaf` in a file of its own.
"""

from __future__ import annotations

from collections.abc import Mapping

from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import Immutable, JsonView, Unchecked, data_of, put
from hooktypes.matching.verdict import LEANS_YES, greatest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from hooktypes.matching.values import Json
    from hooktypes.matching.verdict import Degree

    Path = tuple[str | int, ...]
    # What leaves have worked out and may use again, such as the reading of a command.
    Memo = dict[object, Json]

MAX_DEPTH = 8
EXACT_INTEGERS = 2**53
_SINGLE_JSON_TYPES = frozenset({str, int, float, bool, type(None), dict})
_JSON_TYPES = _SINGLE_JSON_TYPES | {list}


class Trial:
    """Stands for the `root` of a test, with what the leaves share. `deadline` is monotonic time."""

    # A quick look starts no search that may be slow. It raises TimeoutError in its place.
    is_quick_look = False

    def __init__(
        self, root: object, memo: Memo | None = None, deadline: float = float("inf")
    ) -> None:
        self.root, self.deadline = root, deadline
        self.memo: Memo = {} if memo is None else memo


class Node(Immutable):
    """One value of a matcher."""

    __slots__ = ()

    def test(self, value: object, root: object) -> Degree:
        """Whether `value` matches. `root` is the whole event that it is a part of, or a `Trial`.

        As in the engine, a list matches if one of its elements does.
        """
        if type(value) in _SINGLE_JSON_TYPES:
            return self.test_one(value, root)
        value = value if type(value) is list else _plain(value)
        if isinstance(value, (list, tuple)):
            return greatest(self.test_one(element, root) for element in elements(value))
        return self.test_one(value, root)

    def test_one(self, value: object, root: object) -> Degree:
        """Whether a value that is not a list matches."""
        raise NotImplementedError

    def written(self) -> object:
        """The node as a user writes it."""
        return self

    def wanted(self) -> str:
        """What the node asks for, in words that follow "wanted" in an explanation."""
        return repr(self.written())

    def options(self) -> list[Node]:
        """The nodes of which one must match: any-ofs and `Unchecked` are opened."""
        return [self]

    def for_engine(self) -> Node | None:
        """A node that JavaScript can test and that matches at least as much, or else None."""
        return self

    def parts(self) -> Iterable[Node]:
        """The nodes that one of the `options` holds."""
        return ()

    def for_approval(self, is_negated: bool = False) -> Node:
        """The node that stands for it under `.allow()`, where a match must cover the whole call."""
        return self


class Scalar(Node):
    """Matches one JSON value."""

    __slots__ = ("value",)
    value: str | float | bool | None

    def __init__(self, value: str | float | bool | None) -> None:
        put(self, "value", value)

    def _key(self) -> tuple[object, ...]:
        return (self.value,)

    def written(self) -> object:
        return self.value


class Text(Scalar):
    __slots__ = ()
    value: str

    def test(self, value: object, root: object) -> Degree:
        # Text against text is nearly every test, so it is spared the look for a list.
        return value == self.value if type(value) is str else super().test(value, root)

    def test_one(self, value: object, root: object) -> bool:
        return isinstance(value, str) and value == self.value


class Number(Scalar):
    __slots__ = ()
    value: float

    def test_one(self, value: object, root: object) -> bool:
        if isinstance(value, bool) or not isinstance(value, (int, float)):
            return False
        return as_double(value) == self.value


class Singleton(Scalar):
    """`True`, `False` or `None`."""

    __slots__ = ()
    value: bool | None

    def test_one(self, value: object, root: object) -> bool:
        return value is self.value


class AnyOf(Node):
    """Matches what one of its `items` matches."""

    __slots__ = ("items",)
    items: tuple[Node, ...]

    def __init__(self, items: Iterable[Node]) -> None:
        put(self, "items", tuple(items))

    def _key(self) -> tuple[object, ...]:
        return (frozenset(self.items),)

    def __reduce__(self) -> tuple[object, ...]:
        return AnyOf, (self.items,)

    def __repr__(self) -> str:
        return f"AnyOf({self.items!r})"

    def test_one(self, value: object, root: object) -> Degree:
        return greatest(item.test_one(value, root) for item in self.items)

    def for_approval(self, is_negated: bool = False) -> Node:
        return AnyOf(item.for_approval(is_negated) for item in self.items)

    def written(self) -> object:
        return [item.written() for item in self.items]

    def wanted(self) -> str:
        return f"any of {self.written()!r}"

    def options(self) -> list[Node]:
        return [option for item in self.items for option in item.options()]

    def for_engine(self) -> Node | None:
        items = [item.for_engine() for item in self.items]
        testable = [item for item in items if item is not None]
        return any_of(testable) if len(testable) == len(items) else None


class Object(Node):
    """Matches an object whose `fields` all match, and that meets all the `conditions`."""

    __slots__ = ("cheapest_first", "conditions", "fields")
    fields: dict[str, Node]
    conditions: tuple[Condition, ...]
    cheapest_first: list[tuple[str, Node]]

    def __init__(self, fields: Mapping[str, Node], conditions: Iterable[Condition] = ()) -> None:
        put(self, "fields", dict(fields))
        put(self, "conditions", tuple(conditions))
        put(self, "cheapest_first", sorted(fields.items(), key=lambda pair: has_leaf(pair[1])))

    def _key(self) -> tuple[object, ...]:
        return frozenset(self.fields.items()), frozenset(self.conditions)

    def __reduce__(self) -> tuple[object, ...]:
        return Object, (self.fields, self.conditions)

    def __repr__(self) -> str:
        return f"Object({self.fields!r}, {self.conditions!r})"

    def test_one(self, value: object, root: object) -> Degree:
        data = value if type(value) is dict else fields_of(value)
        if data is None:
            # Only fields need an object. A condition such as `Runs` can also test bare text.
            if self.fields or not self.conditions:
                return False
            data = {}
        least: Degree = True
        for key, field in self.cheapest_first:
            if key not in data or not (degree := field.test(data[key], root)):
                return False
            if degree < least:
                least = degree
        for condition in self.conditions:
            if not (least := min(least, condition.test_one(value, root))):
                return False
        return least

    def parts(self) -> Iterable[Node]:
        return (*self.fields.values(), *self.conditions)

    def for_approval(self, is_negated: bool = False) -> Object:
        fields = {key: field.for_approval(is_negated) for key, field in self.fields.items()}
        return Object(fields, [each.for_approval(is_negated) for each in self.conditions])

    def written(self) -> dict[str, object]:
        return {key: field.written() for key, field in self.fields.items()}

    def wanted(self) -> str:
        wanted = [each.wanted() for each in self.conditions]
        if self.fields or not wanted:
            wanted.insert(0, f"an object with {self.written()!r}")
        return " and ".join(wanted)

    def for_engine(self) -> Object:
        fields = {key: field.for_engine() for key, field in self.fields.items()}
        return Object({key: field for key, field in fields.items() if field is not None})

    @property
    def is_empty(self) -> bool:
        """Whether every object matches."""
        return not self.fields and not self.conditions

    @property
    def judges_call(self) -> bool:
        """Whether it makes sense only on an event that carries a tool call."""
        return any(each.judges_call for each in self.conditions)

    def judges_other_event(self, name: str) -> bool:
        """Whether all its conditions also make sense on this event, which carries no tool call."""
        leaves = (each for each in walk(self) if isinstance(each, Condition) and not each.parts())
        return all(name in each.other_events for each in leaves)

    def with_field(self, key: str, field: Node) -> Object:
        return Object({**self.fields, key: field}, self.conditions)

    def without(self, *keys: str) -> Object:
        kept = {key: field for key, field in self.fields.items() if key not in keys}
        return Object(kept, self.conditions)

    def pinned_texts(self, key: str) -> list[str] | None:
        """The strings that `key` may hold; None if it may hold anything else."""
        if key not in self.fields:
            return None
        options = self.fields[key].options()
        texts = [option.value for option in options if isinstance(option, Text)]
        return texts if len(texts) == len(options) else None


class Exempt(Node):
    """What the user wrapped in `Unchecked`. It matches as `inner` does, and is never refused."""

    __slots__ = ("inner",)
    inner: Node

    def __init__(self, inner: Node) -> None:
        put(self, "inner", inner)

    def _key(self) -> tuple[object, ...]:
        return (self.inner,)

    def test_one(self, value: object, root: object) -> Degree:
        return self.inner.test_one(value, root)

    def for_approval(self, is_negated: bool = False) -> Node:
        return Exempt(self.inner.for_approval(is_negated))

    def written(self) -> object:
        return Unchecked(self.inner.written())

    def wanted(self) -> str:
        return self.inner.wanted()

    def options(self) -> list[Node]:
        return self.inner.options()

    def for_engine(self) -> Node | None:
        return self.inner.for_engine()


class Leaf(Node):
    """A test that users put in a matcher as an object, such as `RegExp(...)` or `Runs(...)`.

    A subclass gives `test_one`, and `_key` for equality and its repr. It overrides `wanted`,
    `found`, `can_match`, `check` and `for_engine` where the defaults do not suit it.
    """

    __slots__ = ()

    def found(self, value: object, root: object) -> str | None:
        """What it saw in `value`, match or not, to follow the word "found". None shows `value`."""
        return None

    def can_match(self, branch: dict[str, Json]) -> bool:
        """Whether a value of this schema may match. The schema has a `const` or one `type`."""
        return True

    def check(self, path: Path) -> None:
        """Raises MatcherError if the leaf may not stand at `path` in a matcher."""

    def for_engine(self) -> Node | None:
        return None


class Condition(Leaf):
    """A leaf that judges a whole object. It matches no call of a tool outside `tools`."""

    __slots__ = ()
    # None stands for every tool.
    tools: tuple[str, ...] | None = None
    # The events with no tool call that it judges too, if a hook names them.
    other_events: tuple[str, ...] = ()
    # The degree that it gives when it cannot tell.
    leaning: Degree = LEANS_YES

    @property
    def judges_call(self) -> bool:
        """Whether the object must be a tool call."""
        return True

    def for_approval(self, is_negated: bool = False) -> Condition:
        raise NotImplementedError


class Regex(Leaf):
    """Searches text, and any other value as JavaScript's `String()` spells it."""

    __slots__ = ("flags", "quick_length", "source")
    source: str
    flags: str | int
    quick_length: float

    def __init__(self, source: str, flags: str | int) -> None:
        put(self, "source", source)
        put(self, "flags", flags)
        put(self, "quick_length", _quick_length(source))

    def search(self, text: str, /) -> object:
        raise NotImplementedError

    def test_one(self, value: object, root: object) -> bool:
        if not isinstance(value, str):
            from hooktypes.matching.jstext import js_text

            value = js_text(value)
        if len(value) > self.quick_length and isinstance(root, Trial):
            from hooktypes.matching.timed_search import search_by

            return search_by(root, self, value)
        return bool(self.search(value))

    def wanted(self) -> str:
        return f"a match for {self.written()!r}"

    def check(self, path: Path) -> None:
        # The engine looks for these pairs in the plain source, escaped or not.
        if any(f"{inner}){outer}" in self.source for inner in "+*?}" for outer in "+*{"):
            cause = f"/{self.source}/ repeats a group that ends in a repeat"
            raise MatcherError("nested-quantifier", cause, path, fix="drop one of the quantifiers")


# This key and value ask for the events of every plugin, and say nothing about the value.
EVERY_PLUGIN = ("plugin", Text("*"))


def _quick_length(source: str) -> float:
    """The length of text that a regex surely searches within about a million steps."""
    # A backreference compares a stretch of the text, so it costs as much as a repeat.
    repeats = sum(map(source.count, ("*", "+", "{", "\\1", "\\2", "\\3", "\\k", "(?P=")))
    if not repeats:
        return float("inf")
    # A repeated group may take exponential time. In verbose mode it is hard to spot.
    if "#" in source or any(")" + mark in "".join(source.split()) for mark in "*+{"):
        return 0
    # The start and each repeat can end anywhere in the text, and each other choice has two ways.
    choices = min(sum(map(source.count, "?|")), 64)
    return float((1e6 / 2**choices) ** (1 / (repeats + 1)))


def any_of(nodes: Iterable[Node]) -> Node:
    """One flat node that matches what any of these does."""
    options = list(dict.fromkeys(option for node in nodes for option in node.options()))
    return options[0] if len(options) == 1 else AnyOf(options)


def walk(node: Node) -> Iterator[Node]:
    """Every object, scalar and leaf of a tree, conditions included."""
    for option in node.options():
        yield option
        for part in option.parts():
            yield from walk(part)


def has_leaf(node: Node) -> bool:
    """Whether testing the tree may take more than comparisons: a regex, or a parser."""
    return any(isinstance(each, Leaf) for each in walk(node))


def fields_of(value: object) -> Mapping[str, object] | None:
    """The keys and values of whatever a matcher reads as an object."""
    if isinstance(value, JsonView):
        return data_of(value)
    if isinstance(value, Mapping):
        return value
    if type(value) in _JSON_TYPES:
        return None
    from hooktypes.schemas.instances import instance_fields

    return instance_fields(value)


def _plain(value: object) -> object:
    if isinstance(value, JsonView):
        return value
    from hooktypes.schemas.instances import plain

    return plain(value)


def elements(nested: list[object] | tuple[object, ...]) -> list[object]:
    """What nested lists hold, found without recursion, so any depth or cycle is safe."""
    found, lists, seen = [], [nested], {id(nested)}
    for items in lists:
        for held in items:
            item = held if type(held) in _JSON_TYPES else _plain(held)
            if not isinstance(item, (list, tuple)):
                found.append(item)
            elif id(item) not in seen:
                seen.add(id(item))
                lists.append(item)
    return found


def as_double(number: float) -> float:
    """JavaScript has no integers, so two large ones may be one number."""
    if -EXACT_INTEGERS <= number <= EXACT_INTEGERS:
        return number
    try:
        return float(number)
    except OverflowError:
        return float("inf" if number > 0 else "-inf")
