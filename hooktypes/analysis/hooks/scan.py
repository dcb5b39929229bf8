"""Reads from a hook's source what it may do, without running it.

The scanner starts at the hook's function, with markers for `api`, `e` and `next`, and works out
every value that each expression may have. It takes all branches, and follows calls into the user's
other functions, wherever they are. It goes over the code until nothing new is learnt.
"""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Iterable, Iterator
from types import FunctionType, MethodType
from weakref import WeakKeyDictionary

from hooktypes.analysis.hooks.annotations import annotation_of
from hooktypes.analysis.hooks.calls import Calls
from hooktypes.analysis.hooks.heap import Heap
from hooktypes.analysis.hooks.notes import Notes
from hooktypes.analysis.hooks.record import AtomAccess, Read, Scan
from hooktypes.analysis.hooks.record import ScannedCall as ScannedCall
from hooktypes.analysis.hooks.returned_values import (
    ReturnedValue,
    answers_in,
    combinations,
    literals,
    strongest,
)
from hooktypes.analysis.hooks.source import Sources, package_of, parameters
from hooktypes.analysis.hooks.values import (
    API,
    Arguments,
    Frame,
    Given,
    Made,
    Site,
    Values,
    known,
    merged,
)
from hooktypes.analysis.hooks.values import UNKNOWN as UNKNOWN
from hooktypes.analysis.hooks.walker import Walker
from hooktypes.chain.hook import Hook
from hooktypes.chain.places import split_place
from hooktypes.events.results import Ask, Block, Deny
from hooktypes.state.atoms import Atom, AtomMember, Derived

# What a hook looks at to learn which event it has.
_TELLING = {
    *(("e",), ("e", "hook_event_name"), ("e", "tool"), ("e", "tool_name"), ("e", "get")),
    *(("next", "is_"), ("next", "event")),
}


_scans: WeakKeyDictionary[Hook, Scan] = WeakKeyDictionary()


def scan(hook: Hook) -> Scan:
    """What the hook may do. Its plugin's other hooks are read with it, as they share objects."""
    if hook not in _scans:
        heap, sources, hooks = Heap(), Sources(), dict.fromkeys([*hook.plugin.hooks, hook])
        scanners = [_Scanner(each, heap, sources) for each in hooks]
        _settle(scanners, heap)
        heap.close()
        _settle(scanners, heap)
        _scans.update({scanner.hook: scanner.result() for scanner in scanners})
    return _scans[hook]


def _settle(scanners: list[_Scanner], heap: Heap) -> None:
    before = -1
    while before != heap.version:
        before = heap.version
        for scanner in scanners:
            scanner.settle()


