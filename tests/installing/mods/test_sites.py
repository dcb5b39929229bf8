"""The engine's part of a matcher lets through, exactly once, every call that Python would take."""

import operator
import re

from hypothesis import assume, given
from hypothesis import strategies as st

from hooktypes import Chain, MatcherError, Reads, RegExp, Runs, Touches, Writes
from hooktypes.catalog import current
from hooktypes.events.pre_tool_use import Bash, Edit, Mcp, Monitor, Read, WebFetch, Write
from hooktypes.installing.mods.build.sites import sites_of
from hooktypes.matching import nodes
from hooktypes.testing import event

PARTS = [
    *(tool.where() for tool in (Bash, Read, Write, Edit, Mcp)),
    *(Bash.where(command=each) for each in ("ls", RegExp("^cat"), re.compile(r"\w$"), Runs("ls"))),
    Bash.where(description="d"),
    Bash.where(command="cat .env", description="d"),
    Write.where(file_path=RegExp("docs")),
    Write.where(content="x"),
    *(Runs("ls"), Runs("cat"), Touches(".env"), Reads(".env"), Writes("docs/")),
]
PATHS = ["/project/.env", "/project/docs/a"]
CALLS = [
    *(
        event(Bash, command=command, **more)
        for command in ("ls", "cat .env", "ls; touch docs/é")
        for more in ({}, {"description": "d"})
    ),
    *(event(tool, file_path=path) for tool in (Read, Edit) for path in PATHS),
    *(event(Write, file_path=path, content=text) for path in PATHS for text in "xy"),
    event(Monitor, command="cat .env"),
    event(WebFetch),
    event(Mcp, tool="mcp__db__query"),
]
TREES = st.recursive(
    st.sampled_from(PARTS),
    lambda inner: (
        st.tuples(st.just(operator.invert), inner)
        | st.tuples(st.sampled_from([operator.and_, operator.or_]), inner, inner)
    ),
    max_leaves=6,
)


def matcher_of(tree):
    return tree[0](*map(matcher_of, tree[1:])) if isinstance(tree, tuple) else tree


@given(TREES)
def test_no_call_that_a_combined_matcher_takes_is_dropped(tree):
    try:
        matcher = matcher_of(tree)
        [hook] = Chain().load(lambda on: on(matcher).deny("no")).plugins[0].hooks
    except MatcherError:
        assume(False)
    sites = [site for _, site in sites_of(current(), hook.clauses, ())]
    assert not any(site.conditions for site in sites)
    for e in CALLS:
        heard = [site for site in sites if site.test_one(e, nodes.Trial(e))]
        assert len(heard) == 1 if matcher.matches(e) else len(heard) <= 1, (matcher, e)
