"""Runs the command and HTTP handlers that fire, all at once."""

import asyncio
import json
import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hooktypes.catalog.classic import classic_event
from hooktypes.checking.running.transports import post, run_process
from hooktypes.settings.model import CommandHandler, Configuration, Handler, HttpHandler
from hooktypes.settings.outputs.handler_output import HandlerOutput, Reply, read_answer
from hooktypes.settings.outputs.merging import Decision, merge
from hooktypes.settings.selection import Firing
from hooktypes.settings.variables import (
    exec_argv,
    expanded_headers,
    folder_variables,
    unavailable_variable,
)

_SHELLS = {"bash": ["/bin/sh", "-c"], "powershell": ["pwsh", "-NoProfile", "-Command"]}


def run(
    configuration: Configuration,
    payload: Mapping[str, object],
    firings: Iterable[Firing],
    *,
    environ: Mapping[str, str] | None = None,
) -> Decision:
    """Runs the handlers among `firings` that fire, on top of `environ` or this process's."""
    handlers = [firing.handler for firing in firings if firing.fires]
    delivery = _Delivery(configuration, payload, os.environ if environ is None else environ)
    answers = asyncio.run(delivery.to_all(handlers))
    return merge(str(payload.get("hook_event_name")), answers)


class _Delivery:
    def __init__(
        self,
        configuration: Configuration,
        payload: Mapping[str, object],
        environ: Mapping[str, str],
    ) -> None:
        text = json.dumps(payload, ensure_ascii=False, separators=(",", ":"))
        # A lone surrogate has no UTF-8 form, and its backslash form is the JSON escape.
        self._body = text.encode(errors="backslashreplace")
        cwd = payload.get("cwd")
        given = Path(cwd) if isinstance(cwd, str) and os.path.isdir(cwd) else None
        self._project = configuration.project or given or Path.cwd()
        self._cwd = given or self._project
        self._home = configuration.home
        self._env = {**environ, **configuration.env, "CLAUDECODE": "1"}
        if "session_id" in payload:
            self._env["CLAUDE_CODE_SESSION_ID"] = str(payload["session_id"])

    async def to_all(self, handlers: list[Handler]) -> list[HandlerOutput]:
        # The default pool is small enough to make HTTP handlers queue.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(handlers) + 1))
        tasks = [asyncio.ensure_future(self._answer(handler)) for handler in handlers]
        return [await finished for finished in asyncio.as_completed(tasks)]

    async def _answer(self, handler: Handler) -> HandlerOutput:
        seconds = handler.timeout or classic_event(handler.event).timeout
        if isinstance(handler, CommandHandler):
            return read_answer(handler, await self._command(handler, seconds))
        if isinstance(handler, HttpHandler):
            headers = {"Content-Type": "application/json"} | expanded_headers(handler, self._env)
            return read_answer(handler, await post(handler.url, self._body, headers, seconds))
        return HandlerOutput(handler, f"not run: only the engine can run {handler.type} handlers")

    async def _command(self, handler: CommandHandler, seconds: float) -> Reply:
        if name := unavailable_variable(handler):
            return Reply(failure=f"could not start: ${{{name}}} exists only in a plugin")
        folders = folder_variables(handler.origin, self._project, self._home)
        if handler.args is None:
            argv = [*_SHELLS[handler.shell], handler.command]
        else:
            argv = exec_argv(handler, folders)
        return await run_process(argv, self._body + b"\n", self._cwd, self._env | folders, seconds)
