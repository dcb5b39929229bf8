"""Where a script block or a project says that hooktypes comes from, if it says."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hooktypes.loading import LoadError
from hooktypes.requirements.script_block import ScriptBlock, normal_name


def source_in_block(block: ScriptBlock | None, folder: Path) -> str | None:
    """`folder` is the module's."""
    return _source(block.dependencies, block.sources, folder) if block else None


def source_in_project(folder: Path) -> str | None:
    table = project_table(folder)
    project = table.get("project", {})
    groups = {**project.get("optional-dependencies", {}), **table.get("dependency-groups", {})}
    listed = [*project.get("dependencies", ()), *(each for g in groups.values() for each in g)]
    return _source(listed, table.get("tool", {}).get("uv", {}).get("sources", {}), folder)


def project_table(folder: Path) -> dict[str, Any]:
    path = folder / "pyproject.toml"
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise LoadError(f"not TOML: {error}", place=str(path), fix="correct it") from None


def _source(listed: Iterable[object], sources: Mapping[str, Any], folder: Path) -> str | None:
    """A requirement of the form `hooktypes @ URL`."""
    source = sources.get("hooktypes", {})
    match source:
        case {"path": str(path)}:
            url = Path(os.path.abspath(folder / path)).as_uri()
        case {"git": str(repository)}:
            version = source.get("rev") or source.get("tag") or source.get("branch")
            url = f"git+{repository.removeprefix('git+')}" + (f"@{version}" if version else "")
            url += f"#subdirectory={source['subdirectory']}" if "subdirectory" in source else ""
        case {"url": str(url)}:
            pass
        case _:
            own = (str(each) for each in listed if normal_name(str(each)) == "hooktypes")
            url = next((each.partition("@")[2].strip() for each in own if "@" in each), "")
    return f"hooktypes @ {url}" if url else None