class _Scanner:
    def __init__(self, hook: Hook, heap: Heap, sources: Sources) -> None:
        self.hook, self._heap, self._calls = hook, heap, Calls(heap, sources)
        self._e, self._next = Given("e", (), hook), Given("next", (), hook)
        functions = filter(None, map(_innermost, (hook.function, hook.catch_handler)))
        self._calls.own_packages = set(map(package_of, functions)) - {"hooktypes"}
        # The chain's call of the hook is placed at the call of `on`.
        file, line = split_place(hook.place)
        node = ast.Lambda(ast.arguments([], [], None, [], [], None, []), ast.Constant(None))
        node.lineno = line
        self._start = Site(Frame(node, file, {}), node)

    def settle(self) -> None:
        """Goes over the hook's functions until a pass learns nothing."""
        while True:
            before = self._heap.version, len(self._calls.frames)
            self._pass()
            if before == (self._heap.version, len(self._calls.frames)):
                for function, site in list(self._calls.mentioned.items()):
                    self._calls.call_back(function, site)
            if before == (self._heap.version, len(self._calls.frames)):
                return

    def _pass(self) -> None:
        calls = self._calls
        calls.notes = Notes()
        self._answered, self._caught = (
            self._enter(self.hook.function),
            self._enter(self.hook.catch_handler),
        )
        # Arguments travel from the first frame to the last, and returned values travel back.
        walked: list[Frame] = []
        while fresh := list(calls.frames.values())[len(walked) :]:
            walked += fresh
            self._walk(fresh)
        self._walk(reversed(walked[:-1]))

    def _walk(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            try:
                Walker(self._calls, frame).walk()
            except RecursionError:
                site = Site(frame, frame.node)
                self._heap.add(frame.returned, site.place, {UNKNOWN})
                self._calls.lose({API}, site)

    def _enter(self, function: object) -> Values:
        if function is None:
            return set()
        given: tuple[Values, ...] = ({API}, {self._e}, {self._next})
        if self.hook.form != "chain" and function is self.hook.function:
            given = given[:2] if self.hook.takes_api else given[1:2]
        return self._calls.call({known(function)}, Arguments(given), self._start)

    def result(self) -> Scan:
        hook, notes, looked_at = self.hook, self._calls.notes, self._looked_at()
        answers = self._answers(self._answered)
        refuses = strongest(each.decides("deny", "ask") for each in answers)
        if refuses == "unknown" and self._builds_refusal():
            refuses = "yes"
        allows = strongest(each.decides("allow") for each in answers)
        catch_refuses = strongest(
            each.decides("deny", "ask") for each in self._answers(self._caught)
        )
        return Scan(
            api_calls=_in_order(self._api_calls()),
            api_lost_at=tuple(sorted({place for part, place in notes.lost if part == API})),
            api_guesses=_in_order(self._api_guesses()),
            next_calls=_in_order(self._calls_on("next")),
            event_calls=_in_order(self._calls_on("e")),
            event_reads=self._reads(notes.reads, "e"),
            class_tests=_in_order(self._class_tests()),
            compared_names={
                text: place
                for part, text, place in notes.compared
                if self._is(part, "next") and part.names == ("event",)
            },
            event_annotations=tuple(self._event_annotations()),
            unawaited_reads=self._reads(notes.unawaited, "pending"),
            has_branches=notes.has_branches,
            tells_events_apart=notes.has_branches and not looked_at.isdisjoint(_TELLING),
            examines_result=any(
                each[0] == "result" and each[1:] != ("with_",) for each in looked_at
            ),
            attributes=frozenset(notes.attributes),
            texts=notes.texts,
            atoms_read=self._atoms("read", "update"),
            atoms_written=self._atoms("update"),
            answers=answers,
            refuses="yes" if hook.form in ("deny", "ask") else refuses,
            allows="yes" if hook.form == "allow" else allows,
            catch_refuses=catch_refuses,
            fails_closed=hook.refuses_on_failure or catch_refuses != "no",
        )

    def _is(self, part: object, root: str) -> bool:
        return isinstance(part, Given) and part.root == root and part.hook in (None, self.hook)

    def _builds_refusal(self) -> bool:
        """A refusal may reach the result through code that cannot be read, such as `wait_for`."""
        frames = self._calls.frames.values()
        return any(made.cls in (Deny, Ask, Block) for each in frames for made in each.made.values())

    def _reads(self, reads: Iterable[tuple[Given, str]], root: str) -> tuple[Read, ...]:
        found = {Read(part.names, place) for part, place in reads if self._is(part, root)}
        return tuple(sorted(found, key=lambda read: (split_place(read.place), read.names)))

    def _looked_at(self) -> set[tuple[str, ...]]:
        """The parts of `e`, `next` and its result that the code reads, tests or hands on."""
        notes = self._calls.notes
        tested = merged(given.at(0) for callee, given, _ in notes.calls if callee == "isinstance")
        parts = {part for part, _ in (*notes.reads, *notes.lost)} | notes.examined | tested
        return {(part.root, *part.names) for part in parts if isinstance(part, Given)}

    def _event_annotations(self) -> Iterator[object]:
        for function in filter(
            None, map(_innermost, (self.hook.function, self.hook.catch_handler))
        ):
            if frame := self._calls.frames.get(known(function)):
                for parameter in parameters(frame.node):
                    if self._e in frame.variables.get(parameter.arg, ()):
                        yield from annotation_of(parameter, frame)

    def _answers(self, values: Values) -> tuple[ReturnedValue, ...]:
        if self.hook.streams:
            return ()
        found = answers_in(values, self.hook.place, self._heap)
        return tuple(sorted(found, key=lambda answer: split_place(answer.place)))

    def _calls_on(self, root: str) -> Iterator[ScannedCall]:
        for callee, given, place in self._calls.notes.calls:
            if isinstance(callee, Given) and self._is(callee, root):
                named = Made(dict, place, {key: values for key, values in given.keywords.items()})
                last: list[Values] = [{named}] if named.slots else []
                spread: list[Values] = [{UNKNOWN}] if given.spread else []
                for arguments in combinations([*given.positional, *spread, *last], self._heap):
                    yield ScannedCall(".".join(callee.names), arguments, place)

    def _api_calls(self) -> Iterator[ScannedCall]:
        notes = self._calls.notes
        made = list(self._calls_on("api"))
        called = {call.name for call in made}
        # A method that is handed on is called later, with arguments that cannot be told.
        handed = [(part, at) for part, at in notes.reads if ".".join(part.names) not in called]
        handed = [(part, at) for part, at in handed if len(part.names) == 2] + notes.lost
        made += [
            ScannedCall(".".join(part.names[:2]), (UNKNOWN,), place)
            for part, place in handed
            if part.root == "api" and part.names
        ]
        for call in made:
            if call.name.partition(".")[0] != "plugin":
                yield ScannedCall(call.name.removesuffix("_"), call.arguments, call.place)

    def _api_guesses(self) -> Iterator[ScannedCall]:
        served = self.hook.catalog.entry("api") or ()
        for ending, place in self._calls.notes.endings.items():
            if (name := ending.removesuffix("_")) in served:
                yield ScannedCall(name, (UNKNOWN,), place)

    def _class_tests(self) -> Iterator[ScannedCall]:
        for callee, given, place in self._calls.notes.calls:
            if callee == "isinstance" and given.at(0) == {self._e}:
                classes = literals(given.at(1), self._heap)
                yield ScannedCall("isinstance", (tuple(classes),), place)

    def _atoms(self, *functions: str) -> tuple[AtomAccess, ...]:
        found = {
            AtomAccess(atom, place)
            for callee, given, place in self._calls.notes.calls
            if callee in functions
            for source in literals(given.at(1), self._heap)
            for atom in _atoms_in(source)
        }
        return tuple(sorted(found, key=lambda access: split_place(access.place)))


def _atoms_in(source: object) -> Iterator[Atom | None]:
    if isinstance(source, Derived):
        for each in source.sources:
            yield from _atoms_in(each)
    elif isinstance(source, AtomMember):
        yield source.atom
    else:
        yield source if isinstance(source, Atom) else None


def _innermost(function: object) -> FunctionType | None:
    """The function that a hook is made from, under any partials and wrappers."""
    while isinstance(function, functools.partial | MethodType):
        function = function.func if isinstance(function, functools.partial) else function.__func__
    if not callable(function):
        return None
    inner = inspect.unwrap(function)
    inner = inner if isinstance(inner, FunctionType) else type(inner).__call__
    return inner if isinstance(inner, FunctionType) else None


def _in_order(calls: Iterable[ScannedCall]) -> tuple[ScannedCall, ...]:
    distinct = {(split_place(call.place), call.name, repr(call.arguments)): call for call in calls}
    return tuple(distinct[key] for key in sorted(distinct))
