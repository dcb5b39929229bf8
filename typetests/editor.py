"""Talks to pyright's language server as an editor does."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager

import psutil

from typetests.checkers import pyright_command

# CPU time, so that a busy machine does not look like a server that hangs.
MOST_CPU_SECONDS = 30
MOST_SECONDS = 300


REQUESTS = ("completion", "hover", "signatureHelp")
# A module as it is while someone types it.
UNFINISHED = """\
from hooktypes import Allow, Api, Deny, Matcher, Next, On, Runs, Writes
from hooktypes.events import AnyEvent, post_tool_use
from hooktypes.events.classic import PreToolUse, SessionStart, Stop
from hooktypes.events.pre_tool_use import Bash, Edit
from hooktypes.ui import Box

def register(on: On) -> None:
    on(Bash)(lambda api, e, next: e.)
    on("prompt.submit")(lambda api, e, next: e.)
    on(Runs("rm")).guard(lambda e: e.)
    on("tool.call", {"tool": "Bash"}, lambda api, e, next: next(e))
    on(Edit & ~Writes("docs/")).guard()
    on("")
    on()
    Bash.where()
    PreToolUse.where()
    SessionStart.where(source="startup"), post_tool_use.Bash.where(cwd="/")
    Matcher({}).matches()
    Box()

async def hook(api: Api, e: Stop, next: Next[Stop], bash: Bash, anywhere: Next[AnyEvent]):
    stopped = await next(e)
    focused = await api.ui.focus({"requestId": "r", "element": "e"})
    print(e.stop_hook_active, bash.command, bash.cwd, stopped.block, Stop.Result)
    anywhere.is_(e, ""), anywhere.event == ""
    Bash.Result(updatedInput={""}), Allow(updatedInput=bash.with_())
    await api.process.run(), next()
    Deny("x").
"""


class NoAnswer(AssertionError):
    """The server worked on one request for too long, and was stopped."""


class Editor:
    """One open file. A place in it is given as text, and lies before its last character."""

    def __init__(self, process, python, file):
        self.process, self.python, self.count = process, python, 0
        self.source = file.read_text()
        self.document = {"uri": file.as_uri(), "languageId": "python", "version": 1}
        folders = [{"uri": file.parent.as_uri(), "name": "hooks"}]
        can = {"workspace": {"configuration": True}}
        self.ask("initialize", processId=None, workspaceFolders=folders, capabilities=can)
        self.send(method="initialized", params={})
        self.send(method="workspace/didChangeConfiguration", params={"settings": {}})
        opened = {**self.document, "text": self.source}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})

    def cpu_seconds(self):
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        with self._watched():
            while header := self.process.stdout.readline():
                self.process.stdout.readline()
                message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
                if "method" not in message:
                    return message["result"]
                self._answer(message)
        raise NoAnswer(f"{method} got no answer: {params}")

    def _answer(self, message):
        if message["method"] == "workspace/configuration":
            setting = {"pythonPath": str(self.python)}
            self.send(id=message["id"], result=[setting for _ in message["params"]["items"]])
        elif "id" in message:
            self.send(id=message["id"], result=None)

    @contextmanager
    def _watched(self):
        answered, limit = threading.Event(), self.cpu_seconds() + MOST_CPU_SECONDS

        def watch():
            for _ in range(MOST_SECONDS):
                if answered.wait(1):
                    return
                if self.cpu_seconds() > limit:
                    break
            self.process.kill()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            answered.set()

    def ask_at(self, method, text):
        return self._ask_about(method, self.source.rindex(text) + len(text) - 1)

    def _ask_about(self, method, offset):
        before = self.source[:offset].split("\n")
        position = {"line": len(before) - 1, "character": len(before[-1])}
        return self.ask(f"textDocument/{method}", textDocument=self.document, position=position)

    def everywhere(self):
        """Makes each request in every name, and after every bracket, dot and comma."""
        for place in re.finditer(r"\b\w|[({.,]", self.source):
            for method in REQUESTS:
                before = self.cpu_seconds()
                answer = self._ask_about(method, place.end())
                yield method, answer, self.cpu_seconds() - before

    def offered(self, text):
        """The completions, in the order in which an editor lists them."""
        items = self.ask_at("completion", text)["items"]
        return [item["label"] for item in sorted(items, key=lambda item: item["sortText"])]

    def hover(self, text):
        return " ".join(self.ask_at("hover", text)["contents"]["value"].split())

    def signatures(self, text):
        return self.ask_at("signatureHelp", text)["signatures"]


@contextmanager
def editing(python, file):
    argv = [*pyright_command("langserver.index.js"), "--stdio"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Editor(process, python, file)
        finally:
            process.kill()
