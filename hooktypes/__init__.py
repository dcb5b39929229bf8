"""Typed patterns, matchers and the hook chain for Claude Code hooks."""

# Each name is imported on first use: a command hook pays for every import on every event.
_HOMES = {
    "Allow": "events.results",
    "Api": "chain.api",
    "Ask": "events.results",
    "Atom": "state.atoms",
    "AtomMember": "state.atoms",
    "Block": "events.results",
    "Budgets": "chain.budgets",
    "Catalog": "catalog",
    "Caught": "chain.next",
    "Chain": "chain.chain",
    "ChangesBranch": "guards.repository",
    "Command": "guards.parsed",
    "Deny": "events.results",
    "Derived": "state.atoms",
    "Done": "chain.stream",
    "EngineError": "chain.api",
    "FileEffect": "guards.parsed",
    "Glob": "catalog.pattern",
    "HOOKS": "paths.sets",
    "HookStream": "chain.stream",
    "KeptMembers": "events.unions",
    "LosesWork": "guards.repository",
    "MatchedNames": "events.unions",
    "MatchedResult": "events.unions",
    "Matcher": "matching.matcher",
    "MatcherError": "matching.errors",
    "Narrowed": "events.unions",
    "Negation": "catalog.pattern",
    "Next": "chain.next",
    "OUTSIDE": "paths.sets",
    "On": "chain.registration",
    "Origin": "chain.values",
    "Pattern": "catalog.pattern",
    "PluginOptions": "chain.options",
    "Reads": "guards.touches",
    "Redirection": "shell.reading",
    "RegExp": "matching.regexp",
    "Registration": "chain.registration",
    "RegistrationError": "chain.registration",
    "Removes": "guards.touches",
    "Result": "events.results",
    "Runs": "guards.runs",
    "RunsOnly": "guards.runs",
    "SECRETS": "paths.sets",
    "StreamCaught": "chain.next",
    "StreamNext": "chain.next",
    "Touches": "guards.touches",
    "TraceEntry": "chain.values",
    "Unchecked": "matching.values",
    "Writes": "guards.touches",
    "derive": "state.atoms",
    "mcp_tool": "matching.mcp",
    "parse_commands": "guards.parsed",
    "read": "state.atoms",
    "to_wire": "events.frozen",
    "update": "state.atoms",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'hooktypes' has no attribute {name!r}")
    home = __import__(f"hooktypes.{_HOMES[name]}", fromlist=[name])
    value = globals()[name] = getattr(home, name)
    return value


def __dir__() -> list[str]:
    return __all__
