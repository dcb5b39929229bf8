"""Python's side of one exchange with the bridge: a hook, its catch handler or a callback."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from functools import partial

from hooktypes.chain.api import Api
from hooktypes.chain.failure_policy import handler_answer, refusal_reason
from hooktypes.chain.failures import report
from hooktypes.chain.invoke import invoke, invoke_callback
from hooktypes.chain.invoke_stream import invoke_stream
from hooktypes.chain.link import Dispatch, HookFailed, Link
from hooktypes.chain.places import caller_place
from hooktypes.chain.signal import INTERRUPTED
from hooktypes.chain.stepping import in_background
from hooktypes.chain.stream import Chunks, Done
from hooktypes.chain.values import Failure, HookFailure, Origin
from hooktypes.events.classes import Event, make_event
from hooktypes.events.delivery import check_mod_result, check_rewrite, delivered
from hooktypes.events.frozen import data_of, to_wire
from hooktypes.events.results import Result
from hooktypes.hosts.isolation import WATCHDOG
from hooktypes.hosts.mod.runtime.channel import Channel, Message, reply_in
from hooktypes.hosts.mod.runtime.downstream import EngineDownstream
from hooktypes.hosts.mod.runtime.loaded import LoadedMod
from hooktypes.hosts.project_tools import ProjectTools
from hooktypes.matching.values import Unchecked
from hooktypes.sessions import session_root
from hooktypes.state import exact
from hooktypes.ui.callbacks import EVENTS, TIMER_CALLS

# The bridge serves a message with this id outside every dispatch.
_NO_EXCHANGE = 0


class Exchange:
    def __init__(self, channel: Channel, mod: LoadedMod, order: Message) -> None:
        self._channel, self._mod, self._order = channel, mod, order
        self._id: int = order["id"]
        self._link: Link | None = None
        self._is_aborted = False
        self._wants_more = asyncio.Event()
        self._failures: list[str] = []

    def abort(self) -> None:
        self._is_aborted = True
        if self._link is not None:
            self._link.controller.abort(INTERRUPTED)

    def want_more(self) -> None:
        self._wants_more.set()

    async def run(self) -> None:
        try:
            answer = await (self._press() if "press" in self._order else self._run_hook())
            if self._failures:
                answer["failure"] = "\n".join(self._failures)
            self._channel.send(self._id, **answer)
        except Exception as error:
            self._channel.send(
                self._id, error=type(error).__name__, failure=f"hooktypes failed: {error!r}"
            )
        finally:
            # Timers and tasks that the hook has left behind go on calling and failing.
            self._id = _NO_EXCHANGE

    async def _press(self) -> Message:
        handle, prop = self._order["press"], self._order["prop"]
        dispatch, e = self._start(EVENTS[prop][0])
        return {"absent": not await self._mod.controls.run(dispatch, handle, prop, e)}

    async def _run_hook(self) -> Message:
        order = self._order
        dispatch, e = self._start(order["event"])
        hook = self._mod.hooks.get(order["run"])
        step = next((step for step in dispatch.plan.steps if step.hook is hook), None)
        # The engine has tested only the part of the matcher that translates to JavaScript.
        if step is None or (link := dispatch.link_for(step, e)) is None:
            return {"absent": True, "refuses": False}
        if link.hook.form == "background" and link.match_error is None:
            in_background(_run_unawaited(link, _root_of(order)))
            return {"absent": True}
        beneath = link.downstream = EngineDownstream(self._channel, self._id, dispatch.plan, e)
        if error := order.get("error"):
            failure = HookFailure(error["kind"], error.get("message"), dispatch.budgets.catch_ms)
            link = link.for_handler(failure, order["called"], beneath)
        self._link = link
        if self._is_aborted:
            self.abort()
        # The bridge applies the refusal. Only Python knows whether the options made this a guard.
        policy = {"refuses": link.hook.refuses_on_failure}
        run = self._stream if link.hook.streams else handler_answer if link.failure else invoke
        try:
            with ProjectTools(_root_of(order), link.hook.plugin.root):
                return _answer(link, await run(link), beneath) | policy
        except HookFailed as failed:
            reason = self._mod.in_authors_terms(refusal_reason(link.hook, failed.summary))
            return _error_of(failed) | policy | {"reason": reason}

    def _start(self, name: str) -> tuple[Dispatch, Event]:
        order, chain = self._order, self._mod.chain
        e = make_event(chain.catalog, name, order["e"], order.get("envelope"))
        sender = order.get("origin")
        origin = Origin(sender["plugin"], sender["tier"]) if sender else None
        calls = {call: self._caller(call) for call in self._mod.calls}
        dispatch = chain.start(Unchecked(name), e, None, origin, calls | TIMER_CALLS).dispatch
        dispatch.report, dispatch.monitor = self._report, self._mod.watchdog
        dispatch.check_result, dispatch.check_rewrite = check_mod_result, check_rewrite
        dispatch.keep_tree = self._mod.controls.keep_tree
        if order.get("leftMs") is not None:
            dispatch.deadline = chain.clock.now() + order["leftMs"] / 1000
        return dispatch, e

    def _caller(self, name: str) -> Callable[..., object]:
        if name in ("process.run", "process.spawn"):
            return partial(self._run_program if name == "process.run" else self._spawn, name)
        is_awaited = self._mod.chain.catalog.entry(f"api/{name}")[0]["awaited"]
        return partial(self._call if is_awaited else self._tell, name)

    async def _call(self, name: str, *args: object) -> object:
        reply = await self._channel.ask(self._id, "call", name=name, args=exact.sent(name, args))
        return exact.received(name, reply.get("value"))

    async def _run_program(self, name: str, *args: object) -> object:
        with self._child(name, args) as step:
            return (await step("run"))["value"]

    async def _spawn(self, name: str, *args: object) -> Chunks:
        with self._child(name, args) as step:
            while "chunk" in (reply := await step("pull")):
                yield reply["chunk"]
        yield Done(reply["value"])

    @contextmanager
    def _child(self, name: str, args: object) -> Iterator[Callable[[str], Awaitable[Message]]]:
        """A way to ask the bridge about one program, which is stopped when the block is left."""
        own = {"name": name, "child": next(self._channel.numbers)}
        try:
            yield lambda step: self._channel.ask(self._id, "call", step=step, args=args, **own)
        finally:
            self._channel.send(_NO_EXCHANGE, ask="call", step="stop", **own)

    def _tell(self, name: str, *args: object) -> None:
        place = self._mod.in_authors_terms(caller_place())
        self._channel.send(self._id, ask="call", name=name, args=args, place=place)

    def _report(self, failure: Failure) -> None:
        print(self._mod.in_authors_terms(f"{failure}\n{failure.traceback}".rstrip()))
        text = self._mod.in_authors_terms(str(failure))
        if self._id != _NO_EXCHANGE and failure.stage in ("hook", "catch"):
            self._failures.append(text)
        else:
            self._channel.send(_NO_EXCHANGE, failure=text)

    async def _stream(self, link: Link) -> Result | None:
        if link.failure and link.hook.catch is None:
            return None
        async with aclosing(invoke_stream(link)) as items:
            async for item in items:
                if type(item) is Done:
                    result: Result = item.result
                    return result
                self._wants_more.clear()
                self._channel.send(self._id, chunk=to_wire(item))
                await self._wants_more.wait()
        return None


def _root_of(order: Message) -> str:
    known = order.get("envelope") or (order["e"] if order["event"].startswith("classic.") else {})
    return session_root(known.get("cwd"), known.get("transcript_path"))


async def _run_unawaited(link: Link, root: str) -> None:
    """Runs a background hook. A sync one gets a thread, so that it holds no other hook up."""
    arguments = (Api(link), link.e) if link.hook.takes_api else (link.e,)
    with suppress(HookFailed), ProjectTools(root, link.hook.plugin.root):
        if await invoke_callback(link, WATCHDOG.call, link.hook.run, *arguments) is not None:
            cause = "nothing waits for a background hook's result; return None, or use .observe"
            report(link, cause, None)


def _answer(link: Link, result: Result | None, beneath: EngineDownstream) -> Message:
    if result is None:
        return {"absent": True}
    data = delivered(link.e, data_of(result), link.passed)
    if data != data_of(result):
        return {"result": data}
    for known, number in beneath.results:
        if result is known:
            return {"from": number}
    # A tree is plain JSON already, and a copy of it would slow each redraw.
    return {"result": data if link.dispatch.plan.name == "ui.render" else to_wire(result)}


def _error_of(failed: HookFailed) -> Message:
    """The bridge knows a timeout by its first words, and an error of the engine's by its number."""
    text, reply = failed.failure.message or "it overran its budget", reply_in(failed.__cause__)
    if reply.get("isBeneath"):
        return {"error": text, "from": reply["reply"]}
    return {"error": text}
