"""The same server on each Python SDK. Its arguments are the SDK, and a pause in seconds before it listens."""

import base64
import sys
import time

if sys.argv[1] == "mcp 1":
    from mcp.server.fastmcp import Context, FastMCP as Server, Image
elif sys.argv[1] == "mcp 2":
    from mcp.server.mcpserver import Context, Image, MCPServer as Server
else:
    from fastmcp import Context, FastMCP as Server
    from fastmcp.utilities.types import Image

server = Server("python")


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


@server.tool()
def rows(limit: int | None = None) -> list[dict[str, int]]:
    """Gives rows with long ids."""
    return [{"id": 2**63 + index} for index in range(limit or 2)]


@server.tool()
def draw(data: str):
    """Gives the image back, labelled as a JPEG."""
    return Image(data=base64.b64decode(data), format="jpeg")


@server.prompt()
def greet(name: str) -> str:
    return f"Hello, {name}"


@server.resource("note://{name}")
def note(name: str) -> str:
    return f"Note {name}"


time.sleep(float(sys.argv[2]))
server.run()
