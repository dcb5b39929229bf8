"""Loads a hooks module into a chain, with the catalogue and the manifest around it, and vets it."""

from __future__ import annotations

import os
import sys

from hooktypes.catalog import CatalogError, find_above
from hooktypes.chain.chain import Chain
from hooktypes.chain.places import error_place
from hooktypes.chain.registration import RegistrationError
from hooktypes.chain.signatures import takes
from hooktypes.importing import SOURCES, default_name, import_hooks_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping
    from types import ModuleType
    from typing import Any

    from hooktypes.chain.hook import Plugin

    # A file, an imported module, or the `register` function itself.
    Source = str | os.PathLike[str] | ModuleType | Callable[..., object]

MANIFEST = os.path.join(".claude-plugin", "plugin.json")
_ADD_REGISTER = "add `def register(on): ...`"
# CO_GENERATOR and CO_ASYNC_GENERATOR, from `inspect`, which is slow to import.
_GENERATOR_FLAGS = 0x20 | 0x200
# The text of these errors only quotes names from the code.
_ABOUT_THE_CODE = (
    *(SyntaxError, ImportError, NameError, AttributeError),
    *(RegistrationError, CatalogError),
)


class LoadError(Exception):
    """A hooks module cannot be used. The text is one line: place, cause and fix."""

    def __init__(self, cause: str = "", *, place: str = "", fix: str = "") -> None:
        self.place, self.cause, self.fix = place, " ".join(cause.split("\n")), fix
        super().__init__((f"{place}: " if place else "") + self.cause + (f"; {fix}" if fix else ""))

    @property
    def summary(self) -> str:
        """What the model may read. The text of an error in the module may hold a secret."""
        if self.__cause__ is None or isinstance(self.__cause__, _ABOUT_THE_CODE) or self.fix:
            return str(self)
        kind = type(self.__cause__).__name__
        return f"{self.place}: {kind} while the module loaded; `hooktypes check` shows its text"


class Loaded:
    """A module's hooks, alone in a chain."""

    def __init__(self, chain: Chain, module: ModuleType | None, has_options: bool) -> None:
        self.chain, self.module, self._has_options = chain, module, has_options
        self.plugin: Plugin = chain.plugins[-1]
        self._is_sound = False

    def faults(self) -> Iterator[LoadError]:
        """What would leave a rule off in silence, on any host."""
        plugin = self.plugin
        if plugin.is_registering:
            return
        for place in plugin.unapplied:
            fix = 'put @ before it, or end it as in .deny("why")'
            yield LoadError("this call of on was given no hook", place=place, fix=fix)
        # Options may switch every hook off.
        if not (plugin.hooks or plugin.unapplied or self._has_options):
            yield no_hook(self.module)

    def vet(self, faults_on_host: Iterable[LoadError] = ()) -> Loaded:
        """Raises the first of the module's own faults, or else of those given."""
        if fault := next(self.faults(), None) or next(iter(faults_on_host), None):
            raise fault
        self._is_sound = not self.plugin.is_registering
        return self

    async def finished(self) -> None:
        """Waits for an async `register` that a running loop left unfinished. Raises LoadError."""
        try:
            await self.chain.loaded()
        except Exception as error:
            raise _load_error(error, getattr(self.module, "__file__", None) or "") from error
        # Only once, since a replay then takes out the hooks that it must not run.
        if not self._is_sound:
            self.vet()


def no_hook(module: ModuleType | None) -> LoadError:
    place = getattr(module, "__file__", None) or ""
    return LoadError("register adds no hook", place=place, fix="call on(pattern, hook) inside it")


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
            _refuse_replaced_register(path)
        register = source if module is None else getattr(module, "register", None)
        if not callable(register):
            raise LoadError("it has no register function", place=path, fix=_ADD_REGISTER)
        if getattr(getattr(register, "__code__", None), "co_flags", 0) & _GENERATOR_FLAGS:
            cause = "register is a generator, so its body would never run"
            raise LoadError(cause, place=path, fix="take `yield` out of it")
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
    return Loaded(made, module, takes(register, 2) and bool(options or manifest.get("userConfig")))


def load_for_reading(
    path: str, chain: Callable[[], Chain] = Chain, options: Mapping[str, object] | None = None
) -> Loaded:
    """For tools that only look at the hooks: a required option that is unset gets a placeholder."""
    from hooktypes.chain.options import placeholders

    unset = placeholders(manifest_above(path)[1].get("userConfig", {}))
    return load(path, options={**unset, **(options or {})}, chain=chain)


def _refuse_replaced_register(path: str) -> None:
    """A pasted example brings its own `register`, which would switch off the rules above it."""
    source = SOURCES[os.path.abspath(path)]
    if source.count(b"def register") < 2:
        return
    import ast

    functions, unused = (ast.FunctionDef, ast.AsyncFunctionDef), None
    for statement in ast.parse(source).body:
        if isinstance(statement, functions) and statement.name == "register":
            if unused:
                cause = f"this register replaces the one on line {unused}, whose rules are then off"
                fix = "move its body into that one"
                raise LoadError(cause, place=f"{path}:{statement.lineno}", fix=fix)
            unused = None if statement.decorator_list else statement.lineno
        elif any(getattr(node, "id", None) == "register" for node in ast.walk(statement)):
            # It is kept under another name, as in `first = register`.
            unused = None


def _load_error(error: BaseException, path: str) -> LoadError:
    if isinstance(error, RegistrationError | CatalogError):
        return LoadError(str(error))
    if isinstance(error, SyntaxError):
        file = error.filename or path
        lines = enumerate(SOURCES.get(file, b"").splitlines(), 1)
        if marker := next((n for n, line in lines if line[:7] in (b"<" * 7, b">" * 7)), None):
            fix = "resolve the conflict in an editor, or undo the merge with git"
            return LoadError("it has git's conflict markers", place=f"{file}:{marker}", fix=fix)
        place = f"{file}:{error.lineno or 1}"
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
