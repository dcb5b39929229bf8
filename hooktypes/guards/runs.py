"""`Runs` and `RunsOnly`: matchers for the commands that shell text runs."""

from __future__ import annotations

from hooktypes.guards.tool_calls import Call, CallMatcher
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import put
from hooktypes.matching.verdict import LEANS_NO, Verdict
from hooktypes.shell import BadSpec, Spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.matching.verdict import Degree

    Unless = str | list[str] | tuple[str, ...]

SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")


class Runs(CallMatcher):
    """Matches shell text that runs a command on any branch, however it is quoted or wrapped.

    `Runs("git push -f|--force")` names the program, its operands in order, and options that may
    stand anywhere. With `computed=True`, words that are known only at run time match too.
    `unless` holds the words of a spec, or a list of such, that exempt a command. Raises
    MatcherError for a malformed spec.
    """

    tools = SHELL_TOOLS
    argument = "command"
    spec: Spec
    _computed: bool

    def __init__(self, spec: str, *, computed: bool = False, unless: Unless = ()) -> None:
        put(self, "spec", _parsed(spec, unless))
        put(self, "_computed", bool(computed))

    def rules_out(self, call: Call) -> bool:
        text = call.arguments.get("command")
        return isinstance(text, str) and self.spec.cannot_be_in(text, self._computed)

    def judge_call(self, call: Call) -> Verdict:
        text = call.arguments.get("command")
        if not isinstance(text, str):
            return Verdict(False, "no command")
        # The reader is slow to load, and most calls are ruled out without it.
        from hooktypes.guards.commands import runs

        return runs(self.spec, call, self._computed)

    def approving(self) -> RunsOnly:
        return RunsOnly(self.spec.text, unless=self.spec.unless)

    def wanted(self) -> str:
        return f"a command that fits {self.spec.text!r}{_without(self.spec)}"

    def _key(self) -> tuple[object, ...]:
        return self.spec.text, self._computed, self.spec.unless

    def __repr__(self) -> str:
        computed = ", computed=True" if self._computed else ""
        return f"Runs({self.spec.text!r}{computed}{_unless_argument(self.spec)})"

    def __reduce__(self) -> tuple[object, ...]:
        return _runs, self._key()


class RunsOnly(CallMatcher):
    """Matches shell text in which every command fits one of the specs, for allow-lists.

    A word known only at run time, a redirection to a file, and an option that writes or runs
    something do not fit, unless a spec names that option. Nor does a command with the words of
    `unless`. Raises MatcherError for a malformed spec.
    """

    tools = SHELL_TOOLS
    argument = "command"
    leaning = LEANS_NO
    _specs: tuple[Spec, ...]

    def __init__(self, *specs: str, unless: Unless = ()) -> None:
        if not specs:
            fix = 'list the commands to allow, as in RunsOnly("ls", "git status")'
            raise MatcherError("bad-spec", "RunsOnly has no spec", fix=fix)
        put(self, "_specs", tuple(_parsed(each, unless) for each in specs))

    def test(self, value: object, root: object) -> Degree:
        """A list never matches, since one allowed element would vouch for the others."""
        return self.test_one(value, root)

    def judge_call(self, call: Call) -> Verdict:
        text = call.arguments.get("command")
        if not isinstance(text, str):
            return Verdict(False, "no command")
        if call.tool == "PowerShell":
            return Verdict(False, "PowerShell, which is not parsed")
        from hooktypes.guards.commands import runs_only

        return runs_only(self._specs, call)

    def rules_out(self, call: Call) -> bool:
        text = call.arguments.get("command")
        return isinstance(text, str) and all(each.cannot_be_in(text, False) for each in self._specs)

    def approving(self) -> RunsOnly:
        return self

    def wanted(self) -> str:
        specs = " or ".join(repr(spec.text) for spec in self._specs)
        return f"only commands that fit {specs}{_without(self._specs[0])}"

    def _key(self) -> tuple[object, ...]:
        return tuple(spec.text for spec in self._specs), self._specs[0].unless

    def __repr__(self) -> str:
        specs = ", ".join(repr(spec.text) for spec in self._specs)
        return f"RunsOnly({specs}{_unless_argument(self._specs[0])})"

    def __reduce__(self) -> tuple[object, ...]:
        return _runs_only, self._key()


def _without(spec: Spec) -> str:
    return ", without " + " or ".join(map(repr, spec.unless)) if spec.unless else ""


def _unless_argument(spec: Spec) -> str:
    if not spec.unless:
        return ""
    return f", unless={list(spec.unless) if spec.unless[1:] else spec.unless[0]!r}"


def _parsed(spec: str, unless: Unless) -> Spec:
    try:
        return Spec(spec, tuple(unless) if isinstance(unless, list | tuple) else (unless,))
    except BadSpec as error:
        cause, fix = error.args
        raise MatcherError("bad-spec", cause, fix=fix) from None


def _runs(spec: str, computed: bool, unless: Unless) -> Runs:
    return Runs(spec, computed=computed, unless=unless)


def _runs_only(specs: tuple[str, ...], unless: Unless) -> RunsOnly:
    return RunsOnly(*specs, unless=unless)
