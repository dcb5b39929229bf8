"""Puts a mod together: the user's files, the generated ones, and the copy of hooktypes."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hooktypes.chain.budgets import Budgets
from hooktypes.installing.mods.build.main import CONTRACT, generate
from hooktypes.installing.mods.carried import carried_files
from hooktypes.installing.mods.folder import File, digest, write_plugin
from hooktypes.installing.mods.own_files import own_files
from hooktypes.loading import LoadError, manifest_above
from hooktypes.requirements.providing import load_with_requirements
from hooktypes.settings.json_edits import JsonText
from hooktypes.settings.reading.json_text import parse_json

_MANIFEST, _HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
_REGISTER = "./register.js"


@dataclass(frozen=True)
class Built:
    """What a build tells its user."""

    calls: list[str]
    packages: list[str]
    taken: list[str]
    left_out: list[str]


def build(
    module: Path,
    out: Path,
    *,
    name: str | None,
    python: str | None,
    included: Iterable[Path],
    budgets: Budgets,
) -> Built:
    """Raises LoadError or SettingsError, and has then written nothing."""
    loaded = load_with_requirements(str(module)).vet()
    own = own_files(module, included, out)
    is_in_place = out.resolve() == own.root.resolve()
    files = {path: _copy_of(file) for path, file in own.files.items()}
    manifest = _manifest(module, name or loaded.plugin.name)
    carried, requirements = carried_files(module, own.name_of(module), own.files.values())
    code = [files[path].data for path in sorted(files) if path not in (_MANIFEST, _HOOKS)]
    settings = {"python": python, "build": digest(b"\0".join(code))}
    generated, record = generate(loaded, manifest, settings, budgets)
    _point_to_contract(manifest, generated)
    if clash := min(files.keys() & {*generated, *carried}, default=None):
        raise LoadError(
            f"a mod has its own {clash}", place=str(own.files[clash]), fix="rename this file"
        )
    merged = {
        _MANIFEST: _with_keys(own.files.get(_MANIFEST), manifest),
        _HOOKS: _with_keys(own.files.get(_HOOKS), _hooks_file(own.files.get(_HOOKS))),
    }
    if module.name.encode() in merged[_HOOKS]:
        text = f"an entry in {_HOOKS} names {module.name}, so its hooks may run twice; take it out"
        warnings.warn(text, stacklevel=2)
    if is_in_place:
        files = {path: file for path, file in files.items() if own.files[path] != own.root / path}
    files |= {path: File(data) for path, data in (generated | carried).items()}
    files |= {path: File(data, is_users=is_in_place) for path, data in merged.items()}
    record |= {"module": own.name_of(module), "source": own.source, "requirements": requirements}
    write_plugin(out, files, record)
    taken = {path.removeprefix(f"{own.source}/").partition("/")[0] for path in own.files}
    told = ([], []) if is_in_place else (sorted(taken), own.left_out)
    return Built(record["calls"], requirements["module"], *told)


def _copy_of(file: Path) -> File:
    return File(file.read_bytes(), is_executable=bool(os.stat(file).st_mode & 0o100))


def _manifest(module: Path, name: str) -> dict[str, Any]:
    own = manifest_above(str(module))[1]
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "plugin"
    usual = {"name": plain, "version": "0.1.0", "description": f"The Python hooks of {module.name}"}
    return (own or usual) | {"name": name if name == own.get("name") else plain}


def _point_to_contract(manifest: dict[str, Any], generated: dict[str, bytes]) -> None:
    """A manifest names one file of types. If the user has their own, that stays."""
    if manifest.get("types") == f"./{CONTRACT}":
        del manifest["types"]
    if CONTRACT in generated and manifest.setdefault("types", f"./{CONTRACT}") != f"./{CONTRACT}":
        del generated[CONTRACT]
        warnings.warn(f"declare the plugin's atoms in {manifest['types']} yourself", stacklevel=2)


def _hooks_file(own: Path | None) -> dict[str, Any]:
    """The plugin's hooks.json, which may hold classic hooks too."""
    hooks = dict(parse_json(own, own.read_text("utf-8-sig")).value) if own else {}
    if hooks.get("modules") not in (None, [], [_REGISTER]):
        raise LoadError(
            "the plugin has a hooks module already, and the engine loads only one",
            place=str(own),
            fix="build the Python hooks as a plugin of their own",
        )
    return hooks | {"modules": [_REGISTER]}


def _with_keys(own: Path | None, wanted: Mapping[str, object]) -> bytes:
    """The JSON object `wanted`, laid out as the user's file is."""
    text = own.read_bytes().decode("utf-8-sig") if own else "{}\n"
    editor, present = JsonText(text), json.loads(text)
    for key in present:
        if key not in wanted or present[key] != wanted[key]:
            editor.remove((key,))
    for key, value in wanted.items():
        if key not in present or present[key] != value:
            editor.append((), value, key)
    return editor.text.encode()
