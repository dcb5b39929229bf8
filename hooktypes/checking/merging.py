"""One cause that repeats becomes one finding, with all its places."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from hooktypes.settings.findings import Finding


def merged(findings: Iterable[Finding], is_merged: Callable[[Finding], bool]) -> list[Finding]:
    """The first finding of each cause stands for the rest. Others merge only on the same line."""
    by_cause: dict[object, list[Finding]] = {}
    for each in findings:
        key: object = (each.file, each.line, each.text)
        if is_merged(each):
            key = each.cause or each.text
        by_cause.setdefault((each.code, each.severity, key), []).append(each)
    return [
        replace(
            same[0],
            also=tuple(dict.fromkeys((each.file, each.line) for each in same))[1:],
            splices=tuple(splice for each in same for splice in each.splices),
        )
        for same in by_cause.values()
    ]
