import json

from hooktypes import KeptMembers, Narrowed
from tests.conformance import revive, rows


def canonical(schema):
    """The order within `anyOf` and `required` means nothing."""
    if not isinstance(schema, dict):
        return schema
    ordered = {key: canonical(value) for key, value in schema.items()}
    for key in ordered.keys() & {"anyOf", "required"}:
        ordered[key] = sorted(json.dumps(canonical(one), sort_keys=True) for one in schema[key])
    return ordered


def test_recorded_narrowings():
    wrong = []
    for row in rows("narrowing"):
        for case in row["cases"]:
            matcher = revive(case["matcher"])
            for member, expected in zip(row["members"], case["narrowed"], strict=True):
                found = Narrowed(member, matcher).schema
                if canonical(found) != canonical(expected):
                    wrong.append((member, matcher, expected, found))
            kept = [m for m, n in zip(row["members"], case["narrowed"], strict=True) if n]
            assert list(KeptMembers({"anyOf": row["members"]}, matcher)) == kept
    assert wrong == []
