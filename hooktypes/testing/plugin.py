"""The pytest plugin: the `hooks` fixture, and each dispatch's account under a failed test."""

from collections.abc import Generator

import pytest

from hooktypes.testing.kit import Hooks, accounts


@pytest.fixture
def hooks() -> Generator[Hooks, None, None]:
    """A fresh chain with a manual clock: `hooks.load(file).dispatch(event(Bash, command="ls"))`."""
    kit = Hooks()
    yield kit
    kit.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    accounts.clear()
    try:
        yield
    except BaseException:
        for number, account in enumerate(accounts, 1):
            item.add_report_section("call", f"hooktypes dispatch {number}", account)
        raise
