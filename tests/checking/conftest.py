from tests.settings.conftest import home, load, project, settings

__all__ = ["home", "load", "project", "settings"]
