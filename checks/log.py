"""What an official client does with the tool that writes."""

from mcp import Client


async def log_ask_and_undo(client: Client) -> None:
    async def cups() -> object:
        sql = "SELECT sum(value) FROM journal WHERE name LIKE '%kombucha'"
        return (await client.call_tool("query_sql", {"sql": sql})).structured_content["rows"]

    logged = await client.call_tool("log_entry", {"entries": ["kombucha 2 cups"], "date": "last night"})
    assert await cups() == [[2]]
    await client.call_tool("log_entry", {"undo": logged.structured_content["id"]})
    assert await cups() == [[None]]
