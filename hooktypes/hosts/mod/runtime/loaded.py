"""A built mod's hooks, loaded, with all else that its exchanges share."""

import math
import os
from functools import partial

from hooktypes.chain.budgets import Budgets
from hooktypes.chain.chain import Chain
from hooktypes.chain.hook import Hook
from hooktypes.hosts.mod.record import FORMAT, hooks_as_built, read_record
from hooktypes.hosts.watchdog import Watchdog
from hooktypes.loading import LoadError, load
from hooktypes.ui.callbacks import Controls


class LoadedMod:
    chain: Chain
    calls: list[str]
    hooks: dict[str, Hook]

    def __init__(self, root: str) -> None:
        self._root = self._source = os.path.abspath(root)
        self.controls, self.watchdog = Controls(), Watchdog()

    async def load(self, options: dict[str, object]) -> None:
        record = read_record(self._root)
        if record is None:
            raise LoadError(f"{self._root}: not a whole plugin; run `hooktypes build` again")
        if record["format"] != FORMAT:
            cause = f"this mod was built in format {record['format']}, which no longer runs"
            raise LoadError(cause, place=self._root, fix="run `hooktypes build` again")
        self._source = os.path.join(self._root, record["source"])
        budgets = Budgets(*(ms or math.inf for ms in record["budgets"]))
        module = os.path.join(self._root, record["module"])
        loaded = load(module, options=options, chain=partial(Chain, budgets=budgets))
        await loaded.chain.loaded()
        self.chain, self.calls = loaded.chain, record["calls"]
        self.hooks = hooks_as_built(loaded.vet().plugin, record)

    def in_authors_terms(self, text: str) -> str:
        """Names each file as it is in the author's own folder, which is the one to edit."""
        return text.replace(os.path.join(self._source, ""), "")

    def longest_budget_ms(self) -> float:
        own = (hook.budget_ms or 0 for hook in self.hooks.values())
        return max(self.chain.budgets.hook_ms, self.chain.budgets.catch_ms, *own)
