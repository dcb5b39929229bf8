"""Follows calls and attributes to the functions that they reach, and notes what they use."""

from __future__ import annotations

import functools
import inspect
import typing
from dataclasses import replace
from types import FunctionType, MethodType, ModuleType, SimpleNamespace

from hooktypes.analysis.hooks.attributes import attribute, declared
from hooktypes.analysis.hooks.binding import bind
from hooktypes.analysis.hooks.containers import METHODS, call_member, fill, fill_mapping
from hooktypes.analysis.hooks.heap import Heap
from hooktypes.analysis.hooks.notes import Notes
from hooktypes.analysis.hooks.source import Sources, author_of, cells_of, package_of, parameters
from hooktypes.analysis.hooks.values import (
    COLLECTIONS,
    UNKNOWN,
    Arguments,
    Closure,
    Frame,
    Given,
    Known,
    Made,
    Member,
    Method,
    Site,
    Value,
    Values,
    class_of,
    keys_in,
    known,
    merged,
)
from hooktypes.events.results import Allow, Ask, Block, Deny, Result
from hooktypes.state.atoms import Atom, derive, read, update

_RESULT_KEYS: dict[type, str] = {Deny: "deny", Ask: "ask", Allow: "allow", Block: "block"}
_NOTED = {id(function): function.__name__ for function in (read, update, isinstance)}


