"""Many clients at once over HTTP, on the demo. Each asks its next question as soon as it has an answer."""

import asyncio
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from client import Call, request
from programs import SERVER, environment, mebibytes

SECONDS = 60
QUESTIONS: list[Call] = [
    ("get_daily_summary", {}),
    ("get_sleep_periods", {}),
    ("get_heart_rate", {"aggregate": "hour"}),
    ("get_metrics", {"metrics": "sleep_score,hrv,total_sleep"}),
    ("get_recovery_status", {}),
    ("analyze_trend", {"metrics": "hrv"}),
    ("analyze_effect", {"factor": "alcohol"}),
    ("analyze_sleep_pattern", {}),
    ("query_sql", {"sql": "SELECT activity, count(*) FROM workouts GROUP BY 1"}),
    ("render_chart", {"kind": "timeline", "metrics": "hrv"}),
]
LOADS = [("Ten tools", 64, QUESTIONS), ("A week's summary", 64, QUESTIONS[:1]), ("Ten tools", 640, QUESTIONS)]


@dataclass
class Tally:
    end: float
    times: list[float] = field(default_factory=list)
    others: Counter[str] = field(default_factory=Counter)

    def miss(self, status: int) -> None:
        self.others["turned away" if status == 503 else "failed"] += 1

    def is_running(self) -> bool:
        return time.perf_counter() < self.end


class Connection:
    """HTTP/1.1 by hand: a full client would take a good part of the cores that the server needs."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, line: str, body: bytes = b"", token: str = "") -> tuple[int, bytes]:
        try:
            return await asyncio.wait_for(self.exchange(line, body, token), 60)
        except TimeoutError:
            return 408, b""
        except (OSError, asyncio.IncompleteReadError):
            # Past its limit on connections, the server closes an idle one for each newcomer.
            return 503, b""

    async def exchange(self, line: str, body: bytes, token: str) -> tuple[int, bytes]:
        reader, writer = self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        head = f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        if token:
            head += f"\r\nAuthorization: Bearer {token}"
        writer.write(f"{head}\r\n\r\n".encode() + body)
        answer = (await reader.readuntil(b"\r\n\r\n")).lower()
        if length := re.search(rb"content-length: (\d+)", answer):
            return int(answer[9:12]), await reader.readexactly(int(length[1]))
        chunks = []
        while size := int(await reader.readline(), 16):
            chunks.append((await reader.readexactly(size + 2))[:-2])
        await reader.readline()
        return int(answer[9:12]), b"".join(chunks)

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None


async def keep_asking(port: int, seed: int, questions: list[Call], tally: Tally) -> None:
    connection, dice = Connection(port), random.Random(seed)
    while tally.is_running():
        started = time.perf_counter()
        status, body = await connection.send("POST /mcp", request(dice.choice(questions)))
        if status == 200 and json.loads(body).get("result", {}).get("isError") is False:
            tally.times.append((time.perf_counter() - started) * 1000)
            continue
        tally.miss(status)
        connection.close()
        await asyncio.sleep(1)
    connection.close()


async def watch(port: int, pid: int, tally: Tally) -> tuple[list[float], list[float]]:
    """Four times a second, the server's memory and the milliseconds that `/healthz` takes."""
    memory, health = [], []
    while tally.is_running():
        connection, started = Connection(port), time.perf_counter()
        status, _ = await connection.send("GET /healthz")
        if status == 200:
            health.append((time.perf_counter() - started) * 1000)
        else:
            tally.miss(status)
        memory.append(mebibytes(pid))
        connection.close()
        await asyncio.sleep(0.25)
    return memory, health


def p99(times: list[float]) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[-1]


@dataclass
class Load:
    tally: Tally
    calls_a_second: float
    memory: list[float]
    health: list[float]

    def cells(self) -> str:
        times, others, third = self.tally.times, self.tally.others, len(self.memory) // 3
        thirds = ", ".join(f"{max(self.memory[start : start + third]):.0f}" for start in (0, third, 2 * third))
        waits = f"{statistics.median(times):,.0f} ms | {p99(times):,.0f} ms | {p99(self.health):,.0f} ms"
        return f"{self.calls_a_second:,.0f} | {waits} | {others['failed']:,} | {others['turned away']:,} | {thirds} MiB"


async def burden(port: int, pid: int, clients: int, questions: list[Call]) -> Load:
    started = time.perf_counter()
    tally = Tally(started + SECONDS)
    asking = asyncio.gather(*(keep_asking(port, seed, questions, tally) for seed in range(clients)))
    (memory, health), _ = await asyncio.gather(watch(port, pid, tally), asking)
    return Load(tally, len(tally.times) / (time.perf_counter() - started), memory, health)


@contextmanager
def listening(
    env: dict[str, str], executable: Path = SERVER, log: list[str] | None = None
) -> Iterator[tuple[int, int]]:
    """The port and the process id of a server. Once it has ended, `log` has the lines that it wrote."""
    command = [str(executable), "--transport", "http", "--port", "0"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            address = re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())
            assert address is not None
            yield int(address[1]), server.pid
            if log is not None:
                server.terminate()
                log += server.stderr
        finally:
            server.kill()


def on_demo(clients: int, questions: list[Call], executable: Path = SERVER) -> Load:
    with (
        tempfile.TemporaryDirectory() as home,
        listening(environment(home, OURA_MCP_SOURCE="demo"), executable) as (port, pid),
    ):
        return asyncio.run(burden(port, pid, clients, questions))


def measure() -> None:
    print("| Questions | Clients | Calls a second | Median | p99 | `/healthz`, p99 | Failed | Turned away | Memory |")
    print("|---|" + "---:|" * 8)
    for title, clients, questions in LOADS:
        print(f"| {title} | {clients} | {on_demo(clients, questions).cells()} |", flush=True)
