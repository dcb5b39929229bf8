"""A built mod's hooks, loaded, with all else that its exchanges share."""

import math
import os
from functools import partial

import hooktypes
from hooktypes.chain.budgets import Budgets
from hooktypes.chain.chain import Chain
from hooktypes.chain.hook import Hook
from hooktypes.hosts.mod.record import BUILD_AGAIN, FORMAT, hooks_as_built, whole_record
from hooktypes.hosts.mod.runtime.channel import Message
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

    async def load(self, order: Message) -> None:
        """`order` has the options, and the ids and the outline that the running JavaScript has."""
        record = whole_record(self._root)
        if record["format"] != FORMAT:
            raise LoadError("its own copy of hooktypes is gone", place=self._root, fix=BUILD_AGAIN)
        if order["outline"] != record["outline"]:
            cause = "the mod was built again, with other hooks than the engine has loaded"
            raise LoadError(cause, fix=f"run /reload-plugins, or {BUILD_AGAIN}")
        self._source = os.path.join(self._root, record["source"])
        budgets = Budgets(*(ms or math.inf for ms in record["budgets"]))
        module = os.path.join(self._root, record["module"])
        try:
            loaded = load(module, options=order["load"], chain=partial(Chain, budgets=budgets))
        except LoadError as error:
            if not _is_for_want_of_library(error.__cause__):
                raise
            cause = "this uses a part of hooktypes that the mod did not use when it was built"
            raise LoadError(cause, place=error.place, fix=BUILD_AGAIN) from error
        await loaded.chain.loaded()
        self.chain, self.calls = loaded.chain, record["calls"]
        hooks = hooks_as_built(loaded.vet().plugin.hooks, record)
        self.hooks = {order["ids"][number]: hook for number, hook in hooks.items()}

    def in_authors_terms(self, text: str) -> str:
        """Names each file as it is in the author's own folder, which is the one to edit."""
        return text.replace(os.path.join(self._source, ""), "")

    def longest_budget_ms(self) -> float:
        own = (hook.budget_ms or 0 for hook in self.hooks.values())
        return max(self.chain.budgets.hook_ms, self.chain.budgets.catch_ms, *own)


def _is_for_want_of_library(error: BaseException | None) -> bool:
    if isinstance(error, ModuleNotFoundError):
        return (error.name or "").startswith("hooktypes.")
    # `import *` passes over the names that this copy lacks.
    lacking = vars(hooktypes)["_HOMES"].keys() - hooktypes.__all__
    return isinstance(error, NameError) and error.name in lacking
