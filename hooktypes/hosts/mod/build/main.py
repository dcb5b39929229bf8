"""Makes every file of a mod from a hooks module."""

import json
import math
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hooktypes.analysis.atom_uses import atom_uses
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.mod.build.contract import contract
from hooktypes.hosts.mod.build.script import register_js
from hooktypes.hosts.mod.build.sources import sources_of
from hooktypes.hosts.mod.build.survey import calls_of, refuse_unserved
from hooktypes.hosts.mod.build.variants import built_hooks
from hooktypes.hosts.mod.record import FORMAT, fingerprint
from hooktypes.loading import LoadError, load_for_reading, manifest_above

_RUNTIME = Path(__file__).parents[1] / "plugin"
_CONTRACT = "types/index.d.ts"
# These name files of the user's own plugin, which a mod does not take along.
_COMPONENTS = (
    "hooks",
    "commands",
    "agents",
    "skills",
    "outputStyles",
    "mcpServers",
    "lspServers",
    "types",
    "icon",
)


def build(
    module: Path,
    *,
    name: str | None,
    python: str | None,
    included: Iterable[Path],
    budgets: Budgets,
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The plugin's files by their paths, and its record."""
    loaded = load_for_reading(str(module))
    manifest = _manifest(module, name or loaded.plugin.name)
    hooks = built_hooks(loaded, manifest.get("userConfig", {}))
    if not hooks:
        raise LoadError(f"{module}: register adds no hook; call on(pattern, hook) inside it")
    plugin = loaded.plugin
    plugin.name, plugin.hooks = manifest["name"], [form for hook in hooks for form in hook.forms]
    for form in plugin.hooks:
        refuse_unserved(form)
    atoms = atom_uses(plugin)
    calls = calls_of(plugin.hooks, atoms)
    settings = {
        "name": plugin.name,
        "python": python,
        "hookMs": budgets.hook_ms,
        "catchMs": budgets.catch_ms,
    }
    texts = {"hooks/hooks.json": _json({"modules": ["./register.js"]})}
    texts["hooks/register.js"] = register_js(settings, hooks, calls)
    refs = [ref for call in ("state.get", "state.set") for ref in calls.literals.get(call, ())]
    own = [use.atom for use in atoms if use.is_own]
    if own or any(ref[0] == plugin.name for ref in refs):
        manifest["types"] = f"./{_CONTRACT}"
        try:
            texts[_CONTRACT] = contract(
                plugin.name, own, [key for owner, key in refs if owner == plugin.name]
            )
        except TypeError as error:
            raise LoadError(str(error)) from None
    texts[".claude-plugin/plugin.json"] = _json(manifest)
    files = {path: text.encode() for path, text in texts.items()}
    files |= {f"hooks/{path.name}": path.read_bytes() for path in _RUNTIME.glob("*.*")}
    files |= {f"python/{path}": data for path, data in sources_of(module, included).items()}
    record = {
        "format": FORMAT,
        "module": f"python/{module.name}",
        "budgets": [
            ms if math.isfinite(ms) else None for ms in (budgets.hook_ms, budgets.catch_ms)
        ],
        "calls": sorted(calls.names),
        "hooks": {
            hook.id: {
                "varying": sorted(hook.varying),
                "clauses": sorted({fingerprint(clause, hook.varying) for clause in hook.clauses}),
            }
            for hook in hooks
        },
    }
    return files, record


def _manifest(module: Path, name: str) -> dict[str, Any]:
    own = manifest_above(str(module))[1]
    for key in own.keys() & _COMPONENTS:
        warnings.warn(f"the manifest's {key!r} is left out of the mod", stacklevel=2)
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "plugin"
    usual = {"name": plain, "version": "0.1.0", "description": f"The Python hooks of {module.name}"}
    kept = {key: value for key, value in own.items() if key not in _COMPONENTS}
    return usual | kept | {"name": name if name == own.get("name") else plain}


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"
