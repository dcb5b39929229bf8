"""The paths that the file tools are given, and those that a prompt names with `@`."""

from __future__ import annotations

import os

from hooktypes.matching.nodes import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hooktypes.guards.tool_calls import Call
    from hooktypes.shell.effects.record import Kind

# What each tool does to the paths in each of its arguments. A dot leads into a list's items.
FILE_TOOLS: dict[str, dict[str, Kind]] = {
    "Edit": {"file_path": "write"},
    "Write": {"file_path": "write"},
    "NotebookEdit": {"notebook_path": "write"},
    "Read": {"file_path": "read"},
    "Grep": {"path": "read"},
    "Glob": {"path": "open"},
    "LSP": {"filePath": "read"},
    "Artifact": {
        "file_path": "read",
        "files": "read",
        "writes.file_path": "read",
        "out_dir": "write",
    },
    "ArtifactData": {"file_path": "read", "writes.file_path": "read", "out_dir": "write"},
    "DesignSync": {"files.localPath": "read"},
    "Projects": {"local_path": "read"},
    "SendFile": {"files": "read"},
    "SendUserFile": {"files": "read"},
    "Workflow": {"scriptPath": "read"},
}
# The events on which a prompt's `@file` is seen.
MENTION_EVENTS = ("prompt.mention", "classic.UserPromptSubmit")
# The engine takes `@` at the start of a word, and drops a `#L10` and any punctuation after it.
_MENTION = r'(?:^|[\s。、？！])@(?:"([^"]+)"|(\S+)\b)'  # noqa: RUF001


def paths_of(call: Call) -> list[tuple[str, Kind]]:
    """Each path that the call names, with what is done to it."""
    arguments = call.arguments
    if call.tool is None and "file_path" not in arguments:
        return [(path, "read") for path in _mentioned(call)]
    roots = ["", *_texts(arguments.get("root")), *_texts(arguments.get("localDir"))]
    found = []
    for key, kind in FILE_TOOLS.get(call.tool or "Read", {}).items():
        outer, _, inner = key.partition(".")
        value = arguments.get(outer) or ("." if call.tool in ("Grep", "Glob") else None)
        for path in _texts(value, inner):
            # The engine trims some of these only after the hooks have seen them.
            for each in (path, path.strip().strip("\ufeff").strip()):
                found += [(os.path.join(root, each), kind) for root in roots if each]
    return list(dict.fromkeys(found))


def _texts(value: object, key: str = "") -> Iterator[str]:
    """The texts in a value. Artifact's `files` is a list of objects, or maps names to sources."""
    if isinstance(value, str):
        yield value
    elif (fields := fields_of(value)) is not None:
        for name, inner in fields.items():
            if name == key or (not key and name != "contentType"):
                yield from _texts(inner)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item, key)


def _mentioned(call: Call) -> list[str]:
    prompt = call.arguments.get("prompt")
    if "mention" in call.arguments:
        return list(_texts(call.arguments.get("path")))
    if not isinstance(prompt, str) or "@" not in prompt:
        return []
    import re

    names = (quoted or bare for quoted, bare in re.findall(_MENTION, prompt))
    paths = [name.partition("#")[0] for name in names]
    # To JavaScript, a letter outside ASCII ends a word too.
    trimmed = [path[: len(re.sub(r"(?a)\W", " ", path).rstrip())] for path in paths]
    return list(filter(None, dict.fromkeys(paths + trimmed)))
