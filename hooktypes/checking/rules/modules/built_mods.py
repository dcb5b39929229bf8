"""Modules that no longer agree with the mod that was built around them."""

from collections.abc import Iterator

from hooktypes.checking.rules.modules.loading import Loading
from hooktypes.checking.rules.registry import check
from hooktypes.checking.rules.settings.built_mods import StaleMod
from hooktypes.loading import LoadError
from hooktypes.settings.findings import Finding
from hooktypes.settings.reading.plugins import plugin_around


@check(Loading)
def _stale(loading: Loading) -> Iterator[Finding]:
    if (root := plugin_around(loading.file)) is None:
        return
    # These need all of `build`, which is slow to import, and most modules are in no plugin.
    from hooktypes.hosts.mod.record import BUILD_AGAIN, FORMAT, whole_record
    from hooktypes.installing.mods.staleness import fault_against_source

    try:
        record = whole_record(root)
    except LoadError:
        return  # It is no mod, or it is reported as a damaged one.
    is_its_module = record["format"] == FORMAT and root / record["module"] == loading.file
    if is_its_module and (fault := fault_against_source(root, record)):
        found = StaleMod(fault.cause, fault.fix or BUILD_AGAIN)
        yield found.at_place(fault.place or str(loading.file))
