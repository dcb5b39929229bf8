"""Loads a hooks module into a chain, with the catalogue and the manifest that lie around it."""

from __future__ import annotations

import os
import sys
from _frozen_importlib_external import SourceFileLoader, cache_from_source

from hooktypes.catalog import CatalogError, find_above, use_for
from hooktypes.chain.chain import Chain, user_place
from hooktypes.chain.registration import RegistrationError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from types import CodeType, ModuleType
    from typing import Any

    from hooktypes.chain.registration import Plugin

    # A file, an imported module, or the `register` function itself.
    Source = str | os.PathLike[str] | ModuleType | Callable[..., object]

MANIFEST = os.path.join(".claude-plugin", "plugin.json")


class LoadError(Exception):
    """A hooks module cannot be used. The text is one line: place, cause and fix."""


class Loaded:
    """A module's hooks, alone in a chain."""

    def __init__(self, chain: Chain, module: ModuleType | None, code: CodeType | None) -> None:
        self.chain, self.module, self.code = chain, module, code
        self.plugin: Plugin = chain._plugins[-1]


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
    code = None
    is_path = isinstance(source, str | os.PathLike)
    path = os.fspath(module) if is_path else getattr(module, "__file__", None) or ""
    try:
        if is_path:
            module, code = import_file(path)
        register = source if module is None else getattr(module, "register", None)
        if not callable(register):
            raise LoadError(f"{path}: it has no register function; add `def register(on): ...`")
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
        raise LoadError(" ".join(_explained(error, path).split("\n"))) from error
    return Loaded(made, module, code)


def load_for_reading(
    path: str, chain: Callable[[], Chain] = Chain, options: Mapping[str, object] | None = None
) -> Loaded:
    """For tools that only look at the hooks: a required option that is unset gets a placeholder."""
    from hooktypes.chain.options import placeholders

    unset = placeholders(manifest_above(path)[1].get("userConfig", {}))
    return load(path, options={**unset, **(options or {})}, chain=chain)


def default_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0] or "plugin"


def _explained(error: BaseException, path: str) -> str:
    if isinstance(error, RegistrationError | CatalogError):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename or path}:{error.lineno or 1}: SyntaxError: {error.msg}"
    if isinstance(error, OSError) and error.filename == os.path.abspath(path):
        return f"{path}: {error.strerror}; name the Python file that has register(on)"
    # `from … import Typo` hides the module's own answer, which names the nearest class.
    if isinstance(error, ImportError) and (error.name or "").startswith("hooktypes.events"):
        try:
            getattr(sys.modules.get(error.name or ""), str(error).split("'")[1])
        except AttributeError as missing:
            return f"{user_place(error) or path}: {missing if error.path else error}"
    return f"{user_place(error) or path}: {type(error).__name__}: {error}"


def import_file(path: str) -> tuple[ModuleType, CodeType]:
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
    code = _compiled(module.__name__, path)
    exec(code, module.__dict__)
    return module, code


def _compiled(name: str, path: str) -> CodeType:
    # The first compile() of a process takes milliseconds, so the bytecode is cached. It is checked
    # by hash: a timestamp would miss a guard that is edited twice within a second.
    loader, cache = SourceFileLoader(name, path), cache_from_source(path)
    if not path.endswith(".py"):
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
        raise LoadError(f"{found}:{getattr(error, 'lineno', 1)}: not JSON: {error}") from None
    if not isinstance(manifest, dict):
        raise LoadError(f"{found}:1: a manifest is a JSON object")
    return os.path.dirname(os.path.dirname(found)), manifest
