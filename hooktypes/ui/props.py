"""Checks an element's props against the catalogue."""

from __future__ import annotations

from collections.abc import Mapping

from hooktypes.events.frozen import thaw
from hooktypes.matching.diagnose import declared_keys, misfit_text
from hooktypes.matching.errors import brief
from hooktypes.matching.suggest import hint
from hooktypes.schemas.schema import branches, items
from hooktypes.schemas.validate import misfit
from hooktypes.ui.rules import Node, TreeError, check_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.schemas.schema import Lookup, Schema

_NO_HANDLE_YET = {"plugin": "", "handle": 0}
_PLAIN_TYPES = {"string": str, "boolean": bool, "number": int, "integer": int}


class Props:
    """The props of one kind of element."""

    def __init__(self, element: str, entry: Node, lookup: Lookup) -> None:
        self._element, self._lookup = element, lookup
        declared = branches(entry["props"], lookup)[0]
        self._schemas: dict[str, Schema] = declared["properties"]
        self._callbacks: Mapping[str, Node] = entry["callbacks"]
        self._required = [
            *declared.get("required", ()),
            *(name for name, callback in self._callbacks.items() if callback["required"]),
        ]
        # A tree is built anew for each redraw, so the usual values are checked by one look-up:
        # (prop, type) where any value of the type fits, and (prop, type, value) for a constant.
        self._fitting: set[tuple[object, ...]] = {
            (name, type(one["const"]), one["const"])
            if "const" in one
            else (name, _PLAIN_TYPES.get(one.get("type", "")))
            for name, schema in self._schemas.items()
            for one in branches(schema, lookup)
        }

    def spell_required(self) -> str:
        return ", ".join(f"{name}=..." for name in self._required)

    def node(self, given: Mapping[str, object]) -> Node:
        """The element with these props, and no children yet. Raises TreeError."""
        props: Node = {}
        node: Node = {"type": self._element, "props": props}
        for name, value in given.items():
            if name not in self._schemas and name not in self._callbacks:
                # As in JSX, any element takes a key, and one that has no use for it drops it.
                if name == "key" and isinstance(value, str | None):
                    continue
                known = [*self._schemas, *self._callbacks]
                raise TreeError(f"{self._element} has no prop {name!r}.{hint(name, known)}")
            if value is None or (value is False and (name, bool, True) in self._fitting):
                continue
            if name in self._callbacks:
                node.setdefault("callbacks", {})[name] = self._function(name, value)
                node["press"] = _NO_HANDLE_YET
            else:
                (node if name == "hover" else props)[name] = self._value(name, value)
        for name in self._required:
            if given.get(name) is None:
                raise TreeError(f"{self._element} needs {self.spell_required()}; {name} is missing")
        return node

    def _function(self, name: str, value: object) -> object:
        if not callable(value):
            raise TreeError(
                f"{self._element}'s {name} must be a function, but found {brief(value)}; "
                f"write {name}=lambda: ..."
            )
        return value

    def _value(self, name: str, value: object) -> object:
        kind = type(value)
        if isinstance(value, str):
            check_text(value, f"{self._element}'s {name}")
        if (name, kind) in self._fitting or (kind is str and (name, kind, value) in self._fitting):
            return value
        plain = thaw(value, copy=True)
        self._check_keys(name, self._schemas[name], plain)
        if found := misfit(self._schemas[name], plain, self._lookup, (name,)):
            raise TreeError(f"{self._element}: {misfit_text(found)}")
        return plain

    def _check_keys(self, name: str, schema: Schema | bool, value: object) -> None:
        """Refuses a misspelt key of `hover`, of an option or of a picture's source."""
        options = branches(schema, self._lookup)
        if isinstance(value, list):
            for each in value:
                self._check_keys(name, {"anyOf": [items(option) for option in options]}, each)
        elif isinstance(value, dict) and (known := declared_keys(options)):
            for key in value.keys() - known:
                raise TreeError(f"{self._element}'s {name} has no {key!r}.{hint(key, known)}")
