"""`hooks/hooktypes.json`: what a mod was built from, and the hooks that the engine was told of."""

import hashlib
import json
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook
from hooktypes.loading import LoadError
from hooktypes.matching.fingerprint import fingerprint as matcher_fingerprint

FORMAT = 3
RECORD = "hooks/hooktypes.json"
# hooktypes_launch.py names this too.
LIBRARY = "hooks/hooktypes_lib"
# The last line of each generated program is a comment that says this. A formatter may change the
# file's digest, but only a file that was cut off loses that line.
END_MARK = "End of the generated file."
BUILD_AGAIN = "run `hooktypes build` again"

Record = dict[str, Any]


def read_record(root: str | Path) -> Record | None:
    path = os.path.join(root, RECORD)
    try:
        with open(path, "rb") as file:
            record: Record = json.load(file)
        if record["format"] > FORMAT:
            cause = f"written in format {record['format']}"
            raise LoadError(cause, place=path, fix="upgrade hooktypes")
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return record


def digest(data: bytes) -> str:
    # Git may have changed the line endings.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def whole_record(root: str | Path) -> Record:
    """Raises LoadError unless a build has finished here, and what it generated is whole."""
    record, path = read_record(root), os.path.join(root, RECORD)
    if record is None:
        raise LoadError("it is missing or cut off", place=path, fix=BUILD_AGAIN)
    if "pending" in record:
        raise LoadError("the last build did not finish", place=path, fix=BUILD_AGAIN)
    if record["format"] == 1:
        cause = "this mod was built in format 1, which no longer runs"
        raise LoadError(cause, place=path, fix=BUILD_AGAIN)
    if name := next(_damaged(root, record), None):
        place = os.path.join(root, name)
        raise LoadError("this file of the mod is missing or cut off", place=place, fix=BUILD_AGAIN)
    return record


def _damaged(root: str | Path, record: Record) -> Iterator[str]:
    copies = record.get("copies", ())
    for name, built in record.get("files", {}).items():
        is_program = name.startswith("hooks/") and name.endswith((".js", ".py"))
        is_catalogue = name.startswith(LIBRARY) and name.endswith(".json")
        if (is_program or is_catalogue) and name not in copies:
            path = Path(root, name)
            data = path.read_bytes() if path.is_file() else b"\0"
            if not data.rstrip().endswith(END_MARK.encode()) and digest(data) != built:
                yield name


def fingerprint(clause: Clause, varying: Collection[str]) -> str:
    return f"{clause.pattern.text} {matcher_fingerprint(clause.written.without(*varying))}"


def traits(hook: Hook) -> str:
    """What the generated JavaScript takes for granted about a hook, beside its matcher."""
    facts = {
        "wraps": hook.form == "chain",
        "streams": hook.streams,
        "catches": hook.catch_handler,
        "guards": hook.refuses_on_failure,
        "judges-calls": any(clause.node.conditions for clause in hook.clauses),
    }
    return " ".join(fact for fact in facts if facts[fact])


def hooks_as_built(hooks: Sequence[Hook], record: Record) -> dict[int, Hook]:
    """Each hook by its number in the record.

    Hooks are known by what they are and by their order, so their lines may move. Options may leave
    some out. Raises LoadError if the engine would not call a hook when it should.
    """
    found: dict[int, Hook] = {}
    built, start = record["hooks"], 0
    for hook in hooks:
        fitting = [at for at in range(start, len(built)) if _fits(hook, built[at])]
        if not fitting:
            cause = "this registration is not as it was when the plugin was built"
            fix = f"{BUILD_AGAIN}, and let only options decide what is registered"
            raise LoadError(cause, place=hook.place, fix=fix)
        namesakes = [at for at in fitting if built[at]["name"] == hook.name]
        number = (namesakes if namesakes and len(hooks) < len(built) else fitting)[0]
        found[number], start = hook, number + 1
    # A module that was cut off may still load, without its last guards.
    lost = [each["id"] for at, each in enumerate(built) if each["isRequired"] and at not in found]
    if lost:
        cause = "a guard that was here when the plugin was built is gone"
        raise LoadError(cause, place=lost[0].split("#")[0], fix=f"restore it, or {BUILD_AGAIN}")
    return found


def _fits(hook: Hook, built: Record) -> bool:
    return traits(hook) in built["traits"] and all(
        fingerprint(clause, built["varying"]) in built["clauses"] for clause in hook.clauses
    )
