"""The processes in which `hooktypes serve` runs a module."""
