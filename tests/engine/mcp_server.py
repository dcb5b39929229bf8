"""An MCP server on stdio, for the engine to talk to.

`count` has an output schema. `ask` elicits a form, and gives back the reply that it got.
"""

import json
import sys

COUNT = {"type": "object", "properties": {"rows": {"type": "integer"}}, "required": ["rows"]}
FORM = {"type": "object", "properties": {"name": {"type": "string"}}}
TOOLS = [
    {"name": "count", "inputSchema": {"type": "object"}, "outputSchema": COUNT},
    {"name": "ask", "inputSchema": {"type": "object"}},
]


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def result_of(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "db", "version": "1"}}
        return {"protocolVersion": params["protocolVersion"], **about}
    if method == "tools/list":
        return {"tools": TOOLS}
    if method != "tools/call":
        return {}
    if params["name"] == "count":
        return {"content": [{"type": "text", "text": "3 rows"}], "structuredContent": {"rows": 3}}
    send(id="form", method="elicitation/create", params={"message": "?", "requestedSchema": FORM})
    reply = next(m for m in map(json.loads, sys.stdin) if m.get("id") == "form")
    return {"content": [{"type": "text", "text": json.dumps(reply.get("result", reply))}]}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            send(id=request["id"], result=result_of(request["method"], request.get("params")))
