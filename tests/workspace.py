"""A scratch project and home, in which the `hooktypes` command runs."""

import json
import re
import subprocess
import textwrap
from contextlib import contextmanager
from pathlib import Path

from tests.engine.harness import Engine
from tests.wheel import ROOT

README_GUARD = (ROOT / "docs" / "examples" / "guard.py").read_text()
# A hook of the long form that denies, rewrites or passes, by the command.
GUARD = r"""import re

from hooktypes import Api, Deny, Next, On
from hooktypes.events.pre_tool_use import Bash


def register(on: On) -> None:
    @on(Bash.where(command=re.compile(r"\bgit\s+push\b")))
    async def guard(api: Api, e: Bash, next: Next[Bash]) -> Bash.Result:
        if "--force" in e.command:
            return Deny("no force pushes")
        return await next(e.with_(command=e.command + " --dry-run"))

    guard.refuse_on_failure()
"""
HEAD = """\
import os, re, sys, time
from hooktypes import *
from hooktypes.events import classic, post_tool_use, tool_call
from hooktypes.events.pre_tool_use import Bash, Edit, Mcp, Read, Write
"""


def module(body, top=""):
    """The source of a hooks module with this body for `register`."""
    inside = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return f"{HEAD}{textwrap.dedent(top)}\ndef register(on):\n{inside}\n"


def call(tool="Bash", event="PreToolUse", **arguments):
    envelope = {"session_id": "s1", "transcript_path": "/t", "cwd": "/project"}
    own = {"tool_name": tool, "tool_input": arguments, "tool_use_id": "toolu_1"}
    return {**envelope, "hook_event_name": event, **own}


def denial(answer):
    own = answer.get("hookSpecificOutput", {})
    return own["permissionDecisionReason"] if own.get("permissionDecision") == "deny" else None


class Workspace(Engine):
    def write(self, name, content):
        path = Path(self.project, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=2)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def start(self, *arguments, env=None, **streams):
        argv = ["hooktypes", *map(str, arguments)]
        environment = self.environment() | (env or {})
        return subprocess.Popen(argv, cwd=self.project, env=environment, **streams)

    def hooktypes(self, *arguments, stdin=b"", env=None, status=0):
        data = stdin if isinstance(stdin, bytes) else json.dumps(stdin, ensure_ascii=False).encode()
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self.start(*arguments, env=env, **pipes) as process:
            try:
                out, err = (
                    part.decode(errors="replace") for part in process.communicate(data, timeout=120)
                )
            finally:
                process.kill()
        assert process.returncode == status, out + err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def answer(self, source, payload, *flags, env=None):
        """What `hooktypes run` writes for a module."""
        self.write("hooks.py", source)
        return json.loads(self.hooktypes("run", "hooks.py", *flags, stdin=payload, env=env).stdout)

    @contextmanager
    def serving(self, *arguments, env=None):
        """The URL of `hooktypes serve` on a free loopback port."""
        with self.start(
            "serve", *arguments, "--port", 0, env=env, stdout=subprocess.PIPE
        ) as server:
            try:
                yield re.search(r"http://\S+", server.stdout.readline().decode())[0]
            finally:
                server.kill()
