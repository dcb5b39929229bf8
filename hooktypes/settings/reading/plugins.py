"""A plugin's `hooks/hooks.json`, its manifest's `hooks`, and the files that this names."""

import os
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from hooktypes.settings import findings
from hooktypes.settings.findings import SettingsError
from hooktypes.settings.model import Provenance, Source
from hooktypes.settings.reading.document import KeyPath, describe
from hooktypes.settings.reading.entries import EntryReader
from hooktypes.settings.reading.files import unreadable
from hooktypes.settings.reading.json_text import read_json

MANIFEST = Path(".claude-plugin", "plugin.json")
STANDARD_HOOKS = Path("hooks", "hooks.json")


def plugin_around(path: Path) -> Path | None:
    """The nearest folder above with a manifest. What lies in `.claude` is no part of a plugin."""
    folders = takewhile(lambda folder: folder.name != ".claude", path.parents)
    return next((folder for folder in folders if os.path.lexists(folder / MANIFEST)), None)


def read_plugin(root: Path, marketplace: str | None = None) -> list[Source]:
    origin = Provenance(root / MANIFEST, "plugin", root.resolve().name, root, marketplace)
    files = [root / STANDARD_HOOKS] if os.path.lexists(root / STANDARD_HOOKS) else []
    sources = []
    if os.path.lexists(origin.file):
        manifest, named = _read_manifest(origin, root)
        origin, files, sources = manifest.origin, files + named, [manifest]
    fatal = sources[0].voided_by if sources else None
    distinct = {os.path.realpath(file): file for file in files}.values()
    sources[:0] = [read_hooks_file(replace(origin, file=file)) for file in distinct]
    # A hooks file that does not parse is lost alone; a malformed guard takes the plugin with it.
    problems = (problem for source in sources for problem in source.problems)
    fatal = fatal or next((p for p in problems if p.code == findings.VOIDED), None)
    return [replace(source, voided_by=source.voided_by or fatal) for source in sources]


def read_hooks_file(origin: Provenance) -> Source:
    try:
        reader = EntryReader(read_json(origin.file), origin)
    except SettingsError as error:
        return unreadable(origin, error)
    reader.read_file()
    return reader.source()


def _read_manifest(origin: Provenance, root: Path) -> tuple[Source, list[Path]]:
    try:
        document = read_json(origin.file)
    except SettingsError as error:
        return unreadable(origin, error), []
    reader = EntryReader(
        document, replace(origin, name=str(document.value.get("name", origin.name)))
    )
    hooks = document.value.get("hooks", [])
    entries: dict[KeyPath, object] = {("hooks",): hooks}
    if isinstance(hooks, list):
        entries = {("hooks", index): entry for index, entry in enumerate(hooks)}
    files = []
    for path, entry in entries.items():
        if isinstance(entry, dict):
            reader.read_events(path, entry)
        elif not isinstance(entry, str) or not entry.startswith("./"):
            message = f'"hooks" holds {describe(entry)}, not an object or a path starting with ./'
            reader.malformed(path, message, 'write a path such as "./extra.json"', voids=True)
        elif os.path.normpath(entry).split(os.sep)[0] == "..":
            message = f'"{entry}" is outside the plugin'
            reader.malformed(path, message, "move the file into the plugin", voids=False)
        elif os.path.exists(root / entry):
            files.append(root / entry)
        else:
            message = f'the hooks file "{entry}" does not exist'
            reader.report(
                path, findings.UNREADABLE, message, "give its path from the plugin's folder"
            )
    return reader.source(), files
