"""The simple commands inside a shell command, with quotes removed and variables filled in."""

import re
import shlex
from itertools import groupby
from typing import NamedTuple

from hooktypes.settings.bash_rules.syntax import Opaque
from hooktypes.shell import nodes
from hooktypes.shell.builtins import DECLARATIONS
from hooktypes.shell.nodes import UNKNOWN, Part, Statement, Word
from hooktypes.shell.words import as_assignment

_SET_BY_THE_SHELL = (
    *("PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "PATH", "HOSTNAME", "UID", "EUID", "PPID"),
    *("RANDOM", "SECONDS", "LINENO", "TMPDIR", "BASH_VERSION", "BASHPID", "SHLVL"),
    *"?$!#0-",
)
_BRACE_EXPANSION = re.compile(r"\{[^{}\s]*(,|\.\.)[^{}\s]*\}")


class Subcommand(NamedTuple):
    argv: list[str]
    text: str  # as written: with its assignments and quotes, without its redirections


def subcommands(root: nodes.Block, home: str) -> list[Subcommand]:
    """Raises Opaque on any construct that the engine does not follow."""
    collector = _Collector(home)
    collector.follow(root)
    return collector.found


class _Collector:
    def __init__(self, home: str) -> None:
        self.found: list[Subcommand] = []
        self._variables = dict.fromkeys(_SET_BY_THE_SHELL, UNKNOWN) | {"HOME": home}

    def follow(self, *statements: Statement) -> None:
        for statement in statements:
            match statement:
                case nodes.SimpleCommand():
                    self._command(statement)
                case nodes.Block(inner):
                    self.follow(*inner)
                case nodes.Negated(body):
                    self.follow(body)
                case nodes.AndOr():
                    self._and_or(statement)
                case nodes.Pipeline(stages):
                    for stage in stages:
                        self._enclosed(stage)
                case nodes.Subshell(body) | nodes.Background(body):
                    self._enclosed(body)
                case nodes.If(branches, otherwise):
                    self._enclosed(*(block for branch in branches for block in branch), otherwise)
                case nodes.While(condition, body):
                    self._enclosed(condition, body)
                case nodes.For(variable, values, body):
                    for value in values:
                        self._value(value)
                    self._variables.pop(variable, None)
                    self._enclosed(body)
                case _:
                    raise Opaque

    def _and_or(self, chain: nodes.AndOr) -> None:
        before = dict(self._variables)
        self.follow(chain.first)
        for operator, statement in chain.rest:
            if operator == "||":
                self._forget_changes_since(before)
            self.follow(statement)

    def _enclosed(self, *statements: Statement) -> None:
        """Follows statements whose assignments may not reach the code after them."""
        before = dict(self._variables)
        self.follow(*statements)
        self._forget_changes_since(before)

    def _forget_changes_since(self, before: dict[str, str]) -> None:
        self._variables = {k: v for k, v in self._variables.items() if before.get(k) == v}

    def _command(self, command: nodes.SimpleCommand) -> None:
        for assignment in command.assignments:
            self._assign(assignment, stays=not command.words)
        declares = bool(command.words) and command.words[0].source in DECLARATIONS
        argv = [
            self._assign(declared, stays=True)
            if declares and (declared := as_assignment(word))
            else self._word(word)
            for word in command.words
        ]
        for redirect in command.redirects:
            if redirect.operator not in ("<<", "<<-"):
                self._word(redirect.target)
        if not argv:
            return
        if argv[0] == "read":
            self._variables |= dict.fromkeys(filter(str.isidentifier, argv[1:]), UNKNOWN)
        settings = (f"{each.name}={each.value.source}" for each in command.assignments)
        text = " ".join([*settings, *(word.source for word in command.words)])
        if argv[0] in ("[", "[["):
            argv = ["[[", *argv[1:-1]]
        elif re.search(r"\$[A-Za-z_]|\n", text):
            text = shlex.join(argv)
        self.found.append(Subcommand(argv, text))

    def _assign(self, assignment: nodes.Assignment, stays: bool) -> str:
        if assignment.subscript or assignment.name in ("IFS", "PS4"):
            raise Opaque
        value = self._value(assignment.value)
        if stays:
            self._variables[assignment.name] = value
        return f"{assignment.name}={value}"

    def _value(self, word: Word) -> str:
        """A word in a place where the shell does not turn its expansion into arguments."""
        match word.parts:
            case [nodes.Substitution(quoted=False) | nodes.Parameter(quoted=False) as part]:
                return self._expanded(part)
        return self._word(word)

    def _word(self, word: Word) -> str:
        runs = groupby(word.parts, lambda part: getattr(part, "quoted", False))
        texts = [
            self._quoted(list(run)) if quoted else self._bare(list(run)) for quoted, run in runs
        ]
        text = "".join(texts)
        one_string = len(texts) == 1 and word.source.startswith(("'", '"'))
        if not one_string and _BRACE_EXPANSION.search(word.source):
            raise Opaque
        if text.startswith("-") and UNKNOWN in text:
            raise Opaque
        return text

    def _bare(self, parts: list[Part]) -> str:
        texts = list(map(self._expanded, parts))
        for part, text in zip(parts, texts, strict=True):
            if not isinstance(part, nodes.Text) and not re.fullmatch(rf"[^\s*?[{UNKNOWN}]+", text):
                raise Opaque
        return "".join(texts)

    def _quoted(self, parts: list[Part]) -> str:
        text = "".join(_here_document(part) or self._expanded(part) for part in parts)
        # With so little fixed text, the result could turn out to be any option or path.
        if UNKNOWN in text and len(text.replace(UNKNOWN, "")) < 2:
            raise Opaque
        return text

    def _expanded(self, part: Part) -> str:
        match part:
            case nodes.Text(text):
                return text
            case nodes.Parameter(name) if name in self._variables:
                return self._variables[name]
            case nodes.Substitution(body):
                self._enclosed(body)
                return UNKNOWN
            case nodes.Arithmetic(Word(source=source)) if not re.search(r"[A-Za-z_$`]", source):
                return f"$(({source.replace(' ', '')}))"
        raise Opaque


def _here_document(part: Part) -> str | None:
    """`$(cat <<'END' … END)` is how a multi-line literal is passed, and counts as one."""
    match part:
        case nodes.Substitution(
            nodes.Block([nodes.SimpleCommand([], [Word(source="cat")], [only])])
        ):
            return only.target.source.removesuffix("\n") if only.operator in ("<<", "<<-") else None
    return None
