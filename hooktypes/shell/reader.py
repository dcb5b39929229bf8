"""Lists the commands that shell text may run.

Nothing is executed. `flow` leads here for each simple command, with what is known of the
variables. Its words are expanded, and whatever it starts is followed: a function, a wrapper's
command, or more shell text. What only a real run could tell is UNKNOWN.
"""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial

from hooktypes.shell import nodes
from hooktypes.shell.builtins import DECLARATIONS, Builtins
from hooktypes.shell.dialects import has_zsh_syntax, parsed
from hooktypes.shell.expansion import DEFAULT_SEPARATORS
from hooktypes.shell.flow import ControlFlow
from hooktypes.shell.launching import Launch, guesses, launches, may_be_wrapper
from hooktypes.shell.limits import MAX_DEPTH, MAX_RECURSION, Budget, PastLimit
from hooktypes.shell.nodes import UNFOLLOWED, UNKNOWN, Statement, UnknownWords, Word
from hooktypes.shell.options import split_arguments
from hooktypes.shell.parameters import single_quoted
from hooktypes.shell.printing import echoed
from hooktypes.shell.programs import program_for, program_name
from hooktypes.shell.reading import Invocation, Reading, Redirection, Surroundings
from hooktypes.shell.variables import (
    ARGUMENTS,
    FOLDER,
    STDIN,
    UNKNOWN_VALUE,
    UNSET,
    Changes,
    repeats,
)
from hooktypes.shell.words import as_assignment, is_name

# These run their command in the same shell, so a `cd` or an `eval` after them takes effect.
_SAME_SHELL = ("builtin", "command", "time", "noglob", "nocorrect", "-")
# After any other wrapper, a name is never a function's.
_CALL_FUNCTIONS = ("time", "noglob", "nocorrect", "-", "")
# The name of an assignment, and the words before it.
_BEFORE_EQUALS = r"(?<![\w\0 \t])[\w\0 \t]*+(?=\+?=)"


def read(
    text: str, surroundings: Surroundings | None = None, deadline: float = float("inf")
) -> Reading:
    """What `text` may run. It never raises: text that cannot be read is noted in the result."""
    # The engine runs zsh where that is the user's shell, so what either would do counts.
    reader = _Reader(surroundings, Budget(deadline))
    found = reader.read(text, is_zsh=False)
    if not found.past_limit and (reader.zsh_differs or found.unparsed):
        found.add(_Reader(surroundings, Budget(deadline)).read(text, is_zsh=True))
    return found


