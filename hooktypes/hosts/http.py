"""The HTTP host: an ASGI app that answers the engine's `http` handlers."""

from __future__ import annotations

import asyncio
import hmac
import json
from collections.abc import Awaitable, Callable, Collection, Coroutine, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any

from hooktypes.catalog import current
from hooktypes.catalog.classic import events_with
from hooktypes.chain.budgets import Budgets
from hooktypes.events.refusals import can_refuse, refusal
from hooktypes.hosts.classic.entry_flags import ROOT_HEADER, project_by_header
from hooktypes.hosts.classic.host import say
from hooktypes.hosts.classic.module_header import HEADER, ServedModule
from hooktypes.hosts.classic.replies import answer_of
from hooktypes.hosts.classic.wire import MAX_BYTES, PayloadError, event_of, parse_payload
from hooktypes.hosts.resident import FilePath, ResidentHost
from hooktypes.hosts.trio_bridge import is_under_trio, on_asyncio
from hooktypes.loading import LoadError
from hooktypes.sessions import ENTRYS_PROJECT, starting_folder

if TYPE_CHECKING:
    from hooktypes.loading import Source

NAME = "the HTTP host"
UNSERVED = tuple(f"classic.{event}" for event in events_with("is_at_startup"))
DEFAULT_PORT = 8765
TOKEN_VARIABLE = "HOOKTYPES_TOKEN"
# A guard's entry sends this. The engine shows only the status of an error, so such an entry gets
# a refusal in its place, which can name the cause.
GUARD_HEADER = "X-Hooktypes-Guard"

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[_Message]]
_Send = Callable[[_Message], Awaitable[None]]
App = Callable[[_Message, _Receive, _Send], Awaitable[None]]


class _HttpError(Exception):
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
) -> App:
    """An app that answers a POST to any path. With `token`, each must carry it as a bearer."""
    if token == "":
        raise ValueError("the token is empty; give a secret, or None for no token")
    settings: dict[str, Any] = {"plugin": plugin, "options": options, "budgets": budgets}
    host = ResidentHost(
        source, name=NAME, unserved=UNSERVED, state_file=state_file, log=log, **settings
    )
    file = getattr(host.loaded.module, "__file__", None)

    async def respond(body: bytes, root: str) -> object:
        return await host.respond(payload_of_call(body, root))

    served = ServedModule(file, reloads=False) if file else None
    return http_app(respond, served, [token] if token else [], max_bytes)


def payload_of_call(body: bytes, root: str) -> dict[str, Any]:
    """Parses a body, and sets the project for the rest of this task by the root's header."""
    payload = parse_payload(body)
    if root:
        start = starting_folder(*(str(payload.get(k) or "") for k in ("cwd", "transcript_path")))
        ENTRYS_PROJECT.set(project_by_header(root, start))
    return payload


def http_app(
    respond: Callable[[bytes, str], Coroutine[object, None, object]],
    served: ServedModule | None,
    tokens: Collection[str],
    max_bytes: int,
    on_shutdown: Callable[[], object] = lambda: None,
) -> App:
    """Admits requests, and has `respond` answer each body with its ROOT_HEADER.

    Any one of `tokens` will do.
    """

    async def app(scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["type"] == "lifespan":
            await send({"type": (await receive())["type"] + ".complete"})
            await receive()
            on_shutdown()
            await send({"type": "lifespan.shutdown.complete"})
            return
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        try:
            _admit(scope, tokens, max_bytes)
            _refuse_other_module(scope, served)
            body = await _body(receive, max_bytes)
            root = dict(scope["headers"]).get(ROOT_HEADER.lower().encode(), b"").decode("latin-1")
            try:
                answer = await _while_connected(respond(body, root), receive)
            except LoadError as error:
                say(f"hooktypes: {error}")
                answer = _refusal_for_guard(scope, body, f"hooktypes: {error.summary}")
            await _reply(send, 200, answer)
        except PayloadError as error:
            await _reply(send, 400, {"error": str(error)})
        except _HttpError as error:
            if error.status in (401, 409):
                say(f"hooktypes: answered {error.status}: {error.text}")
            await _reply(send, error.status, {"error": error.text}, *error.headers)
        except _ClientLeft:
            return

    return app


def _admit(scope: _Message, tokens: Collection[str], max_bytes: int) -> None:
    headers = dict(scope["headers"])
    # Any web page can POST to a loopback port, and a browser always says that it did.
    if b"origin" in headers or b"sec-fetch-site" in headers:
        raise _HttpError(403, "requests from a browser are refused")
    scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
    is_known = any(hmac.compare_digest(given, token.encode()) for token in tokens)
    if tokens and not (scheme.lower() == b"bearer" and is_known):
        text = (
            "the token is wrong or missing; send the header `Authorization: Bearer <token>`, "
            "as the entries of `hooktypes install FILE --http` do"
        )
        raise _HttpError(401, text, (b"www-authenticate", b"Bearer"))
    if scope["method"] != "POST":
        raise _HttpError(405, "POST one hook event as JSON", (b"allow", b"POST"))
    length = headers.get(b"content-length", b"")
    if length.isdigit() and float(length) > max_bytes:
        raise _too_large(max_bytes)


def _refuse_other_module(scope: _Message, served: ServedModule | None) -> None:
    """Another project's server on the same port would otherwise answer, and no guard would run."""
    named = dict(scope["headers"]).get(HEADER.lower().encode())
    if served and named and (problem := served.mismatch(named.decode("latin-1"))):
        raise _HttpError(409, problem)


def _refusal_for_guard(scope: _Message, body: bytes, reason: str) -> object:
    """The answer while the module is broken. Any entry but a guard's gets an error."""
    payload = parse_payload(body)
    name = f"classic.{payload['hook_event_name']}"
    if GUARD_HEADER.lower().encode() not in dict(scope["headers"]) or not can_refuse(
        current(), name
    ):
        raise _HttpError(503, reason)
    return answer_of(event_of(current(), payload), refusal(current(), name, reason) or {}, None)


def _too_large(max_bytes: int) -> _HttpError:
    text = f"the body is larger than the limit of {max_bytes:,} bytes"
    return _HttpError(413, text, (b"connection", b"close"))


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
