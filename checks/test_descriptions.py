"""Reviews, episodes and the course of the night against pandas, from the simulated wearer's own documents."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from rig import request

FIRST, LAST = "2024-06-01", "2026-05-31"
SIGNALS = {
    "sleep_hr_bpm": (1, 1),
    "temperature_deviation_c": (1, 0.1),
    "breaths_per_min": (1, 0.25),
    "hrv_ms": (-1, 0.05),
}


def documents(rig, route):
    found, token = [], ""
    while token is not None:
        query = f"start_date={FIRST}&end_date=2026-06-01" + (f"&next_token={token}" if token else "")
        address = f"{rig.env['OURA_MCP_API_URL']}/v2/usercollection/{route}?{query}"
        page = json.loads(request(address, token=rig.session["access_token"])[1])
        found, token = found + page["data"], page["next_token"]
    return [document for document in found if FIRST <= document["day"] <= LAST]


@pytest.fixture
def nights(rig):
    """The days with one long sleep and no other, which are all that the simulator serves from here on."""
    sleeps = pd.DataFrame(documents(rig, "sleep")).query("type == 'long_sleep'").drop_duplicates("day", keep=False)
    sleeps = sleeps.drop(columns=["movement_30_sec", "readiness", "hrv"])
    readiness = [each for each in documents(rig, "daily_readiness") if each["day"] in set(sleeps.day)]
    rig.change(documents={"sleep": json.loads(sleeps.to_json(orient="records")), "daily_readiness": readiness})
    rig.store_session()
    sleeps["temperature_deviation_c"] = sleeps.day.map(
        {each["day"]: each["temperature_deviation"] for each in readiness}
    )
    names = {"average_heart_rate": "sleep_hr_bpm", "average_breath": "breaths_per_min", "average_hrv": "hrv_ms"}
    return sleeps.rename(columns=names).set_index(pd.to_datetime(sleeps.day)).sort_index()


def test_a_review(rig, nights):
    first, last, length = pd.Timestamp("2025-09-10"), pd.Timestamp("2025-10-19"), 40
    reply = rig.call(
        "review_period", start_date=first.date(), end_date=last.date(), metrics="hrv,sleep", goals="sleep>=7h"
    )
    minutes = nights.total_sleep_duration / 60
    for told, values in zip(reply["metrics"], [nights.hrv_ms, minutes], strict=True):
        periods = (
            values.groupby((values.index - first).days // length).agg(["mean", "count"]).query("count >= 20")["mean"]
        )
        year = pd.DateOffset(years=1)
        means = [periods[0], periods[-1], values[first - year : last - year].mean()]
        assert [told["mean"], told["previous_mean"], told["year_before_mean"]] == pytest.approx(means, abs=0.051)
        assert [told["rank"], told["of"]] == [periods.rank(ascending=False)[0], len(periods)]
        own = values[first:last]
        assert [told["highest"]["day"], told["lowest"]["day"]] == [str(own.idxmax().date()), str(own.idxmin().date())]
    met = minutes.reindex(pd.date_range(first, last)) >= 420
    streaks = met.groupby((~met).cumsum()).cumsum()
    goal = reply["goals"][0]
    assert [goal["days_met"], goal["longest_streak"], goal["current_streak"]] == [
        met.sum(),
        streaks.max(),
        streaks.iloc[-1],
    ]


def distances(nights, day, baseline_day):
    """How far each signal lies on the side of strain, from the 60 days that end four before `baseline_day`."""
    baseline = nights[baseline_day - pd.Timedelta(days=63) : baseline_day - pd.Timedelta(days=4)]
    found = []
    for name, (direction, floor) in SIGNALS.items():
        scale = np.log if name == "hrv_ms" else np.asarray
        usual = scale(baseline[name].to_numpy(dtype=float))
        spread = max(1.4826 * np.median(np.abs(usual - np.median(usual))), floor)
        found.append(direction * (scale(nights[name][day]) - np.median(usual)) / spread)
    return np.array(found)


def test_spells_of_strain(rig, nights):
    days = nights.index[nights.index >= "2024-09-01"]
    z = pd.DataFrame([distances(nights, day, day) for day in days], index=days)
    strained = pd.Series(days[(z >= 2).sum(axis=1) + (z >= 4).sum(axis=1) >= 2])
    is_new = (strained.diff().dt.days > 3) | (pd.Series(days.get_indexer(strained)).diff() > 2)
    cores = [group for _, group in strained.groupby(is_new.cumsum()) if len(group) > 1]
    assert len(cores) >= 2

    for core in cores:
        reply = rig.call("find_episodes", start_date=core.min().date(), end_date=core.max().date())
        (spell,) = [each for each in reply["episodes"] if each["kind"] == "strain"]
        start, end = pd.Timestamp(spell["start_date"]), pd.Timestamp(spell["end_date"])
        own = z[start:end]
        assert start <= core.min() and core.max() <= end and (own.iloc[[0, -1]] >= 2).any(axis=1).all()
        assert spell["strain_nights"] == strained.between(start, end).sum()
        assert spell["peak_date"] == str(own.where(own >= 2, 0).sum(axis=1).idxmax().date())
        assert set(spell["out"]) == {name for name, most in zip(SIGNALS, own.max(), strict=True) if most >= 2}
        after = days[days > end][:30]
        is_usual = np.array([(distances(nights, day, start) < 2).all() for day in after])
        assert spell["nights_to_usual"] == (after[np.argmax(is_usual[:-1] & is_usual[1:])] - start).days

    year = rig.call("find_episodes", start_date="2025-06-01", end_date=LAST)
    spells = [each for each in year["episodes"] if each["kind"] == "strain"]
    assert (
        year["single_strain_nights"] + sum(each["strain_nights"] for each in spells) == (strained >= "2025-06-01").sum()
    )


def course(night):
    """Its wakings as (first epoch, epochs), its low point in percent, and its pulse by tenth."""
    stages = night.sleep_phase_30_sec.rstrip("4")
    wakings = [(run.start(), len(run[0])) for run in re.finditer("4+", stages) if run.start() > 0]
    pulse = pd.Series(night.heart_rate["items"], dtype=float)
    starts = pulse.index * 300
    half_hours = pulse[::-1].rolling(6, min_periods=4).mean()[::-1].round(6)
    lowest = half_hours[pulse.notna() & (starts + 1800 <= night.time_in_bed)].idxmin()
    middles = (starts + np.minimum(starts + 300, night.time_in_bed)) / 2
    return (
        wakings,
        100 * (lowest * 300 + 900) / night.time_in_bed,
        pulse.groupby(10 * middles // night.time_in_bed).mean(),
    )


def test_the_course_of_the_nights(rig, nights):
    days = {"start_date": "2026-01-01", "end_date": "2026-03-20"}
    own = nights[days["start_date"] : days["end_date"]]
    wakings, low_points, tenths = zip(*(course(night) for night in own.itertuples()), strict=True)

    rows = rig.call("get_metrics", metrics="wakings,awake_after_onset_min,lowest_hr_at_pct,deep_sleep_pct", **days)[
        "rows"
    ]
    shares = 100 * own.deep_sleep_duration / own.total_sleep_duration
    expected = [[len(runs) for runs in wakings], [sum(n for _, n in runs) / 2 for runs in wakings], low_points, shares]
    told = np.array([row[1:] for row in rows if row[1] is not None])
    assert told.transpose() == pytest.approx(np.array(expected), abs=0.051)

    reply = rig.call("analyze_nights", **days)
    assert reply["low_point"]["at_pct"] == pytest.approx(np.mean(low_points), abs=0.051)
    assert reply["pulse_bpm_by_tenth"] == pytest.approx(list(pd.concat(tenths, axis=1).mean(axis=1)), abs=0.051)
    in_bed, woken = pd.Series(0, index=range(24)), pd.Series(0, index=range(24))
    for night, runs in zip(own.itertuples(), wakings, strict=True):
        start = pd.Timestamp(night.bedtime_start)
        in_bed[
            list(pd.date_range(start.floor("h"), start + pd.Timedelta(seconds=night.time_in_bed - 1), freq="h").hour)
        ] += 1
        woken[list({(start + pd.Timedelta(seconds=30 * epoch)).hour for epoch, _ in runs})] += 1
    assert {each["hour"]: each["nights"] for each in reply["wakings_by_hour"]} == in_bed[
        in_bed >= 0.1 * len(own)
    ].to_dict()
    for each in reply["wakings_by_hour"]:
        assert each["pct"] == pytest.approx(100 * woken[each["hour"]] / each["nights"], abs=0.51)
