"""What a text would do to a git repository."""
