"""Answers the engine's `http` handlers with a hooks module.

If HOOKTYPES_TOKEN is set, each request must carry it as a bearer token. It must be set for any
address other than loopback.
"""

import argparse
import asyncio
import ipaddress
import os
import socket
import sys
import traceback
from collections.abc import Coroutine

from hooktypes.cli.host_flags import add_host_flags, add_log_flag, host_settings
from hooktypes.hosts.classic.wire import MAX_BYTES
from hooktypes.hosts.exits import refuse_os_exit
from hooktypes.hosts.http import DEFAULT_PORT, TOKEN_VARIABLE, asgi_app


def arguments(parser: argparse.ArgumentParser) -> None:
    add_host_flags(parser)
    add_log_flag(parser)
    parser.add_argument(
        "--state-file", metavar="FILE", help="keep atoms in this SQLite file, and not in memory"
    )
    parser.add_argument("--host", default="127.0.0.1", help="the address (default: %(default)s)")
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="0 takes a free one (default: %(default)s)"
    )
    parser.add_argument(
        "--max-bytes", type=int, default=MAX_BYTES, metavar="N", help="the largest body to take"
    )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def main(args: argparse.Namespace) -> int:
    token = os.environ.get(TOKEN_VARIABLE) or None
    if token is None and not _is_loopback(args.host):
        args.parser.error(
            f"{args.host!r} is not loopback, so it needs a token; set {TOKEN_VARIABLE}"
        )
    try:
        import uvicorn
    except ImportError:
        print("hooktypes: serve needs uvicorn; install the `serve` extra", file=sys.stderr)
        return 1
    files = {"state_file": args.state_file, "log": args.log}
    app = asgi_app(args.file, token=token, max_bytes=args.max_bytes, **files, **host_settings(args))
    refuse_os_exit()
    is_v6 = ":" in args.host
    try:
        family = socket.AF_INET6 if is_v6 else socket.AF_INET
        listener = socket.create_server((args.host, args.port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        print(
            f"hooktypes: cannot listen: {error}; choose another --port or --host", file=sys.stderr
        )
        return 1
    # asyncio sets this only on sockets of its own making, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://{f'[{args.host}]' if is_v6 else args.host}:{listener.getsockname()[1]}/"
    print(f"serving {args.file} at {url}", flush=True)
    # Longer than a client keeps an idle connection, so that none is closed under a request.
    config = uvicorn.Config(app, log_level="warning", timeout_keep_alive=620)
    _outlive_exits(uvicorn.Server(config).serve([listener]))
    return 0


def _outlive_exits(serving: Coroutine[object, None, None]) -> None:
    """As `asyncio.run`, which would stop if a hook called `sys.exit` in a callback of the loop."""
    with asyncio.Runner() as runner:
        task = runner.get_loop().create_task(serving)
        while not task.done():
            try:
                runner.get_loop().run_until_complete(task)
            except SystemExit:
                if task.done():
                    raise
                traceback.print_exc()
            except KeyboardInterrupt:
                return
