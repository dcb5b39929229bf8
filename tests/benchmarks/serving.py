"""`hooktypes serve`, whose hooks run in workers, beside the same app in uvicorn's own process."""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.benchmarks.timing import medians
from tests.hosts.every_host import TOKEN
from tests.workspace import Workspace, call, module

HOOKS = r"""
on(Bash).guard(lambda e: None)
on(Read).with_budget(3000).guard(lambda e: re.match(r"(\w+\s?)+;", "a" * 64))
"""
PEER = """
import socket, uvicorn
from hooktypes.hosts import asgi_app
listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
uvicorn.Server(uvicorn.Config(asgi_app("hooks.py"), log_level="warning")).run([listener])
"""


def sent(stack, url, tool):
    """Gives a function that sends one call, and returns the function that reads its answer."""
    connection = stack.enter_context(closing(HTTPConnection(urlsplit(url).netloc)))
    body = json.dumps(call(tool)).encode()

    def send():
        connection.request("POST", "/", body, {"Authorization": "Bearer s3cret"})
        return lambda: json.load(connection.getresponse())

    return send


def rows():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        work = Workspace(folder)
        work.write("hooks.py", module(HOOKS))
        url = stack.enter_context(work.serving("hooks.py", env=TOKEN))
        argv = [sys.executable, "-c", PEER]
        peer = stack.enter_context(subprocess.Popen(argv, cwd=work.project, stdout=subprocess.PIPE))
        stack.callback(peer.kill)
        ours, theirs = (sent(stack, at, "Bash") for at in (url, peer.stdout.readline().decode()))
        contenders = {"serve": lambda: ours()(), "peer": lambda: theirs()()}
        alone = medians(contenders, 501)
        answer_of_stuck = sent(stack, url, "Read")()
        beside = medians(contenders, 201)
        assert "timed out" in json.dumps(answer_of_stuck())
    for label, time in (("alone", alone), ("beside a stuck regex", beside)):
        yield f"a call to serve, {label}: time over asgi_app", time["serve"] / time["peer"], ""
