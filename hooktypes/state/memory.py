"""The state of a chain that lives in one process."""

from __future__ import annotations

import json
import threading

from hooktypes.state import address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hooktypes.matching.values import Json


class MemoryState:
    """Serves `state.get` and `state.set` to any thread. Version 0 means that nothing is stored."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], tuple[str, int]] = {}
        self._writing = threading.Lock()

    def get(self, ref: Mapping[str, str]) -> dict[str, Json]:
        text, version = self._values.get(address(ref), ("", 0))
        return {"value": json.loads(text), "version": version} if version else {"version": 0}

    def set(
        self, ref: Mapping[str, str], value: object, options: Mapping[str, int] | None = None
    ) -> dict[str, Json]:
        with self._writing:
            version = self._values.get(address(ref), ("", 0))[1]
            if (options or {}).get("ifVersion", version) != version:
                return {"isSet": False, "version": version}
            self._values[address(ref)] = json.dumps(value), version + 1
        return {"isSet": True, "version": version + 1}
