"""Code that reads stdin when the event is no longer there."""

from collections.abc import Iterator

from hooktypes.analysis.scripts.behaviour import DISCARD, StdinRead
from hooktypes.analysis.scripts.runs import Run
from hooktypes.checking.rules.examples import shell, shell_entry
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.subjects import Start
from hooktypes.settings.findings import Finding

# These only copy the text, so code may call one again in case the first call got nothing.
_COPYING = ("cat", "read", "mapfile", "readarray", "sys.stdin.read", "sys.stdin.buffer.read")


class StdinAlreadyRead(Rule, code="HT304"):
    """Stdin can be read only once, so the second read gets nothing.

    Keep the event in a variable, and give that to each reader. `python3 <<END` is the same mistake:
    Python reads its own code from stdin, which leaves nothing for `sys.stdin`.
    """

    wrong = shell_entry("PostToolUse Write") | shell(
        "tool=$(jq -r .tool_name)",
        "path=$(jq -r .tool_input.file_path)",
        'echo "$tool $path" >> ~/edits.log',
    )
    right = shell(
        "event=$(cat)",
        'tool=$(printf %s "$event" | jq -r .tool_name)',
        'path=$(printf %s "$event" | jq -r .tool_input.file_path)',
        'echo "$tool $path" >> ~/edits.log',
    )


@check(Start)
def _read_twice(start: Start) -> Iterator[Finding]:
    started = {(run.caller, id(run.command)): run for run in start.runs}

    def takes_all(caller: Run, read: StdinRead) -> bool:
        if read.command is None:
            return True
        run = started.get((caller, id(read.command)))
        if run is None or not run.gets_event or run.code.behaviour.has_stdin_as_fallback:
            return False
        sure = (each for each in run.code.behaviour.stdin_reads if each.always)
        return any(each.program != DISCARD and takes_all(run, each) for each in sure)

    for run in start.runs:
        reads = run.code.behaviour.stdin_reads if run.gets_event else []
        pairs = ((first, second) for second in reads for first in second.earlier)
        faulty = (
            pair
            for pair in pairs
            if _is_mistake(*pair) and all(takes_all(run, each) for each in pair)
        )
        if pair := next(faulty, None):
            yield _already_read(run, *pair)


def _is_mistake(first: StdinRead, second: StdinRead) -> bool:
    """A second read on a branch may be a fallback, for when the first could not happen."""
    if second.program == DISCARD or (first.program == "read" and second.program in _COPYING):
        return False
    if first.branchings == second.branchings:
        return True
    if first.program != second.program:
        return not first.may_fail
    return second.program not in _COPYING or first.line != second.line


def _already_read(run: Run, first: StdinRead, second: StdinRead) -> Finding:
    (file, line), own = run.place(first.line), run.place(second.line)
    where = "" if (file, line) == own else f" on line {line}" if file == own[0] else f" in {file}"
    message = f"`{first.program}`{where} has already read stdin, so `{second.program}` gets nothing"
    fix = 'start with `event=$(cat);` and put `printf %s "$event" |` before each reader'
    if run.code.language == "python":
        fix = "read it once, with `event = json.load(sys.stdin)`, and use that variable"
    return StdinAlreadyRead(message, fix).in_code(run, second.line)


@check(Run)
def _taken_by_the_code(run: Run) -> Iterator[Finding]:
    reads = run.code.behaviour.stdin_reads
    is_needed = reads and not run.code.behaviour.has_stdin_as_fallback
    if run.is_on_stdin and run.code.language == "python" and is_needed:
        message = "Python has read this code from stdin, so nothing is left there"
        fix = "pass the code with `python3 -c`, or move it to a file"
        yield StdinAlreadyRead(message, fix).in_code(run, reads[0].line)
