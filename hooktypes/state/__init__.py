"""Atoms and their stores. Private: import from `hooktypes`."""

from __future__ import annotations

from collections.abc import Mapping


def address(ref: Mapping[str, str]) -> tuple[str, str]:
    """What a store keeps a value under. A member's id follows `#`, which is in no atom's key."""
    key = f"{ref['key']}#{ref['id']}" if "id" in ref else ref["key"]
    # JSON text may hold half of a surrogate pair, which SQLite cannot.
    return ref["plugin"], key.encode(errors="backslashreplace").decode()
