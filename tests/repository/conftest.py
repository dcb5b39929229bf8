from functools import cache

import pytest

from tests.repository.scene import Scene


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """The scene in each state, laid out once. A test that changes one must restore it."""
    folder = tmp_path_factory.mktemp("scenes")
    return cache(lambda state: Scene(folder, state))


@pytest.fixture
def clean(scenes):
    yield scenes("clean-feature")
    scenes("clean-feature").restore()


@pytest.fixture
def dirty(scenes):
    yield scenes("dirty-main")
    scenes("dirty-main").restore()
