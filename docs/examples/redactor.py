"""A stream redactor: hides API keys in the model's text, even one that is split between chunks."""

import re
import string

from hooktypes import Api, Done, On, StreamNext
from hooktypes.events import TurnStep
from hooktypes.events.shapes import TurnStepTextChunk

KEY = re.compile(r"\bsk-[\w-]{8,}", re.ASCII)
KEY_LETTERS = string.ascii_letters + string.digits + "_-"


def hidden(text: str) -> str:
    return KEY.sub("[redacted]", text)


def register(on: On) -> None:
    @on(TurnStep).stream
    async def redact(api: Api, e: TurnStep, next: StreamNext[TurnStep]) -> TurnStep.Stream:
        stream = next(e)
        # The last word of a text block is held back until it is known to be whole.
        word, block = "", 0.0
        async for chunk in stream:
            if word and not (isinstance(chunk, TurnStepTextChunk) and chunk.index == block):
                yield TurnStepTextChunk(index=block, text=hidden(word))
                word = ""
            if isinstance(chunk, TurnStepTextChunk):
                text = word + chunk.text
                whole = text.rstrip(KEY_LETTERS)
                word, block = text[len(whole) :], chunk.index
                yield chunk.with_(text=hidden(whole))
            else:
                yield chunk
        if word:
            yield TurnStepTextChunk(index=block, text=hidden(word))
        result = await stream.result
        yield Done(result.with_(answer=hidden(result.answer)))
