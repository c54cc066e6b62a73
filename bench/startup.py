"""The time from the spawn to the answer to `initialize`, idle memory, and the size of the tool list.

Most of our memory is the executable's own pages. Linux maps more of those at a time while the file is still cached as
the linker wrote it, which can add 5 MiB, so the table is taken once it has been read back from disk. From glibc 2.36
the build packs its relocations, which saves 0.8 MiB; the release workflow's packages are built for 2.35, and do not.
"""

import json
import os
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

import peer
from client import serving
from programs import SERVER, environment, mebibytes, tokens

ROUNDS = 20
# Ours are so short that one says little.
OURS_A_ROUND = 10


@dataclass
class Start:
    milliseconds: float
    memory: float


def start(env: dict[str, str], executable: Path = SERVER) -> Start:
    with serving(env, executable) as client:
        return Start(client.start_up, mebibytes(client.process.pid))


def evict(executable: Path) -> None:
    """Drops the file from the page cache, as a restart of the machine would."""
    with executable.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def start_up(home: str) -> None:
    bare, theirs = {"HOME": home}, peer.environment(home)
    # Linux maps more of a file at a time while it is still cached as the linker wrote it.
    as_found = start(bare).memory
    evict(SERVER)
    ours = {"Ours": bare, "Ours, with `OURA_MCP_TIMEZONE`": bare | {"OURA_MCP_TIMEZONE": "Europe/Helsinki"}}
    starts: dict[str, list[Start]] = {name: [] for name in ["The peer", *ours]}
    # In turns, so that a slow minute on the machine falls on both.
    for _ in range(ROUNDS):
        starts["The peer"].append(start(theirs, peer.EXECUTABLE))
        for name, env in ours.items():
            starts[name] += [start(env) for _ in range(OURS_A_ROUND)]

    print("| Server | `initialize`, median | 95th percentile | Times as fast | Idle memory | Of the peer's |")
    print("|---|" + "---:|" * 5)
    times = {name: statistics.median(each.milliseconds for each in runs) for name, runs in starts.items()}
    idle = {name: statistics.median(each.memory for each in runs) for name, runs in starts.items()}
    for name, runs in starts.items():
        high = statistics.quantiles((each.milliseconds for each in runs), n=20, method="inclusive")[-1]
        speed = f"{times[name]:.1f} ms | {high:.1f} ms | {times['The peer'] / times[name]:.0f}"
        print(f"| {name} | {speed} | {idle[name]:.1f} MiB | {idle[name] / idle['The peer']:.0%} |")
    print(f"\nBefore it was read back from disk, ours idled at {as_found:.1f} MiB ({as_found / idle['The peer']:.0%}).")


def tool_lists(home: str) -> None:
    print("\n| `tools/list` | Tools | Tokens |\n|---|---:|---:|")
    for name, env, executable in [
        ("The peer", peer.environment(home), peer.EXECUTABLE),
        ("Ours", environment(home), SERVER),
        ("Ours, `insights` alone", environment(home, OURA_MCP_TOOLSETS="insights"), SERVER),
    ]:
        with serving(env, executable) as client:
            listed = json.dumps(client.tools, separators=(",", ":"), ensure_ascii=False)
            print(f"| {name} | {len(client.tools)} | {tokens(listed):,} |")


def measure() -> None:
    with tempfile.TemporaryDirectory() as home:
        start_up(home)
        tool_lists(home)
