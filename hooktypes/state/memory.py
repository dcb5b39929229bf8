"""The state of a chain that lives in one process."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


def address(ref: Mapping[str, str]) -> tuple[str, str]:
    return ref["plugin"], f"{ref['key']}#{ref['id']}" if "id" in ref else ref["key"]


class MemoryState:
    """Serves `state.get` and `state.set`. Version 0 means that nothing is stored."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], tuple[str, int]] = {}

    def get(self, ref: Mapping[str, str]) -> dict[str, Any]:
        text, version = self._values.get(address(ref), ("", 0))
        return {"value": json.loads(text), "version": version} if version else {"version": 0}

    def set(
        self, ref: Mapping[str, str], value: object, options: Mapping[str, int] | None = None
    ) -> dict[str, Any]:
        version = self._values.get(address(ref), ("", 0))[1]
        if (options or {}).get("ifVersion", version) != version:
            return {"isSet": False, "version": version}
        self._values[address(ref)] = json.dumps(value), version + 1
        return {"isSet": True, "version": version + 1}
