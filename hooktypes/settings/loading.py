"""Finds the files that hold hooks. A faulty file becomes a finding, never an exception."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from hooktypes.engine_folders import MANAGED_FOLDER
from hooktypes.settings.model import Configuration, Kind, Provenance, Source
from hooktypes.settings.places import (
    files_not_read,
    folders_above,
    project_files,
    repository_root,
    settings_path,
    user_folder,
)
from hooktypes.settings.reading.files import read_markdown, read_settings
from hooktypes.settings.reading.installed import InstalledPlugins
from hooktypes.settings.reading.marketplaces import (
    MARKETPLACE,
    Listing,
    read_listed_plugin,
    read_marketplace,
)
from hooktypes.settings.reading.plugins import (
    MANIFEST,
    STANDARD_HOOKS,
    plugin_around,
    read_hooks_file,
    read_plugin,
)

MANAGED_FILE = Path(MANAGED_FOLDER, "managed-settings.json")

_MARKDOWN: dict[str, Kind] = {
    "skills/*/SKILL.md": "skill",
    "commands/**/*.md": "skill",
    "agents/**/*.md": "agent",
}


def is_plugin(folder: Path) -> bool:
    return os.path.lexists(folder / MANIFEST) or os.path.lexists(folder / STANDARD_HOOKS)


def is_marketplace(folder: Path) -> bool:
    return os.path.lexists(folder / MARKETPLACE)


def load_project(
    project: Path,
    *,
    home: Path | None = None,
    managed: Path | None = MANAGED_FILE,
    settings: Iterable[Path] = (),
    plugins: Iterable[Path] = (),
    project_only: bool = False,
    installed: bool = False,
) -> Configuration:
    """What a session that starts in the folder `project` reads.

    `project_only` omits the user's and the managed files, but for a switch in them that turns the
    project's hooks off. `installed` adds the plugins that are installed and enabled.
    """
    own_home = home or Path.home()
    own = project_files(project, own_home)
    # In the home folder, the project's file is the user's.
    found = [Provenance(settings_path("user", project, home), "user"), *own]
    origins = [origin for origin in found if os.path.lexists(origin.file)]
    origins += [Provenance(file, "flag") for file in settings]
    if managed:
        files = [managed, *sorted(managed.with_suffix(".d").glob("[!.]*.json"))]
        origins += [Provenance(file, "managed") for file in files if os.path.lexists(file)]
    sources = [read_settings(origin) for origin in _once_each(origins)]
    if project_only:
        sources = list(_only_the_projects(sources, own[0].file))
    named = list(plugins)
    if installed:
        sources += _installed_sources(sources, project, home, named)
    for plugin in named:
        sources += _plugin_sources(plugin)
    folders = [project / ".claude"]
    if not project_only:
        above = [folder / ".claude" for folder in folders_above(project, own_home)]
        folders = [user_folder(home), *folders, *above]
    markdown = _once_each(origin for folder in folders for origin in _markdown_in(folder))
    not_read = tuple(map(read_settings, files_not_read(project, own_home)))
    return Configuration((*sources, *map(read_markdown, markdown)), project, own_home, not_read)


def _only_the_projects(sources: list[Source], shared_file: Path) -> Iterator[Source]:
    for source in sources:
        origin, switches = (
            source.origin,
            (source.disable_all_hooks, source.allow_managed_hooks_only),
        )
        is_shared = os.path.realpath(origin.file) == os.path.realpath(shared_file)
        if is_shared or origin.kind not in ("user", "managed"):
            yield source
        elif not source.voided_by and any(switch and switch.on for switch in switches):
            yield replace(source, handlers=(), problems=())


def _installed_sources(
    settings: list[Source], project: Path, home: Path | None, named: list[Path]
) -> list[Source]:
    live = (source for source in settings if not source.voided_by)
    switches = {key: on for source in live for key, on in source.enabled_plugins.items()}
    records, known = InstalledPlugins(user_folder(home)), {*map(os.path.realpath, named)}
    folders = [project, repository_root(project, home or Path.home()) or project]
    return records.problems + [
        source
        for plugin in records.enabled(switches, folders)
        if os.path.realpath(plugin.folder) not in known
        for source in _plugin_sources(plugin.folder, plugin.listing, plugin.marketplace)
    ]


def load_marketplace(folder: Path) -> tuple[Configuration, list[tuple[Path, Configuration]]]:
    """The list of plugins itself, and each plugin on it that lies in the same repository."""
    own, listings = read_marketplace(folder)
    plugins = [
        (each.folder, Configuration(tuple(_plugin_sources(each.folder, each)), None, Path.home()))
        for each in listings
        if each.folder
    ]
    return Configuration((own,), None, Path.home()), plugins


def load_plugin(
    folder: Path, *, project: Path | None = None, home: Path | None = None
) -> Configuration:
    return Configuration(tuple(_plugin_sources(folder)), project, home or Path.home())


def load_file(
    file: Path, *, project: Path | None = None, home: Path | None = None
) -> Configuration:
    """One file of any kind. A manifest brings the plugin's hooks files with it."""
    origin = origin_of(file, home)
    if origin.plugin and file.name == MANIFEST.name:
        sources = read_plugin(origin.plugin)
    elif origin.kind == "plugin":
        sources = [read_hooks_file(origin)]
    else:
        sources = [(read_markdown if file.suffix.lower() == ".md" else read_settings)(origin)]
    folder = None if origin.plugin else _claude_folder(file)
    if folder and folder.resolve() != user_folder(home).resolve():
        project = folder.parent
    return Configuration(tuple(sources), project, home or Path.home())


