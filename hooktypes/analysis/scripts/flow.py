"""Follows control flow for the shell and Python readers, and records what happens on the way.

Each branch is followed once, from a copy of the `State`. Where branches meet, their states are
merged. A function is followed anew at each call, so that its arguments are known.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from hooktypes.analysis.scripts.behaviour import (
    Behaviour,
    Command,
    Exit,
    Message,
    Output,
    StdinRead,
)
from hooktypes.analysis.scripts.values import (
    ANYTHING,
    Argument,
    Field,
    Input,
    Value,
    Variable,
    derived,
    event_part,
    one_of,
)
from hooktypes.shell.nodes import UNKNOWN

Stream = Literal["stdout", "stderr", "elsewhere", "unknown"]

MAX_STEPS = 100_000
_MAX_WORDS = 2000
_MAX_REMEMBERED = 50
_MAX_INPUTS_IN_A_FALLBACK = 50
_STATUS = re.compile(r"-?[0-9]{1,9}")
_MODE = re.compile(r"-{0,2}[a-z][\w-]*|-\w|--?\*|[A-Z][a-z]+[A-Z]\w+|Stop")


class TooComplex(Exception):
    """The code takes more than MAX_STEPS to follow."""


@dataclass
class State:
    """What holds at one point of the code. `Exit` explains the fields that it shares."""

    variables: dict[str, Value] = field(default_factory=dict)
    is_reached: bool = True
    always: bool = True
    follows_judgement: bool = False
    words: str = ""
    stdout: Message | None = None
    first_plain_stdout: Message | None = None
    may_have_written_stderr: bool = False
    may_have_answered: bool = False
    # The reads of stdin that have surely happened, and the plain text that may have been printed.
    stdin_reads: tuple[StdinRead, ...] = ()
    printed: tuple[Message, ...] = ()

    def copy(self) -> "State":
        return replace(self, variables=dict(self.variables))


@dataclass
class Return:
    state: State
    value: Value
    line: int


class Flow:
    def __init__(self) -> None:
        self.behaviour = Behaviour()
        self.state = State()
        # How many tests of the event's content have been passed. A condition that raises the
        # count is such a test itself, even if it only calls a function.
        self.judgements = 0
        self.branchings = 0
        # How many branches the current statement lies within.
        self.depth = 0
        self._exits = 0
        self._returns: list[Return] = []
        self._steps = 0
        self._stdout_is_known = True

    def step(self, cost: int = 1) -> None:
        self._steps += cost
        if self._steps > MAX_STEPS:
            raise TooComplex

    def read(self, source: Input, line: int) -> Value:
        self.behaviour.reads.setdefault(source, line)
        if isinstance(source, Field):
            return event_part(source.path)
        variable = source if isinstance(source, Variable) else None
        return Value(variable=variable, inputs=frozenset({source}))

    def take_stdin(self, program: str, line: int, command: Command | None = None) -> StdinRead:
        state = self.state
        taken = StdinRead(program, line, state.always, state.stdin_reads, self.branchings, command)
        self.behaviour.stdin_reads.append(taken)
        state.stdin_reads = (*state.stdin_reads, taken)[:_MAX_REMEMBERED]
        return taken

    def default_for(self, value: Value, evaluate: Callable[[], Value]) -> Value:
        """The `b` of `a or b`. Where `a` is the event, kept from before, `b` reads no stdin."""
        if Field(()) not in value.inputs:
            return evaluate()
        before, self.state.stdin_reads = self.state.stdin_reads, ()
        default = evaluate()
        self.state.stdin_reads = before
        return default

    def read_key(self, holder: Value, key: Value, line: int) -> Value:
        if holder.path is not None and key.is_known and isinstance(key.constant, str):
            return self.read(Field((*holder.path, key.text)), line)
        return derived([holder, key])

    def read_all_arguments(self, line: int) -> Value:
        """A list of arguments may be empty, so it is needed only if its name says so."""
        self.check_argument_count()
        self.behaviour.aliases.setdefault(Argument(1), set()).add("argv")
        return self.read(Argument(1), line)

    def check_argument_count(self) -> None:
        """Note that the code asks how many arguments it has, so that any may be optional."""
        self.behaviour.checked.update(map(Argument, range(1, 10)))

    def assign(self, name: str, value: Value) -> None:
        self.state.variables[name] = value
        for source in value.inputs:
            self.behaviour.aliases.setdefault(source, set()).add(name)

    def forget_constants(self, names: Iterable[str]) -> None:
        """Prepare for a loop that assigns these names, since a later round sees other values."""
        for name in self.state.variables.keys() & names:
            if self.state.variables[name].is_known:
                self.state.variables[name] = ANYTHING

    def fallback(self, values: Sequence[Value]) -> Value:
        """The value of `a or b`, whose inputs stand in for each other."""
        result = one_of(values)
        if 1 < len(result.inputs) <= _MAX_INPUTS_IN_A_FALLBACK:
            self.behaviour.fallbacks.add(result.inputs)
        return result

    def with_default(self, value: Value, default: Value) -> Value:
        self.behaviour.checked |= value.inputs
        if default.constant not in ("", None, "{}"):
            self.behaviour.defaulted |= value.inputs
        return self.fallback([value, default])

    def compare(self, subject: Value, others: Iterable[Value] = (ANYTHING,)) -> Value:
        """Note that `subject` is compared with, or searched for, these values."""
        texts = {other.text for other in others} - {"", "0", "null", "None", "{}", "*"}
        if not texts:
            self.behaviour.checked |= subject.inputs
            return replace(derived([subject]), inputs=frozenset())
        is_argument = any(isinstance(each, Argument) for each in subject.inputs)
        if is_argument and any(map(_MODE.fullmatch, texts)):
            self.behaviour.has_modes = True
            self.behaviour.has_options |= any(text.startswith("-") for text in texts)
        judgement = Value(is_judgement=subject.holds_content)
        self.test(judgement)
        return judgement

    def test(self, value: Value) -> None:
        """Note that the code tests whether `value` is true, or is empty."""
        self.behaviour.checked |= value.inputs
        if value.is_judgement:
            self.judgements += 1

    def branch(self, arms: Sequence[Callable[[], object]], *, on_judgement: bool = False) -> None:
        """Follow each of `arms`, of which exactly one runs."""
        if len(arms) == 1 or not self.state.is_reached:
            arms[0]()
            return
        self.branchings += 1
        before, departures = self.state, self._exits + len(self._returns)
        ends = []
        for arm in arms:
            self.step(len(before.variables) // 20)
            self.state = replace(
                before.copy(), always=False, follows_judgement=on_judgement, words="", stdout=None
            )
            self.depth += 1
            arm()
            self.depth -= 1
            ends.append(self.state)
        self.merge(before, ends, on_judgement=on_judgement)
        self.state.always = before.always and departures == self._exits + len(self._returns)

    def maybe(self, arm: Callable[[], object], *, on_judgement: bool = False) -> None:
        self.branch([arm, lambda: None], on_judgement=on_judgement)

    def merge(self, before: State, ends: Sequence[State], *, on_judgement: bool = False) -> None:
        """Go on from the point at which the ways from `before` to each of `ends` meet."""
        live = [end for end in ends if end.is_reached]
        if len(live) <= 1:
            self.state = live[0] if live else replace(before, is_reached=False)
            return
        variables = dict(live[0].variables)
        for end in live[1:]:
            for name, value in end.variables.items():
                if variables.setdefault(name, value) is not value:
                    merged = self.fallback([variables[name], value])
                    variables[name] = replace(
                        merged, is_judgement=merged.is_judgement or on_judgement
                    )
        for name in variables.keys() - before.variables.keys():
            if any(name not in end.variables for end in live):
                value = variables[name]
                options = tuple(dict.fromkeys((*value.options, UNKNOWN)))
                variables[name] = replace(value, options=options)
        self.state = replace(
            before,
            variables=variables,
            words=(before.words + "".join(end.words for end in live))[-_MAX_WORDS:],
            stdout=next((end.stdout for end in live if end.stdout), before.stdout),
            may_have_written_stderr=any(end.may_have_written_stderr for end in live),
            may_have_answered=any(end.may_have_answered for end in live),
            stdin_reads=tuple(
                each for each in live[0].stdin_reads if all(each in end.stdin_reads for end in live)
            ),
            printed=tuple(dict.fromkeys(each for end in live for each in end.printed)),
        )

    def call(
        self, body: Callable[[], object], on_return: Callable[[Return], None] | None = None
    ) -> Value:
        """Follow a function's body. `on_return` goes on from each `return` separately."""
        before, exits, judgements = self.state.copy(), self._exits, self.judgements
        outer, self._returns = self._returns, []
        body()
        self.leave(Value((None,)), 0)
        returns, self._returns = self._returns, outer
        if on_return:
            for each in returns:
                self.state = each.state
                on_return(each)
        self.merge(before, [each.state for each in returns])
        self.state.always = before.always and exits == self._exits
        result = self.fallback([each.value for each in returns])
        is_judgement = self.judgements > judgements and result.path is None
        return replace(result, is_judgement=True) if is_judgement else result

    def leave(self, value: Value, line: int) -> None:
        """Return from the function that `call` is following."""
        if self.state.is_reached:
            self._returns.append(Return(self.state, value, line))
            self.state = replace(self.state.copy(), is_reached=False)

    def write(self, stream: Stream, value: Value, line: int) -> None:
        state = self.state
        if stream == "elsewhere" or not state.is_reached:
            return
        texts = [option for option in value.options if isinstance(option, str)]
        state.words = f"{state.words} {' '.join(texts)}"[-_MAX_WORDS:]
        if stream != "unknown" and self._stdout_is_known:
            self._note_printed([Message(text, line) for text in texts if text.strip("\0 \n")])
        if stream != "stdout" or not self._stdout_is_known:
            state.may_have_written_stderr = True
            state.may_have_answered |= stream == "unknown"
            return
        for text in filter(None, map(str.strip, texts)):
            state.stdout = Message(text, line)
            state.may_have_answered |= bool(re.search(r"""[dD]ecision["']""", text))
            if text.startswith("{"):
                always = state.always and len(value.options) == 1
                output = Output(text, line, always, state.first_plain_stdout)
                self.behaviour.outputs.append(output)
            elif len(value.options) == 1 and not re.match(r'[\0"}\]]', text):
                state.first_plain_stdout = state.first_plain_stdout or state.stdout

    def _note_printed(self, messages: list[Message]) -> None:
        if len(self.state.printed) < _MAX_REMEMBERED:
            self.state.printed += tuple(messages)
            for message in messages:
                self.behaviour.printed.setdefault(message, False)

    def may_fail(self) -> None:
        """Note that a failing status may follow what has been printed so far."""
        self.behaviour.printed |= dict.fromkeys(self.state.printed, True)

    def lose_track_of_stdout(self) -> None:
        """Allow for code that has pointed its stdout somewhere else."""
        self._stdout_is_known = False

    def may_exit(self) -> None:
        self._exits += 1
        self.state.always = False

    def run_unseen_code(self) -> None:
        """Allow for a call that may print anything, or exit."""
        self.may_exit()
        self.may_fail()
        self.state.may_have_written_stderr = self.state.may_have_answered = True

    def exit_with(self, status: Value, line: int) -> None:
        """Exit with a status that may be one of several, as after `status=1` on one branch."""
        numbers = [int(each) for each in map(str, status.options) if _STATUS.fullmatch(each)]
        if len(status.options) == 1:
            self.exit(numbers[0] if numbers else None, line)
            return
        # What was printed may belong to the branch of another status.
        state = replace(
            self.state, always=False, follows_judgement=status.is_judgement, stdout=None
        )
        is_open = len(numbers) < len(status.options)
        for number in (*numbers, None) if is_open else numbers:
            self.state = replace(state)
            self.exit(number, line)

    def exit(self, status: int | None, line: int) -> None:
        state = self.state
        if state.is_reached and status != 0:
            self.may_fail()
        if state.is_reached and status is not None:
            ending = Exit(
                status % 256,
                line,
                state.always,
                state.follows_judgement,
                state.words,
                state.stdout,
                state.may_have_written_stderr,
                state.may_have_answered,
            )
            self.behaviour.exits.append(ending)
        self._exits += 1
        state.is_reached = False
