"""Loads a hooks module into a chain, with the catalogue and the manifest that lie around it."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader

from hooktypes.catalog import CatalogError, find_above, use_for
from hooktypes.chain.chain import Chain
from hooktypes.chain.places import error_place
from hooktypes.chain.registration import RegistrationError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from types import CodeType, ModuleType
    from typing import Any

    from hooktypes.chain.hook import Plugin

    # A file, an imported module, or the `register` function itself.
    Source = str | os.PathLike[str] | ModuleType | Callable[..., object]

MANIFEST = os.path.join(".claude-plugin", "plugin.json")
_ADD_REGISTER = "add `def register(on): ...`"


class LoadError(Exception):
    """A hooks module cannot be used. The text is one line: place, cause and fix."""

    def __init__(self, cause: str = "", *, place: str = "", fix: str = "") -> None:
        self.place, self.cause, self.fix = place, " ".join(cause.split("\n")), fix
        super().__init__((f"{place}: " if place else "") + self.cause + (f"; {fix}" if fix else ""))


class Loaded:
    """A module's hooks, alone in a chain."""

    def __init__(self, chain: Chain, module: ModuleType | None) -> None:
        self.chain, self.module = chain, module
        self.plugin: Plugin = chain.plugins[-1]


def load(
    source: Source,
    *,
    plugin: str | None = None,
    tier: str = "user",
    options: Mapping[str, object] | None = None,
    chain: Callable[[], Chain] = Chain,
) -> Loaded:
    """Raises LoadError, whose `__cause__` is whatever went wrong in the module."""
    module: Any = None if callable(source) else source
    is_path = isinstance(source, str | os.PathLike)
    path = os.fspath(module) if is_path else getattr(module, "__file__", None) or ""
    try:
        if is_path:
            module = import_hooks_file(path)
        register = source if module is None else getattr(module, "register", None)
        if not callable(register):
            raise LoadError("it has no register function", place=path, fix=_ADD_REGISTER)
        root, manifest = manifest_above(path) if path else (None, {})
        if manifest.get("userConfig"):
            from hooktypes.chain.options import options_in

            options = {**options_in(os.environ, manifest["userConfig"]), **(options or {})}
        name = plugin or manifest.get("name") or default_name(path)
        made = chain().load(
            register, plugin=name, tier=tier, options=options, manifest=manifest, root=root
        )
    except LoadError:
        raise
    except BaseException as error:
        raise _load_error(error, path) from error
    return Loaded(made, module)


def load_for_reading(
    path: str, chain: Callable[[], Chain] = Chain, options: Mapping[str, object] | None = None
) -> Loaded:
    """For tools that only look at the hooks: a required option that is unset gets a placeholder."""
    from hooktypes.chain.options import placeholders

    unset = placeholders(manifest_above(path)[1].get("userConfig", {}))
    return load(path, options={**unset, **(options or {})}, chain=chain)


def default_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0] or "plugin"


def _load_error(error: BaseException, path: str) -> LoadError:
    if isinstance(error, RegistrationError | CatalogError):
        return LoadError(str(error))
    if isinstance(error, SyntaxError):
        place = f"{error.filename or path}:{error.lineno or 1}"
        return LoadError(f"SyntaxError: {error.msg}", place=place)
    if isinstance(error, OSError) and error.filename == os.path.abspath(path):
        fix = "name the Python file that has register(on)"
        return LoadError(str(error.strerror), place=path, fix=fix)
    place = error_place(error, os.path.abspath(path)) or path
    # `from … import Typo` hides the module's own answer, which names the nearest class.
    if isinstance(error, ImportError) and (error.name or "").startswith("hooktypes.events"):
        try:
            getattr(sys.modules.get(error.name or ""), str(error).split("'")[1])
        except AttributeError as missing:
            return LoadError(str(missing if error.path else error), place=place)
    return LoadError(f"{type(error).__name__}: {error}", place=place)


def import_file(path):
    return import_hooks_file(path), None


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
    exec(_compiled(module.__name__, path), module.__dict__)
    return module


def _compiled(name: str, path: str) -> CodeType:
    # The first compile() of a process takes milliseconds, so the bytecode is cached. It is checked
    # by hash: a timestamp would miss a guard that is edited twice within a second.
    loader = SourceFileLoader(name, path)
    spec = ModuleSpec(name, loader, origin=path)
    spec.has_location = True
    if not (path.endswith(".py") and (cache := spec.cached)):
        return loader.source_to_code(loader.get_data(path), path)
    if not os.access(cache, os.F_OK) and os.access(os.path.dirname(path), os.W_OK):
        import py_compile
        from contextlib import suppress

        with suppress(OSError):
            by_hash = py_compile.PycInvalidationMode.CHECKED_HASH
            py_compile.compile(path, cache, quiet=2, invalidation_mode=by_hash)
    code = loader.get_code(name)
    assert code is not None
    return code


def manifest_above(path: str) -> tuple[str, dict[str, Any]]:
    """The plugin folder that holds a file, and its manifest; else the file's own folder."""
    folder = os.path.dirname(os.path.abspath(path))
    found = find_above(folder, MANIFEST)
    if found is None:
        return folder, {}
    import json

    try:
        with open(found, "rb") as file:
            manifest = json.load(file)
    except ValueError as error:
        place = f"{found}:{getattr(error, 'lineno', 1)}"
        raise LoadError(f"not JSON: {error}", place=place) from None
    if not isinstance(manifest, dict):
        raise LoadError("a manifest is a JSON object", place=f"{found}:1")
    return os.path.dirname(os.path.dirname(found)), manifest
