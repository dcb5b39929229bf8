"""The flags of every command that runs a hooks module."""

import argparse
import json
from typing import Any

from hooktypes.chain.budgets import Budgets


def _milliseconds(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError("must be above 0, or inf")
    return float(text)


def _options(text: str) -> dict[str, object]:
    try:
        return dict(json.loads(text).items())
    except (ValueError, AttributeError):
        raise argparse.ArgumentTypeError("must be a JSON object") from None


def add_options_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--options", type=_options, metavar="JSON", help="the plugin's options")


def add_host_flags(parser: argparse.ArgumentParser, takes_options: bool = True) -> None:
    usual = Budgets()
    parser.add_argument("file", help="the hooks module: a Python file with register(on)")
    parser.add_argument(
        "--plugin", help="the plugin's name (default: the manifest's or the file's)"
    )
    parser.set_defaults(options=None)
    if takes_options:
        add_options_flag(parser)
    for flag, ms, what in (("budget", usual.hook_ms, "hook"), ("catch", usual.catch_ms, "handler")):
        summary = f"the own time that each {what} has (default: {ms:g})"
        parser.add_argument(
            f"--{flag}-ms", type=_milliseconds, default=ms, metavar="MS", help=summary
        )


def host_words(args: argparse.Namespace) -> list[str]:
    """The flags that were given, as `hooktypes run` takes them."""
    usual = Budgets()
    given = {
        "--plugin": args.plugin,
        "--options": args.options and json.dumps(args.options),
        "--budget-ms": args.budget_ms != usual.hook_ms and f"{args.budget_ms:g}",
        "--catch-ms": args.catch_ms != usual.catch_ms and f"{args.catch_ms:g}",
    }
    return [word for flag, value in given.items() if value for word in (flag, value)]


def host_settings(args: argparse.Namespace) -> dict[str, Any]:
    budgets = Budgets(hook_ms=args.budget_ms, catch_ms=args.catch_ms)
    return {"plugin": args.plugin, "options": args.options, "budgets": budgets}
