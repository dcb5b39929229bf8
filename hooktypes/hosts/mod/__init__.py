"""Python mods: what `hooktypes build` writes, and the process that its plugin starts."""
