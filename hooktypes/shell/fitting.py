"""Whether one command fits a spec.

An unfamiliar option may or may not take the next word as its value, so all readings of the
arguments are followed side by side. `strict_fitting` takes no such chances.
"""

from collections.abc import Callable, Iterator, Sequence

from hooktypes.shell import Choices, Spec, is_plain
from hooktypes.shell.globs import glob_fits, is_glob
from hooktypes.shell.nodes import UNKNOWN, UnknownWords
from hooktypes.shell.options import Options, abbreviates, is_one_of, is_option
from hooktypes.shell.programs import program_for, program_name
from hooktypes.shell.programs.record import Program
from hooktypes.shell.records import NamedTuple


class _Progress(NamedTuple):
    operands: tuple[str, ...]  # those of the spec that have been seen
    missing: frozenset[Choices]  # options and globs that have not
    letters: frozenset[str] = frozenset()  # short options seen, of those in a cluster of the spec
    options_ended: bool = False
    awaits_value: str = ""  # the option whose value is the next word


def fits(spec: Spec, argv: Sequence[str], computed: bool = False) -> bool:
    """Whether the command may be one that `spec` describes."""
    if not argv:
        return False
    if computed and UNKNOWN in argv[0] and isinstance(argv[0], UnknownWords):
        return True
    return any(
        _Fit(spec, name, computed).reads(words)
        for name in programs_of(spec, argv[0], computed)
        for words in _spellings(program_for(name), argv[1:])
    )


def _spellings(row: Program, words: Sequence[str]) -> list[Sequence[str]]:
    if row.lists == "find":
        return [own_words_of_find(words)]
    return [words, row.options.with_dashes(words)] if row.dashless else [words]


def own_words_of_find(given: Sequence[str]) -> list[str]:
    """Without the options of the commands that it runs, and without `--`, which ends nothing."""
    words, is_inside, is_value = [], False, False
    for word in given:
        if is_value or (word != "--" and not (is_inside and is_option(word))):
            words.append(word)
        if is_inside:
            is_inside = word not in (";", "+")
        elif is_value:
            is_value = False
        else:
            is_inside = word.startswith(("-exec", "-ok"))
            is_value = word in program_for("find").texts.split()
    return words


def has_words(spec: Spec, words: Sequence[str]) -> bool:
    """Whether every word of `spec` is among `words`, in any order and case."""
    spec = Spec(spec.text.lower())
    words = list(dict.fromkeys(word.lower() for word in words))
    program = next((name for word in words for name in programs_of(spec, word, False)), None)
    if program is None or not all(set(choices) & set(words) for choices in spec.operands):
        return False
    spec.words = list(spec.anywhere)
    return _Fit(spec, "").reads([word for word in words if word != "--"])


def programs_of(spec: Spec, word: str, computed: bool) -> Iterator[str]:
    """The programs of the spec that `word` may start."""
    name = program_name(word)
    known, unknown, _ = word.rpartition("/")[2].partition(UNKNOWN)
    for choice in map(program_name, spec.programs):
        by_glob = "/" in word and is_glob(name) and glob_fits(name, choice)
        if name == choice or ("*" in choice and glob_fits(choice, name)):
            yield name
        elif by_glob or (computed and unknown and _may_start_with(choice, known)):
            yield choice


def _may_start_with(choice: str, start: str) -> bool:
    fixed, star, _ = choice.partition("*")
    return fixed.startswith(start) or (bool(star) and start.startswith(fixed))


def words_of(
    spec: Spec, program: str, is_operand: Callable[[str], bool] = is_plain
) -> tuple[list[Choices], list[Choices]]:
    """The spec's operands and its other words. In `curl -X DELETE`, DELETE is the value of -X."""
    operands: list[Choices] = []
    anywhere: list[Choices] = []
    awaits_value = False
    for word in spec.words:
        if awaits_value and not any(map(is_option, word)):
            anywhere[-1] = tuple(f"{option}={value}" for option in anywhere[-1] for value in word)
        else:
            (operands if all(map(is_operand, word)) else anywhere).append(word)
        known = program_for(program, *(each[0] for each in operands)).options
        awaits_value = all(each in known.names and known.takes_value(each) for each in word)
    return operands, anywhere


def without_slash(word: str) -> str:
    """`build/` names the same folder as `build`."""
    return word.rstrip("/") or word[:1]


