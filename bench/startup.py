"""Measures the time from spawning the server to its answer to `initialize`, and its idle memory. Linux only.

Usage: python3 bench/startup.py [EXECUTABLE]   (by default the release build)
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 200
CLIENT = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}}


def message(method: str, params: object, **extra: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **extra}).encode() + b"\n"


def measure(executable: Path, env: dict[str, str]) -> tuple[float, float]:
    """Milliseconds to the answer, and resident MiB once the tools have been listed, as every client does."""
    initialize = message("initialize", CLIENT, id=1)
    started = time.perf_counter()
    with subprocess.Popen([executable], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin is not None and server.stdout is not None
        server.stdin.write(initialize)
        server.stdin.flush()
        answer = server.stdout.readline()
        elapsed = time.perf_counter() - started
        assert "serverInfo" in json.loads(answer)["result"]

        server.stdin.write(message("notifications/initialized", {}) + message("tools/list", {}, id=2))
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["result"]["tools"]
        resident = re.search(r"VmRSS:\s+(\d+) kB", Path(f"/proc/{server.pid}/status").read_text())
        assert resident is not None
    return elapsed * 1000, int(resident.group(1)) / 1024


def evict(executable: Path) -> None:
    """Drops the file from the page cache, as a restart of the machine would."""
    with executable.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def main() -> None:
    release = Path(__file__).parent.parent / "target/release/oura-mcp-server"
    executable = Path(sys.argv[1]) if len(sys.argv) > 1 else release
    if not executable.exists():
        sys.exit(f"{executable} does not exist. Run: cargo build --release")
    print("| Executable | Settings | `initialize`, median | 95th percentile | Idle memory, largest |")
    print("|---|---|---|---|---|")
    zone = {"OURA_MCP_TIMEZONE": "Europe/Helsinki"}
    with tempfile.TemporaryDirectory() as home:
        for state in ["As built", "Read from disk"]:
            for name, env in [("Defaults", {}), ("With `OURA_MCP_TIMEZONE`", zone)]:
                times, memories = zip(*(measure(executable, env | {"HOME": home}) for _ in range(RUNS)), strict=True)
                median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                print(f"| {state} | {name} | {median:.1f} ms | {high:.1f} ms | {max(memories):.1f} MiB |")
            evict(executable)


if __name__ == "__main__":
    main()
