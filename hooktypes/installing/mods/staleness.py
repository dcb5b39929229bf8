"""Tells whether a built mod is out of date. Lines that have only moved do not make it so."""

import math
from pathlib import Path

from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.mod.record import (
    Record,
    digest,
    hooks_as_built,
    read_record,
    whole_record,
)
from hooktypes.installing.mods.build.main import SCRIPT, generate
from hooktypes.installing.mods.carried import carried_files
from hooktypes.installing.mods.main import Mod, manifest_of
from hooktypes.loading import SOURCES, LoadError
from hooktypes.requirements.providing import load_with_requirements


def why_stale(out: Path, mod: Mod) -> str | None:
    """How the folder differs from the mod that a build would write now."""
    try:
        record = whole_record(out)
    except LoadError as error:
        return f"{error.place}: {error.cause}"
    if _without_lines(record) != _without_lines(mod.record):
        return "its hooks, calls, files or settings are not those that it was built with"
    for name, file in sorted(mod.files.items()):
        path = out / name
        # The record's outline stands for the script, which names lines.
        if name != SCRIPT and not (
            path.is_file() and digest(path.read_bytes()) == digest(file.data)
        ):
            return f"{name} would change"
    return None


def _without_lines(record: Record) -> Record:
    hooks = [each | {"id": None} for each in record["hooks"] if isinstance(each, dict)]
    return record | {"hooks": hooks, "files": None}


def changed_original(root: Path, record: Record) -> Path | None:
    """A file of the project that has changed since the build copied it."""
    for name, way in record.get("copies", {}).items():
        original = root / (way or "")
        if original.is_file() and digest(original.read_bytes()) != record["files"].get(name):
            return original.resolve()
    return None


def fault_against_source(root: Path) -> tuple[str, str] | None:
    """The place and the cause, if the mod's Python is not what its JavaScript was made for.

    It runs the module, so it needs a process of its own.
    """
    record = read_record(root) or {}
    module = root / record["module"]
    try:
        loaded = load_with_requirements(str(module))
    except LoadError:
        return None  # That is a fault of the module, which is reported as one.
    try:
        hooks_as_built(loaded.plugin.hooks, record)
        budgets = Budgets(*(ms or math.inf for ms in record["budgets"]))
        settings = {"python": record["python"], "build": ""}
        fresh = generate(loaded, manifest_of(module, loaded.plugin.name), settings, budgets)[1]
        needs = carried_files(module, record["module"], map(Path, SOURCES))[1]["hooktypes"]
    except LoadError as error:
        return error.place, error.cause
    if any(fresh[key] != record[key] for key in ("outline", "calls")):
        return str(module), "its hooks or their calls on api have changed since the mod was built"
    if needs and not record["requirements"]["hooktypes"]:
        return str(module), "it needs packages that it did not when the mod was built"
    return None
