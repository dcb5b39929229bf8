"""Gives a module that a tool loads the packages that its launcher would give it."""

import atexit
import json
import shutil
import site
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from hooktypes.chain.chain import Chain
from hooktypes.loading import Loaded, LoadError, load_for_reading
from hooktypes.requirements.project_packages import borrow_project_packages
from hooktypes.requirements.script_block import ScriptBlock, python_range, script_block
from hooktypes.requirements.uv import UvError, find_uv, run_uv

_NO_HOOKTYPES = "hooktypes; sys_platform == 'never'"
_T = TypeVar("_T")


def load_with_requirements(
    path: str, chain: Callable[[], Chain] = Chain, options: Mapping[str, object] | None = None
) -> Loaded:
    """As `load_for_reading`, with the packages of the module's script block or project."""
    return with_requirements(path, lambda: load_for_reading(path, chain, options))


def with_requirements(path: str, load: Callable[[], _T]) -> _T:
    """Calls `load`. If an import is missing, uv provides the script block's packages."""
    # A malformed block matters only once an import is missing.
    with suppress(LoadError):
        if script_block(Path(path)) is None:
            borrow_project_packages(path)
    try:
        return load()
    except LoadError as error:
        block = script_block(Path(path)) if isinstance(error.__cause__, ImportError) else None
        if block is None or not block.others:
            raise
        if find_uv() is None:
            listed = ", ".join(block.others)
            fix = f"install uv, or install {listed} yourself"
            raise LoadError(error.cause, place=error.place, fix=fix) from error
    site.addsitedir(_temporary_environment(block, Path(path).absolute().parent))
    return load()


def requirements_script(
    dependencies: Iterable[str], block: ScriptBlock | None, folder: str, code: str
) -> str:
    """A script for uv, with `dependencies` and with the block's Python versions and sources.

    `folder` leads from the script to the module, where the block's relative paths start.
    """
    uv = dict(block.uv) if block else {}
    if block and block.sources:
        sources = {name: each for name, each in block.sources.items() if name != "hooktypes"}
        uv["sources"] = _moved(sources, folder)
    # A dependency may itself ask for hooktypes, which must never be taken from an index.
    uv["override-dependencies"] = [*uv.get("override-dependencies", ()), _NO_HOOKTYPES]
    table = {
        "requires-python": python_range(block),
        "dependencies": list(dependencies),
        "tool": {"uv": uv},
    }
    lines = [f"{key} = {_toml(value)}" for key, value in table.items()]
    return "".join(f"# {line}\n" for line in ["/// script", *lines, "///"]) + code


def _temporary_environment(block: ScriptBlock, folder: Path) -> str:
    """Gives the folder of its packages."""
    scratch = tempfile.mkdtemp(prefix="hooktypes-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    script = Path(scratch, "requirements.py")
    code = "import sysconfig; print(sysconfig.get_path('purelib'))"
    script.write_text(requirements_script(block.others, block, str(folder), code), "utf-8")
    arguments = ("run", "--active", "--python", sys.executable, "--script", script)
    try:
        return run_uv(*arguments, folder=folder, environment=Path(scratch, "environment"))
    except UvError as error:
        cause = f"these dependencies cannot be provided: {error}"
        raise LoadError(cause, place=block.place) from None


def _moved(value: object, folder: str) -> object:
    if isinstance(value, list):
        return [_moved(each, folder) for each in value]
    if not isinstance(value, dict):
        return value
    moved = {key: _moved(each, folder) for key, each in value.items()}
    if isinstance(path := value.get("path"), str):
        moved["path"] = Path(folder, path).as_posix()
    return moved


def _toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{_toml(key)} = {_toml(each)}" for key, each in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
