"""How a store names the value that `api.state` asks for."""

from __future__ import annotations

from collections.abc import Mapping


def address(ref: Mapping[str, str]) -> tuple[str, str]:
    """The plugin and the key. A member's id follows after `#`, which is in no atom's key."""
    return ref["plugin"], f"{ref['key']}#{ref['id']}" if "id" in ref else ref["key"]
