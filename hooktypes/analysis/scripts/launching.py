"""Which files, or which inline code, a command line starts."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hooktypes.shell.launching import launches
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import program_name

Language = Literal["shell", "python"]

SOURCING = (".", "source")

_LANGUAGES: dict[str, Language] = {r"(ba|z|da|k)?sh": "shell", r"python[\d.]*|py|uv": "python"}
_LAUNCHER = re.compile(
    r"python[\d.]*|(ba|z|da)?sh|node|bun|deno|tsx|npx|ruby|perl|php|uvx?|poetry|pipx"
    r"|env|exec|hooktypes"
)
_SCRIPT_SUFFIXES = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php")
_HARMLESS_WORDS = ("run", "-u", "-B", "-I", "-S", "-x", "-q", "--quiet", "--script", "--no-project")
_PYTHON_FLAGS = re.compile(r"-[uBISEOPsq3]+|-[XW]\S*")
# Wrappers that leave a command its files and variables, as `docker run` or `ssh` do not.
_LOCAL_WRAPPERS = (
    *("env", "exec", "command", "timeout", "gtimeout", "nice", "nohup", "time", "xargs"),
    *("uv", "poetry", "pipenv", "pdm"),
)


class Launch(NamedTuple):
    """Code that a command runs: a file, inline `code`, or else what it reads from stdin."""

    interpreter: str  # Empty where the file's first line decides.
    file: str | None
    code: str | None
    arguments: tuple[str, ...]
    # Whether `file` is only where `python -m` would find a module of the project's own.
    is_module: bool = False


def language_of(program: str) -> Language | None:
    name = program_name(program)
    return next((kind for names, kind in _LANGUAGES.items() if re.fullmatch(names, name)), None)


def without_wrappers(argv: Sequence[str]) -> Sequence[str]:
    """The command inside `timeout 5 env A=1 uv run …`, if it runs in the same folder."""
    while program_name(argv[0]) in _LOCAL_WRAPPERS:
        inner = next(iter(launches(argv)), None)
        if not inner or inner.script or inner.folder or not 0 < len(inner.argv) < len(argv):
            break
        argv = inner.argv
    return argv


def launch_of(argv: Sequence[str]) -> Launch | None:
    """The shell or Python code that `argv` may run."""
    program, *rest = inner = without_wrappers(argv)
    name, language = program_name(program), language_of(program)
    if language == "shell":
        if shell := next(iter(launches(inner)), None):
            file = None if shell.script_file == "-" else shell.script_file
            return Launch(name, file, shell.script, tuple(shell.argv[1:]))
    elif language == "python":
        while rest and _PYTHON_FLAGS.fullmatch(rest[0]):
            del rest[: 2 if rest[0] in ("-X", "-W") else 1]
        match rest:
            case ["-c", code, *arguments]:
                return Launch(name, None, code, tuple(arguments))
            case ["-m", module, *arguments]:
                file = module.replace(".", "/") + ".py"
                return Launch(name, file, None, tuple(arguments), is_module=True)
            case [] | ["-", *_]:
                return Launch(name, None, None, tuple(rest[1:]))
            case [file, *arguments] if not file.startswith("-"):
                return Launch(name, file, None, tuple(arguments))
    elif _is_run_as_python(argv, inner):
        return Launch("python", program, None, tuple(rest))
    elif program.endswith(UNKNOWN) and any(word.endswith(".py") for word in rest[:2]):
        # A launcher has looked for a Python, and runs the script with whichever it found.
        return launch_of(["python", *rest])
    elif "/" in program:
        return Launch("", program, None, tuple(rest))
    return None


def _is_run_as_python(argv: Sequence[str], inner: Sequence[str]) -> bool:
    """`uv run hook.py` starts Python itself, so the file need not be executable."""
    return inner[0].endswith(".py") and "run" in argv[: -len(inner)]


def needed_files(argv: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """The files that `argv` needs in order to start, and whether each is executed directly."""
    if "/" in argv[0]:
        yield argv[0], True
    elif argv[0] in SOURCING and "/" in "".join(argv[1:2]):
        yield argv[1], False
    if (inner := without_wrappers(argv)) is not argv:
        yield from [(inner[0], False)] if _is_run_as_python(argv, inner) else needed_files(inner)
        return
    if not _LAUNCHER.fullmatch(program_name(argv[0])):
        return
    for word, following in zip(argv[1:], [*argv[2:], ""], strict=False):
        if word.endswith(_SCRIPT_SUFFIXES) and not word.startswith("-"):
            yield word, False
            return
        is_passed_over = word in _HARMLESS_WORDS or (word, following) == ("-m", "hooktypes")
        if not is_passed_over and not _LAUNCHER.fullmatch(word):
            if word.startswith(("/", "./", "$", ".claude/")):
                yield word, False
            return
