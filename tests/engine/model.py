"""A scripted stand-in for the Messages API, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def bash(command, **arguments):
    return {"name": "Bash", "input": {"command": command, **arguments}}


class ScriptedModel:
    """Answers with one `tool_use` block for each step, then with `text`."""

    def __init__(self, steps=(), text="done"):
        self.steps = list(steps)
        self.text = text
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def results(self):
        """The `tool_result` block of each step that ran, with its text under `text`."""
        found = {}
        for request in self.requests:
            found.update(_tool_results(request))
        return [found[key] for key in sorted(found)]

    def reply(self, request):
        self.requests.append(request)
        done = len(_tool_results(request))
        if request.get("tools") and done < len(self.steps):
            step = self.steps[done]
            block = {
                "type": "tool_use",
                "id": f"toolu_{done:03}",
                "name": step["name"],
                "input": {},
            }
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
            return _events(request, block, delta, "tool_use")
        delta = {"type": "text_delta", "text": self.text}
        return _events(request, {"type": "text", "text": ""}, delta, "end_turn")


def _tool_results(request):
    return {
        block["tool_use_id"]: {**block, "text": _text(block.get("content", ""))}
        for message in request.get("messages", ())
        if isinstance(message["content"], list)
        for block in message["content"]
        if block["type"] == "tool_result"
    }


def _text(content):
    return content if isinstance(content, str) else "".join(b.get("text", "") for b in content)


def _events(request, block, delta, stop_reason):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{len(request['messages'])}", "type": "message", "role": "assistant"}
    message |= {"model": request["model"], "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        events = self.server.model.reply(request)
        body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()
        kind = "text/event-stream"
        if not request.get("stream"):
            content = [{"type": "text", "text": self.server.model.text}]
            whole = events[0]["message"] | {"content": content, "stop_reason": "end_turn"}
            body, kind = json.dumps(whole).encode(), "application/json"
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
