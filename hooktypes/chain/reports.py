"""Tells the host that a hook failed: which plugin, which hook, where and why."""

from __future__ import annotations

import traceback
from typing import TYPE_CHECKING

from hooktypes.chain.budgets import Expired
from hooktypes.chain.facts import Failure

if TYPE_CHECKING:
    from hooktypes.chain.link import Link


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def cause_of(link: Link, error: BaseException) -> str:
    overran = f"it overran its budget of {link._allowance() * 1000:g} ms"
    return overran if isinstance(error, Expired) else describe(error)


def report_error(link: Link, stage: str, error: BaseException) -> None:
    report(link, stage, cause_of(link, error), error)


def report(link: Link, stage: str, cause: str, error: BaseException | None = None) -> None:
    is_own = link._step.registration is not None and not link._step.bypassed_by
    if is_own and not (error and error is rejection_beneath(link)):
        link._run.plan.chain._on_failure(failure_of(link, stage, cause, error))


def failure_of(link: Link, stage: str, cause: str, error: BaseException | None) -> Failure:
    hook = link._step.registration
    assert hook is not None
    file, place = hook._place.rpartition(":")[0], hook._place
    for frame, line in traceback.walk_tb(error.__traceback__ if error else None):
        if frame.f_code.co_filename == file:
            place = f"{file}:{line}"
    facts = (link.event, stage, cause, error, hook._handler is not None)
    return Failure(hook._plugin.name, hook._name, place, *facts)


def rejection_beneath(link: Link) -> BaseException | None:
    return link._below._rejection if link._below else None
