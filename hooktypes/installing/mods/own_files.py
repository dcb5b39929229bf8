"""Chooses the user's files that go into a mod, and their places there."""

import ast
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hooktypes.catalog import PROJECT_FILE, find_above
from hooktypes.hosts.mod.record import RECORD
from hooktypes.installing.mods.folder import built_files
from hooktypes.installing.mods.privacy import Privacy, is_hidden
from hooktypes.loading import MANIFEST, LoadError
from hooktypes.requirements.imports import files_in, syntax_nodes, with_neighbours
from hooktypes.settings.reading.plugins import plugin_around

HOOKS = "hooks/hooks.json"
# A folder with any of these is a plugin, even without a manifest.
_COMPONENTS = ("skills/*/SKILL.md", "commands/*.md", "agents/*.md")
_ENGINE_DECLARATIONS = ".claude-plugin/types"
_LONE_FOLDER = "python"


@dataclass
class OwnFiles:
    """`root` is the user's folder, and `source` the folder of the mod that stands for it."""

    root: Path
    source: str
    # Each file by its path in the mod.
    files: dict[str, Path] = field(default_factory=dict)
    # Names in the root that the mod might have needed.
    left_out: list[str] = field(default_factory=list)
    # Files that the code imports or names, or that lie in an included folder, but are private.
    withheld: list[Path] = field(default_factory=list)

    def shared(self, files: list[Path], is_private: Callable[[Path], bool]) -> list[Path]:
        self.withheld += filter(is_private, files)
        return [file for file in files if file not in self.withheld]

    def name_of(self, file: Path) -> str:
        """The file's path in the mod."""
        return Path(self.source, file.relative_to(self.root)).as_posix()


def own_files(module: Path, included: Iterable[Path], out: Path) -> OwnFiles:
    """A module in a plugin brings the whole plugin. A lone one brings what it imports or names."""
    plugin = plugin_around(module) or _plugin_without_manifest(module, out)
    own = OwnFiles(plugin or module.parent, "" if plugin else _LONE_FOLDER)
    built = built_files(own.root)
    if module.relative_to(own.root).as_posix() in built:
        raise LoadError(f"{module} is a build's own copy; build from the original")
    privacy = Privacy(own.root, module)
    data = [
        file
        for path in (_inside(each, own.root) for each in included)
        for file in own.shared(files_in(path), Privacy(own.root, path).is_private)
    ]
    if out.resolve() != own.root.resolve():
        data = [file for file in data if not file.resolve().is_relative_to(out.resolve())]
    imported = with_neighbours(
        module, [file for file in data if file.is_relative_to(module.parent)]
    )

    def stays_behind(file: Path) -> bool:
        """Code that the module imports is meant to go along, even by way of a link."""
        is_private = privacy.is_ignored if file.suffix == ".py" else privacy.is_private
        return file not in data and file.name != "_hooks.py" and is_private(file)

    code = own.shared(imported, stays_behind)
    if plugin:
        data += _whole_plugin(own, out, privacy)
    else:
        named = [file for path in _named_in(code, own.root, out) for file in files_in(path)]
        data += own.shared(named, stays_behind)
    own.files = {own.name_of(file): file for file in [*code, *data]}
    # A lone module's data is found beside `__file__`, and also under `api.plugin.root`.
    own.files |= {file.relative_to(own.root).as_posix(): file for file in data}
    for name in (*built, RECORD):
        own.files.pop(name, None)
    catalog = find_above(str(module.parent), PROJECT_FILE)
    if catalog and Path(catalog) not in own.files.values():
        own.files[own.name_of(own.root / PROJECT_FILE)] = Path(catalog)
    if not plugin:
        own.left_out = _data_beside(own.root, out)
    taken = {each for file in own.files.values() for each in (file, *file.parents)}
    own.left_out = [name for name in own.left_out if own.root / name not in taken]
    own.withheld = [file for file in own.withheld if file not in taken]
    return own


