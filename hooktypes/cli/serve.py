"""Answers the engine's `http` handlers with a hooks module.

An edit of the module holds from the next call. Each request must carry a token: `serve` makes one,
and hands it to the entries of `hooktypes install --http` through your own settings. To choose
it yourself, as you must for any address but loopback, set HOOKTYPES_TOKEN.
"""

import argparse
import asyncio
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

from hooktypes.cli.host_flags import add_host_flags, add_log_flag, host_settings
from hooktypes.hosts.classic.module_header import ServedModule
from hooktypes.hosts.classic.wire import MAX_BYTES
from hooktypes.hosts.http import DEFAULT_PORT, TOKEN_VARIABLE, http_app
from hooktypes.hosts.server.pool import Pool
from hooktypes.hosts.server.worker import Assignment
from hooktypes.installing.reminder import reminder_under_serve
from hooktypes.installing.server_token import is_loopback, share_token_around, stored_token
from hooktypes.loading import LoadError

# The calls in progress get this long to finish when the server is told to stop.
_SHUTDOWN_SECONDS = 1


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


def main(args: argparse.Namespace) -> int:
    if not os.environ.get(TOKEN_VARIABLE) and not is_loopback(args.host):
        args.parser.error(
            f"{args.host!r} is not loopback, so it needs a token; set {TOKEN_VARIABLE}"
        )
    with suppress(KeyboardInterrupt):
        return asyncio.run(_serve(args))
    return 0


async def _serve(args: argparse.Namespace) -> int:
    try:
        import uvicorn
    except ImportError:
        print("hooktypes: serve needs uvicorn; install the `serve` extra", file=sys.stderr)
        return 1
    settings = {"state_file": args.state_file, "log": args.log, **host_settings(args)}
    pool = Pool(Assignment(args.file, settings, reminder_under_serve))
    try:
        await pool.start()
        served = ServedModule(args.file, reloads=True)
        app = http_app(pool.respond, served, _tokens(args), args.max_bytes, pool.close)
        config = uvicorn.Config(
            app,
            log_level="warning",
            # Longer than a client keeps an idle connection, so that none closes under a request.
            timeout_keep_alive=620,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        await uvicorn.Server(config).serve([_listener(args)])
    finally:
        pool.close()
    return 0


def _tokens(args: argparse.Namespace) -> list[str]:
    """Beside a chosen token, a stored one still counts: the settings' `env` outranks a shell's."""
    chosen = os.environ.get(TOKEN_VARIABLE)
    stored = stored_token(make=not chosen) if is_loopback(args.host) else None
    if stored and not chosen:
        for warning in share_token_around(Path(args.file), stored):
            print(f"hooktypes: {warning}", file=sys.stderr)
    return list(filter(None, (chosen, stored)))


def _listener(args: argparse.Namespace) -> socket.socket:
    is_v6 = ":" in args.host
    try:
        family = socket.AF_INET6 if is_v6 else socket.AF_INET
        listener = socket.create_server((args.host, args.port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise LoadError(f"cannot listen: {error}", fix="choose another --port or --host") from None
    # asyncio sets this only on sockets of its own making, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://{f'[{args.host}]' if is_v6 else args.host}:{listener.getsockname()[1]}/"
    print(f"serving {args.file} at {url}", flush=True)
    return listener
