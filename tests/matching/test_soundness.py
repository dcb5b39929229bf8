"""A valid value that matches always fits the narrowed schema, by another library's judgement."""

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from hooktypes import KeptMembers, Matcher, Narrowed
from tests.matching.strategies import keys, matchers_for

SAMPLES = {
    "string": ["", "a", "ab", "1"],
    "number": [0, 1, 1.5],
    "integer": [0, 1],
    "boolean": [True, False],
    "null": [None],
}
constants = st.sampled_from(["a", "ab", 1, True, None])
leaves = (
    st.sampled_from([{"type": kind} for kind in SAMPLES] + [{}])
    | constants.map(lambda value: {"const": value})
    | st.lists(constants, min_size=1, max_size=3).map(lambda values: {"enum": values})
)


@st.composite
def objects_of(draw, inner):
    properties = draw(st.dictionaries(keys, inner, min_size=1))
    required = [key for key in properties if draw(st.booleans())]
    return {"type": "object", "properties": properties, "required": required}


schemas = st.recursive(
    leaves,
    lambda inner: (
        objects_of(inner)
        | inner.map(lambda items: {"type": "array", "items": items})
        | inner.map(lambda each: {"type": "object", "additionalProperties": each})
        | st.lists(inner, min_size=2, max_size=3).map(lambda options: {"anyOf": options})
    ),
    max_leaves=6,
)


@st.composite
def instances(draw, schema):
    if "anyOf" in schema:
        return draw(instances(draw(st.sampled_from(schema["anyOf"]))))
    if "const" in schema or "enum" in schema:
        return draw(st.sampled_from(schema.get("enum") or [schema["const"]]))
    if "items" in schema:
        return draw(st.lists(instances(schema["items"]), max_size=3))
    if "additionalProperties" in schema:
        return draw(st.dictionaries(keys, instances(schema["additionalProperties"])))
    if "properties" in schema:
        return {
            key: draw(instances(field))
            for key, field in schema["properties"].items()
            if key in schema["required"] or draw(st.booleans())
        }
    return draw(st.sampled_from(SAMPLES.get(schema.get("type"), ["a", 1, [1], {"a": None}])))


def fits(schema, value):
    return Draft202012Validator(schema).is_valid(value)


def test_what_matches_fits_the_narrowed_schema():
    narrower = []

    @settings(max_examples=600)
    @given(st.data(), st.lists(objects_of(schemas), min_size=1, max_size=3))
    def holds(data, members):
        union = {"anyOf": members}
        value = data.draw(instances(union))
        written = data.draw(matchers_for(value))
        assert fits(union, value)
        if Matcher(written).matches(value):
            narrowed = Narrowed(union, written).schema
            assert narrowed is not None
            assert fits(narrowed, value)
            assert any(fits(member, value) for member in KeptMembers(union, written))
            narrower.append(narrowed not in (union, *members))

    holds()
    assert narrower.count(True) > 100
