"""The records that registration leaves behind: a plugin and its hooks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal

    from hooktypes.catalog import Catalog
    from hooktypes.chain.selection import Clause

    # "chain" is `(api, e, next)`. The others are the short forms, named as users write them.
    Form = Literal["chain", "deny", "ask", "allow", "guard", "observe", "background"]
    UserFunction = Callable[..., Any]

TIERS = ("prepend", "user", "append", "builtin", "core")


class Plugin:
    """The hooks that one `register` function added."""

    def __init__(self, name: str, tier: str, root: str | None = None) -> None:
        self.name, self.tier, self.root = name, tier, root
        self.hooks: list[Hook] = []
        # The places of calls to `on` whose result was never given a function or a rule.
        self.unapplied: list[Any] = []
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
        # The text of a `.deny` or `.ask` rule.
        self.reason: str | None = None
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

    def __repr__(self) -> str:
        return f"<hook {self.name} of plugin {self.plugin.name} at {self.place}>"

    def __getattr__(self, name: str) -> Any:
        renamed = {"hook": "function", "_handler": "catch_handler", "_runs": "run"}
        if name == "_catches":
            return self.catch
        return object.__getattribute__(self, renamed.get(name, name.removeprefix("_")))
