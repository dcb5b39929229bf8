"""The commands that change which hooks run, though they name no file."""

import os
from collections.abc import Iterator

from hooktypes.checkouts import checkout_around
from hooktypes.engine_folders import config_folder
from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.named import operand_effects
from hooktypes.shell.effects.record import Effect


def effects(job: Job) -> Iterator[Effect]:
    yield from operand_effects(job)
    if job.given.has(job.program.read_only):
        return
    if not job.name.startswith(("claude", "hooktypes")):
        # A package manager takes this very package away.
        if "hooktypes" in map(str.lower, job.given.operands):
            yield Effect(os.path.abspath(__file__), "write")
        return
    scope = job.last("--scope") or ("user" if job.name.startswith("claude") else "project")
    name = "settings.local.json" if scope == "local" else "settings.json"
    project = job.path(job.last("--project"))
    if scope == "user":
        folder = config_folder()
    elif scope == "local" and os.path.isdir(project):
        folder = os.path.join(checkout_around(os.path.abspath(project)) or project, ".claude")
    else:
        folder = os.path.join(project, ".claude")
    yield Effect(os.path.join(folder, name), "write")
