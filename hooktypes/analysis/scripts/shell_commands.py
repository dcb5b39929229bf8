"""Follows one simple shell command: a builtin, a function of the script, or a program."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from hooktypes.analysis.scripts import bashisms
from hooktypes.analysis.scripts import shell_programs as programs
from hooktypes.analysis.scripts.behaviour import DISCARD, Command, Gap, Message
from hooktypes.analysis.scripts.flow import Flow
from hooktypes.analysis.scripts.jq import follow_jq
from hooktypes.analysis.scripts.launching import SOURCING, launch_of, without_wrappers
from hooktypes.analysis.scripts.shell_streams import Streams
from hooktypes.analysis.scripts.shell_words import Words, is_all_arguments, may_split
from hooktypes.analysis.scripts.values import ANYTHING, EVENT, Value, constant, derived
from hooktypes.checkouts import checkout_around
from hooktypes.shell import nodes
from hooktypes.shell.builtins import DECLARATIONS
from hooktypes.shell.programs import program_name
from hooktypes.shell.words import as_assignment

_SETS_VARIABLES = re.compile(r"\benv(rc)?\b[^/]*$|/activate$|/nvm\.sh$|(rc|profile)$")
_READERS = ("read", "mapfile", "readarray")
_ADDING_ARGUMENTS = {"xargs", "find", "parallel"}
_TOOLS_FOR_FILES = ("black", "prettier", "gofmt", "rustfmt", "shellcheck", "clang-format")
# These are taken to succeed, so `set -e` does not end the script at them.
_RELIABLE_PROGRAMS = ("cat", "jq", "date", "mkdir", "dirname", "tee", "touch", "sleep")


class Commands:
    """The reader passes in `run`, to follow a function's body, and `source`, to follow a file."""

    def __init__(
        self,
        flow: Flow,
        words: Words,
        run: Callable[[nodes.Statement, bool], object],
        source: Callable[[str], bool],
    ) -> None:
        self._flow, self._words, self._run, self._source = flow, words, run, source
        self.streams = Streams()
        self.functions: dict[str, nodes.Statement] = {}
        self.subshell_depth = 0
        self.is_first = True
        # Where `cd` went, or None before any `cd`.
        self.folder: Value | None = None
        self._calls: list[str] = []
        self._shadowed: dict[str, Value | None] = {}
        self._exits_on_error = False
        self._trap_sets_status = False

    @contextmanager
    def using(self, streams: Streams) -> Iterator[None]:
        outer, self.streams = self.streams, streams
        yield
        self.streams = outer

    def follow(self, node: nodes.SimpleCommand, is_last: bool) -> bool | None:
        """Return whether the command succeeds, if that is fixed."""
        self._words.line = node.line
        self.note_bashisms(bashisms.in_command(node, self.functions), node.line)
        if node.words and node.words[0].literal in DECLARATIONS:
            self._declare(node.words[0].source, node.words[1:])
            return True
        before = {each.name: self._flow.state.variables.get(each.name) for each in node.assignments}
        expanded = self._words.expand_all(node.words)
        argv = [value for _, value in expanded]
        for assignment in node.assignments:
            self._assign(assignment)
        streams = self.streams.redirected(node.redirects, self._words.expand)
        if [each.text for each in argv] == ["exec"]:
            self.streams = streams
            return True
        with self.using(streams):
            if argv:
                unknown = (word for word, value in expanded if word and not value.is_known)
                is_counted = not any(map(may_split, unknown)) and not (
                    self._calls and any(word is None for word, _ in expanded)
                )
                outcome = self._command(node, argv, is_last, is_counted)
                self._restore(before)
                return outcome
            if any(redirect.operator == "<" for redirect in node.redirects):
                self._take_stdin("cat")  # As in `$(</dev/stdin)`.
                self._print(self._read_stdin(), node.line)
        return None

    def note_bashisms(self, found: Iterable[str], line: int) -> None:
        self._flow.behaviour.bashisms += [Message(each, line) for each in found]

    def _assign(self, assignment: nodes.Assignment) -> None:
        value = self._words.expand(assignment.value)
        if is_all_arguments((assignment.value,)) and self._words.arguments == "script":
            value = self._flow.read_all_arguments(self._words.line)
        if assignment.appends or assignment.subscript:
            value = derived([self._flow.state.variables.get(assignment.name, ANYTHING), value])
        self._flow.assign(assignment.name, value)

    def _declare(self, builtin: str, words: Sequence[nodes.Word]) -> None:
        for word in words:
            # With -n, an assignment to this name sets a variable that the caller chooses.
            self._flow.behaviour.sets_unknown_variables |= word.source == "-n"
            assignment = as_assignment(word)
            name = assignment.name if assignment else self._words.expand(word).text.split("=")[0]
            if self._calls and builtin not in ("export", "readonly"):
                self._shadowed.setdefault(name, self._flow.state.variables.get(name))
            if assignment:
                self._assign(assignment)
            elif nodes.UNKNOWN in name:
                self._flow.behaviour.sets_unknown_variables = True
            elif builtin != "export" or "=" in word.source:
                self._flow.assign(name, ANYTHING)

    def _restore(self, saved: Mapping[str, Value | None]) -> None:
        self._flow.state.variables |= {name: value or ANYTHING for name, value in saved.items()}

    def _read_stdin(self) -> Value:
        self._flow.behaviour.reads_stdin |= self.streams.stdin is EVENT
        return self.streams.stdin

    def _take_stdin(self, program: str, command: Command | None = None) -> None:
        if self.streams.stdin is EVENT:
            taken = self._flow.take_stdin(program, self._words.line, command)
            taken.may_fail = self.streams.stderr == "elsewhere"

    def _read_with_jq(self) -> Value:
        self._take_stdin("jq")
        return self._read_stdin()

    def _print(self, value: Value, line: int) -> None:
        if isinstance(self.streams.stdout, list):
            self.streams.stdout.append(value)
        else:
            self._flow.write(self.streams.stdout, value, line)
            if self._trap_sets_status:
                self._flow.may_fail()

    def _command(
        self, node: nodes.SimpleCommand, argv: list[Value], is_last: bool, is_counted: bool
    ) -> bool | None:
        flow, name, arguments = self._flow, argv[0].text, argv[1:]
        if name not in ("echo", "printf", "[[", "((") and name not in self.functions:
            for word in node.words:
                self._words.note_unquoted_folder(word)
        if name in SOURCING and arguments and not _SETS_VARIABLES.search(arguments[0].text):
            self._record(node, argv, is_last=False, is_counted=is_counted)
        match name:
            case _ if name in self.functions:
                self._call(name, node.words[1:], arguments, is_last)
            case "true" | ":" | "false":
                return name != "false"
            case "[" | "[[" | "test":
                return programs.test_outcome(flow, arguments if name == "test" else arguments[:-1])
            case "((":
                flow.compare(derived(arguments))
            case "printf" if len(arguments) > 2 and arguments[0].text == "-v":
                flow.assign(arguments[1].text, programs.echoed(name, arguments[2:]))
            case "echo" | "printf":
                # Into a pipe they are data. Elsewhere they may only be logged.
                is_piped = isinstance(self.streams.stdout, list)
                if is_piped and arguments and is_all_arguments(node.words[-1:]):
                    arguments[-1] = derived([self._words.argument(1)])
                self._print(programs.echoed(name, arguments), node.line)
                return True
            case "exit" if not self.subshell_depth:
                is_own = arguments and not self._trap_sets_status
                flow.exit_with(arguments[0] if is_own else ANYTHING, node.line)
            case "exit" | "return":
                if [each.text for each in arguments] not in ([], ["0"]):
                    flow.may_fail()
                flow.leave(ANYTHING, node.line)
            case "cd" | "pushd":
                self.folder = arguments[-1] if arguments else ANYTHING
            case "git" if [each.text for each in arguments] == ["rev-parse", "--show-toplevel"]:
                project = flow.state.variables.get("CLAUDE_PROJECT_DIR", ANYTHING)
                checkout = project.is_known and checkout_around(project.text)
                self._print(constant(checkout) if checkout else project, node.line)
            case "printenv" if len(arguments) == 1 and arguments[0].text.isidentifier():
                self._print(self._words.lookup(arguments[0].text), node.line)
            case "pwd":
                self._print(self.folder or ANYTHING, node.line)
            case _ if not self._changes_the_shell(name, [each.text for each in arguments]):
                self._program(node, argv, is_last, is_counted)
        return None

    def _changes_the_shell(self, name: str, texts: Sequence[str]) -> bool:
        """Follow a builtin that sets variables or options. Return False for other commands."""
        flow = self._flow
        if name in (*_READERS, "getopts", "unset", "let"):
            given = self._read_stdin() if name in _READERS else ANYTHING
            if name in _READERS and all(
                text in ("-r", "-t") or text.isidentifier() for text in texts
            ):
                self._take_stdin(name)
            names = [found[0] for text in texts if (found := re.match(r"[A-Za-z_]\w*", text))]
            for each in names or ["REPLY"]:
                flow.assign(each, given if len(names) <= 1 else derived([given]))
            flow.behaviour.has_options |= name == "getopts"
        elif name in ("set", "shift"):
            self._exits_on_error |= any(re.fullmatch(r"-\w*e\w*|errexit", text) for text in texts)
            known, count = self._words.arguments, "".join(texts) or "1"
            if name == "shift" and isinstance(known, list) and count.isdecimal() and not flow.depth:
                self._words.arguments = known[int(count) :]
            elif name == "shift" or "--" in texts or not re.match("[-+]", "".join(texts[:1])):
                self._words.arguments = "unknown"
        elif name == "trap":
            flow.may_exit()
            if {"EXIT", "0"} & set(texts[1:]):
                self._trap_sets_status |= "exit" in texts[0] or texts[0] in self.functions
        elif name in SOURCING and texts and self._sourced(texts[0]):
            pass
        elif name in (*SOURCING, "eval"):
            flow.behaviour.sets_unknown_variables = True
            flow.run_unseen_code()
        else:
            return name in ("break", "continue", "shopt", "wait")
        return True

    def _sourced(self, word: str) -> bool:
        """Follow a file of shell code. Files of variables are left unread, as they hold secrets."""
        flow = self._flow
        if _SETS_VARIABLES.search(word):
            return False
        folder = self.folder or flow.state.variables.get("CLAUDE_PROJECT_DIR", ANYTHING)
        path = os.path.join(folder.text, word)
        outer = self._words.line, {"BASH_SOURCE": flow.state.variables.get("BASH_SOURCE")}
        flow.state.variables["BASH_SOURCE"] = constant(path)
        is_read = nodes.UNKNOWN not in path and self._source(path)
        self._words.line = outer[0]
        self._restore(outer[1])
        if not is_read:
            flow.behaviour.gap = Gap.IN_PART
        return is_read

    def _call(
        self, name: str, words: tuple[nodes.Word, ...], arguments: list[Value], is_last: bool
    ) -> None:
        if name in self._calls:
            self._flow.run_unseen_code()
            return
        outer = self._words.arguments, self._words.line, self._shadowed
        if not is_all_arguments(words):
            more = [ANYTHING] * 9 if any(map(may_split, words)) else []
            self._words.arguments = arguments + more
        self._calls.append(name)
        self._shadowed = {}
        self._flow.call(partial(self._run, self.functions[name], is_last))
        self._restore(self._shadowed)
        self._calls.pop()
        self._words.arguments, self._words.line, self._shadowed = outer

    def _program(
        self, node: nodes.SimpleCommand, argv: list[Value], is_last: bool, is_counted: bool
    ) -> None:
        flow, texts = self._flow, [each.text for each in argv]
        inner = texts if "xargs" in texts else without_wrappers(texts)
        program, arguments = program_name(inner[0]), argv[len(argv) - len(inner) + 1 :]
        # Another script may take "$@" or leave it, but a tool such as `black` needs it.
        if program in _TOOLS_FOR_FILES and is_all_arguments(node.words[-1:]):
            self._words.argument(1)
        replaces_shell = texts[0] == "exec" and not self.subshell_depth
        command = self._record(node, argv, is_last or replaces_shell, is_counted)
        if is_last:
            flow.may_fail()
        if variable := programs.parsed_variable(program, arguments, self.streams.stdin):
            flow.behaviour.parsed[variable] = " ".join(inner)
        targets = [redirect.target.literal for redirect in node.redirects]
        only_drains = (
            texts == ["cat"] and self.streams.stdout == "elsewhere" and "/dev/null" in targets
        )
        # What `$OPTIONS` expands to may name a file, and the program then leaves stdin alone.
        is_open = any(nodes.UNKNOWN in text or " " in text for text in inner)
        may_name_file = is_open and any(map(may_split, node.words))
        if program == "jq":
            read = self._read_stdin if may_name_file else self._read_with_jq
            printed = follow_jq(flow, arguments, read, self._words.line_of)
            self._print(printed, node.line)
        elif only_drains:
            self._take_stdin(DISCARD)
        else:
            if programs.takes_all_stdin(program, inner[1:]) and not may_name_file:
                self._take_stdin(program)
            elif launch_of(texts):
                self._take_stdin(program, command)
            printed = programs.printed_by(flow, program, arguments, self._read_stdin)
            if program == "tee" and "/dev/stderr" in texts:
                flow.write("stderr", printed, node.line)
            # Most programs print nothing of note, but what is sent to stderr is meant as a reason.
            if program in ("cat", "tee") or self.streams.stdout != "stdout":
                self._print(printed, node.line)
        is_reliable = program in _RELIABLE_PROGRAMS
        if flow.behaviour.sets_unknown_variables and not is_reliable and "grep" not in program:
            flow.run_unseen_code()  # It may be a function of a file that was sourced.
        elif self._exits_on_error and not is_reliable:
            flow.may_exit()
        if replaces_shell:
            flow.exit(None, node.line)

    def _record(
        self, node: nodes.SimpleCommand, argv: list[Value], is_last: bool, is_counted: bool
    ) -> Command:
        flow, streams = self._flow, self.streams
        flow.step(len(flow.state.variables) // 20)
        gets_more = bool(_ADDING_ARGUMENTS & {each.text for each in argv})
        is_taken = streams.stdin is EVENT and any(not r.command for r in flow.state.stdin_reads)
        may_set_anything = flow.behaviour.sets_unknown_variables
        command = Command(
            argv=tuple(each.text for each in argv),
            line=node.line,
            stdin=ANYTHING if gets_more else streams.stdin,
            always=flow.state.always,
            is_first=self.is_first,
            folder=self.folder.text if self.folder else None,
            answers_for_caller=is_last and (streams.stdout, streams.stderr) == ("stdout", "stderr"),
            argv_is_complete=is_counted and not gets_more,
            variables=None if may_set_anything else frozenset(flow.state.variables),
            has_event=streams.stdin.path == () and not gets_more and not is_taken,
        )
        flow.behaviour.commands.append(command)
        return command
