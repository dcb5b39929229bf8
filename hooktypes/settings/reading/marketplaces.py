"""A marketplace's list of plugins, and the hooks that its entries give them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hooktypes.settings import findings
from hooktypes.settings.findings import Finding, SettingsError
from hooktypes.settings.model import Provenance, Source
from hooktypes.settings.reading.document import Document, KeyPath, describe
from hooktypes.settings.reading.entries import EntryReader
from hooktypes.settings.reading.files import unreadable
from hooktypes.settings.reading.json_text import read_json
from hooktypes.settings.reading.plugins import MANIFEST, read_plugin

MARKETPLACE = Path(".claude-plugin", "marketplace.json")
_COMPONENTS = ("hooks", "commands", "agents", "skills")


@dataclass(frozen=True)
class Listing:
    """One entry of a marketplace. `folder` is None for a plugin that lives elsewhere."""

    document: Document
    path: KeyPath
    entry: Mapping[str, object]
    folder: Path | None

    @property
    def name(self) -> str:
        return str(self.entry.get("name"))


def read_marketplace(root: Path) -> tuple[Source, list[Listing]]:
    """The problems of the list itself, and its entries."""
    origin = Provenance(root / MARKETPLACE, "plugin")
    try:
        document = read_json(origin.file)
    except SettingsError as error:
        return unreadable(origin, error), []
    # Each entry's own reader would report the repeated keys again.
    reader, document = EntryReader(document, origin), replace(document, repeated=())
    entries, metadata = document.value.get("plugins"), document.value.get("metadata")
    if not isinstance(entries, list):
        fault = f"{describe(entries)}, not a list" if "plugins" in document.value else "missing"
        message = f'"plugins" is {fault}, so no plugin can be installed'
        reader.report(("plugins",), findings.UNREADABLE, message, 'write "plugins": [...]')
        return reader.source(), []
    base = metadata.get("pluginRoot") if isinstance(metadata, dict) else None
    listings = []
    for index, entry in enumerate(entries):
        if isinstance(entry, dict):
            path, folder = ("plugins", index), _folder(root, base, entry.get("source"))
            if folder and not os.path.isdir(folder):
                message = f"the plugin's folder {describe(entry['source'])} does not exist"
                fix = "give its path from the folder that holds .claude-plugin"
                reader.report((*path, "source"), findings.UNREADABLE, message, fix)
                folder = None
            listings.append(Listing(document, path, entry, folder))
    return reader.source(), listings


def _folder(root: Path, base: object, source: object) -> Path | None:
    if not isinstance(source, str) or ":" in source:
        return None
    # Only a bare name is looked for under `pluginRoot`.
    is_bare = isinstance(base, str) and not source.startswith(".")
    return Path(os.path.normpath(root / str(base) / source if is_bare else root / source))


def read_listed_plugin(listing: Listing, folder: Path, marketplace: str | None) -> list[Source]:
    """The hooks of the plugin in `folder`, as the engine has them when it comes from this entry."""
    origin = Provenance(listing.document.file, "plugin", listing.name, folder, marketplace)
    reader, own = EntryReader(listing.document, origin), read_plugin(folder, marketplace)
    hooks, path = listing.entry.get("hooks"), (*listing.path, "hooks")
    has_manifest = os.path.lexists(folder / MANIFEST)
    is_conflict = any(listing.entry.get(key) for key in _COMPONENTS)
    if has_manifest and is_conflict and listing.entry.get("strict") is False:
        message = f'with "strict": false, {listing.name} may not have a plugin.json too'
        fix = 'remove "strict", or the plugin\'s .claude-plugin/plugin.json'
        reader.report(
            (*listing.path, "strict"), findings.VOIDED, f"{message}, so it never loads", fix
        )
    if isinstance(hooks, dict):
        reader.read_events(path, hooks)
        # The entry replaces the plugin's own hooks: event by event if it has a manifest, else all.
        own = [_replaced(source, listing, hooks if has_manifest else None) for source in own]
    elif hooks and not _names_standard_file(hooks):
        message = "the engine loads no hooks file that a marketplace's entry names"
        reader.report(path, findings.MISPLACED, message, "move those hooks to hooks/hooks.json")
    listed = reader.source()
    if not listed.handlers and not listed.problems:
        return own
    return [*(replace(each, voided_by=each.voided_by or listed.voided_by) for each in own), listed]


def _names_standard_file(hooks: object) -> bool:
    return isinstance(hooks, str) and os.path.normpath(hooks) == os.path.join("hooks", "hooks.json")


def _replaced(source: Source, listing: Listing, events: Mapping[str, object] | None) -> Source:
    """`source` without its handlers on these events; with None, without any."""
    lost = {each.group for each in source.handlers if events is None or each.event in events}
    place = f"{listing.document.file}:{listing.document.line((*listing.path, 'hooks'))}"
    problems = [
        Finding(
            *(source.origin.file, group.line, findings.MISPLACED, "error"),
            f"these {group.event} hooks are replaced by the marketplace's at {place}",
            "keep the plugin's hooks in one of the two files",
        )
        for group in lost
    ]
    kept = tuple(each for each in source.handlers if each.group not in lost)
    return replace(source, handlers=kept, problems=(*source.problems, *sorted(problems)))
