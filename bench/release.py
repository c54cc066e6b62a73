"""This build beside the last release. The two take turns, so that a slow minute on the machine falls on both."""

import statistics
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

import heart_rate
import load
import peer
import startup
import versus
from client import Call, serving
from history import BY_MONTH, BY_MONTH_FROM_DAYS, YEARS, first_and_again, imported
from programs import SERVER, SIMULATOR, last_release, mebibytes, released
from simulator import LATENCY_MS, Oura, simulating
from tasks import REAL_DENSITY, Task
from tasks import heart_rate as heart_rate_task

QUESTIONS: dict[str, Call] = {
    "Trend": ("analyze_trend", {"metrics": "hrv", **YEARS}),
    "Table": ("get_metrics", {"metrics": "hrv,rhr,steps", "by": "month", **YEARS}),
    "Effect on six metrics": ("analyze_effect", {"factor": "alcohol", **YEARS}),
    "Drivers": ("find_drivers", {"metric": "hrv", **YEARS}),
    "Sleep pattern": ("analyze_sleep_pattern", YEARS),
    "Recovery": ("get_recovery_status", {"date": "-3d"}),
}


def row(title: str, old: float, new: float, unit: str, more_is_better: bool = False) -> float:
    """Prints it, and gives how many times better this build is."""
    ratio = new / old if more_is_better else old / new
    print(f"| {title} | {old:,.1f} {unit} | {new:,.1f} {unit} | {ratio:,.2f} |", flush=True)
    return ratio


def in_turns(env: dict[str, str], title: str, call: Call, runs: int) -> list[float]:
    """The ratios of the first answer, and of the second."""
    both = (released(), SERVER)
    old, new = zip(*([first_and_again(env, call, 1, each) for each in both] for _ in range(runs)), strict=True)
    ratios = []
    for place, when in enumerate(["asked first", "asked again"]):
        old_time, new_time = (statistics.median(pair[place] for pair in pairs) for pairs in (old, new))
        ratios.append(row(f"{title}, {when}", old_time, new_time, "ms"))
    return ratios


def questions(env: dict[str, str]) -> None:
    first, again = zip(*(in_turns(env, title, call, 21) for title, call in QUESTIONS.items()), strict=True)
    print(f"| **Those six asked first, geometric mean** | | | **{statistics.geometric_mean(first):.2f}** |")
    print(f"| **Those six asked again, geometric mean** | | | **{statistics.geometric_mean(again):.2f}** |")


def round_trips() -> None:
    calls: dict[str, Call] = {
        "Effect on six metrics": ("analyze_effect", {"factor": "alcohol"}),
        "Drivers of the sleep score": ("find_drivers", {"metric": "sleep_score"}),
    }
    with simulating() as oura:
        for (title, (tool, arguments)), (span, days) in product(
            calls.items(), [("a year", {}), ("three years", YEARS)]
        ):
            call, both = (tool, arguments | days), (released(), SERVER)
            old, new = zip(
                *([first_and_again(oura.ours, call, 1, each)[0] for each in both] for _ in range(7)), strict=True
            )
            row(
                f"{title}, {span} from the API",
                statistics.median(old) / LATENCY_MS,
                statistics.median(new) / LATENCY_MS,
                "round trips",
            )


def five_years(export: Path, env: dict[str, str]) -> None:
    in_turns(env, "By month from `heart_rate`", ("query_sql", {"sql": BY_MONTH}), 5)
    first, again = first_and_again(env, ("query_sql", {"sql": BY_MONTH_FROM_DAYS}), heart_rate.RUNS)
    from_file, from_table = heart_rate.duckdb(export)
    row("By month from `heart_rate_days`, asked first, against DuckDB on the CSV", from_file, first, "ms")
    row("The same, asked again", from_file, again, "ms")
    row("The same, asked again, against DuckDB on a loaded table", from_table, again, "ms")
    for title, arguments in heart_rate.EXPORTS.items():
        old, new = (heart_rate.to_csv(env, arguments, each) for each in (released(), SERVER))
        assert old[0] == new[0]
        row(f"{new[0]:,} rows of {title} to CSV, time", old[1], new[1], "s")
        row("The same, peak memory", old[2], new[2], "MiB")


