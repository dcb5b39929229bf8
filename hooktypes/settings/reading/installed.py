"""The plugins that the engine has installed, from its own records in the user's folder."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from hooktypes.settings.findings import SettingsError
from hooktypes.settings.model import Provenance, Source
from hooktypes.settings.reading.files import unreadable
from hooktypes.settings.reading.json_text import read_json
from hooktypes.settings.reading.marketplaces import Listing, read_marketplace
from hooktypes.settings.reading.plugins import MANIFEST


@dataclass(frozen=True)
class InstalledPlugin:
    folder: Path
    marketplace: str
    listing: Listing | None = None


class InstalledPlugins:
    """`problems` has a source for each record that cannot be read."""

    def __init__(self, user_folder: Path) -> None:
        self.problems: list[Source] = []
        self._skills = user_folder / "skills"
        folder = Path(os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or user_folder / "plugins")
        self._installs = _object(self._read(folder / "installed_plugins.json").get("plugins"))
        self._marketplaces = self._read(folder / "known_marketplaces.json")
        self._listings: dict[str, dict[str, Listing]] = {}

    def _read(self, file: Path) -> Mapping[str, object]:
        try:
            return read_json(file).value if os.path.lexists(file) else {}
        except SettingsError as error:
            self.problems.append(unreadable(Provenance(file, "user"), error))
            return {}

    def enabled(
        self, switches: Mapping[str, bool], folders: list[Path]
    ) -> Iterator[InstalledPlugin]:
        """`switches` is the merged `enabledPlugins`, and `folders` the session's and its root."""
        for key in filter(switches.get, switches):
            name, _, marketplace = key.rpartition("@")
            record = _object(self._marketplaces.get(marketplace))
            listing = self._listed(marketplace, record).get(name)
            # A plugin of a marketplace on this disk is read where it lies, and not from its copy.
            is_local = _object(record.get("source")).get("source") in ("directory", "file")
            folder = listing.folder if listing and is_local else None
            if folder := folder or self._copy(key, folders):
                yield InstalledPlugin(folder, marketplace, listing)
        for manifest in sorted(self._skills.glob(f"*/{MANIFEST.as_posix()}")):
            folder = manifest.parents[1]
            if switches.get(f"{folder.name}@skills-dir", True):
                yield InstalledPlugin(folder, "skills-dir")

    def _listed(self, marketplace: str, record: Mapping[str, object]) -> dict[str, Listing]:
        if marketplace not in self._listings:
            root = record.get("installLocation")
            listings = read_marketplace(Path(root))[1] if isinstance(root, str) else []
            self._listings[marketplace] = {each.name: each for each in listings}
        return self._listings[marketplace]

    def _copy(self, key: str, folders: list[Path]) -> Path | None:
        """The folder of the install that is for this project, or else of the one for all."""
        installs = self._installs.get(key)
        # Version 1 of the record had one install for each plugin, and no list.
        records = list(map(_object, installs if isinstance(installs, list) else [installs]))
        own = [
            each for at in folders for each in records if _is_folder(each.get("projectPath"), at)
        ]
        for record in own + [each for each in records if "projectPath" not in each]:
            if isinstance(folder := record.get("installPath"), str) and os.path.isdir(folder):
                return Path(folder)
        return None


def _is_folder(path: object, folder: Path) -> bool:
    return isinstance(path, str) and os.path.isdir(path) and os.path.samefile(path, folder)


def _object(value: object) -> Mapping[str, object]:
    return value if isinstance(value, dict) else {}
