"""How the engine decides a `Bash(...)` rule. It follows much less of Bash than `Runs` does."""
