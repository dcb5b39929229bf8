"""Asks pyright's language server what an editor would offer."""

import json
import subprocess
import threading

from typetests.checkers import pyright_command

SOURCE = """\
from hooktypes import On
from hooktypes.events.pre_tool_use import Bash

def register(on: On) -> None:
    on(Bash)(lambda api, e, next: e.)
    on("prompt.submit")(lambda api, e, next: e.)
    Bash.where()
"""


class Server:
    def __init__(self, process, python):
        self.process, self.python, self.count = process, python, 0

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


def test_completions(python, tmp_path):
    file = tmp_path / "guard.py"
    file.write_text(SOURCE)
    argv = [*pyright_command("langserver.index.js"), "--stdio"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        give_up = threading.Timer(300, process.kill)
        give_up.start()
        try:
            server = Server(process, python)
            folders = [{"uri": tmp_path.as_uri(), "name": "hooks"}]
            can = {"workspace": {"configuration": True}}
            server.ask("initialize", processId=None, workspaceFolders=folders, capabilities=can)
            server.send(method="initialized", params={})
            server.send(method="workspace/didChangeConfiguration", params={"settings": {}})
            document = {"uri": file.as_uri(), "languageId": "python", "version": 1, "text": SOURCE}
            server.send(method="textDocument/didOpen", params={"textDocument": document})

            def offered(line):
                position = {"line": line, "character": len(SOURCE.split("\n")[line]) - 1}
                reply = server.ask(
                    "textDocument/completion", textDocument=document, position=position
                )
                return {item["label"] for item in reply["items"]}

            bash, prompt, keywords = offered(4), offered(5), offered(6)
        finally:
            give_up.cancel()
            process.kill()
    assert {"command", "timeout", "cwd", "with_"} <= bash
    assert "file_path" not in bash
    assert {"text", "attachments"} <= prompt
    assert {"command=", "run_in_background="} <= keywords
