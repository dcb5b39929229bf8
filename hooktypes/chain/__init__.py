"""Registration, `next`, budgets, traces and streams. Private: import from `hooktypes`."""
