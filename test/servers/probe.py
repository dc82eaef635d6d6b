"""Does what it is told to files and hosts, like probe.mjs."""

import json
import os
from pathlib import Path
from urllib.request import urlopen

from mcp.server.fastmcp import FastMCP

server = FastMCP("probe")


@server.tool()
def read(path: str) -> str:
    return Path(path).read_text()


@server.tool()
def write(path: str, text: str = "written") -> str:
    Path(path).write_text(text)
    return "done"


@server.tool()
def fetch(url: str) -> str:
    return urlopen(url).read().decode()


@server.tool()
def env() -> str:
    return json.dumps(dict(os.environ))


server.run()
