"""A project of random unions and matchers, in which the runtime says what a checker may not claim.

Wherever a value really goes, into the `if` or the `else`, a line hands it to a function that takes
every type but its own. A checker that accepts the line has ruled that value out, which is unsound.
"""

import itertools
import random
import runpy
from dataclasses import dataclass

from hooktypes import Matcher, MatcherError

UNIONS, MATCHERS = 9, 10
PETS = ("Cat", "Dog")
HEAD = """\
from dataclasses import dataclass
from typing import Literal, TypedDict
@dataclass
class Cat:
    kind: Literal["Cat"] = "Cat"
@dataclass
class Dog:
    kind: Literal["Dog"] = "Dog"
def only_cat(pet: Cat) -> None: ...
def only_dog(pet: Dog) -> None: ...
"""


@dataclass
class Member:
    name: str
    tags: list
    pets: list
    is_dict: bool

    def source(self):
        head = f"class {self.name}(TypedDict)" if self.is_dict else f"@dataclass\nclass {self.name}"
        # Its own key keeps a TypedDict from passing for another.
        fields = [f"tag: Literal{self.tags}", f"pet: {' | '.join(self.pets)}", "size: int"]
        return "\n    ".join([f"{head}:", *fields, f"is_{self.name}: bool"]) + "\n"

    def values(self, names):
        for tag, pet, size in itertools.product(self.tags, self.pets, (1, 2)):
            own = {f"is_{self.name}": True}
            yield pet, names[self.name](tag=tag, pet=names[pet](), size=size, **own)


def some(rng, choices):
    return sorted(rng.sample(choices, rng.choice((1, 1, 2))))


def tags_of(union):
    return [f"{letter}{union}" for letter in "abcd"]


def random_member(rng, union, place):
    # In every other union, each member has one tag of its own.
    tags = some(rng, tags_of(union)) if union % 2 else [tags_of(union)[place]]
    return Member(f"M{union}_{place}", tags, some(rng, PETS), is_dict=union % 3 == 2)


def random_mapping(rng, union):
    tags, pets = sorted(rng.sample(tags_of(union), rng.choice((1, 2, 2)))), some(rng, PETS)
    parts = {
        "tag": rng.choice([tags, tags, tags[0]]),
        "pet": {"kind": rng.choice([pets, pets[0]])},
        "size": 1,
    }
    keys = rng.choice([["tag"], ["tag"], ["tag"], ["pet"], ["tag", "pet"], ["tag", "size"]])
    return {key: parts[key] for key in keys}


def shortened(mapping):
    """A matcher that `hooktypes stubs` never sees, and that has the type of one that it does."""
    return {key: each[:1] if isinstance(each, list) else each for key, each in mapping.items()}


def probes(label, spelt, matcher, members, names):
    """A function for each branch, with a line that must be an error for each type in it."""
    union = " | ".join(member.name for member in members)
    pet_of = 'x["pet"]' if members[0].is_dict else "x.pet"
    for branch, test in ((True, "if"), (False, "if not")):
        lines = {
            line
            for member in members
            for pet, value in member.values(names)
            if matcher.matches(value) is branch
            for line in (
                f"all_but_{member.name}(x)",
                f"only_{'dog' if pet == 'Cat' else 'cat'}({pet_of})",
            )
        }
        if lines:
            yield f"def {label}_{branch}(x: {union}) -> None:\n    {test} {spelt}.matches(x):"
            yield from (f"        {line}  # error" for line in sorted(lines))


def write_soundness_project(folder):
    rng, file = random.Random(17), folder / "hooks.py"
    unions = [[random_member(rng, u, m) for m in range(3)] for u in range(UNIONS)]
    types = HEAD + "".join(member.source() for members in unions for member in members)
    file.write_text(types)
    names, lines = runpy.run_path(str(file)), []
    for u, members in enumerate(unions):
        union = " | ".join(member.name for member in members)
        for member in members:
            others = " | ".join(each.name for each in members if each is not member)
            lines.append(f"def all_but_{member.name}(x: {others}) -> None: ...")
        for m in range(MATCHERS):
            mapping, name = random_mapping(rng, u), f"m{u}_{m}"
            try:
                seen, unseen = (
                    Matcher(each, of=eval(union, names)) for each in (mapping, shortened(mapping))
                )
            except MatcherError:
                continue  # It, or one of its alternatives, can never match.
            spellings = (f"Matcher({mapping}, of={union})", f"Matcher[{union}]({mapping})")
            lines += [f"{name} = {spellings[m % 2]}", *probes(name, name, seen, members, names)]
            if unseen != seen:
                spelt = f"Matcher({shortened(mapping)}, of={union})"
                lines += probes(f"un{name}", spelt, unseen, members, names)
    assert sum(line.endswith("# error") for line in lines) > 200
    file.write_text("\n".join(["from _hooks import Matcher", types, *lines]) + "\n")
