"""Follows shell text along every branch, and lists the commands that it may run.

Nothing is executed. Each statement is visited with what is known of the variables, and returns
what it would print, since that text may reach a shell. What only a real run could tell is UNKNOWN.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial

from hooktypes.shell import nodes
from hooktypes.shell.builtins import DECLARATIONS, Builtins
from hooktypes.shell.expansion import Expander, variables_read
from hooktypes.shell.indirection import arithmetic_subscripts, indirection_in
from hooktypes.shell.limits import MAX_DEPTH, Budget, PastLimit, Unparsable
from hooktypes.shell.nodes import UNKNOWN, Statement, UnknownWords, Word
from hooktypes.shell.parameters import single_quoted
from hooktypes.shell.parser import statements
from hooktypes.shell.programs import program_name
from hooktypes.shell.reading import Invocation, Reading, Redirection, Surroundings, Unread
from hooktypes.shell.streams import Streams
from hooktypes.shell.variables import (
    ARGUMENTS,
    FOLDER,
    STDIN,
    UNKNOWN_VALUE,
    UNSET,
    Changes,
    Variables,
)
from hooktypes.shell.words import as_assignment, is_name
from hooktypes.shell.wrappers import SHELLS, Launch, launches

# These run their command in the same shell, so a `cd` or an `eval` after them takes effect.
_SAME_SHELL = ("builtin", "command", "time", "noglob")
# A loop over more numbers than this is followed for these, and once for an unknown number.
_MOST_NUMBERS = 200


def read(text: str, surroundings: Surroundings | None = None) -> Reading:
    """What `text` may run. It never raises: text that cannot be read is noted in the result."""
    return _Reader(surroundings).read(text) if surroundings else _read_anywhere(text)


@lru_cache(maxsize=4)
def _read_anywhere(text: str) -> Reading:
    """Several rules read the same text. This reading does not depend on the disk, so it keeps."""
    return _Reader(None).read(text)


def _parsed(text: str, budget: Budget, line: int) -> nodes.Block:
    found: list[Statement] = []
    try:
        found.extend(statements(text, budget, line))
    except Unparsable as error:
        found.append(nodes.Unparsed(text, str(error)))
    return nodes.Block(tuple(found))


class _Reader:
    def __init__(self, surroundings: Surroundings | None) -> None:
        self._found = Reading()
        self._budget = Budget()
        self._variables = Variables(self._budget)
        on_disk = surroundings is not None
        self._expander = Expander(self._variables, self._budget, self._substitute, on_disk)
        self._builtins = Builtins(self._variables, self._expander, self._budget)
        self._streams = Streams(self._variables, self._budget)
        self._functions: dict[str, list[Statement]] = {}
        self._uncalled: dict[int, Statement] = {}
        self._running: list[str] = []
        self._traps: list[str] = []
        self._awaiting_output: list[Statement] = []
        # For each open loop and function: the keywords that leave it, and the states they left in.
        self._exits: list[tuple[tuple[str, ...], int, list[Changes]]] = []
        self._launcher: Invocation | None = None
        self._line = 1
        self._variables.set("HOME", (surroundings.home if surroundings else "~",))
        self._variables.set("IFS", (" \t\n",))
        self._variables.set(STDIN, UNSET)
        if surroundings:
            self._variables.set(FOLDER, (surroundings.folder,))
            self._variables.set("CLAUDE_PROJECT_DIR", (surroundings.project,))

    def read(self, text: str) -> Reading:
        try:
            # Bash drops this character from a script, and here it would mark unknown text.
            self._shell_text(text.replace(UNKNOWN, ""))
            # Something that is not in the text may still call a function.
            while self._uncalled:
                self._call("", self._uncalled.popitem()[1], UNKNOWN_VALUE)
        except PastLimit as error:
            self._found.past_limit = str(error)
        except RecursionError:
            self._found.past_limit = f"it nests more than {MAX_DEPTH} levels deep"
        return self._found

    def _note_indirection(self, what: str | None) -> None:
        self._found.indirection = self._found.indirection or what

    # Statements. Each returns what it prints.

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
                output = self._in_subshell(stages[0])
                for stage in stages[1:]:
                    output = self._in_subshell(stage, stdin=output)
                return output
            case nodes.AndOr():
                return self._and_or(statement)
            case nodes.Negated(body):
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
                self._note_indirection(f"it defines the function {name}")
                bodies = self._functions.setdefault(name, [])
                if not any(body is each for each in bodies):
                    bodies.append(body)
                    self._uncalled[id(body)] = body
                return ""
            case nodes.Unparsed(source, reason):
                self._found.unparsed.append(Unread(source, reason))
                return UNKNOWN

    def _joined(self, outputs: Sequence[str]) -> str:
        self._budget.spend(0, sum(map(len, outputs)) if len(outputs) > 1 else 0)
        return "".join(outputs)

    def _one_of(self, branches: Iterable[Callable[[], str]]) -> str:
        """Follows each branch from the same state, and goes on with what any of them leaves."""
        outputs, states = [], []
        for branch in branches:
            with self._variables.layer() as changes:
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
        choices = self._variables.combinations([FOLDER, "IFS", *also, *variables_read(words)])
        if len(choices) == 1:
            return run()

        def run_with(choice: Changes) -> str:
            self._variables.update(choice)
            return run()

        return self._one_of(partial(run_with, choice) for choice in choices)

    def _in_subshell(self, statement: Statement, stdin: str | None = None) -> str:
        with self._budget, self._variables.layer() as changes:
            if stdin is not None:
                self._variables.set(STDIN, (stdin,))
            output = self._run(statement)
        self._streams.keep_files(changes)
        return output

    def _substitute(self, substitution: nodes.Substitution) -> str:
        if substitution.opener == ">(":
            self._awaiting_output.append(substitution.body)
            return self._streams.new_pipe("")
        line = self._line
        output = self._in_subshell(substitution.body)
        self._line = line
        return self._streams.new_pipe(output) if substitution.opener == "<(" else output

    def _and_or(self, chain: nodes.AndOr) -> str:
        """Each step of `a && b && c` sees the steps before it, but the chain may stop after any."""
        outputs = [self._run(chain.first)]
        runs: list[list[Statement]] = [[]]
        for operator, statement in chain.rest:
            if operator == "||":
                runs += [[statement], []]
            else:
                runs[-1].append(statement)
        for run in runs:
            steps: list[Changes] = [{}]
            with self._variables.layer():
                for statement in run:
                    with self._variables.layer() as changes:
                        outputs.append(self._run(statement))
                    self._variables.update(changes)
                    steps.append(changes)
            self._variables.merge(steps)
        return self._joined(outputs)

    def _if(self, statement: nodes.If) -> str:
        (condition, body), *others = statement.branches
        bodies = [body, *map(nodes.Block, others), statement.otherwise]
        with self._budget:
            before = self._run(condition)
            return before + self._one_of(partial(self._run, each) for each in bodies)

    def _case(self, statement: nodes.Case) -> str:
        words = [statement.subject, *(word for patterns, _ in statement.arms for word in patterns)]
        for word in words:
            self._note_indirection(indirection_in(word))
            self._expander.text(word)
        bodies = [*(body for _, body in statement.arms), nodes.Block(())]
        with self._budget:
            return self._one_of(partial(self._run, body) for body in bodies)

    def _while(self, loop: nodes.While) -> str:
        """A second round sees what the first assigned. Later rounds are not followed."""
        one_round = nodes.Block((loop.condition, loop.body))
        output = ""
        with self._left_by("break", "continue"):
            for _ in range(2):
                with self._variables.layer() as changes:
                    output = self._run(one_round)
                settled = all(
                    set(values) <= set(self._variables.possible(name))
                    for name, values in changes.items()
                )
                self._variables.merge([{}, changes])
                if settled:
                    break
        return output

    def _for(self, loop: nodes.For) -> str:
        if not loop.variable.islower() or loop.variable == "path":
            self._note_indirection(f"its loop assigns {loop.variable or 'a variable'}")
        values = self._expander.arguments(loop.values) or [UNKNOWN]
        if len(values) > _MOST_NUMBERS and all(map(str.isdigit, values)):
            values = [*values[:_MOST_NUMBERS], UNKNOWN]
        outputs = []
        with self._left_by("break", "continue") as states:
            if UNKNOWN in "".join(values):
                states.append({})
            for value in values:
                self._variables.set(loop.variable, (str(value),))
                outputs.append(self._run(loop.body))
        return self._joined(outputs)

    @contextmanager
    def _left_by(self, *keywords: str) -> Iterator[list[Changes]]:
        """A loop or a function, which ends in its last state or in one that it was left in."""
        states: list[Changes] = []
        self._exits.append((keywords, self._variables.depth, states))
        with self._budget, self._variables.layer() as changes:
            yield states
        self._exits.pop()
        self._variables.merge([*states, changes])

    def _leave(self, keyword: str) -> None:
        for keywords, depth, states in reversed(self._exits):
            if keyword in keywords:
                return states.append(self._variables.changes_above(depth))

    # Commands

    def _redirected(self, statement: nodes.Redirected) -> str:
        def run(redirections: tuple[Redirection, ...]) -> str:
            self._record((), redirections)
            return self._run(statement.body)

        with self._budget:
            return self._with_redirects(statement.redirects, (), run)

    def _simple_command(self, command: nodes.SimpleCommand) -> str:
        self._line = command.line
        argv = self._argv(command.words)
        if command.assignments:
            self._note_indirection(f"it assigns {command.assignments[0].name}")
        if command.words and argv[:1] != [command.words[0].literal]:
            self._note_indirection(f"its program {command.words[0].source[:80]} is computed")
        if not argv:
            for assignment in command.assignments:
                self._builtins.assign(assignment)
        temporary = command.assignments if argv else ()
        run = partial(self._invoke, argv)
        return self._with_redirects(command.redirects, temporary, run, stays=argv == ["exec"])

    def _argv(self, words: Sequence[Word]) -> list[str]:
        if not words or words[0].literal not in DECLARATIONS:
            return self._expander.arguments(words)
        argv = []
        for word in words:
            assignment = as_assignment(word)
            if assignment:
                argv.append(self._builtins.assign(assignment))
            else:
                argv += self._expander.arguments([word])
        return argv

    def _with_redirects(
        self,
        redirects: Sequence[nodes.Redirect],
        assignments: Sequence[nodes.Assignment],
        run: Callable[[tuple[Redirection, ...]], str],
        stays: bool = False,
    ) -> str:
        """Calls `run` with redirections and assignments that hold only for it, unless `stays`."""
        redirections = tuple(
            Redirection(redirect.operator, target, redirect.descriptor)
            for redirect in redirects
            for target in self._targets(redirect)
        )
        with self._variables.layer() as changes:
            for assignment in assignments:
                self._builtins.assign(assignment)
                self._builtins.exported.add(assignment.name)
            self._streams.open_inputs(redirections)
            temporary = set() if stays else set(changes)
            readers, self._awaiting_output = self._awaiting_output, []
            output = run(redirections)
        self._variables.update({name: changes[name] for name in changes if name not in temporary})
        for reader in readers:
            self._in_subshell(reader, stdin=output)
        return self._streams.write(output, redirections)

    def _targets(self, redirect: nodes.Redirect) -> list[str]:
        if redirect.operator.startswith("<<"):
            return [self._expander.text(redirect.target)]
        return self._expander.arguments([redirect.target])

    def _record(
        self,
        argv: Sequence[str],
        redirections: tuple[Redirection, ...],
        own_words: Sequence[str] = (),
    ) -> Invocation:
        self._budget.spend(len(argv) // 4, sum(map(len, argv)))
        folder = self._variables.text(FOLDER)
        found = Invocation(
            tuple(argv), redirections, self._line, folder, tuple(own_words), self._launcher
        )
        if argv or redirections:
            self._found.invocations.append(found)
        return found

    def _invoke(self, argv: Sequence[str], redirections: tuple[Redirection, ...] = ()) -> str:
        if not argv:
            self._record(argv, redirections)
            return self._streams.read_by(redirections)
        started = []
        for launch in launches(argv, self._variables.text(STDIN) or UNKNOWN):
            self._budget.spend(1 + len(launch.argv) // 4, len(launch.script or ""))
            started.append(launch)
        invocation = self._record(argv, redirections, started[0].own_words if started else argv[1:])
        name = program_name(argv[0])
        if isinstance(argv[0], UnknownWords) and not argv[0].strip(UNKNOWN):
            # `$SUDO git push` runs git whether the variable is empty or names a wrapper.
            started.append(Launch(argv[1:]))
        elif "/" in argv[0] and self._streams.is_script(argv[0], SHELLS):
            started.append(Launch(argv, script_file=argv[0]))
        outputs = [self._launch(launch, invocation) for launch in started]
        if name in self._functions and self._running.count(name) < 2:
            bodies = self._functions[name]
            return self._one_of(partial(self._call, name, body, argv[1:]) for body in bodies)
        return self._joined(outputs) if started else self._builtin_or_program(name, argv[1:])

    def _builtin_or_program(self, name: str, words: Sequence[str]) -> str:
        for subscript in arithmetic_subscripts(name, words):
            self._evaluate(f": $(( {subscript} ))")
        if name in self._builtins.aliases and name not in self._running:
            self._running.append(name)
            output = self._evaluate(
                " ".join([self._builtins.aliases[name], *map(single_quoted, words)])
            )
            self._running.pop()
            return output
        words = (
            words[1:] if name in ("eval", "source", ".", "trap") and "--" in words[:1] else words
        )
        match name, words:
            case "eval", _:
                return self._evaluate(" ".join(words))
            case "source" | ".", [path, *arguments]:
                if arguments:
                    self._variables.set(ARGUMENTS, tuple(arguments))
                text = self._streams.text_of(path)
                return UNKNOWN if text is None else self._evaluate(text)
            case "trap", [text, _, *_] if not text.startswith("-"):
                # It may run at any later time, so it is read both here and at the end.
                self._traps.append(text)
                with self._variables.layer():
                    self._evaluate(text)
            case "break" | "continue" | "return", _:
                self._leave(name)
            case _ if self._builtins.run(name, words):
                self._note_indirection(f"`{name}` assigns a variable")
            case _:
                return self._streams.output_of(name, words)
        return ""

    def _call(self, name: str, body: Statement, arguments: Sequence[str]) -> str:
        self._uncalled.pop(id(body), None)
        self._running.append(name)
        self._builtins.locals.append({ARGUMENTS})
        with self._variables.layer() as changes, self._left_by("return"):
            self._variables.set(ARGUMENTS, tuple(arguments))
            output = self._run(body)
        own = self._builtins.locals.pop()
        self._variables.update({name: changes[name] for name in changes if name not in own})
        self._running.pop()
        return output

    def _launch(self, launch: Launch, launcher: Invocation) -> str:
        outer, self._launcher = self._launcher, launcher
        with self._budget, self._variables.layer() as changes:
            for name, _, value in (setting.partition("=") for setting in launch.environment):
                self._note_indirection(f"it assigns {name}")
                self._variables.set(name, (value,))
                self._builtins.exported.add(name)
            if launch.folder and self._variables.is_known(FOLDER):
                self._builtins.enter_folder(launch.folder)
            if launch.script is None and launch.script_file is None:
                output = self._for_each_value((), partial(self._invoke, launch.argv))
            else:
                output = self._new_shell(launch)
        self._launcher = outer
        if launcher.argv[0] in _SAME_SHELL:
            self._variables.update(changes)
        self._streams.keep_files(changes)
        return output

    def _new_shell(self, launch: Launch) -> str:
        text = launch.script
        if launch.script_file is not None:
            text = self._streams.text_of(launch.script_file)
            if launch.script_file == "-":
                self._variables.set(STDIN, UNSET)
        if text is None:
            self._note_indirection("it starts a shell on text that is not shown")
            return UNKNOWN
        # A variable that was not seen to be exported may still be, as under `set -a`.
        for name, values in self._variables.changes_above(0).items():
            if is_name(name) and name not in self._builtins.exported and UNSET not in values:
                self._variables.set(name, *values, UNSET)
        self._variables.set("IFS", (" \t\n",))
        self._variables.set("0", tuple(launch.argv[:1]) or ("sh",))
        self._variables.set(ARGUMENTS, tuple(launch.argv[1:]))
        return self._shell_text(text)

    def _shell_text(self, text: str) -> str:
        """Reads all that one shell runs, and then its traps."""
        outer, self._traps = self._traps, []
        output = self._text(text)
        for trap in dict.fromkeys(self._traps):
            self._evaluate(trap)
        self._traps = outer
        return output

    def _evaluate(self, text: str) -> str:
        with self._budget:
            return self._text(text)

    def _text(self, text: str) -> str:
        if UNKNOWN in text:
            # Unknown text that a shell parses can hold any command at all.
            self._record([UnknownWords(UNKNOWN)], ())
        self._budget.spend(len(text) // 500, len(text))
        return self._run(_parsed(text, self._budget, self._line))
