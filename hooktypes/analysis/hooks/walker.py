"""One pass over the body of one function, in which every branch is taken."""

from __future__ import annotations

import ast
import builtins
from types import ModuleType, UnionType

from hooktypes.analysis.hooks.calls import Calls
from hooktypes.analysis.hooks.containers import copy_into
from hooktypes.analysis.hooks.source import imported, local_names, parameters
from hooktypes.analysis.hooks.values import (
    UNKNOWN,
    Arguments,
    Closure,
    Definition,
    Frame,
    Given,
    Known,
    Made,
    Member,
    Site,
    Value,
    Values,
    class_of,
    is_from_next,
    keys_in,
    known,
    merged,
)

_DISPLAYS = {ast.List: list, ast.Tuple: tuple, ast.Set: set}
_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.Match, ast.Try, ast.For, ast.While)


class Walker:
    def __init__(self, calls: Calls, frame: Frame) -> None:
        self._calls, self._heap, self._frame = calls, calls.heap, frame

    def walk(self) -> None:
        body = self._frame.node.body
        if isinstance(body, list):
            for statement in body:
                self._statement(statement)
        else:
            self._return(body, self._value(body))

    def _site(self, node: ast.AST) -> Site:
        return Site(self._frame, node)

    def _return(self, node: ast.AST, values: Values) -> None:
        self._heap.add(self._frame.returned, self._site(node).place, values)

    def _examine(self, values: Values) -> None:
        self._calls.notes.examined |= {each for each in values if isinstance(each, Given)}

    def _compare(self, subject: Values, others: Values, site: Site) -> None:
        texts = [each.value for each in others if isinstance(each, Known)]
        self._calls.notes.compared += [
            (part, text, site.place)
            for part in subject
            for text in texts
            if isinstance(part, Given) and isinstance(text, str)
        ]

    def _statement(self, node: ast.AST) -> None:
        self._calls.notes.has_branches |= isinstance(node, _BRANCHES)
        match node:
            case ast.Return(value) if value:
                self._return(node, self._value(value))
            case ast.Assign(targets, value):
                values = self._value(value)
                for target in targets:
                    self._assign(target, values)
            case ast.AnnAssign(target, _, value):
                self._assign(target, self._value(value) if value else set())
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._operation(node, target, operator, value))
            case ast.For(target, source) | ast.AsyncFor(target, source):
                self._assign(target, self._heap.iterated(self._value(source)))
                for statement in (*node.body, *node.orelse):
                    self._statement(statement)
            case ast.withitem(manager, target):
                self._with(manager, target)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._set(node.name, self._define(node))
            case ast.ClassDef():
                self._set(node.name, {UNKNOWN})
                for member in node.body:
                    if isinstance(member, Definition):
                        self._define(member)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Match(subject, cases):
                self._match(self._value(subject), cases)
            case ast.expr():
                self._value(node)
            case _:
                if isinstance(node, ast.ExceptHandler) and node.name:
                    self._set(node.name, {UNKNOWN})
                for child in ast.iter_child_nodes(node):
                    self._statement(child)

    def _with(self, manager: ast.expr, target: ast.expr | None) -> None:
        managers, site = self._value(manager), self._site(manager)
        own: Values = {each for each in managers if isinstance(each, Made | Known)}
        methods = merged(self._calls.attribute(own, n, site) for n in ("__enter__", "__aenter__"))
        entered = self._calls.call(methods, Arguments(), site)
        if target:
            self._assign(target, entered | (managers - own))

    def _match(self, subject: Values, cases: list[ast.match_case]) -> None:
        for case in cases:
            self._pattern(case.pattern, subject)
            for statement in (*filter(None, [case.guard]), *case.body):
                self._statement(statement)

    def _pattern(self, node: ast.pattern, subject: Values) -> None:
        site = self._site(node)
        self._examine(subject)
        match node:
            case ast.MatchClass(cls, positional, names, patterns):
                self._calls.call({known(isinstance)}, Arguments((subject, self._value(cls))), site)
                for name, inner in zip(names, patterns, strict=True):
                    self._pattern(inner, self._calls.attribute(subject, name, site))
                for inner in positional:
                    self._pattern(inner, {UNKNOWN})
                return
            case ast.MatchValue(ast.Constant(value)):
                self._compare(subject, {known(value)}, site)
            case ast.MatchAs(name=str(name)):
                self._set(name, subject)
            case ast.MatchStar(str(name)) | ast.MatchMapping(rest=str(name)):
                self._set(name, {UNKNOWN})
        is_whole = isinstance(node, ast.MatchAs | ast.MatchOr)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.pattern):
                self._pattern(child, subject if is_whole else self._heap.items(subject))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        def module(name: str) -> Values:
            found = imported(name, self._frame.globals.get("__package__"))
            return {known(found) if found else UNKNOWN}

        for alias in node.names:
            if isinstance(node, ast.Import):
                top, whole = alias.name.partition(".")[0], module(alias.name)
                self._set(alias.asname or top, whole if alias.asname else module(top))
                continue
            parent = "." * node.level + (node.module or "")
            values = self._calls.attribute(module(parent), alias.name, self._site(node))
            if UNKNOWN in values:
                values = module(f"{parent.removesuffix('.')}.{alias.name}")
            self._set(alias.asname or alias.name, values)

    def _define(self, node: Definition) -> Values:
        site, signature = self._site(node), node.args
        defaults = self._frame.made.setdefault(node, Made(dict, site.place))
        for parameter, default in (
            *zip(reversed(parameters(node)), reversed(signature.defaults), strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ):
            if default:
                self._heap.add(defaults.slots, parameter.arg, self._value(default))
        function: Values = {Closure(node, self._frame)}
        self._calls.mentioned |= dict.fromkeys(function, site)
        for decorator in reversed(getattr(node, "decorator_list", [])):
            made = self._calls.call(self._value(decorator), Arguments((function,)), site)
            # A decorator that cannot be read is taken to keep the function.
            function = made - {UNKNOWN} | (function if UNKNOWN in made else set())
        return function

    def _home(self, name: str) -> tuple[dict[object, Values], object, Values]:
        """Where a variable is stored, under which key, and what it held when it was loaded."""
        frame = self._frame
        while name not in local_names(frame.node):
            if frame.parent is None:
                break
            frame = frame.parent
        else:
            return frame.variables, name, set()
        shared = self._heap.slots(known(frame.globals))
        if name in frame.cells:
            return shared, ("cell", name), {frame.cells[name]}
        for space in (frame.globals, vars(builtins)):
            if name in space:
                return shared, name, {known(space[name])}
        return shared, name, {UNKNOWN}

    def _set(self, name: str, values: Values) -> None:
        slots, key, _ = self._home(name)
        self._heap.add(slots, key, values)

    def _assign(self, target: ast.expr, values: Values) -> None:
        match target:
            case ast.Name(name):
                self._set(name, values)
            case ast.Attribute(owner, name):
                self._store(self._value(owner), [name], values, target)
            case ast.Subscript(owner, key):
                self._store(self._value(owner), keys_in(self._value(key)), values, target)
            case ast.Tuple(parts) | ast.List(parts):
                is_starred = any(isinstance(part, ast.Starred) for part in parts)
                for at, part in enumerate(parts):
                    self._assign(part, self._heap.items(values, [UNKNOWN if is_starred else at]))
            case ast.Starred(inner):
                self._assign(inner, self._collection(target, list, [(UNKNOWN, values)]))

    def _store(self, owners: Values, keys: list[object], values: Values, node: ast.AST) -> None:
        self._heap.store(set(map(_namespace, owners)), keys, values)
        if not any(isinstance(each, Made | Known) for each in owners):
            self._calls.lose(values, self._site(node))

    def _value(self, node: ast.expr) -> Values:
        self._calls.notes.has_branches |= isinstance(node, _BRANCHES)
        site = self._site(node)
        match node:
            case ast.Constant(value):
                return self._mention({known(value)}, site)
            case ast.Name(name):
                slots, key, loaded = self._home(name)
                return self._mention(loaded | slots.get(key, set()), site)
            case ast.Attribute(owner, name):
                owners = self._value(owner)
                if isinstance(owner, ast.Attribute) and owners <= {UNKNOWN}:
                    self._calls.notes.endings.setdefault(f"{owner.attr}.{name}", site.place)
                return self._mention(self._calls.attribute(owners, name, site), site)
            case ast.Call(callee):
                return self._calls.call(self._value(callee), self._arguments(node), site)
            case ast.Await(value):
                return set(map(_awaited, self._value(value)))
            case ast.Compare(left, [operator, *_], others):
                first, *rest = map(self._value, (left, *others))
                self._examine(merged((first, *rest)))
                if isinstance(operator, ast.In | ast.NotIn):
                    self._compare(first, self._heap.iterated(rest[0]), site)
                elif isinstance(operator, ast.Eq | ast.NotEq):
                    self._compare(first, rest[0], site)
                    self._compare(rest[0], first, site)
                return {UNKNOWN}
            case ast.NamedExpr(target, value):
                values = self._value(value)
                self._assign(target, values)
                return values
            case ast.IfExp(test, yes, no):
                self._value(test)
                return self._value(yes) | self._value(no)
            case ast.BoolOp(operator, [*tests, last]):
                # `and` gives an earlier operand only when it is false, so never an answer.
                earlier = merged([self._value(test) for test in tests])
                return self._value(last) | (earlier if isinstance(operator, ast.Or) else set())
            case ast.BinOp(left, operator, right):
                return self._operation(node, left, operator, right)
            case ast.Lambda():
                return self._define(node)
            case ast.Subscript(owner, key):
                return self._subscript(self._value(owner), key, site)
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict():
                return self._display(node)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Yield(value) | ast.YieldFrom(value) if value:
                self._return(node, {UNKNOWN} | self._value(value))
                return {UNKNOWN}
        for child in ast.iter_child_nodes(node):
            self._statement(child)
        return {UNKNOWN}

    def _mention(self, values: Values, site: Site) -> Values:
        for each in values:
            if isinstance(each, Known) and isinstance(each.value, str):
                self._calls.notes.texts.setdefault(each.value, site.place)
            elif self._calls.is_callback(each):
                self._calls.mentioned.setdefault(each, site)
        return values

    def _subscript(self, owners: Values, key: ast.expr, site: Site) -> Values:
        keys = keys_in(self._value(key))
        self._examine(owners)
        if isinstance(key, ast.Slice):
            return self._collection(site.node, list, [(UNKNOWN, self._heap.items(owners))])
        # `Box[int]` counts as `Box`.
        classes: Values = set(filter(_is_class, owners))
        return classes | self._mention(self._heap.items(owners - classes, keys), site)

    def _operation(
        self, node: ast.AST, left: ast.expr, operator: ast.operator, right: ast.expr
    ) -> Values:
        first, second = self._value(left), self._value(right)
        both = first | second
        if isinstance(operator, ast.BitOr) and len(first) == len(second) == 1:
            classes = [each.value for each in map(_event_of, both) if isinstance(each, Known)]
            if len(classes) == 2 and all(isinstance(each, type | UnionType) for each in classes):
                return {known(classes[0] | classes[1])}  # type: ignore[operator]
        # Joined containers hold what both did.
        containers = {each for each in both if class_of(each) in (dict, list, tuple, set)}
        is_answer = any(map(is_from_next, both))
        if not containers or not (is_answer or containers == both):
            return containers | {UNKNOWN} if both else set()
        is_dict = any(class_of(each) is dict for each in containers)
        made = self._site(node).made(dict if is_dict else list)
        for each in both:
            copy_into(self._heap, made, each)
        return {made}

    def _collection(self, node: ast.AST, cls: type, items: list[tuple[object, Values]]) -> Values:
        made = self._site(node).made(cls)
        for key, values in items:
            self._heap.add(made.slots, key, values)
        return {made}

    def _display(self, node: ast.List | ast.Tuple | ast.Set | ast.Dict) -> Values:
        items: list[tuple[object, Values]] = []
        if isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values, strict=True):
                values = self._value(value)
                items += [(each, values) for each in keys_in(self._value(key))] if key else []
                for each in () if key else values:
                    copy_into(self._heap, self._site(node).made(dict), each)
            return self._collection(node, dict, items)
        is_starred = any(isinstance(part, ast.Starred) for part in node.elts)
        for at, part in enumerate(node.elts):
            if isinstance(part, ast.Starred):
                items.append((UNKNOWN, self._heap.iterated(self._value(part.value))))
            else:
                items.append((UNKNOWN if is_starred else at, self._value(part)))
        return self._collection(node, _DISPLAYS[type(node)], items)

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> Values:
        for loop in node.generators:
            self._assign(loop.target, self._heap.iterated(self._value(loop.iter)))
            for test in loop.ifs:
                self._value(test)
        if isinstance(node, ast.DictComp):
            keys, values = keys_in(self._value(node.key)), self._value(node.value)
            return self._collection(node, dict, [(key, values) for key in keys])
        return self._collection(node, list, [(UNKNOWN, self._value(node.elt))])

    def _arguments(self, call: ast.Call) -> Arguments:
        positional: list[Values] = []
        keywords: dict[str, Values] = {}
        spread: Values = set()
        for argument in call.args:
            if not isinstance(argument, ast.Starred):
                values = self._value(argument)
                spread |= values if spread else set()
                positional += [] if spread else [values]
                continue
            contents, start = self._spread(argument.value), len(positional)
            while not spread and len(positional) - start in contents:
                positional.append(contents.pop(len(positional) - start))
            spread |= merged(contents.values())
        for keyword in call.keywords:
            if keyword.arg:
                keywords[keyword.arg] = self._value(keyword.value)
                continue
            for key, values in self._spread(keyword.value).items():
                if isinstance(key, str):
                    keywords[key] = values
                else:
                    spread |= values
        return Arguments(tuple(positional), keywords, spread)

    def _spread(self, node: ast.expr) -> dict[object, Values]:
        """The contents of what follows `*` or `**`."""
        found: dict[object, Values] = {}
        for container in self._value(node):
            for key, values in self._heap.contents(container).items():
                found[key] = found.get(key, set()) | values
        return found


def _is_class(value: Value) -> bool:
    return isinstance(value, Known) and isinstance(value.value, type)


def _namespace(owner: Value) -> Value:
    """A module's attributes are its functions' globals."""
    if isinstance(owner, Known) and isinstance(owner.value, ModuleType):
        return known(vars(owner.value))
    return owner


def _event_of(value: Value) -> Value:
    return value.owner if isinstance(value, Member) and value.name == "where()" else value


def _awaited(value: Value) -> Value:
    match value:
        case Given("pending", (), hook):
            return Given("result", (), hook)
    return value
