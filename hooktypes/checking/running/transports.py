"""Delivers one payload to a process or a URL, within a time limit."""

import asyncio
import contextlib
import http.client
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from hooktypes.settings.outputs.handler_output import Reply

MAX_OUTPUT = 16 * 1024 * 1024


def _timed_out(seconds: float) -> Reply:
    return Reply(failure=f"timed out after {seconds:g} s")


async def run_process(
    argv: Sequence[str], stdin: bytes, cwd: Path, env: Mapping[str, str], seconds: float
) -> Reply:
    """Runs a command. At the time limit, its children are killed with it."""
    # Files, not pipes: a background child that inherits a pipe would hold the answer up.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            process = await asyncio.create_subprocess_exec(
                *argv,
                stdin=asyncio.subprocess.PIPE,
                stdout=out,
                stderr=err,
                cwd=cwd,
                env=env,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return Reply(failure=f"could not start: {error}")
        exchange = asyncio.ensure_future(process.communicate(stdin))
        try:
            async with asyncio.timeout(seconds):
                while not (await asyncio.wait([exchange], timeout=0.05))[0]:
                    if any(os.fstat(file.fileno()).st_size > MAX_OUTPUT for file in (out, err)):
                        return Reply(failure=f"wrote more than {MAX_OUTPUT >> 20} MiB")
        except TimeoutError:
            return _timed_out(seconds)
        finally:
            if not exchange.done():
                _kill_group(process)
                await exchange
        return Reply(process.returncode, _text(out), _text(err))


def _kill_group(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_OUTPUT).decode("utf-8-sig", "replace")


async def post(url: str, body: bytes, headers: Mapping[str, str], seconds: float) -> Reply:
    """`http.client` follows no redirects and knows no proxies."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            return Reply(failure="the URL is not http or https with a host")
        secure = parts.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection = connect(parts.netloc.rpartition("@")[2], timeout=min(seconds + 1, 86_400))
    except (ValueError, http.client.InvalidURL) as error:
        return Reply(failure=f"the URL is invalid: {error}")
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    sockets: list[socket.socket] = []
    abandoned = threading.Event()

    def exchange() -> Reply:
        try:
            with contextlib.closing(connection):
                connection.connect()
                sockets.append(connection.sock)
                if abandoned.is_set():
                    return _timed_out(seconds)
                connection.request("POST", target, body, dict(headers))
                with connection.getresponse() as response:
                    text = response.read(MAX_OUTPUT).decode("utf-8-sig", "replace")
                    return Reply(response.status, text)
        except (OSError, ValueError, http.client.HTTPException) as error:
            return Reply(failure=f"the request failed: {error}")

    try:
        return await asyncio.wait_for(asyncio.to_thread(exchange), seconds)
    except TimeoutError:
        return _timed_out(seconds)
    finally:
        # Wakes the thread, which a server that drips bytes could otherwise hold for ever.
        abandoned.set()
        for open_socket in sockets:
            with contextlib.suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
