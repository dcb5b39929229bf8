"""Writes a module's entries, each with what the user chose or added on the one that it replaces."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from hooktypes.catalog.classic import classic_event
from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.classic.entries import FORMAT, MARK, mark_of
from hooktypes.hosts.classic.entry_flags import ROOT_HEADER
from hooktypes.hosts.classic.module_header import HEADER, header_value
from hooktypes.hosts.http import GUARD_HEADER, TOKEN_VARIABLE
from hooktypes.installing.choices import Choices, choices_in
from hooktypes.installing.command import command_for
from hooktypes.installing.private_options import split_private
from hooktypes.installing.slots import Slot
from hooktypes.installing.target import Target
from hooktypes.loading import LoadError

Json = dict[str, Any]

_WAITED_FOR = ("guard", "other")
_OWN_KEYS = ("type", "command", "args", "url", MARK)
_ONLY_FOR = {"command": ("async", "asyncRewake", "shell"), "http": ("headers", "allowedEnvVars")}
# With one of these, a guard no longer decides every call that its matcher takes.
WEAKENING_KEYS = ("async", "asyncRewake", "if")


@dataclass(frozen=True)
class Entry:
    """An entry as it will be written. `dropped` are the user's keys that it does not inherit."""

    slot: Slot
    group: Json
    budgets: Budgets
    dropped: Json

    @property
    def handler(self) -> Json:
        handler: Json = self.group["hooks"][0]
        return handler

    @property
    def summary(self) -> str:
        """One line on when it fires and what a failure does."""
        handler, parts = self.handler, [f"{self.slot.event} {self.slot.matcher or '*'}"]
        if self.slot.role == "reminder":
            parts.append("reports hooks that have no entry")
        elif handler.get("async") or handler.get("asyncRewake"):
            parts.append("in the background")
        elif _blocks(self.slot.event, handler):
            parts.append("blocks on failure")
        if "timeout" in handler:
            parts.append(f"timeout {handler['timeout']} s")
        return ", ".join(parts)


@dataclass(frozen=True)
class Writer:
    target: Target
    # The flags of this `install`.
    given: Choices
    # The choices for an entry that replaces none.
    usual: Choices
    # Whether an entry keeps the flags of the one that it replaces.
    keeps_flags: bool
    # The subprojects that get entries too. The root's marks list them.
    subprojects: Sequence[str]

    def entries(self, slots: Sequence[Slot], old: Mapping[str, list[Json]]) -> Iterator[Entry]:
        """`old` has the module's present groups for each event, with one handler in each."""
        for slot in slots:
            roles = [other.role for other in slots if other.event == slot.event]
            for role, group in _replaced_by(slot, roles, old.get(slot.event, [])):
                yield self._entry(slot, role, group)

    def _entry(self, slot: Slot, old_role: str, old_group: Json) -> Entry:
        [old] = old_group["hooks"]
        choices = self.usual
        if old and self.keeps_flags and slot.role != "reminder":
            choices = self.given.over(split_private(self.target, choices_in(old))[0])
        kind, budgets = "http" if self.usual.url else "command", _budgets(choices)
        own: Json = {"onFailure": "block"} if slot.role == "guard" else {}
        mark: Json = {"format": FORMAT, "module": self.target.module, "role": slot.role}
        if self.target.subproject:
            mark["root"] = self.target.way_up
        elif self.subprojects:
            mark["subprojects"] = list(self.subprojects)
        if slot.role == "background":
            own["async"] = True
        if timeout := slot.timeout(budgets):
            own["timeout"] = mark["timeout"] = timeout
        kept = _users_keys(old, kind)
        is_new_guard = slot.role == "guard" and old_role != "guard"
        dropped = {key: kept.pop(key) for key in WEAKENING_KEYS if is_new_guard and key in kept}
        if kind == "http":
            handler = self._http(choices, own | kept, _blocks(slot.event, own | kept))
        else:
            command = command_for(self.target, slot, choices, _blocks(slot.event, own | kept))
            handler = {"type": "command", "command": command} | own | kept
            if slot.role != "reminder":
                mark |= choices.as_marked()
            mark["digest"] = _digest(command)
            # A command that the user has edited stays, until there is another one to write.
            if _has_edited_command(old):
                if self.keeps_flags and mark["digest"] == mark_of(old)["digest"]:
                    handler["command"] = old["command"]
                else:
                    dropped["command"] = old["command"]
        group = {"matcher": slot.matcher} if slot.matcher else {}
        rest = {key: value for key, value in old_group.items() if key != "matcher"}
        return Entry(slot, group | rest | {"hooks": [handler | {MARK: mark}]}, budgets, dropped)

    def _http(self, choices: Choices, keys: Json, blocks: bool) -> Json:
        headers = {"Authorization": f"Bearer ${TOKEN_VARIABLE}"}
        variables = [TOKEN_VARIABLE]
        if isinstance(keys.get("headers"), dict):
            headers |= keys["headers"]
        if isinstance(keys.get("allowedEnvVars"), list):
            variables += [name for name in keys["allowedEnvVars"] if name != TOKEN_VARIABLE]
        headers[HEADER] = header_value(self.target.path, self.target.name)
        headers.pop(ROOT_HEADER, None)
        if self.target.serves_other_folders:
            headers[ROOT_HEADER] = quote(os.fsencode(self.target.subproject or self.target.root))
        headers.pop(GUARD_HEADER, None)
        if blocks:
            headers[GUARD_HEADER] = "1"
        own = {"headers": headers, "allowedEnvVars": variables}
        return {"type": "http", "url": choices.url or self.usual.url} | own | keys | own


