from hooktypes.chain.budgets import Budgets
from hooktypes.hosts.classic.needs import EntryRequirement
from hooktypes.installing.slots import slots_for


def need(hook, event="PreToolUse", fails_closed=True, **fields):
    return EntryRequirement(hook, "guard.py:1", event, True, fails_closed, **fields)


def test_the_timeout_has_room_for_each_hook_and_its_catch_handler():
    [slot] = slots_for([need("slow", "Stop", budget_ms=100_000), need("usual", "Stop")])
    assert slot.timeout(Budgets(hook_ms=10_000, catch_ms=7_000)) == (100 + 7) + (10 + 7) + 30
