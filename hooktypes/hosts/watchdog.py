"""Interrupts a hook that blocks beyond its budget, by raising `Expired` in it from an alarm.

The chain can end a hook that waits, but not one that holds the thread, as `time.sleep` does. An
alarm can, in the main thread of a system with SIGALRM. Elsewhere such a hook fails when it returns.
"""

from __future__ import annotations

import signal
import sys
from time import monotonic

from hooktypes.chain.budgets import INFINITY, Expired
from hooktypes.chain.link import running_link
from hooktypes.chain.places import package_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    from hooktypes.chain.link import Link

_SOONEST_ALARM, _LATEST_ALARM = 0.005, 1e6
# What is noted while none of the user's functions is running.
NO_HOOK = -1
# How long after its budget a function that ignores the alarm has its process killed.
GRACE_SECONDS = 1.0


class Watchdog:
    """A `Monitor` for the chain. It holds SIGALRM only while some hook is running."""

    def __init__(self) -> None:
        # The links of the main thread, outermost first.
        self.watched: list[Link] = []
        self._outer_links: dict[Link, Link | None] = {}
        self._alarm_due = INFINITY
        self._earlier_handler: Callable[[int, FrameType | None], object] | int | None = None
        self._overdue: Link | None = None

    def enter(self, link: Link, /) -> None:
        self._outer_links[link] = running_link.get()
        running_link.set(link)
        if self.watched or _can_take_alarm():
            self._watch(link)

    def _watch(self, link: Link) -> None:
        if not is_main_thread():
            return
        if not self.watched:
            self._earlier_handler = signal.signal(signal.SIGALRM, self._on_alarm)
        self.watched.append(link)
        self._ring_within(link.watch.remaining())

    def leave(self, link: Link, /) -> None:
        running_link.set(self._outer_links.pop(link, None))
        if link not in self.watched:
            return
        self.watched.remove(link)
        if not self.watched and is_main_thread():
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._earlier_handler or signal.SIG_DFL)
            self._alarm_due, self._overdue = INFINITY, None

    def call(self, function: Callable[..., object], /, *arguments: object) -> object:
        return function(*arguments)

    def _ring_within(self, seconds: float) -> None:
        seconds = min(max(seconds, _SOONEST_ALARM), _LATEST_ALARM)
        if monotonic() + seconds < self._alarm_due:
            self._alarm_due = monotonic() + seconds
            signal.setitimer(signal.ITIMER_REAL, seconds)

    def look(self) -> None:
        """Sets the next alarm. A watch may have been paused since the last one was set."""
        self._alarm_due = INFINITY
        waits = [link.watch.remaining() for link in self.watched if link.outcome is None]
        self._ring_within(min(waits, default=INFINITY))

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        if self.watched:
            self.look()
        link, earlier = running_link.get(), self._overdue
        is_overdue = link is not None and link.outcome is None and link.watch.remaining() <= 0
        self._overdue = link if is_overdue else None
        # It takes two alarms in a row, since a hook that another one held up also reads as
        # overdue for a moment.
        if is_overdue and link is earlier and _is_in_users_code(frame):
            raise Expired


class SupervisedWatchdog(Watchdog):
    """For a process with one dispatch, which another process runs again if this one dies."""

    def __init__(self) -> None:
        super().__init__()
        # For each function that took an earlier process with it, the error that stands for it.
        self.crashed_hooks: dict[int, BaseException] = {}

    def note(self, number: int, seconds: float) -> None:
        """Tells the other process which function is running, and how soon it must be over."""
        raise NotImplementedError

    def enter(self, link: Link, /) -> None:
        if _number_of(link) in self.crashed_hooks:
            raise self.crashed_hooks[_number_of(link)]
        super().enter(link)
        self._note_running()

    def leave(self, link: Link, /) -> None:
        super().leave(link)
        self._note_running()

    def look(self) -> None:
        super().look()
        self._note_running()

    def _note_running(self) -> None:
        link = next((link for link in reversed(self.watched) if link.outcome is None), None)
        if link is None:
            self.note(NO_HOOK, INFINITY)
        else:
            self.note(_number_of(link), link.watch.remaining() + GRACE_SECONDS)


def _number_of(link: Link) -> int:
    """Each hook has an even number, and its catch handler the next one."""
    number = 2 * link.hook.plugin.hooks.index(link.hook)
    return number + 1 if link.failure else number


def is_main_thread() -> bool:
    threading = sys.modules.get("threading")
    return threading is None or threading.current_thread() is threading.main_thread()


def _can_take_alarm() -> bool:
    """False where there is no SIGALRM, or the program around us has an alarm of its own."""
    return hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]


def _is_in_users_code(frame: FrameType | None) -> bool:
    """An error raised in the chain, the event loop or a debugger would end more than a hook."""
    while frame is not None:
        module, package = str(frame.f_globals.get("__name__")), package_of(frame)
        if module.startswith(("hooktypes.chain.", "hooktypes.hosts.", "asyncio.events", "bdb")):
            return False
        if package not in ("hooktypes", "_pytest") and package not in sys.stdlib_module_names:
            return True
        frame = frame.f_back
    return False
