"""What `find` looks for, and the commands that it runs on it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from hooktypes.shell.limits import Budget, filled
from hooktypes.shell.nodes import UNKNOWN

# In a found path, this stands between the starting point and the name.
ANY_DEPTH = f"/{UNKNOWN}/"

_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")


def starting_points(words: Sequence[str]) -> list[str]:
    after_options = [word for word in words if word not in ("-H", "-L", "-P", "--")]
    return list(takewhile(lambda word: not word.startswith(("-", "(", "!")), after_options)) or [
        "."
    ]


def found_paths(words: Sequence[str]) -> Iterator[str]:
    """The paths that `find` may come up with, as far as its arguments spell them."""
    names = [
        words[index + 1].rpartition("/")[2]
        for index, word in enumerate(words[:-1])
        if word in _NAME_TESTS
        and words[index - 1] not in ("!", "-not")
        and "-prune" not in words[index + 2 : index + 3]
    ]
    starts = starting_points(words)
    size = len(starts) * sum(map(len, names)) + len(names) * sum(map(len, starts))
    Budget().spend(len(starts) * len(names), size)
    for start in starts:
        yield from [f"{start}{ANY_DEPTH}{name}" for name in names] or [start, f"{start}/{UNKNOWN}"]


def find_actions(words: Sequence[str]) -> Iterator[list[str]]:
    """The commands after `-exec` and its kin, with each found path in place of `{}`."""
    paths = list(found_paths(words))
    remaining = iter(words)
    for word in remaining:
        if word not in _ACTIONS:
            continue
        command: list[str] = []
        for each in remaining:
            if each == ";" or (each == "+" and command[-1:] == ["{}"]):
                break
            command.append(each)
        if any("{}" in each for each in command):
            for path in paths:
                yield filled(command, "{}", path)
        elif command:
            yield command
