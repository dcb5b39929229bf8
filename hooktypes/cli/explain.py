"""Shows which handlers and hooks one classic event fires, and why each of the others does not.

It reads the settings that a session in the project would, and imports the hooks modules that they
run. Only with --run does it start any handler.
"""

import argparse
import json
import os
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from hooktypes.checking.firing import hook_verdicts
from hooktypes.checking.printable import printable
from hooktypes.checking.rules.settings.sessions import hooks_not_read
from hooktypes.checking.running.runner import run
from hooktypes.cli.event_flags import add_event_flags, payload_from, read_payload
from hooktypes.cli.explanation_text import text_lines
from hooktypes.cli.paths import shown
from hooktypes.event_log import INVENTED
from hooktypes.hosts.classic.entries import mark_of, module_of
from hooktypes.hosts.classic.wire import PayloadError
from hooktypes.settings.loading import is_plugin, load_file, load_project
from hooktypes.settings.model import CommandHandler, Configuration, Group, Provenance, Source
from hooktypes.settings.places import session_folder
from hooktypes.settings.selection import Firing, select


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a payload file, a project, or more settings files, plugins and modules",
    )
    add("--project", type=Path, metavar="DIR", help="where the session starts (default: here)")
    add(
        "--settings",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="another settings file",
    )
    add(
        "--skill", action="append", default=[], metavar="NAME", help="a skill that has been invoked"
    )
    add(
        "--run",
        action="store_true",
        help="run the command and HTTP handlers, and merge their answers",
    )
    add("--all", action="store_true", help="also list every hook and handler that does not fire")
    add("--format", choices=("text", "json"), default="text", help="default: text")
    add_event_flags(parser)


def main(args: argparse.Namespace) -> int:
    args.project = args.project or session_folder(Path())
    # The model may have gone to a folder inside the project since the session started.
    args.cwd = Path() if Path.cwd().is_relative_to(args.project.resolve()) else args.project
    for path in (*args.paths, *args.settings, args.project):
        if not os.path.exists(path):
            args.parser.error(f"{path} does not exist")
    paths = list(args.paths)
    for path in args.paths:
        if path.is_dir() and not is_plugin(path):
            args.cwd = args.project = paths.pop(paths.index(path))
        elif args.payload is None and _is_payload(path):
            args.payload = paths.pop(paths.index(path))
    try:
        payload = payload_from(args, args.payload)
    except PayloadError as error:
        args.parser.error(str(error))
    configuration = _configuration(args, paths, payload["hook_event_name"])
    verdicts = select(configuration, payload, skills=args.skill)
    problems = [each for source in configuration.sources for each in source.problems]
    report: dict[str, Any] = {
        "event": payload["hook_event_name"],
        "problems": list(map(str, [*problems, *hooks_not_read(configuration)])),
        "handlers": [_described(verdict, configuration, payload) for verdict in verdicts],
    }
    if args.run:
        merged = run(configuration, payload | {INVENTED: True}, verdicts)
        accounts = {answer.handler: answer.account for answer in merged.answers}
        for verdict, described in zip(verdicts, report["handlers"], strict=True):
            described["answer"] = accounts.get(verdict.handler)
        report |= {
            "decision": merged.decision,
            "reason": merged.reason,
            "updatedInput": merged.updated_input,
            "additionalContext": merged.contexts,
            "continue": merged.continue_,
            "stopReason": merged.stop_reason,
        }
    if args.format == "json":
        print(json.dumps(report, indent=2))
    else:
        print("\n".join(map(printable, text_lines(report, args.all))))
    return 0


def _is_payload(path: Path) -> bool:
    if path.is_dir() or path.suffix in (".py", ".md"):
        return False
    try:
        return bool(read_payload(path))
    except PayloadError:
        # One that is broken gets its own error, and is not read as settings.
        with path.open("rb") as file:
            return b'"hook_event_name"' in file.read(1 << 16)


def _configuration(args: argparse.Namespace, paths: list[Path], event: str) -> Configuration:
    project = Path(os.path.abspath(args.project))
    modules = [Path(os.path.abspath(path)) for path in paths if path.suffix == ".py"]
    files = [path for path in paths if not path.is_dir() and path.suffix != ".py"]
    plugins = [path for path in paths if path.is_dir()]
    found = load_project(project, settings=args.settings, plugins=plugins, installed=True)
    known = {source.origin.file.resolve() for source in found.sources}
    sources = [*found.sources]
    sources += [
        s for f in files for s in load_file(f).sources if s.origin.file.resolve() not in known
    ]
    installed = {module_of(handler, found) for source in sources for handler in source.handlers}
    sources += [_as_if_installed(module, event) for module in modules if module not in installed]
    return replace(found, sources=tuple(sources))


def _as_if_installed(module: Path, event: str) -> Source:
    origin, words = Provenance(module, "flag"), ("-m", "hooktypes", "run", str(module))
    handler = CommandHandler(
        group=Group(origin, event, None, 1),
        line=1,
        raw={},
        key_lines={},
        command=sys.executable,
        args=words,
    )
    return Source(origin, (handler,))


def _described(
    verdict: Firing, configuration: Configuration, payload: dict[str, Any]
) -> dict[str, Any]:
    handler = verdict.handler
    module = module_of(handler, configuration) if handler.raw else handler.file
    # The command that `install` writes is mostly the shell around `run`.
    is_ours = handler.type == "command" and (not handler.raw or mark_of(handler.raw))
    hooks = (
        hook_verdicts(module, payload, handler, configuration) if module and verdict.fires else []
    )
    return {
        "place": shown(handler.place),
        "type": handler.type,
        "label": f"hooktypes run {shown(module)}" if module and is_ours else handler.label,
        "fires": verdict.fires,
        "hears_event": verdict.cause != "event",
        "reason": verdict.reason,
        "hooks": [
            {**asdict(hook), "place": shown(hook.place), "matches": not hook.reason}
            for hook in hooks
        ],
    }
