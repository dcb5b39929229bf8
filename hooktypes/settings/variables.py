"""The variables that the engine gives a handler, and where it expands them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from hooktypes.settings.model import CommandHandler, HttpHandler, Provenance

PLUGIN_VARIABLES = ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA")

_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")

_HEADER_VARIABLE = re.compile(r"\$(?:\{([A-Z_][A-Z0-9_]*)\}|([A-Z_][A-Z0-9_]*))")


def folder_variables(origin: Provenance, project: Path | None, home: Path) -> dict[str, str]:
    folders = {"CLAUDE_PROJECT_DIR": project, "CLAUDE_PLUGIN_ROOT": origin.root}
    if origin.kind == "plugin":
        name = re.sub(r"[^\w-]", "-", f"{origin.name}@{origin.marketplace or 'inline'}")
        folders["CLAUDE_PLUGIN_DATA"] = home / ".claude" / "plugins" / "data" / name
    return {name: os.path.abspath(folder) for name, folder in folders.items() if folder}


def unavailable_variable(handler: CommandHandler) -> str | None:
    """Return a plugin's variable that is used outside a plugin. The engine refuses that."""
    available = folder_variables(handler.origin, None, Path())
    missing = (name for name in PLUGIN_VARIABLES if name not in available)
    return next((name for name in missing if f"${{{name}}}" in handler.label), None)


def expanded(text: str, variables: Mapping[str, str]) -> str:
    """Fill in `$NAME` and `${NAME}` as a shell does, but leave unknown names as they are."""
    return _VARIABLE.sub(lambda found: variables.get(found[1] or found[2], found[0]), text)


def exec_argv(handler: CommandHandler, folders: Mapping[str, str]) -> list[str]:
    """Return the words of a handler with `args`. Only braced folder variables are replaced."""
    words = (handler.command, *(handler.args or ()))
    return [_VARIABLE.sub(lambda found: folders.get(found[1], found[0]), word) for word in words]


def header_variables(value: str) -> list[str]:
    return [braced or bare for braced, bare in _HEADER_VARIABLE.findall(value)]


def expanded_headers(handler: HttpHandler, environ: Mapping[str, str]) -> dict[str, str]:
    allowed = {name: environ.get(name, "") for name in handler.allowed_env_vars}

    def expand(value: str) -> str:
        value = _HEADER_VARIABLE.sub(lambda found: allowed.get(found[1] or found[2], ""), value)
        return re.sub(r"[\r\n\0]", "", value)

    return {name: expand(value) for name, value in handler.headers.items()}
