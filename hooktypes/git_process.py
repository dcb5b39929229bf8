"""Asks git a question, without changing anything or running what a repository configures."""

import os
import select
from collections.abc import Mapping
from io import FileIO
from time import monotonic

MOST_SECONDS = 4.0
_SIGKILL = 9

# Git would start a program for each of these. Filters have names, so whoever asks for a status
# must switch those off as well.
_NO_PROGRAMS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
}
_QUIET = {
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks, by way of the remote's own programs.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
# The rest of git's variables would make it trace, or point it at another repository.
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING")


class GitUnavailable(Exception):
    """Git is missing, failed or was slow. The text says which."""


class GitFailed(GitUnavailable):
    """Git ran, and ended with an error."""


def run_git(
    folder: str,
    *arguments: str,
    stdin: bytes = b"",
    settings: Mapping[str, str] | None = None,
    seconds: float = MOST_SECONDS,
) -> bytes | None:
    """What git prints, or None if it answers "no" by status 1 or finds no repository."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    # While hooks run, PATH starts with the project's own tools, which the model can write.
    environment["PATH"] = environment.get("HOOKTYPES_OUTER_PATH") or os.getenv("PATH", os.defpath)
    forced = {**(settings or {}), **_NO_PROGRAMS}
    if odd := next((key for key in forced if "=" in key), None):
        raise GitUnavailable(f"git cannot be told to leave {odd} alone")
    options = [word for key, value in forced.items() for word in ("-c", f"{key}={value}")]
    argv = ["git", "--no-pager", "-C", folder, *options, *arguments]
    run = _spawn if hasattr(os, "posix_spawn") else _run
    try:
        status, output, errors = run(argv, environment | _QUIET, stdin, seconds)
    except TimeoutError:
        raise GitUnavailable(f"git took longer than the limit of {MOST_SECONDS:g} s") from None
    except (OSError, ValueError) as error:
        raise GitUnavailable(f"git cannot be started: {error}") from None
    if status == 0:
        return output
    if status == 1 or b"fatal: not a git repository (or any" in errors:
        return None
    cause = errors.decode(errors="replace").strip().partition("\n")[0]
    raise GitFailed(f"git failed: {cause or f'exit status {status}'}")


def _run(
    argv: list[str], environment: dict[str, str], stdin: bytes, seconds: float
) -> tuple[int, bytes, bytes]:
    import subprocess

    try:
        done = subprocess.run(
            argv, input=stdin, env=environment, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    return done.returncode, done.stdout, done.stderr


def _spawn(
    argv: list[str], environment: dict[str, str], stdin: bytes, seconds: float
) -> tuple[int, bytes, bytes]:
    """As `_run`. To import `subprocess` would cost a command hook more than all its runs of git."""
    paths = (f"{each}/{argv[0]}" for each in os.get_exec_path(environment) if os.path.isabs(each))
    program = next((p for p in paths if os.path.isfile(p) and os.access(p, os.X_OK)), None)
    if program is None:
        raise FileNotFoundError("it is not on PATH")
    (its_input, feed), (output, its_output), (errors, its_errors) = os.pipe(), os.pipe(), os.pipe()
    its_ends = its_input, its_output, its_errors
    with open(feed, "wb", 0) as feeder, open(output, "rb", 0), open(errors, "rb", 0):
        try:
            copies = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(its_ends)]
            child = os.posix_spawn(program, argv, environment, file_actions=copies)
        finally:
            for end in its_ends:
                os.close(end)
        try:
            printed = _exchange(feeder, stdin, (output, errors), monotonic() + seconds)
        except BaseException:
            os.kill(child, _SIGKILL)
            raise
        finally:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return status, printed[output], printed[errors]


def _exchange(
    feeder: FileIO, stdin: bytes, sources: tuple[int, int], deadline: float
) -> dict[int, bytes]:
    """Writes and reads at once, so that no full pipe stops git, until it closes `sources`."""
    chunks: dict[int, list[bytes]] = {source: [] for source in sources}
    poll, unsent, still_open = select.poll(), memoryview(stdin), set(sources)
    poll.register(feeder, select.POLLOUT)
    for source in sources:
        poll.register(source, select.POLLIN)
    while still_open:
        if (left := deadline - monotonic()) <= 0:
            raise TimeoutError
        for end, events in poll.poll(left * 1000):
            if end in chunks:
                chunks[end].append(os.read(end, 1 << 16))
                if not chunks[end][-1]:
                    poll.unregister(end)
                    still_open.remove(end)
            elif unsent and events == select.POLLOUT:
                unsent = unsent[os.write(end, unsent[: select.PIPE_BUF]) :]
            else:
                poll.unregister(end)
                feeder.close()
    return {source: b"".join(each) for source, each in chunks.items()}
