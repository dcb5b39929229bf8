"""Keeps `hooktypes.catalog.json`, a project's own catalogue.

Every hooks module in or below its folder uses it, under every command. Commit it.
"""

import argparse
import json
import sys
import warnings
from pathlib import Path

from hooktypes.catalog import PROJECT_FILE, SHIPPED, Catalog, CatalogError, find_above, read_entries
from hooktypes.catalog.differences import differences
from hooktypes.catalog.engine import import_declarations
from hooktypes.catalog.mcp import Entries, add_page, own_keys, remove_server
from hooktypes.catalog.storage import dump, parse
from hooktypes.safe_writing import write_file

MAX_REPLY_BYTES = 16 * 1024 * 1024


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    engine = actions.add_parser("import", help="take the events and tools of your own engine")
    engine.add_argument(
        "types", nargs="?", type=Path, default=Path(".claude-plugin/types"),
        help="its declarations, a folder or a .d.ts file (default: %(default)s)",
    )  # fmt: skip
    add = actions.add_parser("add-mcp", help="add the tools of an MCP server")
    add.add_argument(
        "reply", type=Path, nargs="+", help="a file that holds its tools/list reply, for each page"
    )
    remove = actions.add_parser("remove-mcp", help="take out the tools of an MCP server")
    for action in (add, remove):
        action.add_argument("--server", required=True, help="its name in your MCP configuration")
    add.add_argument("--plugin", help="the plugin that ships it, to match that spelling as well")
    diff = actions.add_parser("diff", help="show what differs from the shipped catalogue")
    for action in (engine, add, remove, diff):
        action.add_argument(
            "--project", type=Path, metavar="DIR", help="the folder of the catalogue"
        )


def main(args: argparse.Namespace) -> int:
    found = find_above(".", PROJECT_FILE) or PROJECT_FILE
    path = args.project / PROJECT_FILE if args.project else Path(found)
    shipped = Catalog(read_entries(SHIPPED))
    try:
        if args.action != "diff":
            _change(path, args, shipped)
        own = Catalog(read_entries(str(path))) if path.exists() else shipped
    except OSError as error:
        raise CatalogError(f"{error.filename}: {error.strerror}") from None
    lines = [_printable(line) for line in differences(shipped, own)]
    print("\n".join(lines) or f"no difference from Claude Code {shipped.entry('engine')}")
    return 0


def _change(path: Path, args: argparse.Namespace, shipped: Catalog) -> None:
    entries = parse(str(path), path.read_bytes()) if path.exists() else {}
    with warnings.catch_warnings(record=True, action="always") as caught:
        if args.action == "import":
            entries = _with_engine(entries, args.types)
        elif args.action == "add-mcp":
            _add_server(entries, args, shipped)
        else:
            remove_server(entries, args.server)
    for warning in caught:
        print(f"hooktypes: warning: {_printable(str(warning.message))}", file=sys.stderr)
    write_file(path, dump(entries))
    print(f"wrote {path}")


def _printable(text: str) -> str:
    """Escapes whatever a server's names could do to the terminal."""
    return ascii(text)[1:-1]


def _with_engine(old: Entries, types: Path) -> Entries:
    """A fresh import, with the tools that were added from MCP servers."""
    kept = [key for tool in old.get("mcp", ()) for key in own_keys(old, tool)]
    kept += [key for key in ("mcp", "unfinished") if key in old]
    return import_declarations(types, with_words=True) | {key: old[key] for key in kept}


def _add_server(entries: Entries, args: argparse.Namespace, shipped: Catalog) -> None:
    for file in args.reply:
        if file.stat().st_size > MAX_REPLY_BYTES:
            raise CatalogError(f"{file}: larger than the limit of {MAX_REPLY_BYTES >> 20} MiB")
        try:
            reply = json.loads(file.read_bytes())
        except (ValueError, RecursionError) as error:
            place = f"{file}:{getattr(error, 'lineno', 1)}"
            fix = "save only the reply to tools/list, one page in each file"
            raise CatalogError(f"{place}: not JSON: {error}; {fix}") from None
        try:
            add_page(entries, shipped, args.server, args.plugin, reply)
        except CatalogError as error:
            raise CatalogError(f"{file}: {error}") from None
    if args.server in entries.get("unfinished", ()):
        warnings.warn(
            f"{args.reply[-1]} has a nextCursor, so {args.server} has more tools. "
            "Ask for the next page with that cursor, and add it in the same way",
            stacklevel=1,
        )
