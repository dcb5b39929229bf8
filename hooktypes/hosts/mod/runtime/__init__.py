"""The part of a mod that runs beside the engine."""
