"""What the engine makes of the handlers' output."""
