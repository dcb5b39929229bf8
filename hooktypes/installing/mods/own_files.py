"""Chooses the user's files that go into a mod, and their places there."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from hooktypes.catalog import PROJECT_FILE, find_above
from hooktypes.hosts.mod.record import RECORD, read_record
from hooktypes.loading import LoadError
from hooktypes.requirements.imports import files_in, syntax_nodes, with_neighbours
from hooktypes.settings.reading.plugins import plugin_around

# A folder with any of these is a plugin, even without a manifest.
_COMPONENTS = ("skills/*/SKILL.md", "commands/*.md", "agents/*.md")
# Other hidden files are left out, since they are where secrets are kept.
_HIDDEN_PARTS = (".claude-plugin", ".mcp.json", ".lsp.json")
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

    def name_of(self, file: Path) -> str:
        """The file's path in the mod."""
        return Path(self.source, file.relative_to(self.root)).as_posix()


def own_files(module: Path, included: Iterable[Path], out: Path) -> OwnFiles:
    """A module in a plugin brings the whole plugin. A lone one brings what it imports or names."""
    plugin = plugin_around(module) or _plugin_without_manifest(module, out)
    own = OwnFiles(plugin or module.parent, "" if plugin else _LONE_FOLDER)
    built = (read_record(str(own.root)) or {}).get("files", {})
    if module.relative_to(own.root).as_posix() in built:
        raise LoadError(f"{module} is a build's own copy; build from the original")
    data = [file for path in included for file in files_in(_inside(path, own.root))]
    if out.resolve() != own.root.resolve():
        data = [file for file in data if not file.resolve().is_relative_to(out.resolve())]
    code = with_neighbours(module, [file for file in data if file.is_relative_to(module.parent)])
    if plugin:
        data += _whole_plugin(own, out)
    else:
        data += [file for path in _named_in(code, own.root, out) for file in files_in(path)]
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


def _whole_plugin(own: OwnFiles, out: Path) -> Iterator[Path]:
    """Notes in `own.left_out` what the plugin's .gitignore keeps out."""
    rules = own.root / ".gitignore"
    text = rules.read_text("utf-8-sig", "replace") if rules.is_file() else ""
    ignored = GitIgnoreSpec.from_lines(text.splitlines())

    def walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            name = path.relative_to(own.root).as_posix()
            is_loop = path.is_symlink() and path.resolve() in above
            if is_loop or name == _ENGINE_DECLARATIONS or _is_never_shared(path, out):
                continue
            if ignored.match_file(f"{name}/" if path.is_dir() else name):
                own.left_out.append(name)
            elif path.is_dir():
                yield from walk(path, (*above, path.resolve()))
            elif path.is_file():
                yield path

    return walk(own.root, (own.root.resolve(), *own.root.resolve().parents))


def _is_never_shared(path: Path, out: Path) -> bool:
    """Hidden files, bytecode, virtual environments and other builds."""
    if path.name.startswith((".", "__pycache__")):
        return path.name not in _HIDDEN_PARTS
    is_build = path.resolve() == out.resolve() or os.path.exists(path / RECORD)
    return is_build or os.path.exists(path / "pyvenv.cfg")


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