class Calls:
    """The functions that one hook reaches.

    A call does not enter its function. It adds its arguments to the function's frame and gives
    what the frame has returned so far; the next pass over the frames carries both further.
    """

    def __init__(self, heap: Heap, sources: Sources) -> None:
        self.heap, self.sources = heap, sources
        self.frames: dict[Known | Closure, Frame] = {}
        self.notes = Notes()
        # Functions that the code names. Something else may call them, as a button does its handler.
        self.mentioned: dict[Value, Site] = {}
        # A hook from an installed package is followed through that package.
        self.own_packages: set[str] = set()
        self._active: set[Value] = set()

    def call(self, callees: Values, given: Arguments, site: Site) -> Values:
        """What the call may return."""
        answers = []
        # A partial or a wrapper may hold itself.
        for callee in callees - self._active:
            self._active.add(callee)
            answers.append(self._call(callee, given, site))
            self._active.remove(callee)
        if answers and all(each is None for each in answers):
            self._call_unread(given, site)
        return merged({UNKNOWN} if each is None else each for each in answers)

    def call_back(self, function: Value, site: Site) -> None:
        """Enters a function that was named and never called."""
        key = function.function if isinstance(function, Method) else function
        if key not in self.frames:
            self._call(function, Arguments(spread={UNKNOWN}), site)

    def is_users(self, value: Value) -> bool:
        """Whether it is a function of the user's own."""
        if isinstance(value, Method):
            value = value.function
        if isinstance(value, Known) and isinstance(function := value.value, FunctionType):
            package = package_of(function)
            author = author_of(function.__code__.co_filename, package)
            return author == "user" or package in self.own_packages
        return isinstance(value, Closure)

    def is_callback(self, value: Value) -> bool:
        return self.is_users(value) or class_of(value) in (functools.partial, MethodType)

    def lose(self, values: Values, site: Site) -> None:
        self.notes.lost += [(each, site.place) for each in self.heap.given_in(values)]

    def _call(self, callee: Value, given: Arguments, site: Site) -> Values | None:
        """None where the callee cannot be read."""
        match callee:
            case Given():
                return self._call_given(callee, given, site)
            case Closure(node, parent):
                frame = Frame(node, parent.file, parent.globals, parent)
                defaults = parent.made[node].slots
                return bind(self.heap, self.frames.setdefault(callee, frame), given, defaults)
            case Method(function, receiver):
                return self._call_method(function, receiver, given, site)
            case Member(event, "matches"):
                return self._call(known(isinstance), Arguments((given.at(0), {event})), site)
            case Member():
                return call_member(self.heap, callee, given, site)
            case Made(functools.partial, _, slots):
                early = tuple(slots[at] for at in range(len(slots)) if at in slots)
                named = {key: values for key, values in slots.items() if isinstance(key, str)}
                whole = Arguments((*early[1:], *given.positional), named | {**given.keywords})
                return self.call(merged(early[:1]), whole, site)
            case Made():
                return self._call_object(callee, given, site)
            case Known():
                return self._call_known(callee, given, site)
        return None

    def _call_method(
        self, function: Known, receiver: Value, given: Arguments, site: Site
    ) -> Values | None:
        name = getattr(function.value, "__name__", "")
        if not self.is_users(function):
            if name in METHODS:
                return call_member(self.heap, Member(receiver, name), given, site)
            # One member of a keyed atom counts as the atom.
            if function.value is Atom.member:
                return {receiver}
        return self._call(function, given.after({receiver}), site)

    def _call_known(self, callee: Known, given: Arguments, site: Site) -> Values | None:
        value = callee.value
        if id(value) in _NOTED:
            self.notes.calls.append((_NOTED[id(value)], given, site.place))
            for change in given.at(2) if value is update else ():
                self._call(change, Arguments(({UNKNOWN},)), site)
            return {UNKNOWN}
        if value is derive:
            # To read the derived value is to read each of its sources.
            return self.heap.items(given.at(0))
        if value is None:
            return set()
        if value is typing.cast:
            return given.at(1)
        if value is getattr:
            return self._getattr(given, site)
        if value is setattr:
            self.heap.store(given.at(0), keys_in(given.at(1)), given.at(2))
            return {known(None)}
        if isinstance(value, type):
            return self._construct(value, given, site)
        if isinstance(value, MethodType):
            return self.call({known(value.__func__)}, given.after({known(value.__self__)}), site)
        if isinstance(value, functools.partial):
            early: list[Values] = [{known(each)} for each in value.args]
            named: dict[str, Values] = {k: {known(each)} for k, each in value.keywords.items()}
            whole = Arguments(given.positional, named | {**given.keywords}, given.spread)
            return self.call({known(value.func)}, whole.after(*early), site)
        if isinstance(value, FunctionType):
            return self._call_function(callee, value, given, site)
        return self._call_object(callee, given, site)

    def _call_function(
        self, callee: Known, function: FunctionType, given: Arguments, site: Site
    ) -> Values | None:
        if not self.is_users(callee):
            if (wrapped := self._call_wrapped(callee, given, site)) is not None:
                return wrapped
            # A library is read only as far as `api` goes into it.
            is_python = author_of(function.__code__.co_filename, package_of(function)) == "python"
            if is_python or all(each.root != "api" for each in self.heap.given_in(given.all())):
                return None
        if callee not in self.frames:
            if (node := self.sources.definition(function)) is None:
                return self._call_wrapped(callee, given, site)
            file, cells = function.__code__.co_filename, cells_of(function)
            self.frames[callee] = Frame(node, file, function.__globals__, cells=cells)
        names = [each.arg for each in parameters(self.frames[callee].node)]
        defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
        defaults |= function.__kwdefaults__ or {}
        return bind(
            self.heap, self.frames[callee], given, {k: {known(v)} for k, v in defaults.items()}
        )

    def _call_wrapped(self, wrapper: Known, given: Arguments, site: Site) -> Values | None:
        """A library's decorator is taken to pass its arguments on to the user's function."""
        inner = inspect.getattr_static(wrapper.value, "__wrapped__", None)
        if callable(inner):
            return self._call(known(inner), given, site) if inner is not wrapper.value else None
        cells = cells_of(wrapper.value) if isinstance(wrapper.value, FunctionType) else {}
        held: Values = set(filter(self.is_users, cells.values()))
        return self.call(held, given, site) | {UNKNOWN} if held else None

    def _call_object(self, callee: Known | Made, given: Arguments, site: Site) -> Values | None:
        if methods := set(filter(self.is_users, declared(callee, "__call__"))):
            return self.call(methods, given, site)
        return self._call_wrapped(callee, given, site) if isinstance(callee, Known) else None

    def _call_unread(self, given: Arguments, site: Site) -> None:
        """Code such as `asyncio.to_thread(work, api)` calls a function with what follows it."""
        for at, values in enumerate(given.positional):
            if callbacks := set(filter(self.is_callback, values)):
                rest = Arguments(
                    given.positional[at + 1 :], given.keywords, given.spread | {UNKNOWN}
                )
                self.call(callbacks, rest, site)
                self.lose(merged(given.positional[:at]), site)
                return
        if targets := set(filter(self.is_callback, given.keywords.get("target", ()))):
            # `threading.Thread(target=work, args=(api,))`
            for each in given.keywords.get("args") or {known(())}:
                contents = self.heap.contents(each)
                positional = tuple(contents[at] for at in range(len(contents)) if at in contents)
                self.call(targets, Arguments(positional, spread={UNKNOWN}), site)
            return
        self.lose(given.all(), site)

    def _call_given(self, callee: Given, given: Arguments, site: Site) -> Values | None:
        self.notes.calls.append((callee, given, site.place))
        match callee.root, callee.names:
            case "next", () | ("to",):
                return {Given("pending", (), callee.hook)}
            case "e", ("with_",):
                return {Given("e", (), callee.hook)}
            case ("e", ("Result",)) | ("pending" | "result", ("with_",)):
                return fill_mapping(self.heap, site.made(dict), given)
        return {UNKNOWN}

    def _construct(self, cls: type, given: Arguments, site: Site) -> Values | None:
        if cls is super and (names := parameters(site.frame.node)):
            cell = site.frame.cells.get("__class__", UNKNOWN)
            own = site.frame.variables.get(names[0].arg, set())
            return fill(self.heap, site.made(super), Arguments(({cell}, own)))
        if cls in COLLECTIONS:
            items = self.heap.iterated(given.at(0))
            return fill(self.heap, site.made(list), Arguments(spread=items))
        made = site.made(cls)
        if cls is functools.partial:
            return fill(self.heap, made, given)
        if cls in _RESULT_KEYS:
            # The reason's text does not matter to anything that reads a scan.
            marked = {key: each for key, each in given.keywords.items() if key != "reason"}
            marked[_RESULT_KEYS[cls]] = {UNKNOWN}
            return fill(self.heap, made, Arguments((), marked))
        if cls in (dict, SimpleNamespace) or issubclass(cls, Result):
            return fill_mapping(self.heap, made, given)
        methods = self._special_methods(made, site)
        fields = inspect.getattr_static(cls, "__match_args__", ())
        if "__init__" in methods:
            self.call({methods.pop("__init__")}, given, site)
        elif self._is_users_class(cls):
            # A dataclass, a named tuple or a model has an `__init__` with no source.
            named = dict(zip(fields, given.positional, strict=False)) | {**given.keywords}
            fill(self.heap, made, Arguments(given.positional, named, given.spread))
        else:
            return self._construct_library(made, given, site)
        self.mentioned |= dict.fromkeys(methods.values(), site)
        return {made}

    def _construct_library(self, made: Made, given: Arguments, site: Site) -> Values | None:
        start = declared(made, "__init__")
        if any(self._call(each, given, site) is not None for each in start):
            return {made}
        # An empty queue or the like, which may be filled later.
        return None if given.all() else {made}

    def _is_users_class(self, cls: type) -> bool:
        file = getattr(inspect.getmodule(cls), "__file__", None)
        return file is not None and author_of(file, cls.__module__) == "user"

    def _special_methods(self, made: Made, site: Site) -> dict[str, Value]:
        """Python calls these itself, as it does `__aenter__`."""
        names = {name for base in made.cls.__mro__ for name in vars(base) if name.endswith("__")}
        return {
            name: each
            for name in names
            if isinstance(inspect.getattr_static(made.cls, name), FunctionType)
            for each in declared(made, name)
            if isinstance(each, Method)
            and self.is_users(each)
            and self.sources.definition(typing.cast("FunctionType", each.function.value))
        }

    def _getattr(self, given: Arguments, site: Site) -> Values:
        found = set(given.at(2))
        for name in keys_in(given.at(1)):
            if isinstance(name, str):
                found |= self.attribute(given.at(0), name, site)
                continue
            found.add(UNKNOWN)
            for owner in given.at(0):
                if isinstance(owner, Given):
                    self.lose({owner}, site)
                else:
                    found |= self._every_method(owner, site)
        return found

    def _every_method(self, owner: Value, site: Site) -> Values:
        holder = owner.value if isinstance(owner, Known) else None
        spaces = [holder] if isinstance(holder, ModuleType) else (class_of(owner) or object).__mro__
        names = {
            name
            for space in spaces
            for name, value in vars(space).items()
            if self.is_users(known(value)) and not name.startswith("__")
        }
        return merged(self.attribute({owner}, name, site) for name in names)

    def attribute(self, owners: Values, name: str, site: Site) -> Values:
        """What `owner.name` may be, with the user's properties followed."""
        self.notes.attributes.add(name)
        found: Values = set()
        for value in merged(attribute(self.heap, owner, name) for owner in owners):
            if isinstance(value, Method) and value.is_getter:
                is_readable = self.is_users(value)
                found |= self.call({value}, Arguments(), site) if is_readable else {UNKNOWN}
            else:
                found.add(value)
        for owner in owners:
            if isinstance(owner, Given):
                read = replace(owner, names=(*owner.names, name)), site.place
                self.notes.reads.append(read)
                if owners == {Given("pending", (), owner.hook)}:
                    self.notes.unawaited.append(read)
        return found
