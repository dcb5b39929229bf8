"""Matchers that judge a whole tool call: what it runs, and what it does."""
