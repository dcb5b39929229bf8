"""Writes a hooks module out as a plugin."""
