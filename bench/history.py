"""Importing five years and ten times as much, and answering from either history."""

import datetime
import re
import statistics
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client import Call, request, serving
from programs import SERVER, SIMULATOR, environment, timed

ID = re.compile(rb"[0-9a-f]{8}-[0-9a-f-]{27}")
# The simulated wearer takes a little over five years to come to 1.2 million heart-rate rows.
DAYS = 1980
IMPORTS = 3
YEARS = {"start_date": "-3y"}
BY_MONTH = "SELECT substr(day, 1, 7), avg(bpm) FROM heart_rate GROUP BY 1"
BY_MONTH_FROM_DAYS = "SELECT substr(day, 1, 7), avg(avg_bpm) FROM heart_rate_days GROUP BY 1"
QUESTIONS: list[tuple[str, str, dict[str, str]]] = [
    ("HRV trend", "analyze_trend", {"metrics": "hrv", **YEARS}),
    ("Effect of alcohol on HRV", "analyze_effect", {"factor": "alcohol", "metrics": "hrv", **YEARS}),
    ("Effect of alcohol on the six default metrics", "analyze_effect", {"factor": "alcohol", **YEARS}),
    ("Two halves, on the eight default metrics", "compare_periods", {"start_date": "-18m"}),
    ("Driver screen", "find_drivers", {"metric": "hrv", **YEARS}),
    (
        "Lags of alcohol, on four metrics",
        "analyze_effect",
        {"factor": "alcohol", "breakdown": "lag", "metrics": "readiness,sleep_score,hrv,rhr", **YEARS},
    ),
    (
        "Dose of bedtime, on three metrics",
        "analyze_effect",
        {"factor": "bedtime", "breakdown": "dose", "metrics": "sleep_score,readiness,hrv", **YEARS},
    ),
    ("Plan of an experiment", "plan_experiment", {"metric": "hrv", "effect": "3"}),
    ("Sleep pattern", "analyze_sleep_pattern", YEARS),
    ("Since a date, on the six default metrics", "analyze_effect", {"since": "-32m"}),
    ("Review, on the six default metrics", "review_period", YEARS),
    ("Episodes", "find_episodes", YEARS),
    ("Course of the nights", "analyze_nights", YEARS),
    ("The same, with and without alcohol", "analyze_nights", {"factor": "alcohol", **YEARS}),
    ("Recovery", "get_recovery_status", {"date": "-3d"}),
    ("Three metrics by month", "get_metrics", {"metrics": "hrv,rhr,steps", "by": "month", **YEARS}),
    (
        "Workouts joined with days",
        "query_sql",
        {"sql": "SELECT activity, avg(activity_score) FROM workouts JOIN days USING (day) GROUP BY 1", **YEARS},
    ),
    ("Heart rate by month, five years of `heart_rate`", "query_sql", {"sql": BY_MONTH}),
    ("The same, from `heart_rate_days`", "query_sql", {"sql": BY_MONTH_FROM_DAYS}),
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
    output = export.with_name("import.txt")
    cost = timed([SERVER, "import", export], env, output)
    report = output.read_text()
    assert "skipped" not in report.lower() and "At line" not in report, report
    return cost


@contextmanager
def imported() -> Iterator[tuple[Path, dict[str, str]]]:
    """The folder of a five-year export, and an environment in which it is the history."""
    with tempfile.TemporaryDirectory() as scratch:
        home, since = Path(scratch), datetime.date.today() - datetime.timedelta(days=DAYS)
        env = environment(home, OURA_MCP_SOURCE="export")
        subprocess.run([SIMULATOR, "--export", home, "--since", str(since)], check=True)
        timed_import(home / "App Data", env)
        yield home / "App Data", env


def first_and_again(env: dict[str, str], call: Call, runs: int, executable: Path = SERVER) -> tuple[float, float]:
    """The median milliseconds of a new process's first answer, and of its second."""
    pairs = []
    for _ in range(runs):
        with serving(env, executable) as client:
            pairs.append((client.ask(call).milliseconds, client.ask(call).milliseconds))
    return statistics.median(first for first, _ in pairs), statistics.median(again for _, again in pairs)


def answer_time(env: dict[str, str], call: Call, runs: int) -> str:
    with serving(env) as client:
        first = client.exchange([request(call)])
    if b"needs over 384 MiB of memory" in first.lines[0]:
        return f"Refused after {first.milliseconds:,.0f} ms | "
    return " | ".join(f"{milliseconds:,.0f} ms" for milliseconds in first_and_again(env, call, runs))


def measure() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, since = Path(scratch), datetime.date.today() - datetime.timedelta(days=DAYS)
        env, answers = environment(home, OURA_MCP_SOURCE="export"), []
        subprocess.run([SIMULATOR, "--export", home, "--since", str(since)], check=True)
        print("| Heart-rate rows | Unpacked | First import | Again | Peak memory | History |\n|" + "---:|" * 6)
        for copies, runs in [(1, 11), (10, 3)]:
            beats, size = pack(home / "App Data", home / "export.zip", copies)
            first, again = [], []
            for _ in range(IMPORTS):
                subprocess.run([SERVER, "forget"], env=env, check=True, stdout=subprocess.DEVNULL)
                first.append(timed_import(home / "export.zip", env))
                again.append(timed_import(home / "export.zip", env))
            seconds = " | ".join(f"{statistics.median(each for each, _ in costs):.1f} s" for costs in (first, again))
            memory = max(each for _, each in first + again)
            stored = (home / ".oura-mcp-server/history.sqlite").stat().st_size / 2**20
            print(f"| {beats:,} | {size:.0f} MiB | {seconds} | {memory:.0f} MiB | {stored:.0f} MiB |", flush=True)
            answers.append([answer_time(env, (tool, arguments), runs) for _, tool, arguments in QUESTIONS])
    print("\n| Question | Asked first | Again | With ten times the rows | Again |\n|---|" + "---:|" * 4)
    for (title, _, _), usual, larger in zip(QUESTIONS, *answers, strict=True):
        print(f"| {title} | {usual} | {larger} |")
