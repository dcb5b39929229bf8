import asyncio
import http.client
import json
from urllib.parse import urlsplit

import pytest

from hooktypes import Atom, Deny, update
from hooktypes.hosts import LoadError, asgi_app
from hooktypes.hosts.classic.module_header import header_value
from hooktypes.hosts.server.pool import MOST_CALLS
from tests.hosts.every_host import TOKEN
from tests.workspace import GUARD, call, denial, module


def post(url, body, method="POST", **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request(method, "/", body, {k.replace("_", "-"): v for k, v in headers.items()})
    with connection.getresponse() as response:
        return response.status, json.load(response)


def test_what_the_server_admits(work):
    work.write("guard.py", GUARD)
    body, token = json.dumps(call(command="git push --force")), {"Authorization": "Bearer s3cret"}
    with work.serving("guard.py", "--max-bytes", 1000, env=TOKEN) as url:
        assert urlsplit(url).hostname == "127.0.0.1"
        assert denial(post(url, body, **token)[1]) == "no force pushes"
        assert post(url, body)[0] == post(url, body, Authorization="Bearer é")[0] == 401
        assert post(url, body, **token, Origin="http://localhost")[0] == 403
        assert post(url, body, **token, Sec_Fetch_Site="same-origin")[0] == 403
        assert post(url, None, "GET", **token)[0] == 405
        assert post(url, "{", **token)[0] == post(url, "[]", **token)[0] == 400
        assert post(url, None, **token, Content_Length="1001")[0] == 413
        assert post(url, iter([b" " * 1001]), **token)[0] == 413


def test_another_address_needs_a_token(work):
    work.write("guard.py", GUARD)
    done = work.hooktypes("serve", "guard.py", "--host", "0.0.0.0", status=2)
    assert "HOOKTYPES_TOKEN" in done.stderr


def test_two_hundred_clients_each_get_their_own_answers(work):
    body = """
    @on(Bash)
    async def echo(api, e, next):
        await asyncio.sleep(0)
        return Deny(e.command)
    """
    work.write(
        "hooks.py", module(body, "import asyncio\nprint(file=open('loads', 'a'), flush=True)")
    )

    async def client(address, number):
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        right = 0
        for text in (f"{number} {turn}" for turn in range(100)):
            sent = json.dumps(call(command=text)).encode()
            writer.write(b"POST / HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer s3cret\r\n")
            writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(sent), sent))
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(head.split(b"content-length: ")[1].split()[0])
            right += denial(json.loads(await reader.readexactly(length))) == text
        writer.close()
        return right

    async def crowd(url):
        return sum(await asyncio.gather(*(client(urlsplit(url), n) for n in range(200))))

    with work.serving("hooks.py", env=TOKEN) as url:
        assert asyncio.run(crowd(url)) == 20_000
    assert len((work.project / "loads").read_text()) <= MOST_CALLS


async def request(app, payload, leave=None, headers=()):
    """Calls the app directly. The client leaves when `leave` is set."""
    messages, sent = [{"type": "http.request", "body": json.dumps(payload).encode()}], []

    async def receive():
        if messages:
            return messages.pop()
        await (leave or asyncio.Event()).wait()
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    await app({"type": "http", "method": "POST", "headers": headers}, receive, send)
    return json.loads(sent[-1]["body"]) if sent else None


def test_atoms_are_kept_for_each_session():
    count = Atom[int]("count", 0)

    async def counts(api, e, next):
        return Deny(str(await update(api, count, lambda n: n + 1)))

    app = asgi_app(lambda on: on("classic.PreToolUse", counts))
    answers = [asyncio.run(request(app, call() | {"session_id": s})) for s in "aaba"]
    assert list(map(denial, answers)) == ["1", "2", "1", "3"]


def test_an_app_that_runs_an_older_version_of_the_module_says_so(work):
    app = asgi_app(work.write("guard.py", module("on(Bash).allow()")))
    named = header_value(work.write("guard.py", module("on(Bash).deny('no')")), "guard.py")
    answer = asyncio.run(request(app, call(), headers=[(b"x-hooktypes-module", named.encode())]))
    assert "restart" in answer["error"]


def test_a_client_that_leaves_aborts_the_dispatch():
    async def scenario():
        leave, aborted = asyncio.Event(), asyncio.Event()

        async def waits(api, e, next):
            next.signal.on_abort(aborted.set)
            leave.set()
            await asyncio.Event().wait()

        app = asgi_app(lambda on: on("classic.PreToolUse", waits))
        assert await request(app, call(), leave) is None
        await asyncio.wait_for(aborted.wait(), 5)

    asyncio.run(scenario())


@pytest.mark.parametrize("name", ["classic.SessionStart", "tool.call", "prompt.*"])
def test_an_event_that_it_cannot_serve_is_refused_at_load(name):
    with pytest.raises(LoadError, match=rf"test_http.py:\d+: the HTTP host cannot serve '{name}'"):
        asgi_app(lambda on: on(name, lambda api, e, next: next(e)))
