"""Gives the arguments of a call to the parameters of a function."""

from hooktypes.analysis.hooks.annotations import names_api
from hooktypes.analysis.hooks.containers import fill
from hooktypes.analysis.hooks.heap import Heap
from hooktypes.analysis.hooks.source import parameters
from hooktypes.analysis.hooks.values import API, UNKNOWN, Arguments, Frame, Site, Values, merged


def bind(heap: Heap, frame: Frame, given: Arguments, defaults: dict[object, Values]) -> Values:
    """Adds the arguments to the frame's parameters, and gives what it has returned so far."""
    signature, by_position = frame.node.args, parameters(frame.node)
    positional = dict(zip(by_position, given.positional, strict=False))
    keywords = dict(given.keywords)
    for each in (*by_position, *signature.kwonlyargs):
        values = positional.get(each, keywords.pop(each.arg, None))
        if values is None:
            values = given.spread | defaults.get(each.arg, set())
        # Where the caller cannot be read, as with a timer's callback, the name has to tell.
        is_called_api = each.arg == "api" and not each.annotation and each not in positional
        if UNKNOWN in values and (is_called_api or names_api(each)):
            values = values | {API}
        heap.add(frame.variables, each.arg, values)
    extra = given.positional[len(by_position) :]
    for rest, cls, arguments in (
        (signature.vararg, tuple, Arguments(extra, spread=given.spread)),
        (signature.kwarg, dict, Arguments((), keywords, given.spread)),
    ):
        if rest:
            made = fill(heap, Site(frame, rest).made(cls), arguments)
            heap.add(frame.variables, rest.arg, made)
    return merged(frame.returned.values())
