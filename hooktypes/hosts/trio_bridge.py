"""Lets a program on trio use the hosts, whose hooks run on asyncio."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from functools import cache
from typing import TypeVar

from hooktypes.chain.stepping import has_running_loop

_T = TypeVar("_T")


def is_under_trio() -> bool:
    return "trio" in sys.modules and not has_running_loop()


async def on_asyncio(work: Coroutine[object, None, _T]) -> _T:
    """Awaits `work`. Under trio it runs on an asyncio loop in another thread."""
    if not is_under_trio():
        return await work
    future = asyncio.run_coroutine_threadsafe(work, _side_loop())
    try:
        result: _T = await sys.modules["trio"].to_thread.run_sync(
            future.result, abandon_on_cancel=True
        )
    finally:
        future.cancel()
    return result


@cache
def _side_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="hooktypes", daemon=True).start()
    return loop
