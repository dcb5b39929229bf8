"""Code that its interpreter cannot read."""

import codecs
import os
import re
from collections.abc import Iterator

from hooktypes.analysis.scripts.runs import Run
from hooktypes.analysis.scripts.values import PLACEHOLDER
from hooktypes.checking.rules.examples import entry, file, shell, shell_entry
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.settings.findings import Finding
from hooktypes.settings.reading.document import CONFLICT_MARKER

_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WRONG_IN_ANY_PYTHON = re.compile("Missing parentheses|unexpected indent|unindent|expected an")
# Syntax that a Python newer than this one may take: quotes inside an f-string, a t-string, `type`,
# type parameters, `except A, B:`, `lazy import`, and unpacking in a comprehension.
_NEWER_PYTHON = re.compile(
    r"""\b(?i:r?[ft]r?)["']|^\s*(type \w|(async )?(def|class) \w+\[|except\b.*,|lazy )|\*.* for """
)


class WrongScriptEncoding(Rule, code="HT333"):
    """The script has Windows line ends, a byte order mark before `#!`, or is UTF-16.

    A shell then misreads it, and the `#!` line does not work. In the wrong example an invisible
    byte order mark comes first.
    """

    wrong = shell_entry("Stop") | file(".claude/hook.sh", "\ufeff#!/bin/sh", "make lint")
    right = shell("make lint")


@check(Run)
def _wrong_encoding(run: Run) -> Iterator[Finding]:
    first_line = run.head.partition(b"\n")[0]
    is_shell = run.code.language == "shell"
    if run.head.startswith(_UTF_16):
        cause = "is saved as UTF-16"
    elif run.head.startswith(codecs.BOM_UTF8 + b"#!") and run.is_executed:
        cause = "has a byte order mark before its #! line"
    elif first_line.endswith(b"\r") and (is_shell or run.is_executed) and os.name != "nt":
        cause = "has Windows line ends"
    else:
        return
    message = f"the script {cause}, so it does not run as written"
    fix = "save it as UTF-8 with LF line ends and no byte order mark"
    yield WrongScriptEncoding(message, fix).in_code(run, 1)


class DoesNotParse(Rule, code="HT334"):
    """The command or the script has a syntax error, or the markers of a merge conflict.

    A shell then exits with 2, which refuses every call on an event that can be refused. Python
    exits with 1, which lets every call through.
    """

    wrong = entry("PreToolUse Bash", "jq -r '.tool_input.command >> ~/commands.log")
    right = entry("PreToolUse Bash", "jq -r '.tool_input.command' >> ~/commands.log")


@check(Run)
def _syntax_errors(run: Run) -> Iterator[Finding]:
    code, error = run.code, run.code.behaviour.syntax_error
    if not error or run.head.startswith(_UTF_16):
        return
    part = code.sources.part_at(error.line)
    lines = part.text.rstrip("\n").split("\n")
    at = min(error.line - part.offset, len(lines))
    if marker := next((n for n, text in enumerate(lines, 1) if CONFLICT_MARKER.match(text)), None):
        at, cause, fix = marker, "it has the markers of a merge conflict", "resolve the conflict"
    elif PLACEHOLDER in part.text or "\0" in part.text:
        return  # The shell fills in a part of it, or it is an archive that Python can run.
    elif _may_be_another_dialect(run, error.text, lines[:at]):
        return
    else:
        cause, fix = error.text, "correct the syntax"
    effect = "exits with 2, as if to refuse" if code.language == "shell" else "fails at once"
    message = f"this code does not parse, so it {effect}: {cause}"
    yield DoesNotParse(message, fix).in_code(run, part.offset + at)


def _may_be_another_dialect(run: Run, error: str, lines: list[str]) -> bool:
    """`lines` end with that of the error."""
    if run.interpreter.startswith(("zsh", "ksh", "python2")):
        return True
    if run.code.language == "shell" or _WRONG_IN_ANY_PYTHON.match(error):
        return False
    is_in_f_string = any(re.search(r"""\bf["'].*\{[^}]*$""", each) for each in lines[-3:])
    return "f-string" in error or is_in_f_string or bool(_NEWER_PYTHON.search(lines[-1]))


class BashUnderSh(Rule, code="HT335", severity="warning"):
    """The code needs Bash, and `/bin/sh` runs it.

    The engine gives a `command` to `/bin/sh`, whatever your own shell is. On Debian and Ubuntu that
    is dash, where `[[`, `<<<`, `source` and the like fail, and `&>` means something else. So does a
    script that is started with `sh`, or whose first line is `#!/bin/sh` or no `#!` line at all.
    """

    wrong = entry("PreToolUse Bash", '[[ "$(jq -r .tool_input.command)" != *sudo* ]] || exit 2')
    right = entry("PreToolUse Bash", 'case "$(jq -r .tool_input.command)" in *sudo*) exit 2;; esac')


@check(Run)
def _bash_under_sh(run: Run) -> Iterator[Finding]:
    code = run.code
    # Code that asks which shell it has, or starts itself again under Bash, knows what it does.
    is_aware = re.search(r'(BASH|ZSH)_VERSION|\$\{?BASH\b|exec [^;&|]*bash "?\$0', code.uncommented)
    if run.interpreter not in ("sh", "dash") or is_aware:
        return
    found = code.behaviour.bashisms
    if re.search(r"\(\s*set -\w*o pipefail", code.text):
        found = [each for each in found if "pipefail" not in each.text]
    if not found:
        return
    spelt = ", ".join(list(dict.fromkeys(f"`{each.text}`" for each in found))[:3])
    message = f"/bin/sh runs this code, and on Debian and Ubuntu it does not have {spelt}"
    if run.caller is None:
        fix = "move the command into a script that starts with `#!/usr/bin/env bash`"
    elif run.is_executed:
        fix = "make its first line `#!/usr/bin/env bash`"
    else:
        fix = "start it with `bash` in place of `sh`"
    fault = BashUnderSh(message, fix)
    fault.has_one_cause = run.caller is None
    yield fault.in_code(run, found[0].line)


class NoInterpreterLine(Rule, code="HT336"):
    """A Python script is executed directly and has no `#!` line, so a shell reads it."""

    wrong = entry("Stop", '"$CLAUDE_PROJECT_DIR"/done.py') | file("done.py", "import sys")
    right = file("done.py", "#!/usr/bin/env python3", "import sys")


@check(Run)
def _no_interpreter_line(run: Run) -> Iterator[Finding]:
    has_line = run.head.startswith((b"#!", codecs.BOM_UTF8 + b"#!", *_UTF_16))
    can_start = run.script and os.access(run.script, os.X_OK) and os.name != "nt"
    if (
        run.is_executed
        and run.code.language == "python"
        and run.head
        and can_start
        and not has_line
    ):
        message = "the script has no #! line, so a shell reads it in place of Python"
        yield NoInterpreterLine(message, "make its first line `#!/usr/bin/env python3`").in_code(
            run, 1
        )
