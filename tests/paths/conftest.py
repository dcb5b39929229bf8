from tests.shell.conftest import project

__all__ = ["project"]
