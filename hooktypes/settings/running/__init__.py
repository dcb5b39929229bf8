"""Running handlers and merging their answers, as the engine does."""
