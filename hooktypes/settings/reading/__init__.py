"""From files on disk to the configuration model."""
