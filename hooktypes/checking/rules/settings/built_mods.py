"""Built mods whose files are damaged, or older than the files that they were made from."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from hooktypes.checking.rules.examples import Files, file
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration


def _mod(**record: object) -> Files:
    files = file("mod/.claude-plugin/plugin.json", '{"name": "mod"}')
    return files | file("mod/hooks/hooktypes.json", json.dumps({"format": 3, **record}))


class DamagedMod(Rule, code="HT250"):
    """A file that `build` generated is missing or cut off, or the build did not finish."""

    wrong = _mod(files={"hooks/bridge.js": "…"}) | file("mod/hooks/bridge.js", "// Runs each")
    right = file("mod/hooks/bridge.js", "// ...", "// End of the generated file.")


class StaleMod(Rule, code="HT251"):
    """A mod's source has changed in a way that only a new build brings into effect.

    Comments and moved lines do not count. In a plugin that was built in place, neither does an edit
    to a hook's body that makes no new call on `api`.
    """

    wrong = _mod(copies={"words.txt": "../words.txt"}) | file("words.txt", "new")
    wrong |= file("mod/words.txt", "old")
    right = file("mod/words.txt", "new")


@check(Configuration)
def _built_mods(configuration: Configuration) -> Iterator[Finding]:
    plugins = {source.origin.plugin for source in configuration.sources}
    for root in (Path(os.path.abspath(plugin)) for plugin in plugins if plugin):
        if any(root.glob("hooks/hooktypes[._]*")):
            yield from _faults_in(root)


def _faults_in(root: Path) -> Iterator[Finding]:
    # These need the chain, which is slow to import, and most plugins are no mods of ours.
    from hooktypes.hosts.mod.record import BUILD_AGAIN, whole_record
    from hooktypes.installing.mods.staleness import changed_original
    from hooktypes.loading import LoadError

    try:
        record = whole_record(root)
    except LoadError as error:
        yield DamagedMod(error.cause, error.fix).at(Path(error.place), 1)
        return
    if original := changed_original(root, record):
        message = f"the mod in {root.name} runs with another version of this file"
        yield StaleMod(message, BUILD_AGAIN).at(original, 1)
