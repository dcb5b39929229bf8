"""The HTTP host: an ASGI app that answers the engine's `http` handlers."""

from __future__ import annotations

import asyncio
import hmac
import json
from collections.abc import Awaitable, Callable, Coroutine, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any

from hooktypes.catalog.classic import events_with
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.classic.module_header import HEADER, ServedModule
from hooktypes.hosts.classic.wire import MAX_BYTES, PayloadError, parse_payload
from hooktypes.hosts.resident import FilePath, ResidentHost
from hooktypes.hosts.trio_bridge import is_under_trio, on_asyncio

if TYPE_CHECKING:
    from hooktypes.loading import Source

NAME = "the HTTP host"
UNSERVED = tuple(f"classic.{event}" for event in events_with("is_at_startup"))
DEFAULT_PORT = 8765
TOKEN_VARIABLE = "HOOKTYPES_TOKEN"

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]


class _Refusal(Exception):
    def __init__(self, status: int, text: str, *headers: tuple[bytes, bytes]) -> None:
        self.status, self.text, self.headers = status, text, headers


class _ClientLeft(Exception):
    pass


def asgi_app(
    source: Source,
    *,
    token: str | None = None,
    max_bytes: int = MAX_BYTES,
    plugin: str | None = None,
    options: Mapping[str, object] | None = None,
    budgets: Budgets | None = None,
    state_file: FilePath | None = None,
    log: FilePath | None = None,
) -> Callable[[_Message, _Receive, _Send], Awaitable[None]]:
    """An app that answers a POST to any path. With `token`, each must carry it as a bearer."""
    if token == "":
        raise ValueError("the token is empty; give a secret, or None for no token")
    settings: dict[str, Any] = {"plugin": plugin, "options": options, "budgets": budgets}
    host = ResidentHost(
        source, name=NAME, unserved=UNSERVED, state_file=state_file, log=log, **settings
    )

    file = getattr(host.loaded.module, "__file__", None)
    served = ServedModule(file) if file else None

    async def app(scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["type"] == "lifespan":
            for _ in ("startup", "shutdown"):
                await send({"type": (await receive())["type"] + ".complete"})
            return
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        try:
            _admit(scope, token, max_bytes)
            _refuse_other_module(scope, served)
            payload = parse_payload(await _body(receive, max_bytes))
            await _reply(send, 200, await _while_connected(host.respond(payload), receive))
        except PayloadError as error:
            await _reply(send, 400, {"error": str(error)})
        except _Refusal as refusal:
            await _reply(send, refusal.status, {"error": refusal.text}, *refusal.headers)
        except _ClientLeft:
            return

    return app


def _admit(scope: _Message, token: str | None, max_bytes: int) -> None:
    headers = dict(scope["headers"])
    # Any web page can POST to a loopback port, and a browser always says that it did.
    if b"origin" in headers or b"sec-fetch-site" in headers:
        raise _Refusal(403, "requests from a browser are refused")
    scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
    if token and not (scheme.lower() == b"bearer" and hmac.compare_digest(given, token.encode())):
        advice = "send the header `Authorization: Bearer <token>`"
        raise _Refusal(401, f"the token is wrong; {advice}", (b"www-authenticate", b"Bearer"))
    if scope["method"] != "POST":
        raise _Refusal(405, "POST one hook event as JSON", (b"allow", b"POST"))
    length = headers.get(b"content-length", b"")
    if length.isdigit() and float(length) > max_bytes:
        raise _too_large(max_bytes)


def _refuse_other_module(scope: _Message, served: ServedModule | None) -> None:
    """Another project's server on the same port would otherwise answer, and no guard would run."""
    named = dict(scope["headers"]).get(HEADER.lower().encode())
    if served and named and (problem := served.mismatch(named.decode("latin-1"))):
        raise _Refusal(409, problem)


def _too_large(max_bytes: int) -> _Refusal:
    text = f"the body is larger than the limit of {max_bytes:,} bytes"
    return _Refusal(413, text, (b"connection", b"close"))


async def _body(receive: _Receive, max_bytes: int) -> bytes:
    parts, size = [], 0
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise _ClientLeft
        parts.append(message.get("body", b""))
        size += len(parts[-1])
        if size > max_bytes:
            raise _too_large(max_bytes)
        if not message.get("more_body"):
            return b"".join(parts)


async def _while_connected(work: Coroutine[object, None, object], receive: _Receive) -> object:
    """Cancels the dispatch, and so aborts its signals, if the engine stops waiting."""
    if is_under_trio():
        return await on_asyncio(work)
    answer, gone = asyncio.ensure_future(work), asyncio.ensure_future(_disconnection(receive))
    try:
        await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise _ClientLeft
        return answer.result()
    finally:
        answer.cancel()
        gone.cancel()


async def _disconnection(receive: _Receive) -> None:
    if (await receive())["type"] != "http.disconnect":
        await asyncio.Event().wait()


async def _reply(send: _Send, status: int, content: object, *headers: tuple[bytes, bytes]) -> None:
    body = json.dumps(content, separators=(",", ":")).encode()
    own = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": [*own, *headers]})
    await send({"type": "http.response.body", "body": body})
