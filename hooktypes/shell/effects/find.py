"""The paths that `find` prints, deletes, or hands to the commands that it runs.

Its expression is evaluated on each path. A test that is not understood may be true or false, so
an action counts wherever it may be reached, and `-prune` only where it surely is.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from hooktypes.shell.effects.find_tests import Found, Test, arity, test_for
from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.effects.walking import names_between, walk
from hooktypes.shell.limits import Budget, filled
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import resolve

_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_WRITES = ("-fprint", "-fprint0", "-fprintf", "-fls")
_PRINTS = ("-print", "-print0", "-printf", "-ls")
_NAME_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")
_LEADING_OPTIONS = ("-H", "-L", "-P", "-E", "-X", "-d", "-s", "-x", "-O1", "-O2", "-O3", "--")
# `-exec … ;` on more paths than this is read as one command, where that means the same.
_MOST_COMMANDS = 200

# It is given a path, and whether the expression surely gets this far for that path.
_Step = Callable[[Found, bool], bool | None]


class Action:
    """One action as it is written, and the paths that it gets."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.paths: list[str] = []


class Find:
    def __init__(self, job: Job) -> None:
        self._job = job
        leading = list(takewhile(_LEADING_OPTIONS.__contains__, job.words))
        rest = job.words[len(leading) :]
        starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), rest))
        self.starts, self._words = starts or ["."], rest[len(starts) :]
        self.follows_links = "-L" in leading or "-follow" in self._words
        self._follows_starts = self.follows_links or "-H" in leading
        self._depths = {"-mindepth": 0, "-maxdepth": 1 << 30}
        self.actions: list[Action] = []
        self._pending = list(reversed(self._words))
        self._pruned = ""
        self._budget = Budget()
        self._expression = self._either()
        if not self.actions:
            self._expression = _both([self._expression, self._action(["-print"])])

    def _either(self) -> _Step:
        """Parses up to the closing parenthesis."""
        choices: list[list[_Step]] = [[]]
        while self._pending and (word := self._pending.pop()) != ")":
            if word in ("-o", "-or"):
                choices.append([])
            elif word == ",":
                before = _any_of([_both(steps) for steps in choices])
                choices = [[_any_of([before, lambda found, sure: True])]]
            elif word not in ("-a", "-and"):
                choices[-1].append(self._primary(word))
        return _any_of([_both(steps) for steps in choices])

    def _primary(self, word: str) -> _Step:
        if word == "(" or (word in ("!", "-not") and self._pending):
            with self._budget:
                return (
                    self._either() if word == "(" else _negated(self._primary(self._pending.pop()))
                )
        if word in _RUNS:
            command = [word]
            while self._pending and command[-1] != ";" and command[-2:] != ["{}", "+"]:
                command.append(self._pending.pop())
            return self._action(command)
        values = [self._pending.pop() for _ in range(min(arity(word), len(self._pending)))]
        if word in (*_WRITES, *_PRINTS, "-delete"):
            return self._action([word, *values])
        if word == "-prune":
            return self._prune
        if word in self._depths and "".join(values).isdecimal():
            self._depths[word] = int(values[0][:9])
        test: Test = test_for(word, "".join(values), self._job)
        return lambda found, sure: test(found)

    def _action(self, words: list[str]) -> _Step:
        action = Action(words)
        self.actions.append(action)

        def act(found: Found, sure: bool) -> bool | None:
            action.paths.append(found.shown)
            return None if words[0] in _RUNS and words[-1] != "+" else True

        return act

    def _prune(self, found: Found, sure: bool) -> bool:
        # With `-depth`, which `-delete` implies, a folder's contents come first.
        if sure and not {"-depth", "-delete"} & set(self._words):
            self._pruned = found.path
        return True

    def run(self, starts: Sequence[str], budget: Budget) -> None:
        """Gives each action its paths. Where the disk does not tell, the arguments must."""
        for action in self.actions:
            action.paths = []
        for start in starts:
            top = self._job.path(start)
            if os.path.lexists(top):
                self._walk(start, top, budget)
                continue
            spelt = [f"{start}/{UNKNOWN}/{name}" for name in self._names]
            budget.spend(len(spelt) * len(self.actions), sum(map(len, spelt)))
            for action in self.actions:
                action.paths += spelt or [start, f"{start}/{UNKNOWN}"]

    @cached_property
    def _names(self) -> list[str]:
        words = self._words
        return [
            words[index + 1].rpartition("/")[2]
            for index, word in enumerate(words[:-1])
            if word in _NAME_TESTS
            and words[index - 1] not in ("!", "-not")
            and "-prune" not in words[index + 2 : index + 3]
        ]

    def _walk(self, start: str, top: str, budget: Budget) -> None:
        least, most = self._depths.values()
        depth = 0

        def enters(folder: str) -> bool:
            return depth < most and folder != self._pruned

        if least == 0:
            self._expression(Found(start, top, self._follows_starts), True)
        if not enters(top) or (os.path.islink(top) and not self._follows_starts):
            return
        for entry in walk(top, budget, enters, self.follows_links):
            budget.spend_on_files(len(self._words) // 10)
            depth = len(names_between(top, entry.path))
            if depth >= least:
                shown = start + entry.path[len(top) :]
                self._expression(Found(shown, entry.path, self.follows_links), True)


def _both(steps: list[_Step]) -> _Step:
    def both(found: Found, sure: bool) -> bool | None:
        result: bool | None = True
        for step in steps:
            answer = step(found, sure and result is True)
            if answer is False:
                return False
            result = result and answer
        return result

    return both


def _negated(step: _Step) -> _Step:
    return lambda found, sure: None if (answer := step(found, sure)) is None else not answer


def _any_of(steps: list[_Step]) -> _Step:
    return steps[0] if len(steps) == 1 else _negated(_both(list(map(_negated, steps))))


def effects(job: Job) -> Iterator[Effect]:
    find = Find(job)
    yield from (Effect(job.path(start), "open") for start in find.starts)
    for action in find.actions:
        if action.words[0] in _WRITES:
            yield from (
                Effect(job.path(file), "write", replaces=True) for file in action.words[1:2]
            )
    deletions = [action for action in find.actions if action.words[0] == "-delete"]
    for start in find.starts if deletions else ():

        def deleted(budget: Budget, start: str = start) -> list[str]:
            find.run([start], budget)
            return [job.path(path) for action in deletions for path in action.paths]

        top = job.path(start)
        if os.path.lexists(top):
            yield Effect(top, "remove", True, follows_links=find.follows_links, contents=deleted)
        else:
            yield from (Effect(path, "remove") for path in deleted(Budget()))


def listed(job: Job, budget: Budget) -> list[str] | None:
    find = Find(job)
    prints = [action for action in find.actions if action.words[0] in _PRINTS]
    if not prints:
        return []
    if any(action.words[0] == "-ls" for action in prints):
        return None
    find.run(find.starts, budget)
    forms = [("".join(action.words[1:]), action.paths) for action in prints]
    return [_line(path, form, find.starts) for form, paths in forms for path in paths]


def _line(path: str, form: str, starts: list[str]) -> str:
    """What `-printf` makes of a path, or without a format the path itself."""
    if not form:
        return path
    folder, name = os.path.split(path)
    inside = path.removeprefix(max(filter(path.startswith, starts), key=len)).lstrip("/")
    known = {"%p": path, "%f": name, "%h": folder or ".", "%P": inside, "\\t": "\t"}
    form = form.removesuffix("\\n").removesuffix("\\0")
    return re.sub(r"%[-\d.]*[ABCT]?.|\\.", lambda mark: known.get(mark[0], UNKNOWN), form)


def commands(job: Job, budget: Budget) -> Iterator[list[str]]:
    """The commands after `-exec` and its kin, with each path in place of `{}`."""
    find = Find(job)
    runs = [action for action in find.actions if action.words[0] in _RUNS]
    if any("{}" in word or word == "-execdir" for action in runs for word in action.words):
        find.run(find.starts, budget)
    for action in runs:
        _, *command = action.words[:-1] if action.words[-1] in (";", "+") else action.words
        if command and action.words[0].endswith("dir") and 0 < len(action.paths) <= _MOST_COMMANDS:
            for folder, name in map(os.path.split, action.paths):
                yield ["env", "-C", folder or ".", *filled(command, "{}", f"./{name}")]
        elif command:
            yield from with_paths(command, action.paths, all_at_once=action.words[-1] == "+")


def with_paths(command: list[str], paths: list[str], all_at_once: bool) -> Iterator[list[str]]:
    """If no path is found the command still counts, since one may be there by then."""
    marked = [index for index, word in enumerate(command) if "{}" in word]
    if not marked or not paths:
        yield [word.replace("{}", "") for word in command]
    elif (
        command[marked[0]] == "{}" and not marked[1:] and (all_at_once or _can_join(command, paths))
    ):
        yield [*command[: marked[0]], *paths, *command[marked[0] + 1 :]]
    else:
        yield from (filled(command, "{}", path) for path in paths)


def _can_join(command: list[str], paths: list[str]) -> bool:
    program = resolve(command).program
    takes_each_alike = program.wraps is None and not program.is_shell and command[0] != "{}"
    is_target = program.copies and command[-1] == "{}"
    return len(paths) > _MOST_COMMANDS and takes_each_alike and not is_target
