"""What lets a mod run on a machine without hooktypes: a copy of it, and a list of what it needs."""

import os
import re
import warnings
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from hooktypes.hosts.mod.record import LIBRARY
from hooktypes.installing.mods.library import library_for, packages_for, used_by
from hooktypes.loading import LoadError
from hooktypes.requirements.imports import pinned_requirements
from hooktypes.requirements.origins import without_credentials
from hooktypes.requirements.providing import requirements_script
from hooktypes.requirements.script_block import normal_name, script_block

# hooktypes_launch.py names this too.
_SCRIPT = f"{LIBRARY}/requirements.py"
_TEST = re.compile(r"(test_.*|.*_test|conftest)\.py")
_SCRIPT_CODE = '''\
"""Prints the Python of the environment that uv makes for this plugin."""

import json
import sys

print(json.dumps(sys.executable))
'''


def carried_files(
    module: Path, name_in_mod: str, own_files: Iterable[Path]
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The files by their paths in the mod, and the record's `requirements`."""
    installed = next(iter(distributions(name="hooktypes")), None)
    if installed is None:
        raise LoadError(
            "hooktypes runs from a folder and is not installed, so its dependencies are unknown",
            fix="install it with pip or uv",
        )
    block = script_block(module)
    packages, local = (block.others, []) if block else pinned_requirements(module)
    # A plugin's tests go along with it, but never run beside the engine.
    sources = [file for file in own_files if file == module or not _TEST.fullmatch(file.name)]
    declared = [each for each in installed.requires or () if "extra ==" not in each]
    used = used_by(sources, has_libraries=bool(packages or local))
    needed = packages_for(used)
    own = [each for each in declared if needed is None or normal_name(each) in needed]
    for name in local:
        warnings.warn(
            f"{name} was installed from a local path, so other machines cannot install it; "
            "put it beside the module, or list its URL in a script block",
            stacklevel=2,
        )
    folder = os.path.relpath(os.path.dirname(name_in_mod) or ".", LIBRARY)
    texts = {
        _SCRIPT: requirements_script([*own, *packages], block, folder, _SCRIPT_CODE),
        f"{LIBRARY}/LICENSE": installed.read_text("licenses/LICENSE") or "",
        f"{LIBRARY}/.gitattributes": "* -text linguist-generated\n",
        f"{LIBRARY}/.gitignore": "__pycache__/\n",
    }
    files = {name: text.encode() for name, text in texts.items()}
    files |= {f"{LIBRARY}/{name}": data for name, data in library_for(used).items()}
    sourced = block.sources if block else {}
    requirements = {
        "hooktypes": own,
        # pip knows nothing of uv's sources, and would take these names from an index.
        "module": [
            without_credentials(each) for each in packages if normal_name(each) not in sourced
        ],
        "withoutIndex": [*local, *(name for name in sourced if name != "hooktypes")],
        "hasBlock": block is not None,
    }
    return files, requirements
