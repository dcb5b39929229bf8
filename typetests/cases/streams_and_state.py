from collections.abc import AsyncIterator
from typing import TypedDict, assert_type

from hooktypes import (
    Api,
    Atom,
    Chain,
    Derived,
    Done,
    On,
    StreamCaught,
    StreamNext,
    derive,
    read,
    update,
)
from hooktypes.events import ProcessSpawn, TurnStep
from hooktypes.events.pre_tool_use import Bash
from hooktypes.events.shapes import TurnStepTextChunk


class Last(TypedDict):
    command: str


count = Atom[int]("count", 0)
last = Atom[Last | None]("last", None, shape="1")
summary = derive((count, last), lambda n, seen: f"{n + 1} {seen}")
derive((count, last), lambda n, seen: n.upper())  # error


def register(on: On) -> None:
    @on(TurnStep).stream
    async def redact(api: Api, e: TurnStep, next: StreamNext[TurnStep]) -> TurnStep.Stream:
        stream = next(e)
        async for chunk in stream:
            assert_type(chunk, TurnStep.Chunk)
            yield chunk.with_(text="") if isinstance(chunk, TurnStepTextChunk) else chunk
        yield TurnStepTextChunk(index=0, text="!")
        yield Done(assert_type(await stream.result, TurnStep.Result))

    @redact.catch
    async def go_on(api: Api, e: TurnStep, next: StreamCaught[TurnStep]) -> TurnStep.Stream:
        async for chunk in next(e):
            yield chunk

    async def forward(api: Api, e: TurnStep, next: StreamNext[TurnStep]) -> AsyncIterator[TurnStep.Chunk]:
        async for chunk in next(e):
            yield chunk

    async def texts(api: Api, e: TurnStep, next: StreamNext[TurnStep]) -> AsyncIterator[str]:
        yield "text"

    on("turn.step").stream(forward)
    on("turn.step", forward)
    on(TurnStep, forward)
    on(TurnStep.where(model="m")).stream(forward)
    on(TurnStep).stream(texts)  # error
    on(ProcessSpawn).stream(forward)  # error


async def state(api: Api) -> None:
    assert_type(await read(api, count), int)
    assert_type(await read(api, last), Last | None)
    assert_type(summary, Derived[str])
    assert_type(await update(api, count, lambda n: n + 1), int)
    await update(api, last, lambda _: Last(command="ls"))
    await update(api, count, lambda n: "many")  # error
    await update(api, summary, lambda text: text)  # error
    Atom[int]("count", "zero")  # error


async def calls(api: Api, e: Bash) -> None:
    api.ui.log("hello", to="debug")
    await api.ui.toast("hello", {"timeoutMs": 5})
    api.ui.status(None)
    assert_type(await api.session.cwd(), str)
    assert_type((await api.command.register(name="x", description="y")).command, str)
    assert_type(await api.store.keys(), tuple[str, ...])
    reply = await api.model.complete({"model": "haiku", "prompt": "hi"})
    assert_type(reply.usage.input_tokens, int)
    await api.model.complete(model="haiku", prompt="hi")
    await api.model.fork(prompt="hi")
    await api.tool.call(tool="Bash", command="ls")
    await api.model.complete(model="haiku", promt="hi")  # error
    await api.command.register(name="x")  # error
    api.ui.lg("hello")  # error
    assert_type(await Chain().load(register).dispatch("classic.PreToolUse", e), Bash.Result)


def by_name(on: On) -> None:
    @on("process.spawn").stream
    async def spawned(api: Api, e: ProcessSpawn, next: StreamNext[ProcessSpawn]) -> ProcessSpawn.Stream:
        async for chunk in next(e):
            yield chunk

    on("turn.step").stream(spawned)  # error
