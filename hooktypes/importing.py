"""Imports the user's files from what they hold now, and remembers what that was."""

from __future__ import annotations

import marshal
import os
import sys

# `importlib` is slow to import.
from _frozen_importlib_external import PathFinder, SourceFileLoader

from hooktypes.catalog import use_for
from hooktypes.chain.places import is_users_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType

# Files share this many places in the cache, so that it cannot grow without end.
_CACHE_SLOTS = 251
# Each file of the user's that was loaded, with what it held then.
SOURCES: dict[str, bytes] = {}


def default_name(path: str) -> str:
    """The name of a module, and of its plugin where nothing else gives one."""
    return os.path.splitext(os.path.basename(path))[0] or "plugin"


def import_hooks_file(path: str) -> ModuleType:
    """Runs the file afresh. Its neighbours can be imported by name, or relatively."""
    path = os.path.abspath(path)
    folder = os.path.dirname(path)
    use_for(folder)
    if folder not in sys.path:
        sys.path.append(folder)
    package = type(sys)(f"_hooks_{len(sys.modules)}")
    package.__path__ = [folder]
    module = type(sys)(f"{package.__name__}.{default_name(path)}")
    module.__file__, module.__package__ = path, package.__name__
    sys.modules.update({package.__name__: package, module.__name__: module})
    if _UsersFinder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _UsersFinder)
    _UsersLoader(module.__name__, path).exec_module(module)
    return module


def is_any_source_changed() -> bool:
    """Whether a file of the user's differs from what this process loaded, or is gone."""
    for path, loaded in list(SOURCES.items()):
        try:
            with open(path, "rb") as file:
                if file.read() != loaded:
                    return True
        except OSError:
            return True
    return False


class _UsersLoader(SourceFileLoader):
    """Reads a file each time, and leaves no `__pycache__` in the user's project.

    Python's own cache goes by timestamps, and would miss a rule that is edited twice in a second.
    """

    def get_code(self, fullname: str) -> CodeType:
        SOURCES[self.path] = source = self.get_data(self.path)
        return _compiled(source, self.path)


def _compiled(source: bytes, path: str) -> CodeType:
    """The code of `source`. A virtual environment keeps it, beside the very text that it came from.

    The first call of `compile` builds every class of `ast`, which takes a tenth of a whole run.
    """
    slot = int.from_bytes(os.fsencode(path)) % _CACHE_SLOTS
    cache = os.path.join(sys.prefix, "hooktypes-cache", f"{slot}.{sys.implementation.cache_tag}")
    key, is_virtual = (path, source, sys.flags.optimize), sys.prefix != sys.base_prefix
    try:
        with open(cache, "rb") as file:
            kept: tuple[object, CodeType] = marshal.loads(file.read())
        if kept[0] == key:
            return kept[1]
    except (OSError, EOFError, ValueError, TypeError):
        pass  # Nothing is kept yet, or it is damaged.
    code = compile(source, path, "exec", dont_inherit=True)
    if is_virtual and not sys.dont_write_bytecode:
        from contextlib import suppress

        from hooktypes.safe_writing import write_file

        # A read-only environment only costs time. The text may hold secrets, hence the mode.
        with suppress(OSError):
            write_file(cache, marshal.dumps((key, code)), new_mode=0o600)
    return code


class _UsersFinder:
    """Finds what Python would, and has the user's own files loaded without Python's cache."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and is_users_code(spec.loader.path, name):
            spec.loader = _UsersLoader(name, spec.loader.path)
        return spec


def forget_folder(folder: str) -> None:
    """Takes a folder off the path, with its modules, so that another may use the same names."""
    if folder in sys.path:
        sys.path.remove(folder)
    for name, module in list(sys.modules.items()):
        top = os.path.join(folder, name.partition(".")[0])
        file = str(getattr(module, "__dict__", {}).get("__file__"))
        if file == f"{top}.py" or file.startswith(top + os.sep):
            del sys.modules[name]
