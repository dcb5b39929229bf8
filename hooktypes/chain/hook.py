"""The records that registration leaves behind: a plugin and its hooks."""

from __future__ import annotations

from functools import cached_property

from hooktypes.events.refusals import PRE_TOOL_USE, allowing, asking, can_refuse, refusal
from hooktypes.matching import nodes
from hooktypes.matching.verdict import LEANS_NO, LEANS_YES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal

    from hooktypes.catalog import Catalog
    from hooktypes.chain.budgets import Budgets
    from hooktypes.chain.clauses import Clause
    from hooktypes.matching.verdict import Degree

    # "chain" is `(api, e, next)`. The others are the short forms, named as users write them.
    Form = Literal["chain", "deny", "ask", "allow", "guard", "observe", "background"]
    UserFunction = Callable[..., Any]

SKILL_COMMAND = "classic.PreSkillShellCommand"
_SHELLS = {"Bash", "PowerShell"}
TIERS = ("prepend", "user", "append", "builtin", "core")


class Plugin:
    """The hooks that one `register` function added."""

    def __init__(self, name: str, tier: str, root: str | None = None) -> None:
        self.name, self.tier, self.root = name, tier, root
        self.hooks: list[Hook] = []
        # The places of calls to `on` whose result was never given a function or a rule.
        self.unapplied: list[str] = []
        # Where each pattern was hooked with no matcher. The engine allows that only once.
        self.bare_patterns: dict[str, str] = {}
        self.is_registering = True


class Hook:
    """One registered hook. Users hold a `Registration`, which is a view of this."""

    def __init__(
        self,
        plugin: Plugin,
        catalog: Catalog,
        clauses: list[Clause],
        place: str,
        function: UserFunction | None,
        form: Form = "chain",
    ) -> None:
        self.plugin, self.catalog, self.clauses, self.form = plugin, catalog, clauses, form
        # `file:line` of the call to `on`.
        self.place = place
        # The user's own functions. A rule such as `.deny(reason)` has none.
        self.function = function
        self.catch_handler: UserFunction | None = None
        # What is really called for each. The kit wraps them, to check their annotations.
        self.run = function
        self.catch: UserFunction | None = None
        self.streams = False
        # Whether the function of a short form takes `(api, e)`, and not just `(e)`.
        self.takes_api = False
        self.least_degree = _least_degree(form, clauses)
        # The text of a `.deny` or `.ask` rule. Without one, the rule says what it found.
        self.reason = ""
        self.refuses_on_failure = form in ("deny", "ask", "guard")
        self.refusal_reason: str | None = None
        # None stands for the host's usual budget.
        self.budget_ms: float | None = None
        # The patterns that `next.is_` has been asked about, so that each is read once.
        self.asked: dict[object, list[Clause]] = {}

    @property
    def name(self) -> str:
        """The function's name, or the form of a rule."""
        if self.function is None:
            return self.form
        return str(getattr(self.function, "__name__", type(self.function).__name__))

    @property
    def event_names(self) -> list[str]:
        """Every event that one of its patterns selects."""
        return list(dict.fromkeys(name for clause in self.clauses for name in clause.names()))

    @cached_property
    def shell_event(self) -> str | None:
        """The event on which it may refuse a Bash call, if any.

        The engine raises no such event for the shell command of a skill. It raises SKILL_COMMAND,
        and a hook that does not hear that one itself is then asked as if for a call.
        """
        if not self.refuses_on_failure and self.form != "chain":
            return None
        if any(clause.pattern.selects(SKILL_COMMAND) for clause in self.clauses):
            return None
        for name in (PRE_TOOL_USE, "tool.call", "tool.run"):
            for clause in (each for each in self.clauses if each.pattern.selects(name)):
                tools = clause.node.pinned_texts("tool")
                if tools is None or _SHELLS.intersection(tools):
                    return name
        return None

    def seconds(self, budgets: Budgets) -> float:
        """Its own budget, or else the usual one."""
        return (self.budget_ms or budgets.hook_ms) / 1000

    def rule_answer(self, event: str, reason: str = "") -> dict[str, object] | None:
        """What a rule answers on an event. None if the event has no such answer."""
        if self.form == "allow":
            return allowing(self.catalog, event)
        if self.form == "ask":
            return asking(self.catalog, event, reason)
        return refusal(self.catalog, event, reason) if can_refuse(self.catalog, event) else None

    def __repr__(self) -> str:
        return f"<hook {self.name} of plugin {self.plugin.name} at {self.place}>"


def _least_degree(form: Form, clauses: list[Clause]) -> Degree:
    """The weakest verdict on which a hook runs."""
    if form == "allow":
        return True
    if form in ("deny", "ask", "guard"):
        return LEANS_NO
    # Any other function may be a guard, so it runs on "cannot tell" too. But behind an allow-list
    # it may be an approval.
    leaves = (leaf for clause in clauses for leaf in nodes.walk(clause.node))
    has_allow_list = any(getattr(leaf, "leaning", None) == LEANS_NO for leaf in leaves)
    return LEANS_YES if has_allow_list else LEANS_NO
