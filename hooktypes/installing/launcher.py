"""The shell script that an entry starts. It finds the environment, or sets one up.

It is a shell script because a second start of Python would double a hook's time.
"""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from hooktypes.installing.packages import (
    own_requirement,
    packages_for,
    portable_requirement,
    sharing_warnings,
)
from hooktypes.installing.target import Target
from hooktypes.requirements.script_block import python_range, script_block
from hooktypes.requirements.sources import project_table, source_in_block, source_in_project
from hooktypes.requirements.uv import HOME_FOLDERS
from hooktypes.safe_writing import write_file

_TEMPLATE = Path(__file__).with_name("launcher.sh")


@dataclass
class Launcher:
    """The launcher's files by their paths, with None for one that must not exist."""

    files: dict[Path, str | None]
    warnings: list[str] = field(default_factory=list)

    @property
    def changed(self) -> list[Path]:
        return [path for path, text in self.files.items() if _text_of(path) != text]

    def write(self) -> None:
        for path in self.changed:
            text = self.files[path]
            if text is None:
                path.unlink()
            else:
                write_file(path, os.fsencode(text), new_mode=0o600 if _is_own(path) else 0o666)

    def hide_own_files(self) -> None:
        """Their folder ignores itself, so git shows nothing of it after the launcher has gone."""
        own = [path for path, text in self.files.items() if text and _is_own(path)]
        self.files = {path.with_name(".gitignore"): "*\n" for path in own} | self.files


def launcher_for(target: Target, source: str | None) -> Launcher:
    """`source` is the requirement that installs hooktypes, if the user named one."""
    block, earlier = script_block(target.path), _settings_in(target.launcher)
    project = uv_project_of(target) if target.scope == "project" and not block else None
    named = source_in_project(target.project / project) if project else None
    if named := named or source_in_block(block, target.path.parent):
        named = portable_requirement(named, target)
    hooktypes = source or named or own_requirement(target, earlier.get("hooktypes"))
    packages, local = packages_for(target, block)
    venv = _venv(target, project, earlier.get("venv"))
    listed = "".join(f" {shlex.quote(each)}" for each in packages)
    settings = {
        "name": target.launcher.stem,
        "kind": "script" if block else "uv-project" if project else "plain",
        "venv": venv,
        "pythons": python_range(block),
        "hooktypes": hooktypes,
        "packages": listed,
        "install": target.install_command,
    }
    # A shared launcher is in .claude/hooktypes/. The others keep to their own folder.
    lines = ["root=${0%/*/*/*}" if target.scope == "project" else "root=${0%/*}"]
    lines += [f"{name}={shlex.quote(value)}" for name, value in settings.items()]
    at_home = " ".join(f'"$HOME/{folder}/uv"' for folder in HOME_FOLDERS)
    parts = {"SETTINGS": "\n".join(lines), "UV_AT_HOME": at_home, "PACKAGES": listed}
    text = re.sub("@([A-Z_]+)@", lambda name: parts[name[1]], _TEMPLATE.read_text("utf-8"))
    folder = target.launcher.parent
    launcher = Launcher(
        {
            folder / ".gitignore": "*\n" if target.scope == "local" else "local/\n",
            folder / ".gitattributes": "*.sh text eol=lf\n",
            target.own_file("path"): _note_text(target, venv),
            target.launcher: text,
        }
    )
    if target.scope == "project":
        launcher.warnings += sharing_warnings(hooktypes, [] if project else local)
    return launcher


def remove_launcher(target: Target, keeping: Collection[Path] = ()) -> None:
    """Takes away the launcher and its environment, and the folder with the last launcher."""
    folder, own = target.launcher.parent, target.own_file("*")
    target.launcher.unlink(missing_ok=True)
    for path in set(own.parent.glob(own.name)).difference(keeping):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for each, pattern in ((own.parent, "[!.]*"), (folder, "*.sh")):
        if not any(each.glob(pattern)):
            for file in (".gitignore", ".gitattributes"):
                (each / file).unlink(missing_ok=True)
            with suppress(OSError):
                each.rmdir()


def _is_own(path: Path) -> bool:
    return path.parent.name == "local"


def installed_program() -> Path | None:
    """The `hooktypes` program of this environment."""
    for folder in (sysconfig.get_path("scripts"), os.path.dirname(sys.argv[0])):
        if folder and (found := shutil.which("hooktypes", path=folder)):
            return Path(found).absolute()
    return None


def uv_project_of(target: Target) -> str | None:
    """The path from the root to the nearest project around the module, if uv manages that."""
    for folder in target.path.parents:
        inside = target.inside_project(folder)
        if inside is None:
            break
        if (folder / "pyproject.toml").is_file():
            is_made_by_uv = "\nuv = " in (_text_of(folder / ".venv" / "pyvenv.cfg") or "")
            table = project_table(folder)
            has_signs = "uv" in table.get("tool", ()) or (is_made_by_uv and "project" in table)
            return inside if has_signs or (folder / "uv.lock").is_file() else None
    return None


def _venv(target: Target, uv_project: str | None, earlier: str | None) -> str:
    """The path from the launcher's `root` to the environment that is made if there is none."""
    if target.scope != "project":
        return f"local/{target.launcher.stem}.venv"
    if uv_project:
        return Path(uv_project, ".venv").as_posix()
    # A teammate may run `install` from the launcher's own environment, which is not the project's.
    is_launchers = _is_own(Path(sys.prefix)) and Path(sys.prefix).suffix == ".runtime"
    own = (
        None if is_launchers or sys.prefix == sys.base_prefix else target.inside_project(sys.prefix)
    )
    return own or earlier or ".venv"


def _note_text(target: Target, venv: str) -> str | None:
    """Names this environment for this machine, unless the launcher would find it anyway."""
    program = installed_program()
    if program is None:
        return None
    is_found = target.scope == "project" and target.inside_project(program.parents[1]) == venv
    # Being on PATH now is not enough: the engine may be started from another shell, or an IDE.
    return None if is_found else f"{program.parents[1]}\n"


def _settings_in(launcher: Path) -> dict[str, str]:
    pairs = re.findall(r"(?m)^(hooktypes|venv)=('[^'\n]*'|[^'\s]*)$", _text_of(launcher) or "")
    return {name: value.strip("'") for name, value in pairs}


def _text_of(path: Path) -> str | None:
    return os.fsdecode(path.read_bytes()) if path.is_file() else None
