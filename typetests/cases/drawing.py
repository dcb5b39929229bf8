from typing import assert_type

from hooktypes import Api, Atom, Deny, EngineError, Next, On, read, update
from hooktypes.events import UiPress
from hooktypes.events.ui_render import AbovePrompt, Spinner
from hooktypes.ui import Box, Button, Element, Input, Markdown, Select, Text, Timer

presses = Atom[int]("presses", 0)
rows = Atom[bool]("rows", False, keyed=True)


def pressed(e: UiPress) -> None: ...


def register(on: On) -> None:
    @on(AbovePrompt)
    async def band(api: Api, e: AbovePrompt, next: Next[AbovePrompt]) -> AbovePrompt.Result:
        count = await read(api, presses)
        more = Button(key="more", label="Again", onPress=lambda: update(api, presses, lambda n: n + 1))
        return Box(Text(f"presses {count}", dimColor=True), more, gap="sm")

    @on(Spinner)
    async def wraps(api: Api, e: Spinner, next: Next[Spinner]) -> Element:
        is_open = assert_type(await read(api, rows.member(e.requestId)), bool)
        await update(api, rows.member("a"), lambda was: not was)
        return Box(await next(e), is_open and Text("open"), None, [Text(n) for n in range(3)])

    on(AbovePrompt)(lambda api, e, next: Deny("no"))  # error


def elements(items: list[str]) -> None:
    Box(Button(item, key=item, onPress=lambda item=item: print(item), plain=False) for item in items)
    Button(label="x", onPress=pressed, hover={"bold": True})
    Input(key="name", onSubmit=lambda text: print(text))
    Select(key="pick", options=[{"value": "a"}], onSelect=print)
    Text("x", dimColour=True)  # error
    Box(gap="small")  # error
    Text("x", key="k")
    Button(label="x")  # error
    Markdown("a child", text="x")  # error
    Input(key="name", onSubmit=pressed)  # error


def timers(api: Api) -> None:
    assert_type(api.clock.every(1000, lambda: api.ui.status("tick")), Timer).cancel()
    api.clock.after("soon", print)  # error


async def programs(api: Api) -> None:
    make = api.process.spawn(argv=["make"])
    try:
        async for piece in make:
            assert_type(piece.text, str)
    except EngineError:
        return
    assert_type((await make.result).code, int | None)
