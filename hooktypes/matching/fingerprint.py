"""A matcher as JSON that is the same in every process. Built mods store it: do not change it."""

import json

from hooktypes.matching import nodes


def fingerprint(node: nodes.Object) -> str:
    """Conditions are left out: the engine never sees them, so they may change after a build."""
    return _text(_spelt(node))


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _spelt(node: nodes.Node) -> object:
    if isinstance(node, nodes.Object):
        # A list that was made from a set has another order in each process.
        fields = node.fields.items()
        return {key: sorted(map(_spelt, field.options()), key=_text) for key, field in fields}
    if isinstance(node, nodes.Regex):
        return {"$regex": node.source, "$flags": node.flags}
    return {"$leaf": type(node).__name__} if isinstance(node, nodes.Leaf) else node.written()
