"""Asks pyright's language server what an editor would offer, and show on hover."""

import json
import shutil
import subprocess
import threading

import pytest

from hooktypes.catalog import current
from hooktypes.catalog.descriptions import describe
from typetests.checkers import pyright_command
from typetests.samples import HERE, PROJECTS, hooktypes

SOURCE = """\
from _hooks import pre_tool_use
from hooktypes import Api, Deny, Next, On, Runs
from hooktypes.events import post_tool_use
from hooktypes.events.classic import PreToolUse, SessionStart, Stop
from hooktypes.events.pre_tool_use import Bash
from hooktypes.ui import Box

def register(on: On) -> None:
    on(Bash)(lambda api, e, next: e.)
    on("prompt.submit")(lambda api, e, next: e.)
    on(Runs("rm")).guard(lambda e: e.)
    Bash.where()
    PreToolUse.where()
    Box()

async def hook(api: Api, e: Stop, next: Next[Stop], bash: Bash, query: pre_tool_use.McpDbQuery):
    stopped = await next(e)
    focused = await api.ui.focus({"requestId": "r", "element": "e"})
    print(e.stop_hook_active, bash.command, bash.cwd, query.sql, stopped.block)
    post_tool_use.Bash.where(cwd="/"), Stop.Result
"""


class Server:
    def __init__(self, process, python, file):
        self.process, self.python, self.count = process, python, 0
        self.document = {"uri": file.as_uri(), "languageId": "python", "version": 1, "text": SOURCE}
        folders = [{"uri": file.parent.as_uri(), "name": "hooks"}]
        can = {"workspace": {"configuration": True}}
        self.ask("initialize", processId=None, workspaceFolders=folders, capabilities=can)
        self.send(method="initialized", params={})
        self.send(method="workspace/didChangeConfiguration", params={"settings": {}})
        self.send(method="textDocument/didOpen", params={"textDocument": self.document})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(length))
            if "method" not in message:
                return message["result"]
            if message["method"] == "workspace/configuration":
                setting = {"pythonPath": str(self.python)}
                self.send(id=message["id"], result=[setting for _ in message["params"]["items"]])
            elif "id" in message:
                self.send(id=message["id"], result=None)

    def ask_at(self, method, text):
        """Asks about the place before the last character of `text`, where it last stands."""
        before = SOURCE[: SOURCE.rindex(text) + len(text) - 1].split("\n")
        position = {"line": len(before) - 1, "character": len(before[-1])}
        return self.ask(f"textDocument/{method}", textDocument=self.document, position=position)

    def offered(self, text):
        return {item["label"] for item in self.ask_at("completion", text)["items"]}

    def hover(self, text):
        return " ".join(self.ask_at("hover", text)["contents"]["value"].split())


@pytest.fixture(scope="module")
def server(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor")
    shutil.copytree(HERE / "projects" / "mcp", folder, dirs_exist_ok=True)
    for step in PROJECTS["mcp"]:
        hooktypes(python, folder, step)
    file = folder / "guard.py"
    file.write_text(SOURCE)
    argv = [*pyright_command("langserver.index.js"), "--stdio"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        give_up = threading.Timer(600, process.kill)
        give_up.start()
        try:
            yield Server(process, python, file)
        finally:
            give_up.cancel()
            process.kill()


def test_completions(server):
    bash = server.offered("on(Bash)(lambda api, e, next: e.)")
    assert {"command", "timeout", "cwd", "with_"} <= bash
    assert "file_path" not in bash
    assert {"text", "attachments"} <= server.offered('submit")(lambda api, e, next: e.)')
    assert "command" in server.offered("guard(lambda e: e.)")
    assert {"command=", "run_in_background="} <= server.offered("    Bash.where()")
    assert {"tool=", "command="} <= server.offered("PreToolUse.where()")
    assert "flexDirection=" in server.offered("Box()")


@pytest.mark.parametrize(
    ("place", "shown"),
    [
        ("bash: Bash", ["Runs shell text", "Fires before", "Every host"]),
        ("e: Stop", ["Fires when", "Block", "Every host"]),
        ("SessionStart", ["Fires when", "the Agent SDK do not"]),
        ("Stop.Result", ["The result of Stop"]),
        ("    stopped", ["StopResult"]),
        ("    focused", ["Acknowledgement"]),
        ("api.ui.focus", ["Only a mod"]),
        ("Deny", ["Refuses a tool call"]),
        ("Runs", ["Matches shell text"]),
        (".guard", ["the event is refused"]),
        ("post_tool_use.Bash.where", ["A matcher for"]),
        ("PreToolUse.where", ["A matcher for"]),
        ("pre_tool_use.McpDbQuery", ['Runs a "query"']),
        ("query.sql", ["The statement"]),
    ],
)
def test_hover(server, place, shown):
    text = server.hover(place)
    assert [each for each in shown if each not in text] == [], text


@pytest.mark.parametrize(
    ("place", "kind", "name"),
    [
        ("e.stop_hook_active", "event", "classic.Stop"),
        ("bash.command", "tool", "Bash"),
        ("bash.cwd", "event", "classic.PreToolUse"),
        ("stopped.block", "result", "classic.Stop"),
    ],
)
def test_hover_on_a_field_shows_the_catalogues_words(server, place, kind, name):
    assert describe(current(), kind, name).fields[place.partition(".")[2]] in server.hover(place)
