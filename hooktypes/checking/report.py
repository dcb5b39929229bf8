"""What is known of one hooks module, once it has been loaded in a process of its own."""

from dataclasses import dataclass, field
from pathlib import Path

from hooktypes.checking.listing import ListedHook
from hooktypes.hosts.classic.needs import EntryRequirement
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Handler


@dataclass
class ModuleReport:
    file: Path
    findings: list[Finding] = field(default_factory=list)
    hooks: list[ListedHook] = field(default_factory=list)
    # What the module does with each atom, such as "reads".
    atoms: dict[str, list[str]] = field(default_factory=dict)
    needs: list[EntryRequirement] = field(default_factory=list)
    # By handler type, what that host cannot serve.
    unservable: dict[str, list[Finding]] = field(default_factory=dict)
    has_mod_events: bool = False
    # The user's other files that it imports.
    imported: set[Path] = field(default_factory=set)
    # The handlers that run it, and whether the project has any settings that could.
    entries: list[Handler] = field(default_factory=list)
    has_settings: bool = False
