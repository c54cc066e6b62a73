"""Builds what the benchmark runs, and reads a running program's memory."""

import functools
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SERVER = TARGET / "release/oura-mcp-server"
SIMULATOR = TARGET / "release/oura-sim"
ANALYSES = TARGET / "release/examples/benchmark"
TOKENS = TARGET / "debug/examples/tokens"


def build() -> None:
    for options in [
        "--release --features oura-sim/server",
        "--release --package oura-analysis --example benchmark",
        "--example tokens",
    ]:
        subprocess.run(["cargo", "build", "--locked", *options.split()], cwd=ROOT, check=True)


def environment(home: Path | str, **variables: str) -> dict[str, str]:
    """The server's whole environment, so that it can find neither a real sign-in nor a real history."""
    return {"HOME": str(home), "OURA_MCP_SESSION_STORE": "file", "OURA_MCP_TIMEZONE": "UTC"} | variables


def mebibytes(pid: int, field: str = "VmRSS") -> float:
    """The resident set, or with `VmHWM` its peak."""
    found = re.search(rf"{field}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    if found is None:
        raise ProcessLookupError(f"process {pid} has ended")
    return int(found[1]) / 1024


@functools.cache
def tokenizer() -> subprocess.Popen[str]:
    return subprocess.Popen([TOKENS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def tokens(text: str) -> int:
    """By o200k_base."""
    counter = tokenizer()
    assert counter.stdin is not None and counter.stdout is not None
    print(json.dumps(text), file=counter.stdin, flush=True)
    return int(counter.stdout.readline())
