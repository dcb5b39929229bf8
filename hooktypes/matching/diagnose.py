"""Says why a value does not fit a schema, or why a matcher can never match one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hooktypes.matching import nodes
from hooktypes.matching.errors import MatcherError, brief, spell_path
from hooktypes.matching.narrow import narrow_member
from hooktypes.matching.suggest import hint
from hooktypes.schemas.schema import branches, field, is_unknown, through_lists
from hooktypes.schemas.validate import MISSING

if TYPE_CHECKING:
    from hooktypes.matching.nodes import Node, Path
    from hooktypes.schemas.schema import Lookup, Schema
    from hooktypes.schemas.validate import Misfit

_NEWER = " If it is newer than the catalogue, wrap the value in Unchecked(...)."


def describe(options: list[Schema]) -> str:
    """The branches of a schema in words, such as "a string or None"."""
    words = list(dict.fromkeys(map(_word, options)))
    if len(words) > 8:
        words[6:] = [f"{len(words) - 6} others"]
    return " or ".join(words) or "left out here"


def _word(branch: Schema) -> str:
    if "const" in branch:
        return repr(branch["const"])
    if "pattern" in branch:
        return f"a string like /{branch['pattern']}/"
    kind = branch.get("type", "value")
    if kind == "array" and ("minItems" in branch or "maxItems" in branch):
        return f"a list of {branch.get('minItems', 0)} to {branch.get('maxItems', 'any')} items"
    return {"null": "None", "array": "a list"}.get(kind, f"a{'n' * (kind[0] in 'io')} {kind}")


def misfit_text(misfit: Misfit) -> str:
    """What `validate.misfit` found, as a sentence."""
    path, wanted, found = misfit
    actual = "it is missing" if found is MISSING else f"found {brief(found)}"
    return f"{spell_path(path) or 'the value'} must be {describe(wanted)}, but {actual}"


def declared_keys(members: list[Schema]) -> list[str]:
    """Every key that one of the objects declares."""
    pairs = (pair for member in members for pair in member.get("properties", {}).items())
    return list(dict.fromkeys(key for key, declared in pairs if declared is not False))


def never_matches(
    members: list[Schema], node: nodes.Object, lookup: Lookup, path: Path = (), advice: str = _NEWER
) -> MatcherError:
    """Why no member can match an object node. `advice` follows the nearest key or value."""
    # Keys that pick variants go first, so that the rest are judged against those variants.
    for key, wanted in sorted(node.fields.items(), key=lambda pair: not _is_tag(members, pair[0])):
        alone = nodes.Object({key: wanted})
        kept = [each for each in members if narrow_member(each, alone, lookup, len(path))]
        if not kept:
            return _impossible_key(members, key, wanted, lookup, (*path, key), advice)
        members = kept
    if node.conditions:
        fix = 'for either, join them with |. ~ keeps the event; for other events, write "!name"'
        return MatcherError("never-matches", "its parts exclude each other", path, fix=fix)
    return MatcherError("never-matches", "no variant has all of these keys", path)


def _is_tag(members: list[Schema], key: str) -> bool:
    """Whether every member has the key, and some member fixes its value."""
    schemas = [field(member, key) for member in members]
    return all(schemas) and any(isinstance(each, dict) and "const" in each for each in schemas)


def _impossible_key(
    members: list[Schema], key: str, wanted: Node, lookup: Lookup, path: Path, advice: str
) -> MatcherError:
    options = [branch for member in members for branch in branches(field(member, key), lookup)]
    if not options:
        fix = hint(key, declared_keys(members)) + advice
        return MatcherError("impossible-key", f"there is no key {key!r}", path, fix=fix)
    for _ in range(nodes.MAX_DEPTH):
        options = through_lists(options, lookup)
    leaf = wanted.options()[0]
    objects = [option for option in options if option.get("type") == "object" or is_unknown(option)]
    if isinstance(leaf, nodes.Object) and objects:
        return never_matches(objects, leaf, lookup, path, advice)
    names = [option["const"] for option in options if isinstance(option.get("const"), str)]
    value = leaf.written()
    fix = hint(value, names, most=0) + advice if names and isinstance(value, str) else ""
    cause = f"{brief(value)} can never match, since the value is {describe(options)}"
    return MatcherError("impossible-value", cause, path, fix=fix)
