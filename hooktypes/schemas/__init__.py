"""Reads JSON Schema, validates against it, and makes it from Python types. Private."""
