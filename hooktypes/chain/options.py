"""A plugin's options: its manifest's `userConfig`, with defaults filled in."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from typing import Any

from hooktypes.events.frozen import Frozen, thaw, view_of


class PluginOptions(Frozen):
    """Read-only strings, numbers, booleans and string lists, by attribute or by key."""

    _declared: Collection[str] = ()

    def _attribute(self, name: str) -> Any:
        is_unset = name in self._declared and name not in self._data
        return None if is_unset else super()._attribute(name)


def _fits(value: object, field: Mapping[str, Any]) -> bool:
    if isinstance(value, list):
        return field.get("multiple", not field) and all(isinstance(one, str) for one in value)
    kind = {bool: "boolean", int: "number", float: "number", str: "string"}.get(type(value))
    if not field or kind is None:
        return kind is not None
    if kind == "number" and not field.get("min", value) <= value <= field.get("max", value):
        return False
    return kind == option_kind(field) and not field.get("multiple")


def option_kind(field: Mapping[str, Any]) -> str:
    return str(field["type"]) if field.get("type") in ("number", "boolean") else "string"


def resolve_options(given: Mapping[str, object], user_config: Mapping[str, Any]) -> PluginOptions:
    """Raises ValueError, by name, for an option that is missing or of the wrong type."""
    values = {key: value for key, value in thaw(given).items() if value is not None}
    for key, field in user_config.items():
        # The engine reads a value outside a field's choices as unset.
        is_stale = isinstance(values.get(key), str) and "options" in field
        if is_stale and values[key] not in field["options"]:
            del values[key]
        if "default" in field:
            values.setdefault(key, field["default"])
        if field.get("required") and values.get(key, "") in ("", []):
            raise ValueError(f"the required option {key!r} has no value; set it or add a default")
    for key, value in values.items():
        if not _fits(value, field := user_config.get(key, {})):
            wanted = "list of strings" if field.get("multiple") else option_kind(field)
            bounds = "".join(f", {end} {field[end]}" for end in ("min", "max") if end in field)
            wanted = wanted + bounds if field else "string, number, boolean or list of strings"
            raise ValueError(f"the option {key!r} must be a {wanted}; got a {type(value).__name__}")
    options = view_of(PluginOptions, values)
    options.__dict__["_declared"] = user_config.keys()
    return options


def placeholders(user_config: Mapping[str, Any]) -> dict[str, object]:
    """A value that fits, for each required option that has no default."""
    found: dict[str, object] = {}
    for key, field in user_config.items():
        if field.get("required") and "default" not in field:
            by_kind = {"number": field.get("min", field.get("max", 1)), "boolean": False}
            value = by_kind.get(option_kind(field), field.get("options", [key])[0])
            found[key] = [value] if field.get("multiple") else value
    return found


def options_in(environment: Mapping[str, str], user_config: Mapping[str, Any]) -> dict[str, object]:
    """The values that the engine hands to a plugin's command hooks."""
    found: dict[str, object] = {}
    for key, field in user_config.items():
        spelt = "".join(c if c.isascii() and c.isalnum() else "_" for c in key).upper()
        text = environment.get(f"CLAUDE_PLUGIN_OPTION_{spelt}")
        if not text:
            continue
        found[key] = text.split(",") if field.get("multiple") else text
        if option_kind(field) != "string":
            try:
                found[key] = json.loads(text)
            except ValueError:
                raise ValueError(f"the option {key!r} is not a {option_kind(field)}") from None
    return found
