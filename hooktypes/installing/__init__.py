"""What `hooktypes install` writes: a module's settings entries, and their launcher."""
