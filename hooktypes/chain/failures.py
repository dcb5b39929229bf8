"""Handles a function's failure, on every host: closes its link and tells the host where and why."""

from __future__ import annotations

import traceback

from hooktypes.chain.budgets import Expired
from hooktypes.chain.link import HookFailed, Link
from hooktypes.chain.places import error_place, split_place
from hooktypes.chain.signal import EXPIRED
from hooktypes.chain.values import Failure, HookFailure


def fail(link: Link, error: BaseException) -> HookFailed:
    """Closes a link whose function raised `error`, and returns the exception to raise for it."""
    is_late = isinstance(error, Expired) or (
        error is link.match_error and isinstance(error, TimeoutError)
    )
    link.watch.pause()
    link.outcome = "skipped"
    if is_late:
        expire(link)
    # An error of the core that a hook only let through is no fault of that hook.
    if error is not link.rejection:
        who = "its matcher" if error is link.match_error else "it"
        overran = f"{who} overran its budget of {link.watch.allowance * 1000:g} ms"
        report(link, overran if is_late else describe(error), error)
    catch_ms = link.dispatch.budgets.catch_ms
    at = f"(at {_own_place(link, error) or link.hook.place})"
    if is_late:
        return HookFailed(HookFailure("timeout", None, catch_ms), f"timed out {at}")
    failure = HookFailure("throw", describe(error), catch_ms)
    return HookFailed(failure, f"{type(error).__name__} {at}")


def expire(link: Link) -> None:
    link.outcome, link.watch.has_expired = "expired", True
    link.controller.abort(EXPIRED)


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _own_place(link: Link, error: BaseException | None) -> str:
    return error_place(error, split_place(link.hook.place)[0])


def report(link: Link, cause: str, error: BaseException | None, stage: str | None = None) -> None:
    hook, place = link.hook, _own_place(link, error)
    link.dispatch.report(
        Failure(
            plugin=hook.plugin.name,
            hook=hook.name,
            place=place or hook.place,
            event=link.dispatch.plan.name,
            stage=stage or link.stage or ("catch" if link.failure else "hook"),
            cause=cause,
            error=error,
            # With none of the user's lines in it, a traceback would only be noise.
            traceback="".join(traceback.format_exception(error)) if place else "",
        )
    )
