"""Reads the comment in which a Python file lists its own dependencies (PEP 723)."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hooktypes.loading import LoadError

_START = re.compile(r"^# /// script$", re.MULTILINE)
_BLOCK = re.compile(r"^# /// script\n((?:#(?: .*)?\n)*)# ///$", re.MULTILINE)


@dataclass(frozen=True)
class ScriptBlock:
    place: str
    dependencies: tuple[str, ...]
    requires_python: str | None
    # The `[tool.uv]` table, whose `sources` say which dependencies are not from the usual index.
    uv: dict[str, Any]

    @property
    def sources(self) -> dict[str, Any]:
        return {normal_name(name): each for name, each in self.uv.get("sources", {}).items()}

    @property
    def others(self) -> list[str]:
        """The dependencies other than hooktypes itself."""
        return [each for each in self.dependencies if normal_name(each) != "hooktypes"]


def normal_name(requirement: str) -> str:
    """The distribution that a requirement names, as indexes spell it."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def script_block(module: Path) -> ScriptBlock | None:
    """Raises LoadError for a malformed block. A file that cannot be read has none."""
    try:
        text = module.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return None
    # uv would not see a block with trailing spaces, but it is only ever given a copy.
    text = "".join(f"{line.rstrip()}\n" for line in text.split("\n"))
    start = _START.search(text)
    if start is None:
        return None
    line = text.count("\n", 0, start.start()) + 1
    place, found = f"{module}:{line}", _BLOCK.match(text, start.start())
    if found is None:
        fix = "start each of its lines with `# `, and end it with `# ///`"
        raise LoadError("this script block is malformed", place=place, fix=fix)
    try:
        table = tomllib.loads(re.sub(r"(?m)^# ?", "", found[1]))
    except tomllib.TOMLDecodeError as error:
        raise LoadError(
            f"the script block is not TOML: {error}", place=place, fix="correct it"
        ) from None
    listed, tools = table.get("dependencies", []), table.get("tool", {})
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise LoadError("dependencies is not a list of strings", place=place, fix="correct it")
    uv = tools.get("uv", {}) if isinstance(tools, dict) else {}
    return ScriptBlock(place, tuple(listed), table.get("requires-python"), uv)


def python_range(block: ScriptBlock | None) -> str:
    """The versions of Python that suit both hooktypes and the module."""
    own = block.requires_python if block else None
    return ">=3.11" if own in (None, ">=3.11") else f">=3.11,{own}"
