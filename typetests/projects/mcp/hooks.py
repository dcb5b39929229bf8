from typing import Literal, assert_type

from _hooks import On, post_tool_use, pre_tool_use

from hooktypes import Api, Block, Deny, Next

Query = pre_tool_use.McpDbQuery


def register(on: On) -> None:
    @on(Query.where(mode="write", page={"next": {"size": 1}}))
    async def guard(api: Api, e: Query, next: Next[Query]) -> Query.Result:
        assert_type(e.sql, str)
        assert_type(e.mode, Literal["read", "write"] | None)
        assert_type(e.from_, str | None)
        assert_type(e.odd, object)
        assert_type(e.tool, Literal["mcp__db__query", "mcp__plugin_data_db__query"])
        return Deny("read only") if e.page and e.page.size else await next(e.with_(sql=""))

    on("classic.PreToolUse", {"tool": "mcp__db__drop-table"})(lambda a, e, n: Deny(e.tool))
    on(post_tool_use.McpDbQuery)(lambda a, e, n: Block(e.tool_input.sql))


def mistakes(e: Query) -> None:
    print(e.sqll)  # error
    Query.where(mode="delete")  # error
    e.with_(sql=5)  # error
