"""The fields that the objects of one class may have, and the checks against them."""

from __future__ import annotations

from hooktypes.events.frozen import thaw
from hooktypes.matching.values import Unchecked
from hooktypes.schemas.schema import admits, branches, is_open
from hooktypes.schemas.validate import likeness, member_misfit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from hooktypes.catalog import Catalog
    from hooktypes.events.frozen import JsonObject
    from hooktypes.schemas.schema import Schema


class Layout:
    """The schemas of the class called `name`. Each of its objects fits one of `members`."""

    def __init__(self, name: str, catalog: Catalog, members: list[Schema]) -> None:
        self.name, self.catalog, self.members = name, catalog, members
        self.fields = merged_fields(members)

    def json_key(self, name: str) -> str:
        """The key that a Python name stands for: `from_` is "from"."""
        if name in self.fields or not name.endswith("_"):
            return name
        from keyword import iskeyword

        return name[:-1] if name[:-1] in self.fields or iskeyword(name[:-1]) else name

    def changed(self, data: JsonObject, changes: Mapping[str, object]) -> JsonObject:
        """A copy of `data` with the changes. None takes an optional field out."""
        data = dict(data)
        for name, value in changes.items():
            key = name if name in data else self.json_key(name)
            if key not in data and not isinstance(value, Unchecked):
                self.check_key(key)
            data[key] = thaw(value)
            if value is None and key in self.fields and not self._takes_null(key):
                del data[key]
        return data

    def _takes_null(self, key: str) -> bool:
        options = branches(self.fields[key], self.catalog.lookup)
        is_required = any(key in member.get("required", ()) for member in self.members)
        return any(admits(option, None) and bool(option or is_required) for option in options)

    def check_key(self, key: str) -> None:
        """Raises TypeError unless some member can have `key`."""
        if key not in self.fields and not any(map(is_open, self.members)):
            from hooktypes.matching.suggest import hint

            raise TypeError(f"{self.name} has no field {key!r}.{hint(key, self.fields)}")

    def check(self, data: JsonObject, keys: Collection[str]) -> None:
        """Raises TypeError unless `keys` of `data` fit some member."""
        members = self.members
        if len(members) > 1:
            members = sorted(members, key=lambda member: -likeness(member, data))
            keys = data
        first = None
        for member in members:
            misfit = member_misfit(member, data, keys, self.catalog.lookup)
            if misfit is None:
                return
            first = first or misfit
        from hooktypes.matching.diagnose import misfit_text

        raise TypeError(f"{self.name}: {misfit_text(first or ((), [], data))}")


def merged_fields(members: list[Schema]) -> dict[str, Schema | bool]:
    """Every field of the members, each with all that it may hold."""
    if len(members) == 1:
        return dict(members[0].get("properties", {}))
    options: dict[str, list[Schema | bool]] = {}
    for member in members:
        for key, declared in member.get("properties", {}).items():
            if declared not in options.setdefault(key, []):
                options[key].append(declared)
    return {key: each[0] if len(each) == 1 else {"anyOf": each} for key, each in options.items()}
