"""The text in pipes, descriptors and files, where the same shell text puts it there."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hooktypes.shell.effects.job import Job, absolute
from hooktypes.shell.effects.listing import printed
from hooktypes.shell.effects.walking import text_of
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import GIT_ANSWER, UNKNOWN, SimpleCommand, Statement
from hooktypes.shell.options import split_arguments
from hooktypes.shell.printing import echoed, formatted
from hooktypes.shell.programs import program_for, program_name, resolve
from hooktypes.shell.programs.git import prints_revision
from hooktypes.shell.reading import Redirection
from hooktypes.shell.variables import FOLDER, MADE, STDIN, UNSET, Changes, Variables

_FILE = "<file> "
_MOST_FILTERS = 20
_LONGEST_SEARCHED = 10_000


class Streams:
    """Each text is kept as a variable, so that it follows branches and subshells as they do."""

    def __init__(self, variables: Variables, budget: Budget) -> None:
        self._variables = variables
        self._budget = budget
        self._last_pipe = 62
        self._files: set[str] = set()
        self._becomes_words = False
        self._source = ""

    def text_of(self, path: str) -> str | None:
        """The text that reading `path` gives, or None if it is whatever the disk holds."""
        name = _variable(path)
        if name.startswith(_FILE) and not self._variables.is_known(name):
            return None
        texts = [value[0] for value in self._variables.possible(name) if value]
        if name.startswith(_FILE):
            texts = [text for text in texts if text != UNKNOWN]
        self._budget.spend(0, sum(map(len, texts)))
        return "\n".join(texts) if texts else None

    def is_script(self, path: str) -> bool:
        text = self.text_of(path)
        if text is None or not text.startswith("#!"):
            return text is not None
        first_line = text[:200].split("\n")[0].split()
        return any(program_for(program_name(word)).is_shell for word in first_line)

    def new_pipe(self, text: str) -> str:
        """The path that stands for a process substitution."""
        self._last_pipe += 1
        path = f"/dev/fd/{self._last_pipe}"
        self._variables.set(path, (text,))
        return path

    def open_inputs(self, redirections: Sequence[Redirection]) -> None:
        for operator, target, descriptor in redirections:
            if operator.startswith("<<"):
                text: str | None = target + "\n" if operator == "<<<" else target
            elif operator.startswith("<"):
                text = self.text_of(f"/dev/fd/{target}" if operator == "<&" else target)
            else:
                continue
            self._variables.set(f"/dev/fd/{descriptor or 0}", UNSET if text is None else (text,))

    def read_by(self, redirections: Sequence[Redirection]) -> str:
        """What `$(< file)` gives, and in zsh `$(<<< text)`."""
        has_input = any(each.reads or each.operator == "<<<" for each in redirections)
        return self._contents(["-"]) if has_input else ""

    def write(self, output: str, redirections: Sequence[Redirection]) -> str:
        """Sends `output` where the redirections say, and returns what is left for a pipe."""
        for each in redirections:
            if each.writes and each.descriptor in ("", "1") and each.target != "/dev/stdout":
                self._store(each.target, output, appends=each.operator.endswith(">>"))
                return ""
        return output

    def keep_files(self, changes: Changes) -> None:
        """Files outlive the subshell that wrote them."""
        self._variables.update({name: changes[name] for name in changes if name.startswith(_FILE)})

    def texts_named(self, words: Sequence[str]) -> tuple[tuple[str, str], ...]:
        """Each word that names a file which the text wrote, with what that holds."""
        named = (
            (word for word in words[1:20] if _variable(word) in self._files) if self._files else ()
        )
        return tuple((word, text) for word in named if (text := self.text_of(word)))

    @contextmanager
    def output_becomes_words(self, becomes: bool) -> Iterator[None]:
        """Only output that goes on to be a command's words is worth a walk of the disk."""
        outer, self._becomes_words = self._becomes_words, becomes
        try:
            yield
        finally:
            self._becomes_words = outer

    def begin(self, source: str) -> None:
        """`source` is the whole text. A very long one would be slow to search for each name."""
        self._source = source[:_LONGEST_SEARCHED]

    def is_read_back(self, command: SimpleCommand) -> bool:
        """Whether its output goes to a file that the text names again, as a list of names may."""
        outputs = (each for each in command.redirects if each.operator in (">", ">>"))
        names = (each.target.source for each in outputs if not each.descriptor)
        return any(self._source.count(n) > 1 for n in names if not n.startswith("/dev/"))

    def make_words(self, stages: Sequence[Statement], start: int) -> bool:
        """Whether the stages of a pipe from `start` on may make words of what they are given."""
        for stage in stages[start : start + _MOST_FILTERS]:
            if not isinstance(stage, SimpleCommand) or not stage.words or self.is_read_back(stage):
                return True
            name = program_name(stage.words[0].literal or "")
            row = program_for(name)
            if not row.passes_input and name not in ("cat", "tee"):
                runs = row.wraps is not None or row.builds_words or row.is_shell
                takes_names = row.reaches in ("archives", "copies", "patches") or name == "git"
                return runs or takes_names or name in ("read", "mapfile", "readarray")
        return self._becomes_words or len(stages) > start + _MOST_FILTERS

    def output_of(self, program: str, words: Sequence[str], folder: str | None) -> str:
        """`folder` is None if the disk is not to be looked at."""
        match program:
            case "echo":
                return echoed(words)
            case "printf":
                return formatted(words, self._budget)
            case "pwd":
                return self._variables.text(FOLDER) + "\n"
            case "cat" if folder and self._becomes_words and _is_patch_file(words):
                return self.text_of(words[0]) or text_of(absolute(folder, words[0])) or UNKNOWN
            case "cat" | "zcat" | "gzip" | "gunzip" if folder and _is_tar_file(words):
                # It stands as its path, so that only a rule that needs its members opens it.
                return self.text_of(words[-1]) or absolute(folder, words[-1]) + UNKNOWN
            case "cat":
                return self._contents(split_arguments(words, "").operands or ["-"])
            case "tee":
                given, text = split_arguments(words, ""), self._contents(["-"])
                for path in given.operands:
                    self._store(path, text, appends=given.has("-a --append"))
                return text
        job = Job(resolve([program, *words]), folder if self._becomes_words else None)
        job.stdin = self._variables.text(STDIN) if self._variables.value(STDIN) else None
        # Without the disk, the arguments of `find` still say something of what it prints.
        looks = job.program.lists == "find" or (
            job.program.lists and folder and self._becomes_words
        )
        if looks and (paths := printed(job, self._budget)) is not None:
            if program == "mktemp":
                self._variables.set(MADE + job.path(paths.rstrip("\n")), UNSET)
            return paths
        if folder and prints_revision(job.name, job.words):
            return GIT_ANSWER
        if job.program.passes_input:
            return _passed_on(job) if folder else (job.stdin or "") + UNKNOWN
        return "" if job.program.silent else UNKNOWN

    def _contents(self, paths: Sequence[str]) -> str:
        return "".join(UNKNOWN if text is None else text for text in map(self.text_of, paths))

    def _store(self, path: str, text: str, appends: bool) -> None:
        if not path.startswith("/dev/"):
            before = self.text_of(path) or "" if appends else ""
            self._variables.set(_variable(path), (before + text,))
            self._files.add(_variable(path))


