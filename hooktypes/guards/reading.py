"""The one reading of a call's shell text against the disk, which all rules share."""

from hooktypes.guards.tool_calls import Call
from hooktypes.paths import Folders
from hooktypes.shell.reader import read
from hooktypes.shell.reading import Reading, Surroundings
from hooktypes.shell.rough import read_powershell


def reading_of(call: Call) -> Reading:
    """What the call's `command` may run, with `cd` followed and globs expanded."""
    return call.shared(reading_of, lambda: _read(call))


def _read(call: Call) -> Reading:
    text = call.arguments.get("command")
    if not isinstance(text, str):
        return Reading()
    if call.tool == "PowerShell":
        return read_powershell(text)
    folders = Folders(call.cwd, call.transcript)
    return read(text, Surroundings(folders.working, folders.home, folders.project), call.deadline)