class _Reader(ControlFlow):
    def __init__(self, surroundings: Surroundings | None, budget: Budget) -> None:
        super().__init__(surroundings is not None, budget)
        self._builtins = Builtins(self._variables, self._expander, self._budget)
        self._functions: dict[str, list[Statement]] = {}
        self._uncalled: dict[int, Statement] = {}
        self._running: list[str] = []
        # For each function that is running, the state in which each of its open calls began.
        self._calls: dict[str, list[Changes]] = {}
        self._traps: list[str] = []
        self._awaiting_output: list[Statement] = []
        self._launcher: Invocation | None = None
        self._line, self._position = 1, 0
        self._remote = self._guessed = False
        self._variables.set("HOME", (surroundings.home if surroundings else "~",))
        self._variables.set("IFS", (DEFAULT_SEPARATORS,))
        self._variables.set(STDIN, UNSET)
        if surroundings:
            self._variables.set(FOLDER, (surroundings.folder,))
            self._variables.set("CLAUDE_PROJECT_DIR", (surroundings.project,))
            temporary = os.environ.get("TMPDIR")
            self._variables.set("TMPDIR", (temporary,) if temporary else UNSET)

    @property
    def zsh_differs(self) -> bool:
        return self._expander.zsh_differs

    def read(self, text: str, is_zsh: bool) -> Reading:
        self._expander.is_zsh = is_zsh
        self._streams.begin(text)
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
        self._found.unfollowed = self._budget.bound
        return self._found

    def _substitute(self, substitution: nodes.Substitution) -> str:
        if substitution.opener == ">(":
            self._awaiting_output.append(substitution.body)
            return self._streams.new_pipe("")
        place = self._line, self._position
        with self._streams.output_becomes_words(True):
            output = self._in_subshell(substitution.body)
        self._line, self._position = place
        return self._streams.new_pipe(output) if substitution.opener == "<(" else output

    def _define(self, name: str, body: Statement) -> None:
        self._note_indirection(f"it defines the function {name}")
        bodies = self._functions.setdefault(name, [])
        self._budget.spend(len(bodies) // 10)
        if not any(body is each for each in bodies):
            bodies.append(body)
            self._uncalled[id(body)] = body

    def _redirected(self, statement: nodes.Redirected) -> str:
        def run(redirections: tuple[Redirection, ...]) -> str:
            self._record((), redirections)
            return self._run(statement.body)

        with self._budget:
            return self._with_redirects(statement.redirects, (), run)

    def _simple_command(self, command: nodes.SimpleCommand) -> str:
        self._line, self._position = command.line, command.position
        is_piped = command is self._piped
        is_unseen = self._is_output_unseen(command, self._piped_to if is_piped else None)
        argv = self._argv(command.words)
        if command.assignments:
            self._note_indirection(f"it assigns {command.assignments[0].name}")
        if command.words and argv[:1] != [command.words[0].literal]:
            self._note_indirection(f"its program {command.words[0].source[:80]} is computed")
        if not argv:
            for assignment in command.assignments:
                self._builtins.assign(assignment)
        temporary = command.assignments if argv else ()
        run = partial(self._invoke, argv, is_unseen=is_unseen)
        if not is_piped and argv != ["exec"] and self._streams.is_read_back(command):
            with self._streams.output_becomes_words(True):
                return self._with_redirects(command.redirects, temporary, run)
        if not is_piped or not command.redirects:
            return self._with_redirects(command.redirects, temporary, run, stays=argv == ["exec"])
        # zsh sends the output both to the file and into the pipe.
        printed: list[str] = []

        def noting(redirections: tuple[Redirection, ...]) -> str:
            printed.append(run(redirections))
            return printed[0]

        piped = self._with_redirects(command.redirects, temporary, noting)
        if piped != printed[0]:
            self._expander.zsh_differs = True
        return printed[0] if self._expander.is_zsh else piped

    def _is_output_unseen(self, command: nodes.SimpleCommand, reader: object) -> bool:
        """Whether all that it prints is surely thrown away, or only counted by `wc`."""
        places = [
            (each.descriptor or ("0" if each.operator[0] == "<" else "1"), each.target.literal)
            for each in command.redirects
        ]
        outputs = [place for place in places if place[0] not in ("0", "2")]
        if reader is None:
            return outputs == [("1", "/dev/null")]
        if outputs or not isinstance(reader, nodes.SimpleCommand):
            return False
        is_redefined = "wc" in self._functions or "wc" in self._builtins.aliases
        words = [word.literal for word in reader.words]
        return not is_redefined and words in (["wc"], ["wc", "-l"], ["wc", "-c"], ["wc", "-w"])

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
        if any(each.descriptor.startswith("{") for each in redirections):
            self._note_indirection("its redirection assigns a variable")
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
        may_wrap: bool = False,
        is_unseen: bool = False,
    ) -> Invocation:
        self._budget.spend(len(argv) // 4, sum(map(len, argv)))
        folder = self._variables.text(FOLDER)
        self._budget.spend(len(self._builtins.exported) // 10)
        values = ((name, self._variables.value(name)) for name in sorted(self._builtins.exported))
        given = tuple((name, value[0]) for name, value in values if value)
        found = Invocation(
            *(tuple(argv), redirections, self._line, folder, tuple(own_words), self._launcher),
            *(given, self._variables.text(STDIN), self._remote, self._guessed, self._position),
            self._streams.texts_named(argv),
            may_wrap,
            is_unseen,
        )
        if argv or redirections:
            self._found.invocations.append(found)
            self._steps.append(found)
        return found

    def _invoke(
        self,
        argv: Sequence[str],
        redirections: tuple[Redirection, ...] = (),
        may_be_function: bool = True,
        is_unseen: bool = False,
    ) -> str:
        if not argv:
            self._record(argv, redirections)
            return self._streams.read_by(redirections)
        name, started = program_name(argv[0]), list[Launch]()
        bodies = self._functions.get(name) if may_be_function else None
        stdin = "" if self._input_is_empty() else self._variables.text(STDIN) or UNKNOWN
        folder = self._disk_folder()
        for launch in launches(argv, stdin, folder, self._budget, self._streams.text_of):
            size = sum(map(len, launch.argv)) + len(launch.script or "")
            self._budget.spend(1 + len(launch.argv) // 4, size)
            started.append(launch)
        own_words = started[0].own_words if started else argv[1:]
        if isinstance(argv[0], UnknownWords) and not argv[0].strip(UNKNOWN):
            # `$SUDO git push` runs git whether the variable is empty or names a wrapper.
            started.append(Launch(argv[1:]))
        elif "/" in argv[0] and self._streams.is_script(argv[0]):
            started.append(Launch(argv, script_file=argv[0]))
        is_followed = started or bodies or name in self._builtins.aliases
        may_wrap = not is_followed and may_be_wrapper(argv)
        invocation = self._record(argv, redirections, own_words, may_wrap, is_unseen)
        for launch in guesses(argv) if may_wrap else ():
            self._budget.spend(1 + len(launch.argv) // 4)
            self._launch(launch, invocation)
        outputs = [self._launch(launch, invocation) for launch in started]
        if bodies:
            return self._one_of(partial(self._call, name, body, argv[1:]) for body in bodies)
        if not started or program_for(name).lists == "find":
            outputs.append(self._builtin_or_program(name, argv[1:]))
        return self._joined(outputs)

    def _disk_folder(self) -> str | None:
        """The working folder, if a command there can be judged by this machine's disk."""
        return self._variables.text(FOLDER) if self._expander.on_disk and not self._remote else None

    def _builtin_or_program(self, name: str, words: Sequence[str]) -> str:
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
                with self._arm(self._fork("maybe")), self._variables.layer():
                    self._evaluate(text)
            case "break" | "continue" | "return", _:
                self._leave(name, has_count=bool(words))
            case "emulate", [*_, "-c", text]:
                return self._evaluate(text)
            case "print", _:
                given = split_arguments(words, "-u -C", until_operand=1)
                separator = "\n" if given.has("-l -N") else " "
                text = separator.join(given.operands) + ("" if given.has("-n") else "\n")
                return text if given.has("-r") else echoed(["-ne", text])
            case _ if self._builtins.run(name, words):
                self._note_indirection(f"`{name}` assigns a variable")
            case _:
                return self._streams.output_of(name, words, self._disk_folder())
        return ""

    def _call(self, name: str, body: Statement, arguments: Sequence[str]) -> str:
        self._uncalled.pop(id(body), None)
        calls = self._calls.setdefault(name, [])
        state = self._variables.changes_above(0) | {ARGUMENTS: (tuple(arguments),)} if calls else {}
        if len(calls) > MAX_RECURSION or any(repeats(state, earlier) for earlier in calls):
            return UNKNOWN
        self._builtins.locals.append({ARGUMENTS})
        with self._budget, self._variables.layer() as changes, self._left_by("return"):
            self._variables.set(ARGUMENTS, tuple(arguments))
            if len(calls) == MAX_RECURSION:
                bound = f"a function calls itself more than {MAX_RECURSION} levels deep"
                self._variables.leave_out_changes(calls[-1], state, bound)
            calls.append(state)
            output = self._run(body)
        own = self._builtins.locals.pop()
        self._variables.update({name: changes[name] for name in changes if name not in own})
        calls.pop()
        return output

    def _launch(self, launch: Launch, launcher: Invocation) -> str:
        outer = self._launcher, self._remote, self._guessed, self._expander.is_zsh
        wrapper = program_name(launcher.argv[0])
        self._launcher = launcher
        self._remote, self._guessed = self._remote or launch.remote, self._guessed or launch.guessed
        if program_for(wrapper).is_shell:
            self._expander.is_zsh = wrapper == "zsh"
        with self._budget, self._variables.layer() as changes:
            for name, _, value in (setting.partition("=") for setting in launch.environment):
                self._note_indirection(f"it assigns {name}")
                self._variables.set(name, (value,))
                self._builtins.exported.add(name)
            if launch.folder and self._expander.on_disk:
                self._builtins.enter_folder(launch.folder, may_fail=False)
            if launch.script is None and launch.script_file is None:
                run = partial(self._invoke, launch.argv, (), wrapper in _CALL_FUNCTIONS)
                output = self._for_each_value((), run)
            else:
                with self._arm(self._fork("subshell")):
                    output = self._new_shell(launch)
        self._launcher, self._remote, self._guessed, self._expander.is_zsh = outer
        if launcher.argv[0] in _SAME_SHELL:
            self._variables.update(changes)
        elif not wrapper:
            # A word that is known only at run time may be empty, and then there is no wrapper.
            self._variables.merge([{}, changes])
        self._streams.keep_files(changes)
        return output

    def _new_shell(self, launch: Launch) -> str:
        text = launch.script
        if launch.script_file is not None:
            text = self._streams.text_of(launch.script_file)
            if launch.script_file == "-":
                self._variables.set(STDIN, UNSET)
        if text is None:
            if launch.script_file == "-":
                self._note_indirection("it starts a shell on text that is not shown")
            else:
                self._record(
                    [os.path.join(".", launch.argv[0]), *launch.argv[1:]], (), may_wrap=True
                )
            return UNKNOWN
        # A variable that was not seen to be exported may still be, as under `set -a`.
        for name, values in self._variables.changes_above(0).items():
            self._budget.spend()
            if is_name(name) and name not in self._builtins.exported and UNSET not in values:
                self._variables.set(name, *values, UNSET)
        self._variables.set("IFS", (DEFAULT_SEPARATORS,))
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
        if UNKNOWN not in text:
            return self._parse_and_run(text)
        # Unknown text that a shell parses can hold any command at all.
        self._record([UnknownWords(UNFOLLOWED if UNFOLLOWED in text else UNKNOWN)], ())
        # It may also be empty, and then `$x g=git` is an assignment.
        emptied = re.sub(_BEFORE_EQUALS, lambda found: found[0].replace(UNKNOWN, ""), text)
        if emptied == text:
            return self._parse_and_run(text)
        return self._one_of(partial(self._parse_and_run, each) for each in (text, emptied))

    def _parse_and_run(self, text: str) -> str:
        self._budget.spend(len(text) // 500, len(text))
        self._expander.zsh_differs |= has_zsh_syntax(text)
        block, steps = parsed(text, self._line, self._expander.is_zsh, self._budget.deadline)
        self._budget.spend(steps)
        return self._run(block)
