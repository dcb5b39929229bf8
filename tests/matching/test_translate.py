import re

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from hooktypes import RegExp
from hooktypes.matching.translate import escaped, translated

PIECES = [
    *("a", "B", "k", "é", "-", ".", "/", "]", "{", r"\.", r"\n"),
    *("^", "$", r"\A", r"\Z", r"\b", r"\d", r"\D", r"\w", r"\W", r"\s", r"\S"),
    *("[a-c]", r"[^a\s]", r"[\w-]", r"[+-\-]", "[]a]", r"[^\S]", r"[^\W_]"),
    *(r"\x41", r"\u00e9", r"[\t-\r]", "a{,2}", "a{}", "a{2}", "a{1", r"\ ", " ", "(?#a)", r"\0"),
]
SHAPES = [
    "{}{}",
    "(?:{}|{})",
    "({})*{}",
    "(?:{}){{1,2}}{}",
    "(?:{})+?{}",
    "(?={}){}",
    "(?!{}){}",
    "(?i:{}){}",
    "{}(?<!a){}",
    "(?-i:{})(?a:{})",
    "(?x: {} # ) a\n){}",
]
sources = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
    max_leaves=5,
)
flags = st.sampled_from([0, re.I, re.M, re.S, re.A, re.A | re.I, re.X])
texts = st.lists(st.text("aAbBkK\u212aé٣1_-,. \n\r\x1c\xa0\u2028😀/]{", max_size=4), min_size=8)


@settings(max_examples=1000)
@given(sources, flags, texts)
@example("a$", 0, ["a\n", "a\n\n", "a\r"])
def test_a_translation_matches_as_python_does(source, flags, texts):
    pattern = re.compile(source, flags)
    found = translated(pattern)
    assume(found)
    for text in texts:
        expected = bool(pattern.search(text))
        if text.isascii():
            assert RegExp(found.source).search(text) == expected, text
        if text.isascii() or found.is_exact:
            assert RegExp(found.source, "u").search(text) == expected, text


@pytest.mark.parametrize("source", [r"(a)\1", r"(?>a)", r"a++", r"(a)?(?(1)b)", r"\B", "(?i)é"])
def test_what_differs_is_not_translated(source):
    assert translated(re.compile(source)) is None


def test_only_unicode_classes_are_inexact():
    assert translated(re.compile(r"^git\s+push.*$")).is_exact
    assert not translated(re.compile(r"\bgit")).is_exact


@given(st.text(max_size=6))
@example("😀")
def test_escaped_text_matches_itself_alone(text):
    regex = RegExp(f"^{escaped(text)}$")
    assert regex.search(text)
    assert not regex.search(text + "x")
