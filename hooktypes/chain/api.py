"""`api`: carries `api.noun.method(...)` to whatever the host serves it with."""

from __future__ import annotations

from types import SimpleNamespace

from hooktypes.events.frozen import thaw
from hooktypes.events.records import wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    from hooktypes.chain.link import Link
    from hooktypes.schemas.schema import Schema


class EngineError(Exception):
    """The engine refused a call on `api` or `next`, or could not carry it out."""


class Api:
    """`api.noun.method(...)` calls the host. The hook's clock stops while a call is out."""

    __slots__ = ("_link",)

    def __init__(self, link: Link) -> None:
        self._link = link

    def __getattr__(self, noun: str) -> object:
        if noun.startswith("_"):
            raise AttributeError(noun)
        if noun == "plugin":
            plugin = self._link.hook.plugin
            return SimpleNamespace(name=plugin.name, root=plugin.root)
        if not any(name.startswith(f"{noun}.") for name in self._link.dispatch.calls):
            _refuse_unknown(noun, [name.partition(".")[0] for name in _known_calls(self._link)])
        return _Noun(self._link, noun)


class _Noun:
    def __init__(self, link: Link, noun: str) -> None:
        self._link, self._noun = link, noun

    def __getattr__(self, method: str) -> Callable[..., object]:
        name = f"{self._noun}.{method.removesuffix('_')}"
        if name not in self._link.dispatch.calls:
            _refuse_unknown(name, _known_calls(self._link))
        return lambda *given, **fields: _call(self._link, name, given, fields)


class Sent:
    """What a call with no answer gives. It is already on its way, and may be awaited or not."""

    def __await__(self) -> Generator[None, None, None]:
        yield from ()


def _known_calls(link: Link) -> list[str]:
    return [*(link.hook.catalog.entry("api") or ()), *link.dispatch.calls]


def _refuse_unknown(name: str, known: list[str]) -> None:
    if name not in known:
        from hooktypes.matching.suggest import hint

        raise AttributeError(f"api has no {name!r}.{hint(name, known)}")


def _call(link: Link, name: str, given: tuple[object, ...], fields: dict[str, object]) -> object:
    """Keywords are the call's last argument, the object that TypeScript would pass there."""
    # Annotations import `Api` on every event, and most events never run a hook.
    from hooktypes.chain.link import running_link

    # As in the engine, a call belongs to the function that makes it, whichever `api` that holds.
    if (running := running_link.get()) and running.hook.plugin is link.hook.plugin:
        link = running
    serve, plugin = link.dispatch.calls.get(name), link.hook.plugin.name
    if serve is None:
        fix = "`hooktypes build` makes a mod, which serves each call that it finds in the source"
        raise NotImplementedError(f"this host cannot serve api.{name}; {fix}")
    if link.watch.has_expired:
        raise RuntimeError(f"api.{name} was called after its hook had expired")
    if name in ("clock.after", "clock.every"):
        return serve(*given, **fields)
    named = {key.removesuffix("_"): value for key, value in fields.items() if value is not None}
    arguments = thaw([*given, named] if named else given)
    if name == "state.set" and arguments[0]["plugin"] != plugin:
        atom = "{plugin}.{key}".format_map(arguments[0])
        raise PermissionError(f"only its owner may update {atom}, not {plugin}")
    signatures = link.hook.catalog.entry(f"api/{name}") or ()
    if signatures and "chunk" in signatures[0]:
        from hooktypes.chain.stream import CalledStream

        chunks: Any = serve(*arguments)
        return CalledStream(chunks, signatures[0], link.hook.catalog, link.watch)
    if signatures and not signatures[0]["awaited"]:
        sending: Any = serve(*arguments)
        if hasattr(type(sending), "__await__"):
            from hooktypes.chain.stepping import start_now

            start_now(sending)
        return Sent()
    return _answer(link, name, serve, arguments, {"anyOf": [s["returns"] for s in signatures]})


async def _answer(
    link: Link, name: str, serve: Callable[..., Any], arguments: list[object], schema: Schema
) -> object:
    # A wait that the hook asks for is its own time.
    is_free = not name.startswith("clock.")
    if is_free:
        link.watch.pause()
    try:
        value = serve(*arguments)
        if hasattr(type(value), "__await__"):
            value = await value
    finally:
        if is_free:
            link.watch.resume()
    # What was stored is the user's own data, and comes back as they gave it.
    if name == "store.get" and len(arguments) == 1:
        return thaw(value, copy=True)
    return wrap(value, schema, link.hook.catalog)
