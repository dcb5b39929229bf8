import asyncio
import warnings

import pytest

from hooktypes.hosts import CallbackError, LoadError, SdkRegistry, sdk_hooks
from tests.workspace import GUARD, call, denial


def run(callback, event="PreToolUse", **group):
    registry = SdkRegistry({event: [{"hooks": [callback], **group}]})
    return asyncio.run(registry.run("hook_0", {"hook_event_name": event}, "toolu_1"))


def test_a_module_through_the_registry(work):
    registry = SdkRegistry(sdk_hooks(work.write("guard.py", GUARD)))
    group = {"matcher": "Bash", "hookCallbackIds": ["hook_0"], "onFailure": "block"}
    for_skills = group | {"matcher": None}
    config = {"PreToolUse": [group], "PreSkillShellCommand": [for_skills]}
    assert registry.to_initialize_config() == config
    answer = asyncio.run(registry.run("hook_0", call(command="git push --force")))
    assert denial(answer) == "no force pushes"


def test_the_sdk_host_refuses_what_it_cannot_serve():
    with pytest.raises(LoadError, match=r"Agent SDK host cannot serve 'classic\.SessionEnd'"):
        sdk_hooks(lambda on: on("classic.SessionEnd", lambda api, e, next: next(e)))
    with pytest.raises(LoadError, match=r"cannot serve api\.model\.complete"):
        sdk_hooks(lambda on: on("classic.Stop", lambda api, e, next: api.model.complete()))


def test_ids_go_by_event_name_then_group_then_callback():
    def says(text):
        return lambda payload, tool_use_id, context: {"systemMessage": text + tool_use_id}

    registry = SdkRegistry(
        {
            "Stop": [{"hooks": [says("d")]}],
            "PreToolUse": [
                {"matcher": "Bash", "hooks": [says("a"), says("b")], "timeout": 5},
                {"hooks": [says("c")]},
            ],
        }
    )
    assert registry.to_initialize_config() == {
        "PreToolUse": [
            {"matcher": "Bash", "hookCallbackIds": ["hook_0", "hook_1"], "timeout": 5},
            {"matcher": None, "hookCallbackIds": ["hook_2"]},
        ],
        "Stop": [{"matcher": None, "hookCallbackIds": ["hook_3"]}],
    }
    answers = [asyncio.run(registry.run(id, {}, "!")) for id in registry.callback_ids]
    assert [answer["systemMessage"] for answer in answers] == ["a!", "b!", "c!", "d!"]


def test_outputs_and_errors():
    assert run(lambda *_: None) == {}
    assert run(lambda *_: {"continue_": False}) == {"continue": False}
    with pytest.raises(CallbackError, match="ZeroDivisionError"):
        run(lambda *_: 1 / 0)
    with pytest.raises(CallbackError, match="timed out"):
        run(lambda *_: asyncio.Event().wait(), timeout=0.01)
    with pytest.raises(CallbackError, match="'hook_9'"):
        asyncio.run(SdkRegistry({}).run("hook_9", {}))


def test_the_older_shape_is_translated_with_one_warning():
    def old(*_):
        return {"decision": "deny", "reason": "no"}

    registry = SdkRegistry({event: [{"hooks": [old]}] for event in ("PreToolUse", "Stop")})
    with warnings.catch_warnings(record=True, action="always") as caught:
        tool, stop = (asyncio.run(registry.run(id, {})) for id in registry.callback_ids)
    assert denial(tool) == "no"
    assert stop == {"decision": "block", "reason": "no"}
    assert len(caught) == 1


def test_no_answer_is_a_failure_where_failures_block():
    with pytest.raises(CallbackError, match="returned None"):
        run(lambda *_: None, on_failure="block")
    assert run(lambda *_: {}, on_failure="block") == {}


def test_an_async_register_that_is_still_waiting_loses_no_guard():
    async def register(on):
        await asyncio.sleep(0.01)
        on("classic.PreToolUse").deny("no")

    async def main():
        [matcher] = sdk_hooks(register)["PreToolUse"]
        assert (matcher.matcher, matcher.on_failure) == (None, "block")
        return await matcher.hooks[0](call(), None, None)

    assert denial(asyncio.run(main())) == "no"


@pytest.mark.parametrize(("late", "cause"), [(str, "adds no hook"), (int, "ValueError while")])
def test_an_async_register_that_goes_wrong_later_fails_every_call(late, cause):
    async def register(on):
        await asyncio.sleep(0.01)
        late("s3cret")

    async def main():
        [callback] = sdk_hooks(register)["PreToolUse"][0].hooks
        for _ in range(2):
            with pytest.raises(LoadError, match=cause) as caught:
                await callback(call(), None, None)
            assert "s3cret" not in str(caught.value)

    asyncio.run(main())
