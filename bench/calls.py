"""Times calls of one tool over MCP."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from startup import CLIENT, message

RELEASE = Path(__file__).parent.parent / "target/release"
SERVER = RELEASE / "oura-mcp-server"
CALLS = 21

# From a tool and its arguments to the median milliseconds from request to reply, and the last reply.
Timer = Callable[[str, dict[str, str]], tuple[float, bytes]]


@contextmanager
def serving(env: dict[str, str]) -> Iterator[Timer]:
    with subprocess.Popen([SERVER], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def ask(request: bytes) -> tuple[float, bytes]:
            assert server.stdin is not None and server.stdout is not None
            started = time.perf_counter()
            server.stdin.write(request)
            server.stdin.flush()
            reply = server.stdout.readline()
            elapsed = time.perf_counter() - started
            assert not json.loads(reply)["result"].get("isError"), reply
            return elapsed * 1000, reply

        def timed(tool: str, arguments: dict[str, str]) -> tuple[float, bytes]:
            runs = [ask(message("tools/call", {"name": tool, "arguments": arguments}, id=2)) for _ in range(CALLS)]
            return statistics.median(elapsed for elapsed, _ in runs), runs[-1][1]

        ask(message("initialize", CLIENT, id=1) + message("notifications/initialized", {}))
        yield timed
