"""How the time of `hooktypes check` grows with the number of handlers, plugins and hooks."""

import contextlib
import io
import tempfile
from functools import partial

from hooktypes.cli.commands import run_command
from tests.benchmarks.timing import medians
from tests.settings.samples import command, hooks
from tests.workspace import Workspace, module

FEW = 100
SCRIPT = """#!/bin/sh
path=$(jq -r .tool_input.file_path)
[ "$path" = secret{} ] && echo refused >&2 && exit 2
exit 0
"""


def handlers(work, count):
    """A third each are inline commands, scripts of their own, and entries of one module."""
    work.write("guard.py", module("on(Edit).deny('no')"))
    groups = []
    for at in range(count):
        work.write(f"scripts/{at}.sh", SCRIPT.format(at)).chmod(0o755)
        texts = (
            f"jq -r .tool_input.file_path >> log{at}",
            f'"$CLAUDE_PROJECT_DIR"/scripts/{at}.sh',
            f"hooktypes run guard.py --plugin p{at}",
        )
        handler = command(texts[at % 3], **({"if": f"Edit(f{at}/*)"} if at % 2 else {}))
        groups.append({"matcher": "Edit|Write", "hooks": [handler]})
    work.write(".claude/settings.json", {"hooks": {"PreToolUse": groups}})


def plugins(work, count):
    for at in range(count):
        work.write(f"p{at}/.claude-plugin/plugin.json", {"name": f"p{at}"})
        work.write(f"p{at}/hooks/hooks.json", hooks(command('"${CLAUDE_PLUGIN_ROOT}"/guard.sh')))
        work.write(f"p{at}/guard.sh", SCRIPT.format(at)).chmod(0o755)
    listed = [{"name": f"p{at}", "source": f"./p{at}"} for at in range(count)]
    work.write(".claude-plugin/marketplace.json", {"name": "m", "plugins": listed})


def python_hooks(work, count):
    line = "on(Edit.where(file_path='f{}')).guard(lambda e: None if e.new_string else Deny('no'))"
    work.write("guard.py", module("\n".join(map(line.format, range(count)))))
    work.write(".claude/settings.json", hooks(command("hooktypes run guard.py")))


def check(folder):
    # In this process, so that Python's start-up does not flatter the ratio.
    with contextlib.redirect_stdout(io.StringIO()):
        assert run_command(["check", str(folder)]) == 0


def rows():
    for write in (handlers, plugins, python_hooks):
        with tempfile.TemporaryDirectory() as folder:
            contenders = {}
            for count in (FEW, FEW * 10):
                work = Workspace(f"{folder}/{count}")
                write(work, count)
                contenders[count] = partial(check, work.project)
            times = medians(contenders, rounds=5)
        what = write.__name__.replace("python_", "Python ")
        label = f"check: time for {FEW * 10:,} {what} over {FEW}"
        yield label, times[FEW * 10] / times[FEW], "at most 12"
