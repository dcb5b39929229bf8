"""The one table of rules, and of the functions that look for them.

To add a rule, write a subclass of `Rule` in a file of `settings/`, `scripts/` or `modules/`, and
beneath it a function under `@check`. Files in those folders are found by themselves. `--explain`,
SARIF, `--ignore`, the reference page and the test of the examples all read this table.
"""

import importlib
import inspect
import json
import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from hooktypes.analysis.scripts.runs import Run
from hooktypes.chain.places import split_place
from hooktypes.settings.findings import Finding, Severity, Splice
from hooktypes.settings.model import BaseHandler

_Subject = TypeVar("_Subject")
_Check = Callable[[_Subject], Iterable[Finding]]

_rules: dict[str, type["Rule"]] = {}
_checks: dict[type, list[_Check[Any]]] = {}


class Rule:
    """A subclass is one kind of finding. An instance is a case of it, still without its place.

    The first paragraph of the subclass's docstring is its summary, and the whole is its help.
    """

    code: ClassVar[str]
    severities: ClassVar[str]
    # A project's files by their paths. `right` holds those that change.
    wrong: ClassVar[dict[str, str]]
    right: ClassVar[dict[str, str]]
    # Findings that set this have one cause, though their messages name different things.
    has_one_cause: bool = False
    # Whether they are also merged in the formats for programs, which otherwise list each place.
    is_reported_once: ClassVar[bool] = False

    def __init_subclass__(
        cls, code: str, severity: Severity | Literal["error or warning"] = "error"
    ) -> None:
        if code in _rules:
            raise TypeError(f"{code} is the code of {_rules[code].__name__}; take the next one")
        cls.code, cls.severities = code, severity
        _rules[code] = cls

    def __init__(
        self,
        message: str,
        fix: str,
        severity: Severity | None = None,
        splices: Iterable[Splice] = (),
    ) -> None:
        """`splices` are what `--fix` changes. Give them only where the change is certain."""
        self.message, self.fix, self.splices = message, fix, tuple(splices)
        self.severity: Severity = severity or (
            "warning" if self.severities == "warning" else "error"
        )

    @classmethod
    def help(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or cls.__name__)

    @classmethod
    def summary(cls) -> str:
        return " ".join(cls.help().partition("\n\n")[0].split())

    def at(self, file: Path, line: int) -> Finding:
        cause = self.code if self.has_one_cause else ""
        return Finding(
            file, line, self.code, self.severity, self.message, self.fix, self.splices, cause
        )

    def at_place(self, place: str) -> Finding:
        """`place` is a `file:line`."""
        file, line = split_place(place)
        return self.at(Path(file), line)

    def at_key(self, handler: BaseHandler, key: str) -> Finding:
        return self.at(handler.file, handler.line_of(key))

    def in_code(self, run: Run, line: int) -> Finding:
        """Place it at a line of a handler's code. A fix for a JSON file is escaped to fit there."""
        file, line = run.place(line)
        fix = self.fix
        if file.suffix == ".json":
            fix = re.sub(
                r"`[^`]*`", lambda code: json.dumps(code[0], ensure_ascii=False)[1:-1], fix
            )
        return replace(self.at(file, line), fix=fix)


def check(subject: type[_Subject]) -> Callable[[_Check[_Subject]], _Check[_Subject]]:
    """Has the decorated function called with each thing of this class that `check` meets."""

    def register(function: _Check[_Subject]) -> _Check[_Subject]:
        _checks.setdefault(subject, []).append(function)
        return function

    return register


def findings_in(subjects: Iterable[object], folder: str) -> list[Finding]:
    """What the checks find in `subjects`. Those of `folder` are imported first."""
    _import_rules(folder)
    return [
        finding
        for subject in subjects
        for function in _checks_of(type(subject))
        for finding in function(subject)
    ]


def _checks_of(cls: type) -> list[_Check[Any]]:
    return [function for base in reversed(cls.__mro__) for function in _checks.get(base, ())]


def all_rules() -> dict[str, type[Rule]]:
    """Every rule, in the order of the codes."""
    for folder in ("modules", "settings", "scripts"):
        _import_rules(folder)
    return dict(sorted(_rules.items()))


def rule_of(finding: Finding) -> type[Rule]:
    return _rules.get(finding.code) or all_rules()[finding.code]


@cache
def _import_rules(folder: str) -> None:
    """One folder at a time, since most projects have no hooks module and need no scanner."""
    package = importlib.import_module(f"{__package__}.{folder}")
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
