"""Follows the control flow of a Python script: its statements, and calls of its own functions."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from hooktypes.analysis.scripts.behaviour import Behaviour, Gap, Message
from hooktypes.analysis.scripts.flow import Flow, Return
from hooktypes.analysis.scripts.python_calls import OtherCalls
from hooktypes.analysis.scripts.python_expressions import Expressions
from hooktypes.analysis.scripts.python_imports import linked
from hooktypes.analysis.scripts.python_library import EXITS, lose_track_of
from hooktypes.analysis.scripts.sources import Sources
from hooktypes.analysis.scripts.values import (
    ANYTHING,
    Argument,
    Value,
    constant,
    derived,
    joined,
)
from hooktypes.shell.nodes import UNKNOWN

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def read_python(sources: Sources) -> Behaviour:
    """Follow a script, and the modules of its own that it imports. Raises TooComplex."""
    try:
        tree = linked(sources)
    except SyntaxError as error:
        return Behaviour(gap=Gap.SYNTAX, syntax_error=Message(error.msg, error.lineno or 1))
    flow = Flow()
    _Reader(flow, tree, sources.lines).run(tree.body)
    # Code that is not followed, such as a class, may read it too.
    flow.behaviour.reads_stdin |= any("stdin" in part.text for part in sources.parts)
    return flow.behaviour


class _Reader:
    def __init__(self, flow: Flow, tree: ast.Module, lines: Sequence[str]) -> None:
        self._flow, self._lines = flow, lines
        self._expressions = Expressions(flow, tree, self._call)
        self._other_calls = OtherCalls(flow, self._expressions)
        self._evaluate = self._expressions.evaluate
        self._functions: dict[str, _Function] = {}
        # The classes and decorated functions that read stdin.
        self._unfollowed: set[str] = set()
        self._calls: list[str] = []
        self._try_depth = 0
        self._assigned_in = cache(lambda node: set(_assigned_in(node)))

    def run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self._flow.state.is_reached:
                self._flow.step()
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        flow, assign = self._flow, self._expressions.assign
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() if not node.decorator_list:
                self._functions[node.name] = node
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                if "stdin" in "".join(self._lines[node.lineno : node.end_lineno]):
                    self._unfollowed.add(node.name)
            case ast.Assign() | ast.AnnAssign() if node.value:
                value = self._evaluate(node.value)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    assign(target, value)
            case ast.AugAssign():
                old = self._evaluate(node.target)
                lose_track_of(old)
                assign(node.target, derived([old, self._evaluate(node.value)]))
            case ast.Expr() | ast.Assert():
                self._evaluate(node.value if isinstance(node, ast.Expr) else node.test)
            case ast.Delete(targets=targets):
                for target in targets:
                    lose_track_of(self._evaluate(getattr(target, "value", target)))
            case ast.Return():
                self._choose(node.value, lambda each: flow.leave(self._evaluate(each), node.lineno))
            case ast.Raise():
                self._raise(node)
            case ast.If():
                self._if(node.test, partial(self.run, node.body), partial(self.run, node.orelse))
            case ast.For() | ast.AsyncFor() | ast.While():
                self._loop(node)
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    value = self._evaluate(item.context_expr)
                    if "redirect_std" in ast.unparse(item.context_expr):
                        flow.lose_track_of_stdout()
                    if item.optional_vars:
                        assign(item.optional_vars, value)
                self.run(node.body)
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.Match():
                is_judgement = flow.compare(self._evaluate(node.subject)).is_judgement
                arms = [partial(self.run, case.body) for case in node.cases]
                flow.branch([*arms, lambda: None], on_judgement=is_judgement)

    def _if(self, test: ast.expr, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        outcome, is_judgement = self._expressions.condition(test)
        arms = [then, otherwise] if outcome is None else [then if outcome else otherwise]
        self._flow.branch(arms, on_judgement=is_judgement)

    def _choose(self, node: ast.expr | None, use: Callable[[ast.expr | None], None]) -> None:
        """Treat `a if test else b` as two branches, each of which uses its own value."""
        if isinstance(node, ast.IfExp):
            self._if(node.test, partial(use, node.body), partial(use, node.orelse))
        else:
            use(node)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        self._flow.forget_constants(self._assigned_in(node))
        if isinstance(node, ast.While):
            self._evaluate(node.test)
            is_judgement = False
        else:
            items = self._evaluate(node.iter)
            self._expressions.assign(node.target, derived([items]))
            is_judgement = items.is_judgement
        self._flow.maybe(partial(self.run, node.body), on_judgement=is_judgement)
        if node.orelse:
            self._flow.maybe(partial(self.run, node.orelse))

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        flow, always = self._flow, self._flow.state.always
        reads_before = set(flow.behaviour.reads)

        def attempt() -> None:
            # The body starts as surely as the statement does.
            flow.state.always = always
            self._try_depth += 1
            self.run(node.body)
            self._try_depth -= 1
            self.run(node.orelse)

        def handle(handler: ast.ExceptHandler) -> None:
            flow.forget_constants(self._assigned_in(node))
            self.run(handler.body)

        before = flow.state
        flow.branch([attempt, *(partial(handle, handler) for handler in node.handlers)])
        if node.handlers:
            reads = flow.behaviour.reads.keys() - reads_before
            flow.behaviour.checked |= {each for each in reads if isinstance(each, Argument)}
            flow.state.follows_judgement |= before.follows_judgement
        # The engine's input is always valid, so guarding only its parsing changes nothing.
        if len(node.body) == 1 and "json.load" in ast.unparse(node.body[0]).partition("\n")[0]:
            flow.state.always = always
        self.run(node.finalbody)

    def _raise(self, node: ast.Raise) -> None:
        flow, error = self._flow, node.exc
        if isinstance(error, ast.Call) and not self._is_exit(error) and not self._try_depth:
            flow.write("stderr", joined(map(self._evaluate, error.args)), node.lineno)
            flow.state.follows_judgement = False  # Most exceptions are not meant as refusals.
            flow.exit(1, node.lineno)
        else:
            self._evaluate(error)
            flow.exit(None, node.lineno)

    def _is_exit(self, node: ast.Call) -> bool:
        return self._expressions.dotted_name(node.func) in EXITS

    def _exit(self, status: ast.expr | None, line: int) -> None:
        def finish(each: Return) -> None:
            self._exit_with(each.value, each.line or line)

        # In `sys.exit(main())`, each `return` of `main` is an exit of its own.
        if isinstance(status, ast.Call) and (function := self._own_function(status)):
            self._call_own(function, status, finish)
        else:
            self._exit_with(self._evaluate(status), line)

    def _exit_with(self, value: Value, line: int) -> None:
        if isinstance(value.constant, bool):
            value = constant(int(value.constant))
        elif isinstance(value.constant, str) and value.text.strip(UNKNOWN):
            self._flow.write("stderr", value, line)
            value = constant(1)
        self._flow.exit_with(constant(0) if value.options == (None,) else value, line)

    def _own_function(self, node: ast.Call) -> _Function | None:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        return None if name in self._calls else self._functions.get(name)

    def _call(self, node: ast.Call) -> Value:
        if function := self._own_function(node):
            return self._call_own(function, node)
        if getattr(getattr(node.func, "value", node.func), "id", None) in self._unfollowed:
            self._flow.behaviour.gap = Gap.IN_PART
        if not self._is_exit(node):
            return self._other_calls.follow(node)
        self._choose(node.args[0] if node.args else None, partial(self._exit, line=node.lineno))
        return ANYTHING

    def _call_own(
        self, function: _Function, node: ast.Call, on_return: Callable[[Return], None] | None = None
    ) -> Value:
        flow = self._flow
        parameters = self._bind(function.args, node)
        variables = flow.state.variables
        own = self._assigned_in(function) - self._expressions.shared_names
        hidden = {each: variables.get(each) for each in (*parameters, *own)}
        variables |= parameters
        self._calls.append(function.name)
        result = flow.call(partial(self.run, function.body), on_return)
        self._calls.pop()
        for each, value in hidden.items():
            flow.state.variables.pop(each, None)
            if value:
                flow.state.variables[each] = value
        return result

    def _bind(self, parameters: ast.arguments, call: ast.Call) -> dict[str, Value]:
        positional = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
        bound = {each.arg: ANYTHING for each in ast.walk(parameters) if isinstance(each, ast.arg)}
        given = [self._evaluate(argument) for argument in call.args]
        keywords = {each.arg or "": self._evaluate(each.value) for each in call.keywords}
        if "" in keywords or any(isinstance(each, ast.Starred) for each in call.args):
            return bound
        defaults = [
            *zip(reversed(positional), reversed(parameters.defaults), strict=False),
            *zip((each.arg for each in parameters.kwonlyargs), parameters.kw_defaults, strict=True),
        ]
        bound |= {name: self._evaluate(default) for name, default in defaults if default}
        bound |= zip(positional, given, strict=False)
        return bound | {name: value for name, value in keywords.items() if name in bound}


def _assigned_in(node: ast.AST) -> Iterator[str]:
    for child in ast.walk(node):
        if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
