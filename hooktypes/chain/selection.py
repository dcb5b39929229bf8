"""TEMPORARY: import from `clauses` and `dead_matchers`."""

from hooktypes.chain.clauses import Clause, clauses
from hooktypes.chain.dead_matchers import members, refuse_if_dead

__all__ = ["Clause", "clauses", "members", "refuse_if_dead"]
