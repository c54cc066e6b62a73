"""What both servers are asked, each in the way that suits it best."""

import datetime
from dataclasses import dataclass

from client import Call
from simulator import FIRST_DAY

TODAY = datetime.datetime.now(datetime.UTC).date()
# Heart-rate samples on the fullest real day that we know of.
REAL_DENSITY = 1231
# What our summary holds, under Oura's names.
SUMMARY = {
    "daily_sleep": "score",
    "daily_readiness": "score,temperature_deviation",
    "daily_activity": "score,steps,active_calories,total_calories",
    "daily_stress": "stress_high,recovery_high,day_summary",
    "daily_spo2": "spo2_percentage,breathing_disturbance_index",
    "daily_resilience": "level",
    "sleep": "type,bedtime_start,bedtime_end,total_sleep_duration,time_in_bed,deep_sleep_duration,rem_sleep_duration,"
    "efficiency,average_hrv,lowest_heart_rate,average_heart_rate",
}


@dataclass
class Task:
    title: str
    ours: Call
    peers: list[Call]
    # Whether the peer gives the answer, and not only records from which a model would have to work it out.
    peer_answers: bool
    simulator_flags: tuple[str, ...] = ()


def ago(days: int) -> str:
    return max(str(TODAY - datetime.timedelta(days=days)), FIRST_DAY)


def listing(collection: str, fields: str, first: str, last: str) -> Call:
    """The peer's smallest: CSV, and no field but those named and the two that Oura always adds."""
    return "oura_query", {"collection": collection, "fields": fields, "start": first, "end": last, "format": "csv"}


def dates(days: int) -> dict[str, str]:
    return {"start_date": ago(days), "end_date": ago(1)}


def summary(title: str, days: int) -> Task:
    peers = [listing(route, fields, ago(days), ago(1)) for route, fields in SUMMARY.items()]
    return Task(title, ("get_daily_summary", dates(days)), peers, True)


def trend(title: str, days: int) -> Task:
    peers = [listing("sleep", "average_hrv", ago(days), ago(1))]
    return Task(title, ("analyze_trend", {"metrics": "hrv"} | dates(days)), peers, False)


def alcohol(title: str, days: int) -> Task:
    nights = listing("daily_readiness", "score", ago(days), ago(1))
    tags = listing("enhanced_tag", "tag_type_code", ago(days + 1), ago(1))
    ours = "analyze_effect", {"factor": "alcohol", "metrics": "readiness"} | dates(days)
    return Task(title, ours, [nights, tags], False)


def comparison(title: str, days: int) -> Task:
    periods = {"a_start": ago(2 * days), "a_end": ago(days + 1), "b_start": ago(days), "b_end": ago(1)}
    peers = [("oura_compare", {"metric": "sleep.average_hrv"} | periods)]
    return Task(title, ("compare_periods", {"metrics": "hrv"} | dates(days)), peers, True)


def heart_rate(title: str, days: int, samples: int) -> Task:
    # The peer passes a range straight on, and Oura refuses more than 30 days.
    months = [(ago(start), ago(max(start - 29, 1))) for start in range(days, 0, -30)]
    peers = [listing("heartrate", "timestamp,bpm", f"{first}T00:00:00Z", f"{last}T23:59:59Z") for first, last in months]
    ours = "get_heart_rate", {"aggregate": "day", "start_datetime": ago(days), "end_datetime": ago(1)}
    return Task(title, ours, peers, False, ("--even-pulse", str(samples)))


USUAL = [
    summary("Summary of two weeks", 14),
    trend("HRV trend, three years", 1096),
    alcohol("Alcohol and readiness, a year", 365),
    comparison("HRV, two weeks against the two before", 14),
    heart_rate("Heart rate by day, 90 days of 288 samples", 90, 288),
    heart_rate("Heart rate by day, a year of 1,231 samples", 365, REAL_DENSITY),
]
TEN_TIMES = [
    summary("Summary of 140 days", 140),
    trend("HRV trend since 2015", 10960),
    alcohol("Alcohol and readiness, ten years", 3650),
    comparison("HRV, 140 days against the 140 before", 140),
    heart_rate("Heart rate by day, 900 days of 288 samples", 900, 288),
    heart_rate("Heart rate by day, ten years of 1,231 samples", 3650, REAL_DENSITY),
]