class _Fit:
    def __init__(self, spec: Spec, program: str, computed: bool = False) -> None:
        self._program, self._computed = program, computed
        self._single_dash = program_for(program).single_dash
        self._operands, self._anywhere = words_of(spec, program)
        self._named = {each for word in self._anywhere for each in word if is_option(each)}
        # `-rf` in a spec is also fitted by `-r -f`.
        self._clusters = {
            each: frozenset(f"-{letter}" for letter in each[1:])
            for each in self._named
            if each[1:].isalpha() and not self._single_dash
        }
        self._letters = frozenset[str]().union(*self._clusters.values())

    def reads(self, words: Sequence[str]) -> bool:
        readings = {_Progress((), frozenset(self._anywhere))}
        for word in words:
            if not readings or any(map(self._is_complete, readings)):
                break
            readings = {after for before in readings for after in self._step(before, word)}
        return any(map(self._is_complete, readings))

    def _options(self, progress: _Progress) -> Options:
        return program_for(self._program, *progress.operands).options

    def _is_complete(self, progress: _Progress) -> bool:
        return not progress.missing and not self._next_operand(progress)

    def _next_operand(self, progress: _Progress) -> Choices:
        remaining = self._operands[len(progress.operands) :]
        return remaining[0] if remaining else ()

    def _step(self, progress: _Progress, word: str) -> Iterator[_Progress]:
        if isinstance(word, UnknownWords) and not word.strip(UNKNOWN):
            yield progress
        if self._computed and UNKNOWN in word:
            yield from self._unknown(progress, word)
        known = word.replace(UNKNOWN, "")
        if option := progress.awaits_value:
            yield self._with_value(progress._replace(awaits_value=""), option, known)
        elif word == "--" and not progress.options_ended:
            yield progress._replace(options_ended=True)
        elif is_option(known) and not progress.options_ended:
            yield from self._option(progress, known)
        else:
            yield from self._operand(progress, known)

    def _operand(self, progress: _Progress, word: str) -> Iterator[_Progress]:
        wanted = self._next_operand(progress)
        if not wanted:
            yield self._with_argument(progress, word)
        elif word in wanted or without_slash(word) in map(without_slash, wanted):
            yield progress._replace(operands=(*progress.operands, word))

    def _with_argument(self, progress: _Progress, word: str) -> _Progress:
        """Ticks off the globs that `word` fits."""
        fitted = {
            choices
            for choices in progress.missing
            for each in choices
            if (glob_fits(each, word) if "*" in each else each == word and not is_option(each))
        }
        return progress._replace(missing=progress.missing - fitted) if fitted else progress

    def _with_value(self, progress: _Progress, option: str, value: str) -> _Progress:
        """Ticks off the choices such as `--mode=wipe` that this option and value fit."""
        name_of = self._options(progress).name_of
        fitted = {
            choices
            for choices in progress.missing
            for name, equals, wanted in (each.partition("=") for each in choices)
            if equals and is_one_of(name_of(option), [name_of(name)]) and glob_fits(wanted, value)
        }
        return progress._replace(missing=progress.missing - fitted)

    def _option(self, progress: _Progress, word: str) -> Iterator[_Progress]:
        known = self._options(progress)
        names, value = known.read(word)
        before_operand = bool(self._next_operand(progress))
        progress = self._with_options(progress, word, names)
        if not before_operand or word.startswith("--"):
            progress = self._with_argument(progress, word)
        last = names[-1]
        if value is not None:
            yield self._with_value(progress, last, value)
        elif known.takes_value(last):
            yield progress._replace(awaits_value=last)
        else:
            yield progress
            wants_value = any(each.startswith(f"{last}=") for each in self._named)
            if not known.is_listed(last) and (before_operand or wants_value):
                yield progress._replace(awaits_value=last)

    def _with_options(self, progress: _Progress, word: str, names: Sequence[str]) -> _Progress:
        known = self._options(progress)
        spelt = {each for name in names for each in known.spellings_of(name)}
        letters = progress.letters | (self._letters & spelt)
        given = {word, *spelt, *(each for each, own in self._clusters.items() if own <= letters)}
        if self._single_dash:
            given.add(f"-{names[0]}")
        if word not in known.names:
            given.update(o for o in self._named if "=" not in o and abbreviates(names[0], o))
        missing = frozenset(choices for choices in progress.missing if given.isdisjoint(choices))
        return progress._replace(missing=missing, letters=letters)

    def _unknown(self, progress: _Progress, word: str) -> Iterator[_Progress]:
        """The readings in which the unknown text is whatever suits the spec."""
        start = word.partition(UNKNOWN)[0]
        wanted = self._next_operand(progress)
        operands = [each for each in wanted if each.startswith(start)]
        may_be_option = not progress.options_ended and start[:1] in ("", "-")
        possible = {
            choices
            for choices in progress.missing
            if not (progress.options_ended and all(map(is_option, choices)))
        }
        if isinstance(word, UnknownWords):
            if operands or not wanted or may_be_option or progress.awaits_value:
                everything = tuple(choices[0] for choices in self._operands)
                yield _Progress(everything, progress.missing - possible)
        elif not progress.awaits_value:
            yield from (progress._replace(operands=(*progress.operands, each)) for each in operands)
            if may_be_option and not start.startswith("--"):
                short = {choices for choices in possible if self._clusters.keys() & choices}
                yield progress._replace(missing=progress.missing - short)
            for choices in possible:
                if any(_may_start_with(each, start) for each in choices):
                    yield progress._replace(missing=progress.missing - {choices})
