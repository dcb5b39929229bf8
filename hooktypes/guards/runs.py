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

SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")


class Runs(CallMatcher):
    """Matches shell text that runs a command on any branch, however it is quoted or wrapped.

    `Runs("git push -f|--force")` names the program, its operands in order, and options that may
    stand anywhere. With `computed=True`, words that are known only at run time match too. Raises
    MatcherError for a malformed spec.
    """

    tools = SHELL_TOOLS
    argument = "command"
    _spec: Spec
    _computed: bool

    def __init__(self, spec: str, *, computed: bool = False) -> None:
        put(self, "_spec", _parsed(spec))
        put(self, "_computed", bool(computed))

    def rules_out(self, call: Call) -> bool:
        text = call.arguments.get("command")
        return isinstance(text, str) and self._spec.cannot_be_in(text, self._computed)

    def judge_call(self, call: Call) -> Verdict:
        text = call.arguments.get("command")
        if not isinstance(text, str):
            return Verdict(False, "no command")
        # The reader is slow to load, and most calls are ruled out without it.
        from hooktypes.guards.commands import runs

        return runs(self._spec, text, computed=self._computed, powershell=call.tool == "PowerShell")

    def approving(self) -> RunsOnly:
        return RunsOnly(self._spec.text)

    def wanted(self) -> str:
        return f"a command that fits {self._spec.text!r}"

    def _key(self) -> tuple[object, ...]:
        return self._spec.text, self._computed

    def __repr__(self) -> str:
        return f"Runs({self._spec.text!r}{', computed=True' if self._computed else ''})"

    def __reduce__(self) -> tuple[object, ...]:
        return _runs, self._key()


class RunsOnly(CallMatcher):
    """Matches shell text in which every command fits one of the specs, for allow-lists.

    Text that cannot be read for certain, or that writes a file by redirection, does not match.
    Raises MatcherError for a malformed spec.
    """

    tools = SHELL_TOOLS
    argument = "command"
    leaning = LEANS_NO
    _specs: tuple[Spec, ...]

    def __init__(self, *specs: str) -> None:
        if not specs:
            fix = 'list the commands to allow, as in RunsOnly("ls", "git status")'
            raise MatcherError("bad-spec", "RunsOnly has no spec", fix=fix)
        put(self, "_specs", tuple(map(_parsed, specs)))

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

        return runs_only(self._specs, text)

    def rules_out(self, call: Call) -> bool:
        text = call.arguments.get("command")
        return isinstance(text, str) and all(each.cannot_be_in(text, False) for each in self._specs)

    def approving(self) -> RunsOnly:
        return self

    def wanted(self) -> str:
        return "only commands that fit " + " or ".join(repr(spec.text) for spec in self._specs)

    def _key(self) -> tuple[object, ...]:
        return tuple(spec.text for spec in self._specs)


def _parsed(spec: str) -> Spec:
    try:
        return Spec(spec)
    except BadSpec as error:
        cause, fix = error.args
        raise MatcherError("bad-spec", cause, fix=fix) from None


def _runs(spec: str, computed: bool) -> Runs:
    return Runs(spec, computed=computed)