def _digest(command: object) -> str:
    return hashlib.sha256(json.dumps(command).encode()).hexdigest()[:8]


def _has_edited_command(old: Json) -> bool:
    written = mark_of(old).get("digest")
    return written is not None and "command" in old and written != _digest(old["command"])


def _blocks(event: str, keys: Json) -> bool:
    return keys.get("onFailure") == "block" and not classic_event(event).refusal_prolongs


def _replaced_by(slot: Slot, roles: Sequence[str], groups: list[Json]) -> list[tuple[str, Json]]:
    """The old groups that become this slot's, with their roles. `roles` are all the new ones."""
    old = [(_role_of(group, groups), group) for group in groups]
    same: list[tuple[str, Json]] = [(role, group) for role, group in old if role == slot.role]
    # A hook that has become a guard, or has stopped being one, keeps its entry.
    left = [(role, group) for role, group in old if role not in roles and role in _WAITED_FOR]
    if same or (left and slot.role in _WAITED_FOR):
        return same or left
    return [("", {"hooks": [{}]})]


def _role_of(group: Json, groups: list[Json]) -> str:
    if role := mark_of(group["hooks"][0]).get("role"):
        return str(role)
    # Format 1 wrote no role, and put the guards' entry last.
    blocking = [each for each in groups if each["hooks"][0].get("onFailure") == "block"]
    return "guard" if blocking and group is blocking[-1] else "other"


def _users_keys(old: Json, kind: str) -> Json:
    """The keys that an earlier `install` did not write, or that have been changed since."""
    mark = mark_of(old)
    written = {
        "onFailure": "block" if mark.get("role") == "guard" else None,
        "async": True if mark.get("role") == "background" else None,
        "timeout": mark.get("timeout"),
    }
    foreign = [key for other, keys in _ONLY_FOR.items() if other != kind for key in keys]
    return {
        key: value
        for key, value in old.items()
        if key not in (*_OWN_KEYS, *foreign) and (key, value) not in written.items()
    }


def _budgets(choices: Choices) -> Budgets:
    names = {"--budget-ms": "hook_ms", "--catch-ms": "catch_ms"}
    given = {names[flag]: ms or "" for flag, ms in choices.flags.items() if flag in names}
    try:
        return Budgets(**{name: float(ms) for name, ms in given.items()})
    except ValueError as error:
        raise LoadError(f"an entry's budget is wrong: {error}; give it again") from None
