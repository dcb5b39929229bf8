"""Follows statements along every branch: lists, pipelines, conditions and loops.

Each method returns what its statement would print, since that text may reach a shell.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from hooktypes.shell import nodes
from hooktypes.shell.expansion import Expander
from hooktypes.shell.indirection import indirection_in
from hooktypes.shell.limits import MAX_NUMBERS, MAX_ROUNDS, Budget
from hooktypes.shell.nodes import NO_NAME, UNKNOWN, Glob, Statement, UnknownWords, Word
from hooktypes.shell.reading import Fork, Reading, Step, Unread
from hooktypes.shell.streams import Streams
from hooktypes.shell.variables import ENTERED, FOLDER, STDIN, Changes, Variables, repeats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.shell.reading import ForkKind


class ControlFlow(ABC):
    """The state of one reading. A subclass says what the commands themselves do."""

    def __init__(self, on_disk: bool, budget: Budget) -> None:
        self._found = Reading()
        # Where the next command is noted: in an arm of the innermost fork, if there is one.
        self._steps = self._found.steps
        self._budget = budget
        self._variables = Variables(self._budget)
        self._expander = Expander(self._variables, self._budget, self._substitute, on_disk)
        self._streams = Streams(self._variables, self._budget)
        # The statement whose output goes into a pipe, and the one that reads it.
        self._piped: Statement | None = None
        self._piped_to: Statement | None = None
        # For each open loop and function: the keyword that leaves it, and the states they left in.
        self._exits: list[tuple[str, int, list[Changes]]] = []

    @abstractmethod
    def _simple_command(self, command: nodes.SimpleCommand) -> str: ...

    @abstractmethod
    def _redirected(self, statement: nodes.Redirected) -> str: ...

    @abstractmethod
    def _substitute(self, substitution: nodes.Substitution) -> str: ...

    @abstractmethod
    def _define(self, name: str, body: Statement) -> None: ...

    def _note_indirection(self, what: str | None) -> None:
        self._found.indirection = self._found.indirection or what

    def _fork(self, kind: ForkKind) -> Fork:
        fork = Fork(kind, [])
        self._steps.append(fork)
        return fork

    @contextmanager
    def _arm(self, fork: Fork) -> Iterator[None]:
        """Notes the commands that are met inside the block as the next arm of `fork`."""
        arm: list[Step] = []
        fork.arms.append(arm)
        outer, self._steps = self._steps, arm
        try:
            yield
        finally:
            self._steps = outer

    def _run(self, statement: Statement) -> str:
        self._budget.spend()
        match statement:
            case nodes.SimpleCommand():
                appended = [each.name for each in statement.assignments if each.appends]
                run = partial(self._simple_command, statement)
                return self._for_each_value(list(nodes.words_of(statement)), run, appended)
            case nodes.Block(inner):
                return self._joined([self._run(each) for each in inner])
            case nodes.Pipeline(stages):
                return self._pipeline(stages)
            case nodes.AndOr():
                return self._and_or(statement)
            case nodes.Negated(body):
                with self._arm(self._fork("negated")):
                    return self._run(body)
            case nodes.Subshell(body) | nodes.Background(body):
                return self._in_subshell(body)
            case nodes.Redirected(_, redirects):
                run = partial(self._redirected, statement)
                return self._for_each_value([each.target for each in redirects], run)
            case nodes.If():
                return self._if(statement)
            case nodes.While():
                return self._while(statement)
            case nodes.For(values=values):
                return self._for_each_value(values, partial(self._for, statement))
            case nodes.Case():
                return self._case(statement)
            case nodes.Function(name, body):
                self._define(name, body)
                return ""
            case nodes.Unparsed(source, reason):
                self._found.unparsed.append(Unread(source, reason))
                return UNKNOWN

    def _joined(self, outputs: Sequence[str]) -> str:
        self._budget.spend(0, sum(map(len, outputs)) if len(outputs) > 1 else 0)
        return "".join(outputs)

    def _one_of(self, branches: Iterable[Callable[[], str]], kind: ForkKind = "any") -> str:
        """Follows each branch from the same state, and goes on with what any of them leaves."""
        outputs, states, fork = [], [], self._fork(kind)
        for branch in branches:
            with self._arm(fork), self._variables.layer() as changes:
                outputs.append(branch())
            states.append(changes)
        self._variables.merge(states)
        distinct = list(dict.fromkeys(outputs))
        return distinct[0] if len(distinct) == 1 else self._joined([*distinct, UNKNOWN])

    def _for_each_value(
        self, words: Sequence[Word], run: Callable[[], str], also: Sequence[str] = ()
    ) -> str:
        """Calls `run` once for each combination of values that `words` can be expanded with."""
        for word in words:
            self._note_indirection(indirection_in(word))
        choices = self._variables.combinations(
            [FOLDER, "IFS", *also, *self._expander.variables_read(words)]
        )
        if len(choices) == 1:
            return run()

        def run_with(choice: Changes) -> str:
            with self._variables.layer():
                self._variables.update(choice)
                with self._variables.layer() as changes:
                    output = run()
            self._variables.update(changes)
            return output

        return self._one_of(partial(run_with, choice) for choice in choices)

    def _in_subshell(self, statement: Statement, stdin: str | None = None) -> str:
        with self._budget, self._arm(self._fork("subshell")), self._variables.layer() as changes:
            if stdin is not None:
                self._variables.set(STDIN, (stdin,))
            output = self._run(statement)
        self._streams.keep_files(changes)
        return output

    def _pipeline(self, stages: Sequence[Statement]) -> str:
        """Bash runs each stage in a subshell. zsh runs the last one in the shell itself."""
        output = None
        for index, stage in enumerate(stages[:-1], 1):
            self._piped, self._piped_to = stage, stages[index]
            with self._streams.output_becomes_words(self._streams.make_words(stages, index)):
                output = self._in_subshell(stage, stdin=output)
        with self._budget, self._arm(self._fork("subshell")), self._variables.layer() as changes:
            self._variables.set(STDIN, (output or "",))
            output = self._run(stages[-1])
        self._streams.keep_files(changes)
        if kept := {name: changes[name] for name in changes if name != STDIN}:
            self._expander.zsh_differs = True
            self._variables.update(kept if self._expander.is_zsh else {})
        return output

    def _and_or(self, chain: nodes.AndOr) -> str:
        """Each step of `a && b && c` sees the steps before it, but the chain may stop after any."""
        outputs = [self._run(chain.first)]
        runs: list[list[tuple[ForkKind, Statement]]] = [[]]
        for operator, statement in chain.rest:
            if operator == "||":
                runs += [[("on failure", statement)], []]
            else:
                runs[-1].append(("on success", statement))
        for run in runs:
            steps: list[Changes] = [{}]
            succeeded = chain.first if run is runs[0] else None
            with self._variables.layer():
                for kind, statement in run:
                    with self._arm(self._fork(kind)), self._variables.layer() as changes:
                        self._note_success(succeeded)
                        outputs.append(self._run(statement))
                    succeeded = statement
                    self._variables.update(changes)
                    steps.append(changes)
            self._variables.merge(steps)
        match chain.rest:
            case [("||", last)] if _first_word(last) in ("exit", "return", "continue", "break"):
                self._note_success(chain.first)
        return self._joined(outputs)

    def _note_success(self, statement: Statement | None) -> None:
        """After `cd app &&` the folder is `app`, even if that is not on the disk yet."""
        if _first_word(statement) in ("cd", "pushd") and self._expander.on_disk:
            self._variables.set(FOLDER, *self._variables.possible(ENTERED))

    def _if(self, statement: nodes.If) -> str:
        (condition, body), *others = statement.branches
        bodies = [body, *map(nodes.Block, others), statement.otherwise]
        with self._budget:
            before = self._run(condition)
            kind: ForkKind = "any" if others else "if"
            return before + self._one_of((partial(self._run, each) for each in bodies), kind)

    def _case(self, statement: nodes.Case) -> str:
        words = [statement.subject, *(word for patterns, _ in statement.arms for word in patterns)]
        for word in words:
            self._note_indirection(indirection_in(word))
            self._expander.text(word)
        bodies = [*(body for _, body in statement.arms), nodes.Block(())]
        with self._budget:
            return self._one_of(partial(self._run, body) for body in bodies)

    def _input_is_empty(self) -> bool:
        """As it is after a `find` that finds nothing on the disk."""
        return self._expander.on_disk and self._variables.value(STDIN) == ("",)

    def _while(self, loop: nodes.While) -> str:
        """Follows round after round, until one starts as an earlier one did."""
        if self._input_is_empty():
            self._variables.set(STDIN, (f"{NO_NAME}\n",))
        outputs = []
        with self._left_by("break") as ends:
            outside = self._variables.depth - 1
            starts = [self._variables.changes_above(outside)]
            while True:
                with self._arm(self._fork("maybe")):
                    outputs.append(self._run(loop.condition))
                    ends.append(self._variables.changes_above(outside))
                    outputs.append(self._round(loop.body))
                state = self._variables.changes_above(outside)
                # What an earlier round had not yet changed was as before the loop.
                before = self._variables.below(outside, state)
                if len(starts) > MAX_ROUNDS or any(repeats(state, before | s) for s in starts):
                    break
                if len(starts) == MAX_ROUNDS:
                    bound = f"a loop still changes its variables after {MAX_ROUNDS} rounds"
                    self._variables.leave_out_changes(starts[-1], state, bound)
                starts.append(state)
        return self._joined(list(dict.fromkeys(outputs)))

    def _for(self, loop: nodes.For) -> str:
        if not loop.variable:
            # `for ((…))` may go round any number of times.
            self._note_indirection("its loop assigns a variable")
            self._expander.arguments(loop.values)
            return self._while(nodes.While(nodes.Block(()), loop.body, False))
        if not loop.variable.islower() or loop.variable == "path":
            self._note_indirection(f"its loop assigns {loop.variable}")
        values = self._expander.arguments(loop.values)
        values = values or [NO_NAME if self._expander.on_disk else UNKNOWN]
        if len(values) > MAX_NUMBERS and all(map(str.isdigit, values)):
            bound = f"a loop counts through more than {MAX_NUMBERS:,} numbers"
            values[MAX_NUMBERS:] = [self._budget.leave_out(bound)]
        outputs = []
        with self._left_by("break") as states:
            if UNKNOWN in "".join(values):
                states.append({})
            for value in values:
                self._variables.set(loop.variable, (value if type(value) is Glob else str(value),))
                if type(value) in (Glob, UnknownWords):
                    # It stands for any number of words, each with a round of its own.
                    outputs.append(self._while(nodes.While(nodes.Block(()), loop.body, False)))
                else:
                    outputs.append(self._round(loop.body))
        return self._joined(outputs)

    def _round(self, body: Statement) -> str:
        with self._budget, self._left_by("continue"):
            return self._run(body)

    @contextmanager
    def _left_by(self, keyword: str) -> Iterator[list[Changes]]:
        """A loop, a round or a function ends in its last state, or in one that it was left in."""
        states: list[Changes] = []
        self._exits.append((keyword, self._variables.depth, states))
        with self._variables.layer() as changes:
            yield states
        self._exits.pop()
        self._variables.merge([*states, changes])

    def _leave(self, keyword: str, has_count: bool) -> None:
        """With a count, as in `break 2`, it may leave any of the open loops."""
        exits = [(depth, states) for each, depth, states in self._exits if each == keyword]
        for depth, states in exits if has_count and keyword != "return" else exits[-1:]:
            states.append(self._variables.changes_above(depth))


def _first_word(statement: Statement | None) -> str | None:
    if isinstance(statement, nodes.SimpleCommand) and statement.words:
        return statement.words[0].literal
    return None
