"""The flags that describe one classic event."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from hooktypes.catalog import current
from hooktypes.catalog.classic import classic_event
from hooktypes.events.samples import sample
from hooktypes.hosts.classic.wire import MAX_BYTES, PayloadError, checked_payload, parse_payload
from hooktypes.matching.suggest import hint


def _pair(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write KEY=TEXT, or KEY:=JSON")
    return (key[:-1], json.loads(value)) if key.endswith(":") else (key, value)


def add_event_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the event").add_argument
    add("--payload", metavar="FILE", help="a file that holds it as a hook receives it; - for stdin")
    add("--event", metavar="NAME", help="such as Stop (default: PreToolUse)")
    add("--tool", metavar="NAME", help="the tool (default with --command: Bash)")
    add("--command", dest="tool_command", metavar="TEXT", help="the tool's command")
    add("--file-path", metavar="PATH", help="the tool's file_path")
    for flag, what in (
        ("--arg", "another argument of the tool"),
        ("--set", "a field of the event"),
    ):
        add(
            flag,
            type=_pair,
            action="append",
            default=[],
            metavar="KEY=TEXT",
            help=f"{what}; KEY:=JSON for other values",
        )


def read_payload(file: str | Path) -> dict[str, Any]:
    try:
        with sys.stdin.buffer if file == "-" else open(file, "rb") as stream:
            return parse_payload(stream.read(MAX_BYTES + 1))
    except OSError as error:
        raise PayloadError(f"{file}: {error.strerror}") from None
    except PayloadError as error:
        raise PayloadError(f"{file}: {error}") from None


def payload_from(args: argparse.Namespace, file: str | Path | None) -> dict[str, Any]:
    """Raises PayloadError. Fields that the flags leave out get plausible values."""
    arguments = dict(args.arg)
    if args.tool_command is not None:
        arguments["command"] = args.tool_command
    if args.file_path is not None:
        arguments["file_path"] = os.path.abspath(args.cwd / args.file_path)
    if file is not None:
        if args.event or args.tool or arguments or args.set:
            raise PayloadError("give a payload file or flags that describe the event, not both")
        return read_payload(file)
    tool = args.tool or ("Bash" if "command" in arguments else None)
    if not args.event and not tool:
        raise PayloadError("name an event: give a payload file, or --tool, --command or --event")
    catalog, event = current(), (args.event or "PreToolUse").removeprefix("classic.")
    classic = catalog.classic_names
    if event not in classic:
        raise PayloadError(f"{event!r} is no classic event.{hint(event, classic)}")
    entry = catalog.event(f"classic.{event}")
    payload = sample(entry.get("envelope", entry["args"]), catalog.lookup)
    payload |= {"hook_event_name": event, "cwd": os.path.abspath(args.cwd)}
    payload["session_id"] = f"explain-{os.urandom(8).hex()}"
    if classic_event(event).carries_call and not tool:
        raise PayloadError(f"{event} needs --tool")
    if classic_event(event).carries_call:
        payload |= {"tool_name": tool, "tool_input": arguments}
        payload |= {"tool_use_id": "toolu_explain"} if event == "PreToolUse" else {}
    elif tool:
        raise PayloadError(f"{event} has no tool; give its fields with --set")
    else:
        payload |= arguments
    return checked_payload(payload | dict(args.set))
