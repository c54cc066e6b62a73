"""The time from the spawn to the answer to `initialize`, idle memory, and the size of the tool list."""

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


def cache_as_written(executable: Path, folder: Path) -> Path:
    """A copy that has just been written, as after a build or an install. Linux then maps more of it at a time."""
    copy = folder / executable.name
    copy.write_bytes(executable.read_bytes())
    copy.chmod(0o755)
    return copy


def measure() -> None:
    with tempfile.TemporaryDirectory(dir=SERVER.parent) as home:
        bare, theirs = {"HOME": home}, peer.environment(home, "http://127.0.0.1:0", "none")
        written = cache_as_written(SERVER, Path(home))
        evict(SERVER)
        ours = {
            "Ours": (bare, SERVER),
            "Ours, with `OURA_MCP_TIMEZONE`": (bare | {"OURA_MCP_TIMEZONE": "Europe/Helsinki"}, SERVER),
            "Ours, just installed": (bare, written),
        }
        starts: dict[str, list[Start]] = {name: [] for name in ["The peer", *ours]}
        # In turns, so that a slow minute on the machine falls on both.
        for _ in range(ROUNDS):
            starts["The peer"].append(start(theirs, peer.EXECUTABLE))
            for name, (env, executable) in ours.items():
                starts[name] += [start(env, executable) for _ in range(OURS_A_ROUND)]

        print("| Server | `initialize`, median | 95th percentile | Times as fast | Idle memory | Of the peer's |")
        print("|---|" + "---:|" * 5)
        medians = {name: statistics.median(each.milliseconds for each in runs) for name, runs in starts.items()}
        idle = {name: statistics.median(each.memory for each in runs) for name, runs in starts.items()}
        for name, runs in starts.items():
            high = statistics.quantiles((each.milliseconds for each in runs), n=20, method="inclusive")[-1]
            speed, share = medians["The peer"] / medians[name], idle[name] / idle["The peer"]
            print(
                f"| {name} | {medians[name]:.1f} ms | {high:.1f} ms | {speed:.0f} | {idle[name]:.1f} MiB | {share:.0%} |"
            )

        print("\n| `tools/list` | Tools | Tokens |\n|---|---:|---:|")
        for name, env, executable in [
            ("The peer", theirs, peer.EXECUTABLE),
            ("Ours", environment(home), SERVER),
            ("Ours, `insights` alone", environment(home, OURA_MCP_TOOLSETS="insights"), SERVER),
        ]:
            with serving(env, executable) as client:
                listed = json.dumps(client.tools, separators=(",", ":"), ensure_ascii=False)
                print(f"| {name} | {len(client.tools)} | {tokens(listed):,} |")
