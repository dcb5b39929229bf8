"""Follows the control flow of shell code: lists, pipes, conditions and loops."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from hooktypes.analysis.scripts import bashisms
from hooktypes.analysis.scripts.behaviour import Behaviour, Gap, Message
from hooktypes.analysis.scripts.flow import Flow
from hooktypes.analysis.scripts.shell_commands import Commands
from hooktypes.analysis.scripts.shell_programs import case_fits
from hooktypes.analysis.scripts.shell_streams import Streams
from hooktypes.analysis.scripts.shell_words import Words, is_all_arguments
from hooktypes.analysis.scripts.sources import Part, Sources
from hooktypes.analysis.scripts.values import ANYTHING, Value, constant, derived, joined
from hooktypes.shell import nodes
from hooktypes.shell.limits import Budget, Unparsable
from hooktypes.shell.parser import Scanner


def read_shell(
    sources: Sources, variables: Mapping[str, str], arguments: Sequence[str] | None = None
) -> Behaviour:
    """Follow shell code that starts with these variables. Raises PastLimit or TooComplex."""
    flow = Flow()
    flow.state.variables = {name: constant(value) for name, value in variables.items()}
    _Reader(flow, sources, arguments).follow(sources.parts[0], is_last=True)
    if error := flow.behaviour.syntax_error:
        return Behaviour(gap=Gap.SYNTAX, syntax_error=error)
    return flow.behaviour


class _Reader:
    """`is_last` says that nothing runs after a statement, so that its status is the script's."""

    def __init__(self, flow: Flow, sources: Sources, arguments: Sequence[str] | None) -> None:
        self._flow, self._sources = flow, sources
        self._words = Words(flow, sources.lines, self._capture)
        if arguments is not None:
            self._words.arguments = list(map(constant, arguments))
        self._commands = Commands(flow, self._words, self.run, self._source)
        self._sourcing: list[Part] = []

    def follow(self, part: Part, is_last: bool = False) -> None:
        """A shell runs the lines before an invalid one, and never sees those after an `exit`."""
        flow, found, error = self._flow, list[nodes.Statement](), None
        try:
            found.extend(Scanner(part.text, Budget(), part.offset + 1).statements())
        except Unparsable as invalid:
            error = Message(str(invalid), invalid.line)
        self.run(nodes.Block(tuple(found)), is_last and not error)
        if error and flow.state.is_reached:
            flow.behaviour.syntax_error = error

    def _source(self, path: str) -> bool:
        part = self._sources.load(path)
        if part is None or part in self._sourcing:
            return False
        self._sourcing.append(part)
        self._flow.call(partial(self.follow, part))
        self._sourcing.pop()
        return True

    def run(self, node: nodes.Statement, is_last: bool = False) -> bool | None:
        """Follow a statement, and return whether it succeeds if that is fixed."""
        flow, commands = self._flow, self._commands
        flow.step()
        if not flow.state.is_reached:
            return None
        match node:
            case nodes.SimpleCommand():
                outcome = commands.follow(node, is_last)
                commands.is_first = False
                return outcome
            case nodes.Block(inner) if inner:
                if is_last and len(inner) > 1 and _passes_status_on(inner[-1]):
                    inner = inner[:-1]
                for statement in inner[:-1]:
                    self.run(statement)
                return self.run(inner[-1], is_last)
            case nodes.Pipeline(stages):
                self._pipeline(stages, is_last)
            case nodes.AndOr():
                self._and_or(node, is_last)
            case nodes.Negated(body):
                outcome = self.run(body)
                return None if outcome is None else not outcome
            case nodes.Subshell(body):
                self._subshell(body, is_last)
            case nodes.Background(body):
                with commands.using(Streams(ANYTHING, "elsewhere", "elsewhere")):
                    self._subshell(body)
            case nodes.Redirected(body, redirects):
                line = self._words.line_of(*(each.target.source for each in redirects))
                commands.note_bashisms(bashisms.in_redirects(redirects), line)
                with commands.using(commands.streams.redirected(redirects, self._words.expand)):
                    return self.run(body, is_last)
            case nodes.If():
                self._if(node, is_last)
            case nodes.While() | nodes.For():
                self._loop(node)
            case nodes.Case():
                self._case(node, is_last)
            case nodes.Function(name, body):
                commands.functions[name] = body
                line = self._words.line_of(f"function {name}")
                if re.search(
                    rf"(^|[;&|])\s*function {re.escape(name)}", self._sources.lines[line - 1]
                ):
                    commands.note_bashisms(["function"], line)
            case nodes.Unparsed():
                flow.run_unseen_code()
        return None

    def _if(self, node: nodes.If, is_last: bool) -> None:
        (condition, body), *others = node.branches
        rest = nodes.If(tuple(others), node.otherwise) if others else node.otherwise
        judgements = self._flow.judgements
        outcome = self.run(condition)
        possible = [body, rest] if outcome is None else [body if outcome else rest]
        arms = [partial(self.run, each, is_last) for each in possible]
        self._flow.branch(arms, on_judgement=self._flow.judgements > judgements)

    def _and_or(self, node: nodes.AndOr, is_last: bool) -> None:
        """Follow `a && b && c || d` as: `a`, then perhaps `b && c`, then perhaps `d`."""
        flow, judgements = self._flow, self._flow.judgements

        def go_on(outcome: bool | None, operator: str, rest: list[nodes.Statement]) -> None:
            def follow() -> None:
                ends_script = is_last and rest[0] is node.rest[-1][1]
                go_on(self.run(rest[0], ends_script), operator, rest[1:])

            if rest and operator == "||":
                for taken in flow.behaviour.stdin_reads[reads_before:]:
                    taken.may_fail = True
            if rest and outcome is None:
                flow.maybe(follow, on_judgement=flow.judgements > judgements)
            elif rest and outcome == (operator == "&&"):
                follow()

        reads_before = len(flow.behaviour.stdin_reads)
        outcome = self.run(node.first)
        for operator, run in groupby(node.rest, key=lambda each: each[0]):
            go_on(outcome, operator, [statement for _, statement in run])
            if outcome == (operator == "&&"):
                outcome = None

    def _loop(self, node: nodes.While | nodes.For) -> None:
        flow = self._flow
        flow.forget_constants(_assigned_in(node))
        if isinstance(node, nodes.While):
            self.run(node.condition)
        else:
            self._words.line = self._words.line_of(f"for {node.variable}")
            self._commands.note_bashisms(bashisms.in_loop(node), self._words.line)
            for word in node.values:
                self._words.note_unquoted_folder(word)
            values = [self._words.expand(word) for word in node.values]
            if is_all_arguments(node.values):
                values = [self._words.argument(1)]
            flow.assign(node.variable, derived(values))
        flow.maybe(partial(self.run, node.body))

    def _case(self, node: nodes.Case, is_last: bool) -> None:
        self._words.line = self._words.line_of(f"case {node.subject.source}")
        self._commands.note_bashisms(bashisms.in_words([node.subject]), self._words.line)
        subject, judgements = self._words.expand(node.subject), self._flow.judgements
        bodies = []
        for words, body in node.arms:
            patterns = [self._words.expand(word) for word in words]
            self._flow.compare(subject, patterns)
            fits = case_fits(subject, patterns)
            if fits is not False:
                bodies.append(body)
            if fits:
                break
        else:
            bodies.append(nodes.Block(()))
        arms = [partial(self.run, body, is_last) for body in bodies]
        self._flow.branch(arms, on_judgement=self._flow.judgements > judgements)

    def _pipeline(self, stages: Sequence[nodes.Statement], is_last: bool) -> None:
        commands = self._commands
        stdin, is_first = commands.streams.stdin, commands.is_first
        for stage in stages[:-1]:
            with commands.using(replace(commands.streams, stdin=stdin)):
                # A copy, so that reading the pipe is not taken for reading the script's stdin.
                stdin = replace(self._capture(stage))
            commands.is_first = is_first
        # The tree does not tell `|&` from `|`.
        if " |& " in self._sources.lines[self._words.line - 1]:
            commands.note_bashisms(["|&"], self._words.line)
        with commands.using(replace(commands.streams, stdin=stdin)):
            self._subshell(stages[-1], is_last)

    def _subshell(self, body: nodes.Statement, is_last: bool = False) -> None:
        flow, commands = self._flow, self._commands
        if is_last:
            self.run(body, is_last)
            return
        variables, folder, arguments = (
            dict(flow.state.variables),
            commands.folder,
            self._words.arguments,
        )
        flow.step(len(variables) // 20)
        commands.subshell_depth += 1
        flow.call(partial(self.run, body))
        commands.subshell_depth -= 1
        commands.folder, self._words.arguments = folder, arguments
        flow.state.variables |= variables

    def _capture(self, body: nodes.Statement) -> Value:
        """Follow the commands of a substitution or a pipe, and return what they print."""
        printed: list[Value] = []
        branchings = self._flow.branchings
        with self._commands.using(replace(self._commands.streams, stdout=printed)):
            self._subshell(body)
        if branchings == self._flow.branchings:
            return joined(printed) if printed else ANYTHING
        result = self._flow.fallback(printed)
        if len(printed) == 1 and result.text.startswith("/"):
            return result  # The usual `cd "$folder" && pwd`.
        return replace(result, options=tuple(dict.fromkeys((*result.options, nodes.UNKNOWN))))


def _passes_status_on(node: nodes.Statement) -> bool:
    words = node.words if isinstance(node, nodes.SimpleCommand) else ()
    return [word.source.strip('"') for word in words] in (["exit"], ["exit", "$?"])


def _assigned_in(node: object) -> Iterator[str]:
    """The variables that a statement, or a tuple of statements, assigns."""
    if isinstance(node, nodes.SimpleCommand):
        yield from (assignment.name for assignment in node.assignments)
    elif isinstance(node, tuple | nodes.Statement):
        for child in node if isinstance(node, tuple) else vars(node).values():
            yield from _assigned_in(child)
