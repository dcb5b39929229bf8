"""The text in pipes, descriptors and files, where the same shell text puts it there."""

import os
from collections.abc import Sequence

from hooktypes.shell.find import found_paths
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import split_arguments
from hooktypes.shell.printing import echoed, formatted
from hooktypes.shell.programs import program_for, program_name
from hooktypes.shell.reading import Redirection
from hooktypes.shell.variables import FOLDER, STDIN, UNSET, Changes, Variables

_FILE = "<file> "


class Streams:
    """Each text is kept as a variable, so that it follows branches and subshells as they do."""

    def __init__(self, variables: Variables, budget: Budget) -> None:
        self._variables = variables
        self._budget = budget
        self._last_pipe = 62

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
        """What `$(< file)` gives."""
        return self._contents(["-"]) if any(each.reads for each in redirections) else ""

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

    def output_of(self, program: str, words: Sequence[str]) -> str:
        match program:
            case "echo":
                return echoed(words)
            case "printf":
                return formatted(words, self._budget)
            case "pwd":
                return self._variables.text(FOLDER) + "\n"
            case "cat":
                return self._contents(split_arguments(words, "").operands or ["-"])
            case "tee":
                given, text = split_arguments(words, ""), self._contents(["-"])
                for path in given.operands:
                    self._store(path, text, appends=given.has("-a --append"))
                return text
            case "ls" | "realpath" | "readlink":
                # Each names its files again, in some form. What is in a folder is not looked up.
                folder, names = self._variables.text(FOLDER), split_arguments(words, "").operands
                files = [n for n in names if not os.path.isdir(os.path.join(folder, n))]
                return "".join(f"{name}\n" for name in files if UNKNOWN not in folder) + UNKNOWN
            case "find":
                paths = []
                for path in found_paths(words):
                    self._budget.spend(1, len(path))
                    paths.append(path + "\n")
                return "".join(paths)
        if program_for(program).passes_input:
            # It is not worked out which part of the input is printed.
            return self._variables.text(STDIN) + UNKNOWN
        return "" if program_for(program).silent else UNKNOWN

    def _contents(self, paths: Sequence[str]) -> str:
        return "".join(UNKNOWN if text is None else text for text in map(self.text_of, paths))

    def _store(self, path: str, text: str, appends: bool) -> None:
        if not path.startswith("/dev/"):
            before = self.text_of(path) or "" if appends else ""
            self._variables.set(_variable(path), (before + text,))


def _variable(path: str) -> str:
    if path in ("-", "/dev/stdin"):
        return STDIN
    path = path.replace("/proc/self/fd/", "/dev/fd/")
    return path if path.startswith("/dev/fd/") else _FILE + os.path.normpath(path)
