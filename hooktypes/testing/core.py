"""What the engine does beneath the hooks, and what it makes of their results."""

from typing import Any

from hooktypes.events.classes import Event, info_of, name_of
from hooktypes.events.delivery import check_classic_result, check_mod_result
from hooktypes.events.frozen import data_of, thaw
from hooktypes.events.refusals import REFUSING_KEYS
from hooktypes.events.results import Result
from hooktypes.events.returned import ResultError
from hooktypes.events.samples import sample
from hooktypes.matching.diagnose import misfit_text
from hooktypes.schemas.schema import branches
from hooktypes.schemas.validate import misfit


def check_result(
    is_mod: bool, from_core: list[Any], e: Event, result: Result, passed: Event | None
) -> None:
    """Raises ResultError for a hook's result that the engine would not take."""
    check_classic_result(e, result, passed)
    if is_mod:
        check_mod_result(e, result, passed)
    info, data = info_of(e), data_of(result)
    if name_of(e) != "tool.call" or info.tag is None or "result" not in data:
        return
    shape, lookup = info.catalog.entry(f"tool/{info.tag}")["output"], info.catalog.lookup
    # What a failed tool gives has another shape, and a test's own core may leave fields out.
    if any(misfit(shape, thaw(each).get("result"), lookup) for each in from_core):
        return
    if found := misfit(shape, data["result"], lookup, ("result",)):
        cause = f"the engine fails this call of {info.tag}, since {misfit_text(found)}"
        raise ResultError(cause, "give the tool's whole output, or return Deny(...)")


def default_result(e: Event) -> object:
    """The plainest result that is no refusal, with the event's own values where it shares keys."""
    info, data = info_of(e), data_of(e)
    catalog = info.catalog
    options = branches(catalog.event(info.pattern)["result"], catalog.lookup)
    odd = {*REFUSING_KEYS, "isError", "consumed", "unknown"}
    member = min(
        options, key=lambda o: (bool(odd & {*o.get("required", ())}), len(o.get("required", ())))
    )
    result = sample(member, catalog.lookup)
    if not isinstance(result, dict):
        return result
    if "result" in result and info.tag and catalog.tool_tag(info.pattern):
        result["result"] = sample(catalog.entry(f"tool/{info.tag}")["output"], catalog.lookup)
    return result | {key: data[key] for key in result if key in data}
