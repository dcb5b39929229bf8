"""Keeps `hooktypes.catalog.json`, a project's own catalogue.

Every hooks module in or below its folder uses it, under every command. Commit it.
"""

import argparse
import json
import sys
import warnings
from pathlib import Path
from typing import Any

from hooktypes.catalog import PROJECT_FILE, SHIPPED, Catalog, CatalogError, find_above, read_entries
from hooktypes.catalog.differences import differences
from hooktypes.catalog.engine import import_declarations
from hooktypes.catalog.mcp import add_server
from hooktypes.catalog.project import dump, parse

MAX_REPLY_BYTES = 16 * 1024 * 1024


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    engine = actions.add_parser("import", help="take the events and tools of your own engine")
    engine.add_argument(
        "types", nargs="?", type=Path, default=Path(".claude-plugin/types"),
        help="its declarations, a folder or a .d.ts file (default: %(default)s)",
    )  # fmt: skip
    mcp = actions.add_parser("add-mcp", help="add the tools of an MCP server")
    mcp.add_argument("reply", type=Path, help="a file that holds its tools/list reply")
    mcp.add_argument("--server", required=True, help="its name in your MCP configuration")
    mcp.add_argument("--plugin", help="the plugin that ships it, to match that spelling as well")
    diff = actions.add_parser("diff", help="show what differs from the shipped catalogue")
    for action in (engine, mcp, diff):
        action.add_argument(
            "--project", type=Path, metavar="DIR", help="the folder of the catalogue"
        )


def main(args: argparse.Namespace) -> int:
    found = find_above(".", PROJECT_FILE) or PROJECT_FILE
    path = args.project / PROJECT_FILE if args.project else Path(found)
    shipped = Catalog(read_entries(SHIPPED))
    try:
        entries = parse(str(path), path.read_bytes()) if path.exists() else {}
        if args.action != "diff":
            with warnings.catch_warnings(record=True, action="always") as caught:
                change = _with_engine if args.action == "import" else _with_server
                entries = change(entries, args, shipped)
            for warning in caught:
                print(f"hooktypes: warning: {ascii(str(warning.message))[1:-1]}", file=sys.stderr)
            draft = path.with_name(path.name + ".new")
            draft.write_bytes(dump(entries))
            draft.replace(path)
            print(f"wrote {path}")
    except OSError as error:
        raise CatalogError(f"{error.filename}: {error.strerror}") from None
    own = Catalog(read_entries(str(path))) if path.exists() else shipped
    lines = [ascii(line)[1:-1] for line in differences(shipped, own)]
    print("\n".join(lines) or f"no difference from Claude Code {shipped.entry('engine')}")
    return 0


def _with_engine(old: dict[str, Any], args: argparse.Namespace, shipped: Catalog) -> dict[str, Any]:
    entries = import_declarations(args.types)
    # Tools that were added from a tools/list reply stay.
    for tool in old.get("mcp", ()):
        entry = entries[f"tool/{tool}"] = old[f"tool/{tool}"]
        entries |= {f"def/{name}": old[f"def/{name}"] for name in entry["defs"]}
    return {**entries, "mcp": old.get("mcp", [])}


def _with_server(
    entries: dict[str, Any], args: argparse.Namespace, shipped: Catalog
) -> dict[str, Any]:
    if args.reply.stat().st_size > MAX_REPLY_BYTES:
        raise CatalogError(f"{args.reply}: larger than the limit of {MAX_REPLY_BYTES >> 20} MiB")
    try:
        add_server(entries, shipped, args.server, args.plugin, json.loads(args.reply.read_bytes()))
    except CatalogError as error:
        raise CatalogError(f"{args.reply}: {error}") from None
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise CatalogError(f"{args.reply}:{line}: not JSON: {error}; save one reply") from None
    return entries
