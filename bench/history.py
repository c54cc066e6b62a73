"""Importing five years and ten times as much, and answering from either history."""

import datetime
import re
import statistics
import subprocess
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

from client import Call, Client, request, serving
from programs import SERVER, SIMULATOR, environment, mebibytes

ID = re.compile(rb"[0-9a-f]{8}-[0-9a-f-]{27}")
# The simulated wearer takes a little over five years to come to 1.2 million heart-rate rows.
DAYS = 1980
IMPORTS = 3
YEARS = {"start_date": "-3y"}
QUESTIONS: list[tuple[str, str, dict[str, str]]] = [
    ("HRV trend", "analyze_trend", {"metrics": "hrv", **YEARS}),
    ("Effect of alcohol on HRV", "analyze_effect", {"factor": "alcohol", "metrics": "hrv", **YEARS}),
    ("Effect of alcohol on the six default metrics", "analyze_effect", {"factor": "alcohol", **YEARS}),
    ("Two halves, on the eight default metrics", "compare_periods", {"start_date": "-18m"}),
    ("Driver screen", "find_drivers", {"metric": "hrv", **YEARS}),
    ("Sleep pattern", "analyze_sleep_pattern", YEARS),
    ("Three metrics by month", "get_metrics", {"metrics": "hrv,rhr,steps", "by": "month", **YEARS}),
    (
        "Workouts joined with days",
        "query_sql",
        {"sql": "SELECT activity, avg(activity_score) FROM workouts JOIN days USING (day) GROUP BY 1", **YEARS},
    ),
    (
        "Heart rate by month, all five years",
        "query_sql",
        {"sql": "SELECT substr(day, 1, 7), avg(bpm) FROM heart_rate GROUP BY 1"},
    ),
]


def pack(folder: Path, target: Path, copies: int) -> tuple[int, float]:
    """Zips an export with each row `copies` times, under new ids or milliseconds. Gives heart-rate rows and MiB."""
    beats = 0
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.iterdir()):
            with path.open("rb") as lines, archive.open(f"App Data/{path.name}", "w", force_zip64=True) as packed:
                packed.write(next(lines))
                for line in lines:
                    if found := ID.search(line):
                        rows = [line.replace(found[0], b"%d%s" % (copy, found[0])) for copy in range(1, copies)]
                    else:
                        rows = [line.replace(b".000Z", b".%03dZ" % copy) for copy in range(1, copies)]
                    packed.write(b"".join([line, *rows]))
                    beats += copies * (path.name == "heartrate.csv")
        return beats, sum(entry.file_size for entry in archive.infolist()) / 2**20


def timed_import(export: Path, env: dict[str, str]) -> tuple[float, float]:
    """Seconds, and the peak of resident MiB."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(
        [SERVER, "import", export], env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as run:
        # The peak that `wait4` gives is never below that of this script, from which the child was forked.
        while run.poll() is None:
            with suppress(ProcessLookupError):
                peak = mebibytes(run.pid, "VmHWM")
            time.sleep(0.01)
        report = run.communicate()[0].decode()
    assert run.returncode == 0 and "skipped" not in report.lower() and "At line" not in report, report
    return time.perf_counter() - started, peak


def answer_time(client: Client, call: Call, repeats: int) -> str:
    first = client.exchange([request(call)])
    if b"needs over 256 MiB of memory" in first.lines[0]:
        return f"Refused after {first.milliseconds:,.0f} ms"
    return f"{client.median(call, repeats=repeats).milliseconds:,.0f} ms"


def answer_times(env: dict[str, str], repeats: int) -> list[str]:
    with serving(env) as client:
        return [answer_time(client, (tool, arguments), repeats) for _, tool, arguments in QUESTIONS]


def measure() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, since = Path(scratch), datetime.date.today() - datetime.timedelta(days=DAYS)
        env, answers = environment(home, OURA_MCP_SOURCE="export"), []
        subprocess.run([SIMULATOR, "--export", home, "--since", str(since)], check=True)
        print("| Heart-rate rows | Unpacked | First import | Again | Peak memory | History |\n|" + "---:|" * 6)
        for copies, repeats in [(1, 21), (10, 3)]:
            beats, size = pack(home / "App Data", home / "export.zip", copies)
            first, again = [], []
            for _ in range(IMPORTS):
                subprocess.run([SERVER, "forget"], env=env, check=True, stdout=subprocess.DEVNULL)
                first.append(timed_import(home / "export.zip", env))
                again.append(timed_import(home / "export.zip", env))
            seconds = " | ".join(f"{statistics.median(each for each, _ in runs):.1f} s" for runs in (first, again))
            memory = max(each for _, each in first + again)
            stored = (home / ".oura-mcp-server/history.sqlite").stat().st_size / 2**20
            print(f"| {beats:,} | {size:.0f} MiB | {seconds} | {memory:.0f} MiB | {stored:.0f} MiB |", flush=True)
            answers.append(answer_times(env, repeats))
    print("\n| Question | Time | With ten times the rows |\n|---|---:|---:|")
    for (title, _, _), usual, larger in zip(QUESTIONS, *answers, strict=True):
        print(f"| {title} | {usual} | {larger} |")
