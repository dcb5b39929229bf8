"""How a store names the value that `api.state` asks for."""

from __future__ import annotations

from collections.abc import Mapping


def address(ref: Mapping[str, str]) -> tuple[str, str]:
    """The plugin and the key. A member's id follows after `#`, which is in no atom's key."""
    key = f"{ref['key']}#{ref['id']}" if "id" in ref else ref["key"]
    # JSON text may hold half of a surrogate pair, which SQLite cannot.
    return ref["plugin"], key.encode(errors="backslashreplace").decode()
