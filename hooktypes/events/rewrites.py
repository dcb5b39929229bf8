"""Checks the event that a hook gives to `next`."""

from __future__ import annotations

from hooktypes.events.classes import Event


def rewritten(old: Event, value: object) -> Event:
    """`value` as the event that takes the place of `old`. Raises TypeError if it cannot."""
    return old if value is old else old._rewritten(value)
