"""The compiled matcher, the tree walk and the chain's index, held to the plain rule."""

import asyncio

from hypothesis import given
from hypothesis import strategies as st

from hooktypes import Catalog, Chain, Matcher
from hooktypes.events.frozen import freeze
from tests.matching import reference
from tests.matching.strategies import keys, matchers_for, values

objects = st.dictionaries(keys, values, min_size=1)


def test_every_way_of_matching_agrees_with_the_reference():
    verdicts = []

    @given(st.data(), objects, values)
    def agrees(data, value, stranger):
        written = data.draw(matchers_for(value))
        matcher = Matcher(written)
        for each in (value, stranger, [stranger, value]):
            expected = reference.matches(written, each)
            assert matcher.matches(each) is expected
            assert matcher.matches(freeze(each)) is expected
            assert matcher.explain(each).matched is expected
        verdicts.append(reference.matches(written, value))

    agrees()
    assert min(verdicts.count(True), verdicts.count(False)) > len(verdicts) / 10


@given(st.data(), objects)
def test_a_union_matches_when_either_side_does(data, value):
    left, right = data.draw(matchers_for(value)), data.draw(matchers_for(value))
    either = Matcher(left) | Matcher(right)
    assert either.matches(value) is reference.matches([left, right], value)


ANYTHING = Catalog.declare({"any.thing": {"args": {"type": "object"}, "result": {}}})


@given(st.data(), objects)
def test_a_chain_runs_the_hooks_that_match_in_order(data, value):
    written = data.draw(st.lists(matchers_for(value), min_size=10, max_size=14))
    chain, ran = Chain(catalog=ANYTHING), []
    for number, matcher in enumerate(written):

        def hook(api, e, next, number=number):
            ran.append(number)
            return next(e)

        chain.load(lambda on, m=matcher, h=hook: on("any.thing", m, h), plugin=f"p{number}")
    asyncio.run(chain.dispatch("any.thing", value, core=lambda e: {}))
    assert ran == [n for n, matcher in enumerate(written) if reference.matches(matcher, value)]
