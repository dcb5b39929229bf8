"""Loads a hooks module into a chain, with the catalogue and the manifest that lie around it."""

from __future__ import annotations

import marshal
import os
import sys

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
    exec(_compiled(path), module.__dict__)
    return module


def _compiled(path: str) -> CodeType:
    """The code of a file, from a cache that holds its source too.

    A process's first `compile` takes milliseconds. Python's own cache goes by timestamps, and would
    miss a guard that is edited twice within a second.
    """
    with open(path, "rb") as file:
        key = path, file.read(), sys.version, sys.flags.optimize
    folder, name = os.path.split(path)
    cache = os.path.join(folder, "__pycache__", f"{name}.{sys.implementation.cache_tag}.hooks.pyc")
    try:
        with open(cache, "rb") as file:
            cached: tuple[object, CodeType] = marshal.loads(file.read())
        if cached[0] == key:
            return cached[1]
    except (OSError, EOFError, ValueError, TypeError):
        pass  # There is no cache yet, or it is damaged.
    code: CodeType = compile(key[1], path, "exec", dont_inherit=True)
    try:
        os.makedirs(os.path.dirname(cache), exist_ok=True)
        # The source may hold secrets, so the cache is no more readable than it is.
        draft = f"{cache}.{os.getpid()}"
        mode = os.stat(path).st_mode & 0o666
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(marshal.dumps((key, code)))
        os.replace(draft, cache)
    except OSError:
        pass  # A read-only folder only costs time.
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
