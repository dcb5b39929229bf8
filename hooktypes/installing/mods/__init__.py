"""What `hooktypes build` writes: a plugin folder that can be shared."""
