"""The flags of every command that runs a hooks module."""

from __future__ import annotations

import json

from hooktypes.chain.budgets import Budgets

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse
    from collections.abc import Callable
    from types import SimpleNamespace
    from typing import Any


def _milliseconds(text: str) -> float:
    if not float(text) > 0:
        raise ValueError("must be above 0, or inf")
    return float(text)


def _options(text: str) -> dict[str, object]:
    try:
        return dict(json.loads(text).items())
    except (ValueError, AttributeError):
        raise ValueError("must be a JSON object") from None


# For each flag that takes a value: what reads the value, and its default.
HOST_FLAGS: dict[str, tuple[Callable[[str], object], object]] = {
    "--plugin": (str, None),
    "--options": (_options, None),
    "--budget-ms": (_milliseconds, Budgets().hook_ms),
    "--catch-ms": (_milliseconds, Budgets().catch_ms),
    "--log": (str, None),
    "--root": (str, None),
    "--private-options": (str, None),
}


def _add(parser: argparse.ArgumentParser, flag: str, metavar: str, summary: str) -> None:
    from argparse import ArgumentTypeError

    read, default = HOST_FLAGS[flag]

    def checked(text: str) -> object:
        try:
            return read(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None

    parser.add_argument(flag, type=checked, default=default, metavar=metavar, help=summary)


def add_options_flag(parser: argparse.ArgumentParser) -> None:
    _add(parser, "--options", "JSON", "the plugin's options")


def add_log_flag(parser: argparse.ArgumentParser) -> None:
    _add(parser, "--log", "FILE", "append a JSON line for each event; payloads may hold secrets")


def add_host_flags(parser: argparse.ArgumentParser, takes_options: bool = True) -> None:
    parser.add_argument("file", help="the hooks module: a Python file with register(on)")
    _add(parser, "--plugin", "NAME", "the plugin's name (default: the manifest's or the file's)")
    parser.set_defaults(options=None)
    if takes_options:
        add_options_flag(parser)
    for flag, what in (("--budget-ms", "hook"), ("--catch-ms", "handler")):
        _add(parser, flag, "MS", f"the own time of each {what} (default: {HOST_FLAGS[flag][1]:g})")


def host_settings(args: argparse.Namespace | SimpleNamespace) -> dict[str, Any]:
    budgets = Budgets(hook_ms=args.budget_ms, catch_ms=args.catch_ms)
    return {"plugin": args.plugin, "options": args.options, "budgets": budgets}
