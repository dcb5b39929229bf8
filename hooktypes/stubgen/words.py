"""What an editor says of an event class and of its fields."""

from collections.abc import Mapping

from hooktypes.catalog.descriptions import describe
from hooktypes.events.classes import Event, info_of


def description(cls: type[Event]) -> str:
    """What a class stands for: the variant, and then its event."""
    info = info_of(cls)
    catalog, event = info.catalog, info.pattern
    if "*" in event:
        advice = "Tell them apart with `isinstance` or `next.is_`. Each takes only its own results."
        return f"Any event that `{event}` selects.\n\n{advice}"
    whole = describe(catalog, "event", event).text or f"The event `{event}`."
    if info.is_mcp:
        return f"`{event}` for a tool of any MCP server.\n\n{whole}"
    if not info.tag:
        return whole
    if catalog.tool_tag(event):
        own = describe(catalog, "tool", info.tag).text
        return f"`{event}` for the {info.tag} tool. {own}\n\n{whole}"
    own = describe(catalog, "variant", f"{event}:{info.tag}").text
    return f'`{event}` with `{info.tag_key}` "{info.tag}". {own}\n\n{whole}'


def field_descriptions(cls: type[Event]) -> Mapping[str, str]:
    info = info_of(cls)
    docs = dict(describe(info.catalog, "event", info.pattern).fields)
    if info.tag_key == "tool" and info.tag:
        docs |= describe(info.catalog, "tool", info.tag).fields
    elif info.tag:
        docs |= describe(info.catalog, "variant", f"{info.pattern}:{info.tag}").fields
    return docs
