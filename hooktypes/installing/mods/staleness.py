"""Tells whether a built mod is out of date. Lines that have only moved do not make it so."""

import ast
import math
from contextlib import suppress
from pathlib import Path

from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.mod.record import (
    Record,
    digest,
    hooks_as_built,
    whole_record,
)
from hooktypes.importing import SOURCES
from hooktypes.installing.mods.build.main import SCRIPT, generate
from hooktypes.installing.mods.carried import carried_files
from hooktypes.installing.mods.main import Mod, manifest_of
from hooktypes.loading import LoadError
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.requirements.script_block import normal_name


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
    """A file of the project whose copy in the mod no longer means the same."""
    for name, way in record.get("copies", {}).items():
        original, copy = root / (way or ""), root / name
        if original.is_file() and not (copy.is_file() and _meaning(original) == _meaning(copy)):
            return original.resolve()
    return None


def _meaning(file: Path) -> str:
    data = file.read_bytes()
    with suppress(SyntaxError, ValueError):
        if file.suffix == ".py":
            return ast.dump(ast.parse(data))
    return digest(data)


def fault_against_source(root: Path, record: Record) -> LoadError | None:
    """How the mod's Python differs from what its JavaScript and its library were made for.

    It runs the module, so it needs a process of its own.
    """
    module = root / record["module"]
    try:
        loaded = load_with_requirements(str(module))
    except LoadError:
        return None  # That is a fault of the module, which is reported as one.
    try:
        hooks_as_built(loaded.plugin.hooks, record)
        budgets = Budgets(*(ms or math.inf for ms in record["budgets"]))
        settings = {"python": record["python"], "build": ""}
        manifest = manifest_of(module, loaded.plugin.name)
        fresh = generate(loaded, manifest, settings, budgets)[1]
        library, needs = carried_files(module, record["module"], map(Path, SOURCES))
    except LoadError as error:
        return error
    has_packages = {*map(normal_name, record["requirements"]["hooktypes"])}.issuperset
    if any(fresh[key] != record[key] for key in ("outline", "calls")):
        cause = "its hooks or their calls on api have changed since the mod was built"
    elif library.keys() - record["files"] or not has_packages(map(normal_name, needs["hooktypes"])):
        cause = "it uses a part of hooktypes that the mod does not carry"
    else:
        return None
    return LoadError(cause, place=str(module))
