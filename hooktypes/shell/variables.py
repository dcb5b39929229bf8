"""What each variable may hold at a point in the text, over all branches that lead there."""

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
STDIN = "/dev/fd/0"


class Variables:
    """A stack of changes. Each branch writes to its own layer, which its caller merges or drops."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._layers: list[Changes] = [{}]
        # The variables that `declare -n` made stand for others.
        self.references: dict[str, str] = {}

    def possible(self, name: str) -> tuple[Value, ...]:
        name = self.references.get(name, name)
        for layer in reversed(self._layers):
            if name in layer:
                return layer[name]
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

    def merge(self, branches: Sequence[Changes]) -> None:
        """Continues after exactly one of `branches` has run."""
        assigned: dict[str, list[tuple[Value, ...]]] = {}
        for branch in branches:
            for name, values in branch.items():
                assigned.setdefault(name, []).append(values)
        for name, each in assigned.items():
            if len(each) < len(branches):
                each.insert(0, self.possible(name))
            self._budget.spend(len(each) // 4)
            self.set(name, *_limited([value for values in each for value in values]))

    def combinations(self, names: Iterable[str]) -> list[Changes]:
        """The ways to give each of `names` one value. Every value is in at least one of them."""
        open_ = {name: values for name in names if len(values := self.possible(name)) > 1}
        sizes = list(map(len, open_.values()))
        if prod(sizes) <= MAX_COMBINATIONS:
            choices = list(product(*open_.values()))
        else:
            choices = [tuple(v[i % len(v)] for v in open_.values()) for i in range(max(sizes))]
        return [
            {name: (value,) for name, value in zip(open_, choice, strict=True)}
            for choice in choices
        ]


def _limited(values: list[Value]) -> list[Value]:
    """Each `if` may double the values, so beyond a limit the middle ones count as unknown."""
    distinct = list(dict.fromkeys(values))
    if len(distinct) <= MAX_VALUES:
        return distinct
    half = MAX_VALUES // 2
    return list(dict.fromkeys([*distinct[: half - 1], UNKNOWN_VALUE, *distinct[-half:]]))
