"""Finds the entries of a configuration that are silently dead. Nothing is ever run."""

from hooktypes.checking.rules.commands import check_commands
from hooktypes.checking.rules.handlers import check_disabled, check_duplicates, check_options
from hooktypes.checking.rules.matchers import check_matcher
from hooktypes.checking.rules.rules import check_retired_rules, check_rule, check_write_coverage
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration


def lint(configuration: Configuration) -> list[Finding]:
    """Return every finding, sorted by file and line."""
    handlers = configuration.handlers
    findings = {problem for source in configuration.sources for problem in source.problems}
    for group in {handler.group for handler in handlers}:
        findings.update(check_matcher(group))
    for handler in handlers:
        findings.update(check_rule(handler, configuration))
        findings.update(check_options(handler))
    findings.update(check_commands(configuration))
    findings.update(check_write_coverage(handlers))
    findings.update(check_retired_rules(handlers))
    findings.update(check_duplicates(configuration))
    findings.update(check_disabled(configuration))
    return sorted(findings)
