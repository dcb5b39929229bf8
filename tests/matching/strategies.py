"""Values and matchers from a small alphabet, so that they often meet."""

import re

from hypothesis import strategies as st

keys = st.sampled_from(["a", "b", "it's\n"])
scalars = st.sampled_from(
    ["", "a", "ab", "1", "true", "'\"\\\n", None, True, False, 0, 1, 1.0, 1.5, 2**53, 2**53 + 1]
)
regexes = st.sampled_from(["^a", "b$", "^1$", "null|true", "object", ""]).map(re.compile)


def nested(leaves):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=6,
    )


values = nested(scalars)


@st.composite
def aimed_at(draw, value, depth=0):
    """A part of a matcher that mostly matches `value`, and sometimes just misses."""
    step = draw(st.integers(0, 9))
    if step == 9 or depth > 5 or value == []:
        return draw(scalars)
    if step == 8:
        return draw(regexes)
    if step == 7:
        return draw(st.permutations([draw(aimed_at(value, depth + 1)), draw(scalars)]))
    if isinstance(value, list):
        return draw(aimed_at(draw(st.sampled_from(value)), depth))
    return draw(matchers_for(value, depth)) if isinstance(value, dict) else value


@st.composite
def matchers_for(draw, value, depth=0):
    named = [key for key in value if draw(st.integers(0, 3)) < 3]
    matcher = {key: draw(aimed_at(value[key], depth + 1)) for key in named}
    return matcher | ({draw(keys): draw(scalars)} if draw(st.integers(0, 9)) == 9 else {})
