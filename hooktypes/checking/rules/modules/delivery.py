"""Which classes of event a hook can be given."""

from collections.abc import Iterator
from functools import lru_cache

from hooktypes.catalog import Catalog
from hooktypes.chain.clauses import Clause
from hooktypes.chain.hook import Hook
from hooktypes.checking.rules.modules.regexes import may_name_mcp_tool
from hooktypes.events.classes import Event, event_class, info_of
from hooktypes.events.unions import KeptMembers
from hooktypes.matching.alternatives import Alternative
from hooktypes.matching.matcher import joined


def delivered(hook: Hook) -> list[type[Event]]:
    """The narrowest class of each event that the hook's matchers can let through."""
    return list(
        dict.fromkeys(cls for each in hook.clauses for cls in let_through(hook.catalog, each))
    )


@lru_cache(maxsize=4096)
def let_through(catalog: Catalog, clause: Clause) -> tuple[type[Event], ...]:
    owner = clause.owner
    if owner is not None and (info_of(owner).tag or info_of(owner).is_mcp):
        return (owner,)
    newer = [name for name in clause.names() if name not in catalog.event_names]
    return (*_kept(catalog, clause), *(event_class(catalog, name) for name in newer))


def _kept(catalog: Catalog, clause: Clause) -> Iterator[type[Event]]:
    for cls in KeptMembers(clause.pattern, joined([Alternative(None, clause.node)]), catalog):
        info = info_of(cls)
        wanted = clause.node.fields.get(info.tag_key or "")
        # Narrowing leaves a regex's field as declared, but a tag can simply be tested.
        if wanted is not None and info.tag and not wanted.test(info.tag, info.tag):
            continue
        if wanted is None or not info.is_mcp or may_name_mcp_tool(wanted):
            yield cls


def short_name(cls: type) -> str:
    """As users import it, such as `pre_tool_use.Bash`."""
    return f"{cls.__module__}.{cls.__name__}".removeprefix("hooktypes.events.")


def listed(names: list[str]) -> str:
    first = ", ".join(names[:4])
    return f"{first} and {len(names) - 4} others" if len(names) > 4 else first
