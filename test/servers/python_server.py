"""A stdio server on the official Python SDK."""

from mcp.server.fastmcp import Context, FastMCP

server = FastMCP("python")


@server.tool()
def add(a: int, b: int = 1) -> int:
    """Adds two numbers."""
    return a + b


@server.tool()
async def shout(text: str, context: Context) -> str:
    """Repeats a text in capitals."""
    await context.report_progress(1, 2)
    await context.info("Shouting")
    return text.upper()


@server.tool()
def fail() -> str:
    """Always raises."""
    raise ValueError("no such row")


@server.resource("note://{name}")
def note(name: str) -> str:
    return f"Note {name}"


server.run()
