"""How the engine reads a shell command when it decides a `Bash(...)` rule."""