def _plugin_without_manifest(module: Path, out: Path) -> Path | None:
    # A module may lie in the plugin's hooks/ folder.
    for folder in module.parents[: 2 if module.parent.name == "hooks" else 1]:
        has_components = any(any(folder.glob(pattern)) for pattern in _COMPONENTS)
        if folder.resolve() == out.resolve() or (has_components and folder.name != ".claude"):
            return folder
    return None


def _inside(path: Path, folder: Path) -> Path:
    whole = Path(os.path.abspath(path))
    if not whole.exists() or not whole.is_relative_to(folder):
        raise LoadError(
            f"there is no such file under {folder}",
            place=str(path),
            fix="include only what is there",
        )
    return whole


def _whole_plugin(own: OwnFiles, out: Path, privacy: Privacy) -> Iterator[Path]:
    """Notes in `own.left_out` what is private."""

    def walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            name = path.relative_to(own.root).as_posix()
            is_loop = path.is_symlink() and path.resolve() in above
            if is_loop or name == _ENGINE_DECLARATIONS or _is_never_shared(path, out):
                continue
            if privacy.is_private(path):
                own.left_out.append(name)
            elif path.is_dir():
                yield from walk(path, (*above, path.resolve()))
            elif path.is_file():
                yield path

    # A build adds to these two, so it must read them whatever git makes of them.
    yield from (path for path in (own.root / MANIFEST, own.root / HOOKS) if path.is_file())
    yield from walk(own.root, (own.root.resolve(), *own.root.resolve().parents))


def _is_never_shared(path: Path, out: Path) -> bool:
    """Hidden files, bytecode, virtual environments and other builds."""
    is_build = path.resolve() == out.resolve() or os.path.exists(path / RECORD)
    return is_hidden(path.name) or is_build or os.path.exists(path / "pyvenv.cfg")


def _named_in(code: Iterable[Path], folder: Path, out: Path) -> list[Path]:
    """What the code reaches from its own place, as in `Path(__file__).parent / "rules.json"`.

    A string that only mentions a file, as a guard's pattern does, must not take that file along.
    """
    nodes = [node for file in code for node in syntax_nodes(file)]
    anchors = _anchors(nodes)
    words = {
        word
        for node in nodes
        if isinstance(node, ast.BinOp | ast.Call | ast.JoinedStr) and _is_path(node, anchors)
        for inner in ast.walk(node)
        if isinstance(inner, ast.Constant) and isinstance(inner.value, str)
        for word in re.split(r"[/\\]", inner.value.lstrip("/\\"))[:1]
    }
    return [folder / name for name in _data_beside(folder, out) if name in words]


def _anchors(nodes: list[ast.AST]) -> set[str]:
    """The expressions that stand for the module's own place, such as a constant `HERE`."""
    anchors = {"__file__", "api.plugin.root"}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            anchors.update(map(ast.unparse, targets if _is_path(node.value, anchors) else ()))
    return anchors


def _is_path(node: ast.AST, anchors: set[str]) -> bool:
    """Whether an expression starts at one of the anchors."""
    match node:
        case ast.Name() | ast.Attribute() if ast.unparse(node) in anchors:
            return True
        case ast.Attribute(value=first) | ast.Subscript(value=first) | ast.BinOp(left=first):
            return _is_path(first, anchors)
        case ast.JoinedStr(values=[ast.FormattedValue(value=first), *_]):
            return _is_path(first, anchors)
        case ast.Call(func=function, args=arguments):
            return any(_is_path(each, anchors) for each in [function, *arguments[:1]])
    return False


def _data_beside(folder: Path, out: Path) -> list[str]:
    beside = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    return [
        path.name
        for path in beside
        if path.suffix not in (".py", ".pyi")
        and not _is_never_shared(path, out)
        and not out.resolve().is_relative_to(path.resolve())
    ]
