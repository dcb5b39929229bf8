"""Carries `api.noun.method(...)` to whatever the host serves it with."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from hooktypes.events.frozen import thaw
from hooktypes.events.records import wrap

if TYPE_CHECKING:
    from hooktypes.chain.link import Link


@dataclass(frozen=True)
class PluginInfo:
    name: str
    root: str | None


class Sent:
    """What a call with no answer gives. It is already on its way, and may be awaited or not."""

    def __await__(self) -> Generator[None, None, None]:
        yield from ()


def noun_of(link: Link, noun: str) -> object:
    if noun == "plugin":
        return PluginInfo(link._step.plugin.name, link._step.plugin.root)
    nouns = [name.partition(".")[0] for name in _names(link)]
    if noun not in nouns:
        from hooktypes.matching.suggest import hint

        raise AttributeError(f"api has no {noun!r}.{hint(noun, nouns)}")
    return _Noun(link, noun)


def _served(link: Link) -> dict[str, Callable[..., object]]:
    chain = link._run.plan.chain
    return {**chain._own_calls(), **(link._run.calls or {})}


def _names(link: Link) -> list[str]:
    return [*(link._run.plan.chain._catalog.entry("api") or ()), *_served(link)]


class _Noun:
    def __init__(self, link: Link, noun: str) -> None:
        self._link, self._noun = link, noun

    def __getattr__(self, method: str) -> Callable[..., object]:
        name = f"{self._noun}.{method.removesuffix('_')}"
        if name not in _names(self._link):
            from hooktypes.matching.suggest import hint

            raise AttributeError(f"api has no {name!r}.{hint(name, _names(self._link))}")
        return partial(call, self._link, name)


def call(link: Link, name: str, /, *given: object, **fields: object) -> Any:
    """Keywords are the call's last argument, the object that TypeScript would pass there."""
    serve = _served(link).get(name)
    if serve is None:
        raise NotImplementedError(
            f"api.{name} is not served here; a mod serves each call that is written out"
        )
    if link._outcome == "expired":
        raise RuntimeError(f"api.{name} was called after its hook had expired")
    named = {key.removesuffix("_"): value for key, value in fields.items() if value is not None}
    arguments = thaw([*given, named] if named else given)
    if name == "state.set" and arguments[0]["plugin"] != link._step.plugin.name:
        atom = "{plugin}.{key}".format_map(arguments[0])
        raise PermissionError(f"only its owner may update {atom}, not {link._step.plugin.name}")
    signatures = link._run.plan.chain._catalog.entry(f"api/{name}") or ()
    if signatures and not signatures[0]["awaited"]:
        if hasattr(type(sending := serve(*arguments)), "__await__"):
            from hooktypes.chain.running import begin

            begin(sending)
        return Sent()
    return _answer(link, name, serve, arguments, {"anyOf": [s["returns"] for s in signatures]})


async def _answer(
    link: Link, name: str, serve: Callable[..., Any], arguments: list[Any], schema: dict[str, Any]
) -> Any:
    # A wait that the hook asks for is its own time.
    is_free = not name.startswith("clock.")
    if is_free:
        link._pause()
    try:
        value = serve(*arguments)
        if hasattr(type(value), "__await__"):
            value = await value
    finally:
        if is_free:
            link._resume()
    return wrap(value, schema, link._run.plan.chain._catalog)