def _is_patch_file(words: Sequence[str]) -> bool:
    """No other file is read from the disk, since a reason could then quote a secret."""
    return len(words) == 1 and words[0].endswith((".patch", ".diff"))


def _is_tar_file(words: Sequence[str]) -> bool:
    operands = split_arguments(words, "").operands
    return operands == list(words[-1:]) and "".join(operands).endswith((".tar", ".tar.gz", ".tgz"))


def _passed_on(job: Job) -> str:
    """All the lines that a filter is given, since it is not worked out which it prints."""
    text = job.stdin or ""
    has_script = job.name == "tr" or (job.program.pattern and not job.given.has("-e -f"))
    files = job.given.operands[2 if job.name == "tr" else bool(has_script) :]
    if files and not any(each == "-" or each.startswith(("/dev/", UNKNOWN)) for each in files):
        return UNKNOWN
    if job.stdin is None or files or job.given.has("-c --count --bytes"):
        return text + UNKNOWN
    if job.name in ("sort", "uniq", "tac", "shuf") or not text:
        return text
    return text.removesuffix("\n") + UNKNOWN + "\n"


def _variable(path: str) -> str:
    if path in ("-", "/dev/stdin"):
        return STDIN
    path = path.replace("/proc/self/fd/", "/dev/fd/")
    return path if path.startswith("/dev/fd/") else _FILE + os.path.normpath(path)
