"""What a teammate has to install for a module: hooktypes, and the packages that it imports."""

import os
import re
from pathlib import Path

from hooktypes.installing.target import Target
from hooktypes.loading import LoadError
from hooktypes.requirements.imports import pinned_requirements
from hooktypes.requirements.origins import PackageSource, origin_of, without_credentials
from hooktypes.requirements.script_block import ScriptBlock, normal_name


def requirement_for(text: str, target: Target) -> str:
    """What `--source` means: a URL, a path, or a whole requirement. Credentials are left out."""
    text = without_credentials(re.sub(r"^hooktypes\s*@\s*", "", text.strip()))
    if re.match(r"[\w+]+://", text):
        return f"hooktypes @ {text}"
    if not os.path.exists(text):
        raise LoadError(
            f"--source {text}: this is neither a URL nor a path, and hooktypes is on no package "
            "index; name its repository (git+https://…), its wheel or its folder"
        )
    return _path_requirement(Path(text), target)


def portable_requirement(requirement: str, target: Target) -> str:
    """`hooktypes @ URL` without credentials, or as a path from the root if it leads there."""
    source = PackageSource(without_credentials(requirement.removeprefix("hooktypes @ ")))
    if source.path and source.url.startswith("file:"):
        return _path_requirement(source.path, target)
    return f"hooktypes @ {source.url}"


def _path_requirement(path: Path, target: Target) -> str:
    inside = target.inside_project(path) if target.scope == "project" else None
    return f"hooktypes @ {path.resolve().as_uri()}" if inside is None else f"./{inside}"


def own_requirement(target: Target, earlier: str | None) -> str:
    """The requirement that installs this copy of hooktypes; empty if its origin is unknown.

    `earlier` is the launcher's present one, which a teammate's local copy does not replace.
    """
    origin = origin_of("hooktypes")
    if origin is None:
        return earlier or ""
    if origin.path is None:
        return f"hooktypes @ {origin.url}"
    if origin.url.startswith("file:") and target.inside_project(origin.path) is not None:
        return _path_requirement(origin.path, target)
    return earlier if earlier and "file:" not in earlier else f"hooktypes @ {origin.url}"


def packages_for(target: Target, block: ScriptBlock | None) -> tuple[list[str], list[str]]:
    """What pip can install for the module, and the names that it cannot."""
    if block is None:
        return pinned_requirements(target.path)
    is_bare = any(
        normal_name(each) == "hooktypes" and "@" not in each for each in block.dependencies
    )
    if is_bare and block.uv and "hooktypes" not in block.sources:
        raise LoadError(
            "uv would look for hooktypes on a package index, where it is not",
            place=block.place,
            fix="take it out of dependencies, or name its source under [tool.uv.sources]",
        )
    others = [each for each in block.others if normal_name(each) not in block.sources]
    return list(map(without_credentials, others)), []


def sharing_warnings(hooktypes: str, local: list[str]) -> list[str]:
    """What teammates will be unable to install. `local` came from paths on this machine."""
    fix = "name a URL, or a wheel inside the project, with --source"
    warnings = [
        f"{name} was installed from a local path, so teammates are not told how to install it; "
        "list it in a script block or a uv project"
        for name in local
    ]
    if not hooktypes:
        warnings.append(f"teammates cannot be told where hooktypes comes from; {fix}")
    elif "file:" in hooktypes:
        where = hooktypes.removeprefix("hooktypes @ ")
        warnings.append(f"teammates will be sent to {where}, which is on this machine; {fix}")
    return warnings
