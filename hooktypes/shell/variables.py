"""What each variable may hold at a point in the text, over all branches that lead there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from math import prod

from hooktypes.shell.limits import MAX_COMBINATIONS, MAX_VALUES, Budget
from hooktypes.shell.nodes import UNKNOWN

# The elements of an array. A plain variable has one, and an unset variable has none.
Value = tuple[str, ...]
# The values that some variables may have after a piece of text.
Changes = dict[str, tuple[Value, ...]]

UNSET: Value = ()
UNKNOWN_VALUE: Value = (UNKNOWN,)

# The rest of the shell's state branches as variables do, so it is kept under reserved names.
ARGUMENTS = "@"
FOLDER = "<folder>"
# Where the last `cd` leads if it succeeds.
ENTERED = "<entered folder>"
# Before the path of a folder that the text makes.
MADE = "<made folder> "
STDIN = "/dev/fd/0"
# After the name of an array, the element that an unknown index picks.
ANY_ELEMENT = "[?]"


class Variables:
    """A stack of changes. Each branch writes to its own layer, which its caller merges or drops."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._layers: list[Changes] = [{}]
        # The variables that `declare -n` made stand for others.
        self.references: dict[str, str] = {}
        # The names that were given an array. In zsh a subscript of any other picks a character.
        self.arrays = {ARGUMENTS}

    def possible(self, name: str) -> tuple[Value, ...]:
        name = self.references.get(name, name)
        for layer in reversed(self._layers):
            if name in layer:
                return layer[name]
        if name.endswith(ANY_ELEMENT):
            arrays = self.possible(name.removesuffix(ANY_ELEMENT))
            elements = [(element,) for array in arrays for element in array]
            self._budget.spend(len(elements) // 10)
            return tuple(dict.fromkeys([UNKNOWN_VALUE, *elements]))
        return (UNKNOWN_VALUE,)

    def value(self, name: str) -> Value:
        """The value, if there is only one that it can be."""
        first, *others = self.possible(name)
        return UNKNOWN_VALUE if others else first

    def text(self, name: str) -> str:
        return "".join(self.value(name)[:1])

    def is_known(self, name: str) -> bool:
        return self.possible(name) != (UNKNOWN_VALUE,)

    def set(self, name: str, *values: Value) -> None:
        self._layers[-1][self.references.get(name, name)] = values

    def update(self, changes: Changes) -> None:
        self._layers[-1].update(changes)

    @contextmanager
    def layer(self) -> Iterator[Changes]:
        """Collects the changes made inside the block, and undoes them after it."""
        self._layers.append({})
        try:
            yield self._layers[-1]
        finally:
            self._layers.pop()

    @property
    def depth(self) -> int:
        return len(self._layers)

    def changes_above(self, depth: int) -> Changes:
        changes = {name: values for layer in self._layers[depth:] for name, values in layer.items()}
        self._budget.spend(len(changes) // 10)
        return changes

    def below(self, depth: int, names: Iterable[str]) -> Changes:
        """What `names` could be before the layers above `depth` changed them."""
        outer = Variables(self._budget)
        outer._layers = self._layers[:depth]
        return {name: outer.possible(name) for name in names}

    def merge(self, branches: Sequence[Changes]) -> None:
        """Continues after exactly one of `branches` has run."""
        assigned: dict[str, list[tuple[Value, ...]]] = {}
        for branch in branches:
            for name, values in branch.items():
                assigned.setdefault(name, []).append(values)
        for name, each in assigned.items():
            if len(each) < len(branches):
                each.insert(0, self.possible(name))
            self._budget.spend(sum(map(len, each)) // 10)
            distinct = list(dict.fromkeys(value for values in each for value in values))
            # Each `if` may double the values. A long list that is only handed on stays whole.
            if len(distinct) > max(MAX_VALUES, len(each), 2 + max(map(len, each))):
                bound = f"a variable may have more than {MAX_VALUES} values"
                half = MAX_VALUES // 2
                distinct[half - 1 : -half] = [(self._budget.leave_out(bound),)]
            self.set(name, *distinct)

    def leave_out_changes(self, before: Changes, after: Changes, bound: str) -> None:
        """Stops following the variables that are still changing."""
        for name, values in after.items():
            if not _adds_nothing(name, values, before.get(name, ())):
                self.set(name, (self._budget.leave_out(bound),))

    def combinations(self, names: Iterable[str]) -> list[Changes]:
        """The ways to give each of `names` one value. Every value is in at least one of them."""
        open_ = {name: values for name in names if len(values := self.possible(name)) > 1}
        sizes = list(map(len, open_.values()))
        if prod(sizes) <= max(MAX_COMBINATIONS, 4 * max(sizes, default=0)):
            choices = list(product(*open_.values()))
        else:
            choices = [tuple(v[i % len(v)] for v in open_.values()) for i in range(max(sizes))]
            bound = f"the variables of a command have more than {MAX_COMBINATIONS} combinations"
            choices.append(((self._budget.leave_out(bound),),) * len(sizes))
        return [
            {name: (value,) for name, value in zip(open_, choice, strict=True)}
            for choice in choices
        ]


def repeats(state: Changes, earlier: Changes) -> bool:
    """Whether a round that starts from `state` can only do what one from `earlier` did."""
    return all(_adds_nothing(name, values, earlier.get(name, ())) for name, values in state.items())


def _adds_nothing(name: str, values: Sequence[Value], earlier: Sequence[Value]) -> bool:
    """A list that only grows by words that it had, as in `all="$all $x"`, brings nothing new."""
    new = set(values).difference(earlier)
    if not new or name in (ARGUMENTS, FOLDER, ENTERED):
        return not new
    texts = tuple(filter(None, map(" ".join, earlier)))
    known = set(re.split(r"[\s,:;]+", " ".join(texts)))
    return all(
        (text.startswith(texts) or text.endswith(texts))
        and known.issuperset(re.findall(r"[^\s,:;]+", text))
        for text in map(" ".join, new)
    )
