"""Every sample, on every checker."""

import re
from functools import cache

import pytest

from typetests.checkers import configure_strictly, disagreements, errors
from typetests.samples import GROUPS

LONGEST_MESSAGE = 1500


@pytest.fixture(scope="module")
def samples(python, tmp_path_factory):
    """The files of each group."""
    folder = tmp_path_factory.mktemp("samples")
    configure_strictly(folder)
    return {
        name: write(python, folder, tmp_path_factory.mktemp(name, numbered=False))
        for name, write in GROUPS.items()
    }


@pytest.fixture(scope="module")
def errors_of(python, samples):
    files = [file for group in samples.values() for file in group]
    return cache(lambda checker: errors(checker, python, files[0].parent, [f.name for f in files]))


@pytest.mark.parametrize("group", GROUPS)
def test_only_the_marked_lines_are_errors(checker, group, samples, errors_of):
    names = {file.name for file in samples[group]}
    found = {place: text for place, text in errors_of(checker).items() if place[0] in names}
    wrong = disagreements(found, samples[group], checker)
    assert not wrong, "\n".join(wrong)


def message_at(line, checker, group, samples, errors_of):
    (file,) = samples[group]
    lines = file.read_text(encoding="utf-8").split("\n")
    number = next(number for number, text in enumerate(lines, 1) if line in text)
    return errors_of(checker)[file.name, number]


@pytest.mark.parametrize("line", ["on(Stop)(lambda api, e, next: Deny(", "on(Stop).guard("])
def test_a_wrong_verdict_is_told_the_right_one(checker, line, samples, errors_of):
    assert re.search(r"\bBlock\b", message_at(line, checker, "mistakes", samples, errors_of))


def test_an_unknown_event_gets_no_list_of_every_event(checker, samples, errors_of):
    text = message_at('on("tool.cal", lambda', checker, "direct_mistakes", samples, errors_of)
    assert len(text) < 2 * LONGEST_MESSAGE, text


def test_a_misspelling_gets_a_short_message_that_names_it(checker, samples, errors_of):
    (file,) = samples["misspellings"]
    lines = dict(enumerate(file.read_text(encoding="utf-8").split("\n"), 1))
    marked = {number: re.search(r"# ([\w|]+) # error$", line) for number, line in lines.items()}
    clues = {number: found[1] for number, found in marked.items() if found}
    assert len(clues) > 10
    for number, clue in clues.items():
        text = errors_of(checker)[file.name, number]
        assert len(text) < LONGEST_MESSAGE, text
        # In strict mode pyright may first say that the call's type is now unknown.
        headings = [line for line in text.split("\n") if line[:1].strip() and "unknown" not in line]
        assert re.search(rf"\b({clue})\b", (headings or [text])[0]), text
