"""The host that the engine starts once for each event, as `hooktypes run`."""
