"""One settings, skill or agent file as a source."""

from dataclasses import replace

from hooktypes.settings import findings
from hooktypes.settings.findings import SettingsError
from hooktypes.settings.model import Provenance, Source, Switch
from hooktypes.settings.reading.document import Document, describe
from hooktypes.settings.reading.entries import EntryReader
from hooktypes.settings.reading.json_text import read_json


def unreadable(origin: Provenance, error: SettingsError) -> Source:
    return Source(origin, problems=(error.finding,), voided_by=error.finding)


def read_settings(origin: Provenance) -> Source:
    try:
        document = read_json(origin.file)
    except SettingsError as error:
        return unreadable(origin, error)
    reader = EntryReader(document, origin)
    reader.read_file()
    disable = _switch(document, reader, "disableAllHooks")
    managed_only = _switch(document, reader, "allowManagedHooksOnly")
    env, plugins = document.value.get("env"), document.value.get("enabledPlugins")
    return replace(
        reader.source(),
        disable_all_hooks=disable,
        allow_managed_hooks_only=managed_only,
        env={name: _as_text(value) for name, value in env.items()} if isinstance(env, dict) else {},
        enabled_plugins={k: bool(on) for k, on in plugins.items()}
        if isinstance(plugins, dict)
        else {},
    )


def _switch(document: Document, reader: EntryReader, key: str) -> Switch | None:
    value = document.value.get(key)
    if isinstance(value, bool):
        return Switch(value, document.line((key,)))
    if key in document.value:
        message = f'"{key}" is {describe(value)}, not a boolean'
        reader.malformed((key,), message, "write true or false", voids=True)
    return None


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else describe(value)


def read_markdown(origin: Provenance) -> Source:
    # PyYAML is slow to import, and many projects have no skills or agents.
    from hooktypes.settings.reading.frontmatter import read_frontmatter

    file = origin.file
    try:
        document = read_frontmatter(file)
    except SettingsError as error:
        return unreadable(origin, error)
    default = file.absolute().parent.name if file.name == "SKILL.md" else file.stem
    reader = EntryReader(document, replace(origin, name=str(document.value.get("name", default))))
    hooks = document.value.get("hooks")
    if hooks is None:
        return reader.source()
    reader.read_events(("hooks",), hooks)
    if origin.kind != "agent" or not origin.plugin or not hooks:
        return reader.source()
    message = "the engine ignores the hooks of an agent that a plugin ships"
    reader.report(("hooks",), findings.MISPLACED, message, "move them to hooks/hooks.json")
    source = reader.source()
    return replace(source, voided_by=source.problems[-1])
