"""Work that is made to be heavy: how soon it stops, and what has to wait for it.

Each query is cancelled after one, two, three and four seconds. The server counts as stopped once it has used no
processor time for 50 ms, so those figures move in steps of 50 ms.
"""

import asyncio
import datetime
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client import Call, message, request, serving
from history import timed_import
from load import Connection, listening
from programs import SERVER, SIMULATOR, environment, mebibytes, timed
from simulator import simulating

COUNTING = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c{})"
TEXTS = "t(a, b) AS MATERIALIZED (SELECT printf('%.*c', 90000, 'a'), printf('%.*c', 45000, 'a') || 'b')"
ENDLESS_QUERIES = {
    "counts": COUNTING.format("") + " SELECT count(*) FROM c",
    "searches long texts": COUNTING.format("") + f", {TEXTS} SELECT sum(instr(a, b)) FROM t CROSS JOIN c",
    "sorts as much as fits": COUNTING.format(" LIMIT 5000000")
    + ", again(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM again)"
    + " SELECT sum((SELECT count(*) FROM (SELECT random() % 9999999 AS r FROM c WHERE again.n GROUP BY r)))"
    + " FROM again",
}
DRIVERS: Call = ("find_drivers", {"metric": "hrv", "start_date": "-3y"})


def row(title: str, figure: str) -> None:
    print(f"| {title} | {figure} |", flush=True)


def milliseconds_until_idle(pid: int) -> float:
    def ticks() -> list[str]:
        return Path(f"/proc/{pid}/stat").read_text().split()[13:15]

    started = time.perf_counter()
    while True:
        before, elapsed = ticks(), time.perf_counter() - started
        time.sleep(5 / os.sysconf("SC_CLK_TCK"))
        if ticks() == before:
            return elapsed * 1000


def cancelled(env: dict[str, str], calls: list[Call], after_seconds: float) -> float:
    """The milliseconds for which the server goes on working."""
    with serving(env) as client:
        client.send(b"".join(request(call, number) for number, call in enumerate(calls, 2)))
        time.sleep(after_seconds)
        client.send(b"".join(message("notifications/cancelled", {"requestId": 2 + each}) for each in range(len(calls))))
        return milliseconds_until_idle(client.process.pid)


def overtaking(env: dict[str, str], heavy: list[Call], light: Call) -> float:
    """The milliseconds of `light`, sent just after `heavy`."""
    with serving(env) as client:
        client.send(b"".join(request(call, number) for number, call in enumerate(heavy, 2)))
        time.sleep(0.05)
        started = time.perf_counter()
        client.send(request(light, 999))
        while b'"id":999' not in client.exchange([b""]).lines[0][:40]:
            pass
        elapsed = time.perf_counter() - started
        client.process.kill()
    return elapsed * 1000


@contextmanager
def tagged(count: int, nights: int) -> Iterator[dict[str, str]]:
    """A history of three years, with `count` different tags that are each on so many nights."""
    with tempfile.TemporaryDirectory() as scratch:
        home, since = Path(scratch), datetime.date.today() - datetime.timedelta(days=1096)
        subprocess.run([SIMULATOR, "--export", home, "--since", str(since)], check=True)
        (home / "App Data/heartrate.csv").unlink()
        lines = ["id;tag_type_code;start_day;custom_name"]
        for tag in range(count):
            days = (since + datetime.timedelta(days=(tag * 7 + night * 97) % 1090) for night in range(nights))
            lines += [f"{tag}-{day};custom;{day};note {tag}x" for day in days]
        (home / "App Data/enhancedtag.csv").write_text("\n".join(lines) + "\n")
        env = environment(home, OURA_MCP_SOURCE="export")
        timed_import(home / "App Data", env)
        yield env


async def slowest_health(port: int) -> float:
    heavy = asyncio.gather(*(Connection(port).send("POST /mcp", request(DRIVERS)) for _ in range(2)))
    times = []
    while not heavy.done():
        started = time.perf_counter()
        await Connection(port).send("GET /healthz")
        times.append((time.perf_counter() - started) * 1000)
        await asyncio.sleep(0.02)
    return max(times)


def queries(home: str) -> None:
    for what, sql in ENDLESS_QUERIES.items():
        waits = [cancelled(environment(home), [("query_sql", {"sql": sql})], seconds) for seconds in (1, 2, 3, 4)]
        row(f"An endless query that {what} goes on after it is cancelled for at most", f"{max(waits):,.0f} ms")
    with simulating() as oura:
        download = "query_sql", {"sql": "SELECT count(*) FROM heart_rate", "start_date": "-1y"}
        wait = overtaking(oura.ours, [download], ("query_sql", {"sql": "SELECT 1"}))
        row("`SELECT 1`, while another query downloads heart rate", f"{wait:,.0f} ms")


def analyses() -> None:
    with tagged(1000, 10) as env:
        with listening(env) as (port, _):
            wait = asyncio.run(slowest_health(port))
        row("The slowest `/healthz`, during two `find_drivers` over 1,000 tags", f"{wait:,.0f} ms")
        row("Those two go on after they are cancelled for", f"{cancelled(env, [DRIVERS] * 2, 0.3):,.0f} ms")
        trends: list[Call] = [("analyze_trend", {"metrics": "hrv,rhr,steps", "start_date": "-3y"})] * 64
        row("A list, sent behind 64 trends", f"{overtaking(env, trends, ('get_daily_sleep', {})):,.0f} ms")
    seconds = []
    for count in (1000, 2000, 4000, 8000):
        with tagged(count, 1) as env:
            page = Path(env["HOME"]) / "report.html"
            command: list[str | Path] = [SERVER, "report", "--private-tags", "--start-date=-3y", "--out", page]
            seconds.append(f"{timed(command, env, page.with_suffix('.txt'))[0]:.2f}")
    row("A report over 1,000, 2,000, 4,000 and 8,000 one-off tags", f"{', '.join(seconds)} s")


def long_line(home: str) -> None:
    with serving(environment(home)) as client:
        line = message("tools/call", {"name": "get_metrics", "arguments": {"metrics": [0] * 3_400_000}}, id=2)
        answer, memory = client.exchange([line]), mebibytes(client.process.pid, "VmHWM")
        assert b'"error"' in answer.lines[0]
        row("Refusing a 10 MB line on stdio", f"{answer.milliseconds:,.0f} ms, in {memory:.0f} MiB")


def measure() -> None:
    print("| Case | Measured |\n|---|---:|")
    with tempfile.TemporaryDirectory() as home:
        queries(home)
        analyses()
        long_line(home)
