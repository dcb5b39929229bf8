"""Imports the package's own modules straight from their bytecode, for `hooktypes run`.

That spares each of them Python's search of the folders. Whatever has no current bytecode is left
to that search.
"""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

_SUFFIX = f".{sys.implementation.cache_tag}.pyc"


def take_over() -> None:
    # Both settings move the bytecode elsewhere.
    if not sys.flags.optimize and not sys.pycache_prefix:
        sys.meta_path.insert(0, _Bytecode)


def _current_bytecode(folder: str, stem: str) -> bytes | None:
    """What follows the header of PEP 552, if that stamps the source as it is now."""
    try:
        source = os.stat(f"{folder}/{stem}.py")
        with open(f"{folder}/__pycache__/{stem}{_SUFFIX}", "rb", buffering=0) as file:
            data = file.readall()
    except OSError:
        return None
    stamp = int(source.st_mtime) % 2**32 | source.st_size << 32
    return data[16:] if data[:16] == MAGIC_NUMBER + bytes(4) + stamp.to_bytes(8, "little") else None


class _Bytecode(SourceFileLoader):
    _bytecode: bytes

    @classmethod
    def find_spec(
        cls, name: str, path: "Sequence[str] | None", target: object = None
    ) -> ModuleSpec | None:
        if not path or not name.startswith("hooktypes."):
            return None
        last = name.rpartition(".")[2]
        for folder, stem in ((path[0], last), (f"{path[0]}/{last}", "__init__")):
            if bytecode := _current_bytecode(folder, stem):
                loader = cls(name, f"{folder}/{stem}.py")
                loader._bytecode = bytecode
                spec = ModuleSpec(name, loader, origin=loader.path)
                spec.submodule_search_locations = [folder] if stem == "__init__" else None
                return spec
        return None

    def exec_module(self, module: "ModuleType") -> None:
        module.__file__ = self.path
        exec(marshal.loads(self._bytecode), module.__dict__)
