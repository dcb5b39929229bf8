"""Tools that the engine runs on some platforms or on request, yet does not declare."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.schemas.schema import Schema

_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "number"}
_FLAG: Schema = {"type": "boolean"}
_GREP_MODE: Schema = {"enum": ["content", "files_with_matches", "count"]}


def _object(required: dict[str, Schema], optional: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": required | optional, "required": list(required)}


def _each(keys: str, schema: Schema) -> dict[str, Schema]:
    return dict.fromkeys(keys.split(), schema)


_FOUND = {"numFiles": _NUMBER, "filenames": {"type": "array", "items": _TEXT}}
_CUT_SHORT = _each("timedOut stoppedByMessage", _FLAG)

# Each tool's input and output.
ADDED_TOOLS: dict[str, tuple[Schema, Schema]] = {
    "Glob": (
        _object({"pattern": _TEXT}, {"path": _TEXT}),
        _object(
            _FOUND | {"durationMs": _NUMBER, "truncated": _FLAG},
            _CUT_SHORT | {"totalMatches": _NUMBER, "countIsComplete": _FLAG},
        ),
    ),
    "Grep": (
        _object(
            {"pattern": _TEXT},
            {"output_mode": _GREP_MODE}
            | _each("path glob type", _TEXT)
            | _each("-A -B -C context head_limit offset", _NUMBER)
            | _each("-i -n -o multiline", _FLAG),
        ),
        _object(
            _FOUND,
            _CUT_SHORT
            | {"mode": _GREP_MODE, "content": _TEXT}
            | _each(
                "numLines numMatches totalFiles totalLines appliedLimit appliedOffset", _NUMBER
            ),
        ),
    ),
    "PowerShell": (
        _object(
            {"command": _TEXT},
            {"timeout": _NUMBER, "description": _TEXT}
            | _each("run_in_background dangerouslyDisableSandbox", _FLAG),
        ),
        _object(
            _each("stdout stderr", _TEXT) | {"interrupted": _FLAG},
            {"isImage": _FLAG} | _each("backgroundTaskId backgroundOutputPath", _TEXT),
        ),
    ),
}