def origin_of(file: Path, home: Path | None = None) -> Provenance:
    """The kind of a file, from its path. JSON with no other meaning is a `--settings` file."""
    path = Path(os.path.abspath(file))
    plugin = plugin_around(path)
    if path.suffix.lower() == ".md":
        folders = [parent.name for parent in path.parents if parent.name in ("commands", "agents")]
        skill = path.name == "SKILL.md" or folders[:1] == ["commands"]
        return Provenance(file, "skill" if skill else "agent", plugin=plugin)
    if path.name == MANAGED_FILE.name:
        return Provenance(file, "managed")
    if path.resolve() == (user_folder(home) / "settings.json").resolve():
        return Provenance(file, "user")
    if path.name == "settings.local.json":
        return Provenance(file, "local")
    if path.parts[-2:] == (".claude", "settings.json"):
        return Provenance(file, "project")
    if not plugin and path.name == STANDARD_HOOKS.name:
        plugin = path.parent.parent if path.parent.name == "hooks" else path.parent
    if plugin and path.name != "settings.json":
        return Provenance(file, "plugin", plugin.name, plugin)
    return Provenance(file, "flag")


def _claude_folder(file: Path) -> Path | None:
    parents = Path(os.path.abspath(file)).parents
    return next((parent for parent in parents if parent.name == ".claude"), None)


def _plugin_sources(
    folder: Path, listing: Listing | None = None, marketplace: str | None = None
) -> list[Source]:
    own = (
        read_listed_plugin(listing, folder, marketplace)
        if listing
        else read_plugin(folder, marketplace)
    )
    return own + [read_markdown(each) for each in _markdown_in(folder, folder)]


def _markdown_in(folder: Path, plugin: Path | None = None) -> Iterator[Provenance]:
    for pattern, kind in _MARKDOWN.items():
        for file in sorted(folder.glob(pattern)):
            yield Provenance(file, kind, plugin=plugin)


def _once_each(origins: Iterable[Provenance]) -> Iterable[Provenance]:
    """A file can be reached twice, as when the project is the home folder."""
    distinct: dict[str, Provenance] = {}
    for origin in origins:
        distinct.setdefault(os.path.realpath(origin.file), origin)
    return distinct.values()