def asked_again(oura: Oura, year: Task, part: Task, executable: Path) -> tuple[float, float, int, float]:
    """After a year has been read: the milliseconds of the year and of a part, their requests, and the peak of MiB."""
    is_peer = executable == peer.EXECUTABLE
    ask = versus.ask_peer if is_peer else versus.ask_ours
    with serving(oura.peers if is_peer else oura.ours, executable) as client:
        ask(client, year)
        before = oura.requests()
        again, of_part = ask(client, year).milliseconds, ask(client, part).milliseconds
        return again, of_part, oura.requests() - before, mebibytes(client.process.pid, "VmHWM")


def dense_year() -> None:
    year, part = heart_rate_task("", 365, REAL_DENSITY), heart_rate_task("", 100, REAL_DENSITY)
    with simulating(*year.simulator_flags) as oura:
        new = asked_again(oura, year, part, SERVER)
        for name, executable in [("the release", released()), ("the peer", peer.EXECUTABLE)]:
            old = asked_again(oura, year, part, executable)
            row(f"A year of dense heart rate from the API, asked again, against {name}", old[0], new[0], "ms")
            row("Then 100 days of it", old[1], new[1], "ms")
            print(f"| Requests for those two | {old[2]} | {new[2]} | |")
            row("Peak memory", old[3], new[3], "MiB")


def dense_year_with_an_export() -> None:
    year = heart_rate_task("", 365, REAL_DENSITY)
    with simulating(*year.simulator_flags) as oura:
        home, today = Path(oura.ours["HOME"]), datetime.now(UTC).date()
        command: list[str | Path] = [SIMULATOR, "--export", home, "--since", str(today - timedelta(400))]
        subprocess.run([*command, *year.simulator_flags], check=True, capture_output=True)
        # Its rows are in the order of time, and begin with it.
        pulse, end = home / "App Data/heartrate.csv", str(today - timedelta(7))
        header, *rows = pulse.read_text().splitlines(keepends=True)
        pulse.write_text(header + "".join(row for row in rows if row < f"{end}T12"))
        subprocess.run([SERVER, "import", pulse], env=oura.ours, check=True, capture_output=True)
        old, new = (versus.cost(oura, year, 3, versus.ask_ours, oura.ours, each) for each in (released(), SERVER))
        title = "A year of dense heart rate by day, with an export that ended last week"
        row(title, old.round_trips, new.round_trips, "round trips")
        row("The same", old.requests, new.requests, "requests")


def http() -> None:
    old, new = (load.on_demo(64, load.QUESTIONS, each) for each in (released(), SERVER))
    assert not new.tally.others, new.tally.others
    row("HTTP, 64 clients, ten tools", old.calls_a_second, new.calls_a_second, "a second", more_is_better=True)
    row("`/healthz` meanwhile, p99", load.p99(old.health), load.p99(new.health), "ms")
    row("Memory meanwhile", max(old.memory), max(new.memory), "MiB")


def start_up() -> None:
    both = (released(), SERVER)
    for executable in both:
        startup.evict(executable)
    with tempfile.TemporaryDirectory() as home:
        runs = list(zip(*([startup.start({"HOME": home}, each) for each in both] for _ in range(300)), strict=True))
    old_time, new_time = (statistics.median(start.milliseconds for start in starts) for starts in runs)
    old_memory, new_memory = (statistics.median(start.memory for start in starts) for starts in runs)
    row("Spawn to `initialize`", old_time, new_time, "ms")
    row("Idle memory", old_memory, new_memory, "MiB")


def measure() -> None:
    print(f"| Measure | {last_release()}, or the rival named | This build | Times better |\n|---|" + "---:|" * 3)
    start_up()
    with imported() as (export, env):
        questions(env)
        in_turns(env, "Drivers of the sleep score", ("find_drivers", {"metric": "sleep_score", **YEARS}), 21)
        five_years(export, env)
    round_trips()
    dense_year()
    dense_year_with_an_export()
    http()
