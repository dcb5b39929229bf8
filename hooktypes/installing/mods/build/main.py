"""Generates the files by which the engine runs a hooks module, and the record of its hooks."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hooktypes.analysis.hooks.atom_uses import atom_uses
from hooktypes.analysis.hooks.scan import scan
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.mod.record import FORMAT, digest, fingerprint, traits
from hooktypes.installing.mods.build.contract import contract
from hooktypes.installing.mods.build.script import register_js
from hooktypes.installing.mods.build.survey import calls_of, refuse_unserved
from hooktypes.installing.mods.build.variants import BuiltHook, built_hooks
from hooktypes.loading import Loaded, LoadError, no_hook

SCRIPT = "hooks/register.js"
CONTRACT = "types/index.d.ts"
_BRIDGE = Path(__file__).parents[3] / "hosts" / "mod" / "plugin"
_PLACES = re.compile(r'^  \{"id": ".*?"|"build": "\w*"', re.MULTILINE)


def generate(
    loaded: Loaded, manifest: Mapping[str, Any], settings: Mapping[str, object], budgets: Budgets
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The files by their paths in the plugin, and the record. `settings` go to the bridge."""
    assert loaded.module is not None
    hooks = built_hooks(loaded, manifest.get("userConfig", {}))
    if not hooks:
        raise no_hook(loaded.module)
    plugin = loaded.plugin
    plugin.name, plugin.hooks = manifest["name"], [form for hook in hooks for form in hook.forms]
    for form in plugin.hooks:
        refuse_unserved(form)
    atoms = atom_uses(plugin)
    calls = calls_of(plugin.hooks, atoms)
    known = {"name": plugin.name, "hookMs": budgets.hook_ms, "catchMs": budgets.catch_ms}
    script = register_js({"outline": "", **known, **settings}, hooks, calls)
    outline = _outline(script)
    texts = {SCRIPT: script.replace('"outline": ""', f'"outline": "{outline}"', 1)}
    refs = [ref for call in ("state.get", "state.set") for ref in calls.literals.get(call, ())]
    own = [use.atom for use in atoms if use.is_own]
    if own or any(ref[0] == plugin.name for ref in refs):
        try:
            texts[CONTRACT] = contract(
                plugin.name, own, [key for owner, key in refs if owner == plugin.name]
            )
        except TypeError as error:
            raise LoadError(str(error)) from None
    files = {path: text.encode() for path, text in texts.items()}
    files |= {f"hooks/{path.name}": path.read_bytes() for path in _BRIDGE.glob("*.*")}
    record = {
        "format": FORMAT,
        "budgets": [
            ms if math.isfinite(ms) else None for ms in (budgets.hook_ms, budgets.catch_ms)
        ],
        "calls": sorted(calls.names),
        "outline": outline,
        "hooks": [
            {
                "id": hook.id,
                "name": hook.forms[0].name,
                "traits": sorted(set(map(traits, hook.forms))),
                "varying": sorted(hook.varying),
                "clauses": sorted({fingerprint(clause, hook.varying) for clause in hook.clauses}),
                "isRequired": _is_guard(hook) and not manifest.get("userConfig"),
            }
            for hook in hooks
        ],
        "guards": any(map(_is_guard, hooks)),
    }
    return files, record


def _is_guard(hook: BuiltHook) -> bool:
    return any(scan(form).fails_closed for form in hook.forms)


def _outline(script: str) -> str:
    """A digest of what the engine is told, which stays the same when the hooks' lines move."""
    return digest(_PLACES.sub("", script).encode())
