"""Events, groups and handlers out of one document, with what the engine would drop."""

from collections.abc import Mapping

from hooktypes.catalog import current
from hooktypes.catalog.classic import classic_event, events_with
from hooktypes.matching.suggest import nearest
from hooktypes.settings import findings
from hooktypes.settings.findings import Finding, Severity
from hooktypes.settings.model import Group, Handler, Provenance, Source
from hooktypes.settings.reading.document import Document, KeyPath, describe
from hooktypes.settings.reading.handler_fields import build, defects

_GROUP_FORM = '{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}'


class EntryReader:
    """Collects the handlers and the problems of one file."""

    def __init__(self, document: Document, origin: Provenance) -> None:
        self._document = document
        self._origin = origin
        self._handlers: list[Handler] = []
        self._problems: list[Finding] = []
        self._events = current().classic_names
        for path in document.repeated:
            if path[0] == "hooks":
                message = f'"{path[-1]}" appears twice, and the earlier one is lost'
                self.report(path, findings.REPEATED_KEY, message, "merge the two")

    def source(self) -> Source:
        voided_by = next((p for p in self._problems if p.code == findings.VOIDED), None)
        return Source(self._origin, tuple(self._handlers), tuple(self._problems), voided_by)

    def report(
        self, path: KeyPath, code: str, message: str, fix: str, severity: Severity = "error"
    ) -> None:
        line = self._document.line(path)
        self._problems.append(Finding(self._origin.file, line, code, severity, message, fix))

    def malformed(self, path: KeyPath, message: str, fix: str, *, voids: bool) -> None:
        if not voids:
            self.report(path, findings.SKIPPED_ENTRY, f"{message}, so the engine skips it", fix)
            return
        lost = " and the plugin's other hooks" if self._origin.kind == "plugin" else ""
        self.report(path, findings.VOIDED, f"{message}, which voids the whole file{lost}", fix)

    def read_file(self) -> None:
        """Reads a document that keeps its events under a top-level `hooks`."""
        value = self._document.value
        for key in self._events:
            message = f'{key} is outside "hooks"'
            fix = f'write {{"hooks": {{"{key}": [...]}}}}'
            if value.get(key) and classic_event(key).bad_entry_voids_file:
                self.malformed((key,), message, fix, voids=True)
            elif value.get(key):
                self.report((key,), findings.MISPLACED, f"{message}, so it never runs", fix)
        if "hooks" in value:
            self.read_events(("hooks",), value["hooks"])

    def read_events(self, path: KeyPath, events: object) -> None:
        if not isinstance(events, dict):
            message = f'"hooks" is {describe(events)}, not an object of events'
            fix = f'write {{"PreToolUse": [{_GROUP_FORM}]}}'
            self.malformed(path, message, fix, voids=isinstance(events, list) and bool(events))
            return
        for event, groups in events.items():
            here = (*path, event)
            if event not in self._events:
                self._unknown_event(here, str(event), groups)
            elif isinstance(groups, list):
                for index, group in enumerate(groups):
                    self._group((*here, index), event, group)
            else:
                message = f"{event} is {describe(groups)}, not a list of groups"
                voids = classic_event(event).bad_entry_voids_file and groups is not None
                self.malformed(here, message, f"write [{_GROUP_FORM}]", voids=voids)

    def _unknown_event(self, path: KeyPath, event: str, value: object) -> None:
        if isinstance(value, dict) and any(key in self._events for key in value):
            message = f'events are nested under an extra "{event}"'
            voids = any(map(value.get, events_with("bad_entry_voids_file")))
            self.malformed(path, message, "move them one level up", voids=voids)
        elif isinstance(value, list | dict):
            guess = nearest(event, self._events)
            fix = f'write "{guess}"' if guess else f"use one of {', '.join(sorted(self._events))}"
            message = f'"{event}" is not an event, so its hooks never run'
            self.report(path, findings.UNKNOWN_EVENT, message, fix)

    def _group(self, path: KeyPath, event: str, raw: object) -> None:
        voids = classic_event(event).bad_entry_voids_file
        if not isinstance(raw, dict) or not isinstance(raw.get("hooks"), list):
            message = f'an entry of {event} is not a group with a "hooks" list'
            self.malformed((*path, "hooks"), message, f"write {_GROUP_FORM}", voids=voids)
            return
        matcher = raw.get("matcher")
        if "matcher" in raw and not isinstance(matcher, str):
            message = f'"matcher" under {event} is {describe(matcher)}, not a string'
            fix = 'write a string such as "Edit|Write", or leave the key out to match everything'
            self.malformed((*path, "matcher"), message, fix, voids=voids)
            return
        self._ignored_keys(path, raw, ("if", "onFailure"), "a group", "each handler")
        if self._origin.kind == "agent" and event == "Stop":
            event = "SubagentStop"
        group = Group(self._origin, event, matcher, self._document.line((*path, "matcher")))
        for index, handler in enumerate(raw["hooks"]):
            self._handler((*path, "hooks", index), group, handler)

    def _handler(self, path: KeyPath, group: Group, raw: object) -> None:
        voids = classic_event(group.event).bad_entry_voids_file
        if not isinstance(raw, dict):
            message = f"a handler under {group.event} is {describe(raw)}, not an object"
            fix = 'write {"type": "command", "command": "..."}'
            self.malformed(path, message, fix, voids=voids)
            return
        found = list(defects(raw))
        for key, message, fix in found:
            self.malformed((*path, key), f"under {group.event}, {message}", fix, voids=voids)
        if not found:
            self._ignored_keys(path, raw, ("matcher",), "a handler", "its group")
            lines = {key: self._document.line((*path, key)) for key in raw}
            self._handlers.append(build(raw, group, self._document.line(path), lines))

    def _ignored_keys(
        self, path: KeyPath, raw: Mapping[str, object], keys: tuple[str, ...], on: str, home: str
    ) -> None:
        for key in keys:
            if key in raw:
                message = f'"{key}" has no effect on {on}'
                self.report(
                    (*path, key), findings.MISPLACED, message, f"move it to {home}", "warning"
                )
