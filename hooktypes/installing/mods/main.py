"""Puts a mod together: the user's files, the generated ones, and the copy of hooktypes."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hooktypes.catalog import find_above
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.mod.record import END_MARK, Record, digest
from hooktypes.installing.mods.build.main import CONTRACT, generate
from hooktypes.installing.mods.carried import carried_files
from hooktypes.installing.mods.folder import File
from hooktypes.installing.mods.own_files import HOOKS, OwnFiles, own_files
from hooktypes.installing.mods.start_check import with_start_check, without_start_check
from hooktypes.loading import LoadError, manifest_above
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.settings.json_edits import JsonText
from hooktypes.settings.reading.json_text import parse_json

_MANIFEST = ".claude-plugin/plugin.json"
_REGISTER = "./register.js"


@dataclass(frozen=True)
class Mod:
    """All that a build writes, and what it tells its user."""

    files: dict[str, File]
    record: Record
    version: str | None
    taken: list[str]
    left_out: list[str]


def put_together(
    module: Path,
    out: Path,
    *,
    name: str | None,
    python: str | None,
    included: Iterable[Path],
    budgets: Budgets,
) -> Mod:
    """Writes nothing. Raises LoadError or SettingsError."""
    loaded = load_with_requirements(str(module)).vet()
    own = own_files(module, included, out)
    is_in_place = out.resolve() == own.root.resolve()
    copies = {path: _copy_of(file) for path, file in own.files.items()}
    manifest = manifest_of(module, name or loaded.plugin.name)
    code = [copies[path].data for path in sorted(copies) if path not in (_MANIFEST, HOOKS)]
    settings = {"python": python, "build": digest(b"\0".join(code))}
    generated, record = generate(loaded, manifest, settings, budgets)
    python_files = [*own.files.values(), *(own.withheld if is_in_place else ())]
    carried, requirements = carried_files(module, own.name_of(module), python_files)
    _point_to_contract(manifest, generated)
    generated = {path: _marked(path, data) for path, data in (generated | carried).items()}
    # In a plugin whose record was lost, the files of the last build look like the user's.
    for path in copies.keys() & generated.keys():
        if generated[path].startswith(copies[path].data) or _is_generated(copies[path].data):
            del copies[path]
    if clash := min(copies.keys() & generated.keys(), default=None):
        place = str(own.files[clash])
        raise LoadError(f"a mod has its own {clash}", place=place, fix="rename this file")
    scripts = [path for path in generated if path.endswith(".js") and record["guards"]]
    hooks = _hooks_file(own.files.get(HOOKS), scripts, is_in_place)
    merged = {
        _MANIFEST: _with_keys(own.files.get(_MANIFEST), manifest),
        HOOKS: _with_keys(own.files.get(HOOKS), hooks),
    }
    _warn(module, merged[HOOKS], [] if is_in_place else own.withheld)
    copies = {
        path: file
        for path, file in copies.items()
        if path not in merged and not (is_in_place and own.files[path] == own.root / path)
    }
    files = copies | {path: File(data) for path, data in generated.items()}
    files |= {path: File(data, is_users=is_in_place) for path, data in merged.items()}
    record |= {"module": own.name_of(module), "source": own.source, "python": python}
    record |= {"requirements": requirements, "copies": _originals(own, copies, out)}
    taken = {path.removeprefix(f"{own.source}/").partition("/")[0] for path in own.files}
    told = ([], []) if is_in_place else (sorted(taken), own.left_out)
    return Mod(files, record, manifest.get("version"), *told)


def _copy_of(file: Path) -> File:
    mode = os.stat(file).st_mode
    return File(file.read_bytes(), mode & (0o777 if mode & 0o100 else 0o666) | 0o600)


def _marked(path: str, data: bytes) -> bytes:
    comment = {".js": "//", ".py": "#"}.get(Path(path).suffix)
    return data + f"{comment} {END_MARK}\n".encode() if comment else data


def _is_generated(data: bytes) -> bool:
    return data.rstrip().endswith(END_MARK.encode())


def _originals(own: OwnFiles, copies: Iterable[str], out: Path) -> dict[str, str | None]:
    """The way from the mod to each original, by which `check` finds a build that is out of date.

    It is given only within one project, since a mod holds no path of its author's machine.
    """
    repository = find_above(str(own.root), ".git")
    project = (Path(repository).parent if repository else own.root).resolve()
    start = out.resolve()
    if not start.is_relative_to(project):
        return dict.fromkeys(sorted(copies))
    places = {name: own.files[name].parent.resolve() / own.files[name].name for name in copies}
    return {
        name: Path(os.path.relpath(place, start)).as_posix() if project in place.parents else None
        for name, place in sorted(places.items())
    }


def _warn(module: Path, hooks_file: bytes, withheld: list[Path]) -> None:
    if module.name.encode() in hooks_file:
        text = f"an entry in {HOOKS} names {module.name}, so its hooks may run twice; take it out"
        warnings.warn(text, stacklevel=2)
    for file in dict.fromkeys(withheld):
        cause = "git ignores it, or it is a link to a file that stays behind"
        warnings.warn(
            f"{file} was left out: {cause}; name it with --include to share it", stacklevel=2
        )


def manifest_of(module: Path, name: str) -> dict[str, Any]:
    """A lone module gets no version, so that the engine updates it with each commit."""
    own = manifest_above(str(module))[1]
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "plugin"
    usual = {"name": plain, "description": f"The Python hooks of {module.name}"}
    return (own or usual) | {"name": name if name == own.get("name") else plain}


def _point_to_contract(manifest: dict[str, Any], generated: dict[str, bytes]) -> None:
    """A manifest names one file of types. If the user has their own, that stays."""
    if manifest.get("types") == f"./{CONTRACT}":
        del manifest["types"]
    if CONTRACT in generated and manifest.setdefault("types", f"./{CONTRACT}") != f"./{CONTRACT}":
        del generated[CONTRACT]
        warnings.warn(f"declare the plugin's atoms in {manifest['types']} yourself", stacklevel=2)


def _hooks_file(own: Path | None, checked_scripts: list[str], is_in_place: bool) -> dict[str, Any]:
    """The plugin's hooks.json, which may hold classic hooks too."""
    hooks = dict(parse_json(own, _text_of(own)).value) if own else {}
    if hooks.get("modules") not in (None, [], [_REGISTER]):
        raise LoadError(
            "the plugin has a hooks module already, and the engine loads only one",
            place=str(own),
            fix="build the Python hooks as a plugin of their own",
        )
    if isinstance(before := hooks.get("hooks", {}), dict):
        events = without_start_check(before)
        # Entries that the user wrote are theirs, and a build adds to them only in a copy.
        if checked_scripts and not (is_in_place and events):
            events = with_start_check(events, checked_scripts)
        if events != before:
            hooks = {key: each for key, each in (hooks | {"hooks": events}).items() if each != {}}
    return hooks | {"modules": [_REGISTER]}


def _text_of(own: Path | None) -> str:
    """An empty file holds nothing to lose, so it is filled like a new one."""
    text = own.read_bytes().decode("utf-8-sig") if own else ""
    return text if text.strip() else "{}\n"


def _with_keys(own: Path | None, wanted: Mapping[str, object]) -> bytes:
    """The JSON object `wanted`, laid out as the user's file is."""
    text = _text_of(own)
    editor, present = JsonText(text), json.loads(text)
    for key in present:
        if key not in wanted or present[key] != wanted[key]:
            editor.remove((key,))
    for key, value in wanted.items():
        if key not in present or present[key] != value:
            editor.append((), value, key)
    return editor.text.encode()
