"""Adjusted effects, lags, doses and experiments against statsmodels, hashlib and icalendar."""

import hashlib
import json
import subprocess
from datetime import date, timedelta
from itertools import product

import icalendar
import numpy as np
import pytest
from scipy import stats

from rig import SERVER
from test_statistics import (
    DAILY,
    FIELDS,
    FIRST,
    SHARES,
    ask,
    assert_agree,
    day,
    effect,
    fits,
    history,
    mixture,
    seeds,
    serve,
    stamp,
    tamed,
    weekdays,
    weighted_sum,
)

METRICS = ",".join(FIELDS)
LENGTH = 240


def contrasts(days, y, regressors, rows):
    """For each of `rows`, the weighted sum of the regressors' coefficients, widened by its own HC2 error."""
    weights, _, results, _ = fits(days, y, np.column_stack([weekdays(days), regressors]))
    best = results[weights.argmax()]
    answers = []
    for row in np.atleast_2d(rows):
        contrast = np.concatenate([np.zeros(7), row])
        centres = np.array([contrast @ fit.params for fit in results])
        variances = np.array([contrast @ fit.cov_params() @ contrast for fit in results])
        widening = max(1, contrast @ best.cov_HC2 @ contrast / variances[weights.argmax()])
        answers.append(mixture(weights, centres, widening * variances, best.df_resid))
    return answers


def robust(days, y, regressors, rows):
    return contrasts(days, tamed(days, y, regressors), regressors, rows)


def first_coefficient(days, y, *regressors, fit=robust):
    return fit(days, y, np.column_stack(regressors), np.eye(len(regressors))[0])[0]


def tags(name, nights):
    tag = {"tag_type_code": "custom", "custom_name": name, "end_day": None}
    eves = np.flatnonzero(nights) - 1
    return [tag | {"id": name + day(eve), "start_day": day(eve), "start_time": stamp(eve, 21)} for eve in eves]


def habit(random, chance):
    """It is on the first night, the last and every twentieth, so that the wearer was tagging it throughout."""
    nights = random.random(LENGTH) < chance
    nights[::20] = nights[-1] = True
    return nights


def only(rig, days, values, extra=None, **routes):
    serve(
        rig, days, values, extra, **({"enhanced_tag": [], "workout": [], "daily_activity": [], "session": []} | routes)
    )


@seeds
def test_an_adjusted_effect_and_the_same_in_a_screen(rig, seed):
    random = np.random.default_rng(seed)
    days, values = history(random, LENGTH)
    wine = habit(random, 0.2)
    cards, steps = habit(random, np.where(wine, 0.6, 0.05)), random.normal(9000, 2000, LENGTH)
    values += np.outer(wine[days], [-12, 8, 0]) + np.outer(steps[days] / 1000, [1, 0, 0])
    counted = random.random(LENGTH) > 0.1
    activity = [
        {"id": day(eve), "day": day(eve), "steps": steps[eve + 1], "timestamp": stamp(eve, 4)}
        for eve in np.flatnonzero(counted) - 1
    ]
    only(rig, days, values, enhanced_tag=tags("wine", wine) + tags("cards", cards), daily_activity=activity)
    filled = np.where(counted, steps, steps[days][counted[days]].mean())[days] / 1000

    reply = ask(rig, "analyze_effect", 0, LENGTH - 1, factor="cards", metrics=METRICS)
    assert reply["adjusted_for"] == ["alcohol", "steps"]
    assert_agree(reply["findings"], [first_coefficient(days, y, cards[days], wine[days], filled) for y in values.T])
    assert_agree([each["unadjusted"] for each in reply["findings"]], [effect(days, y, cards[days]) for y in values.T])

    strongest = ask(rig, "find_drivers", 0, LENGTH - 1, metric="sleep_hr")["findings"][0]
    assert strongest["factor"] == "alcohol"
    assert_agree([strongest], [first_coefficient(days, values[:, 1], wine[days], cards[days], filled)])


def test_two_habits_together_and_one_at_the_same_bedtime(rig):
    random = np.random.default_rng(5)
    days, values = history(random, LENGTH)
    wine = habit(random, 0.2)
    cards = wine.copy()
    cards[np.flatnonzero(wine)[3:5]] = False
    bedtimes = random.normal(-1, 0.5, len(days)).round(2) + wine[days]
    values += np.outer(wine[days], [-12, 8, 0]) - np.outer(bedtimes, [6, 0, 0])
    tagged = tags("wine", wine) + tags("cards", cards)
    only(rig, days, values, lambda place: {"bedtime_start": stamp(days[place], bedtimes[place])}, enhanced_tag=tagged)

    findings = ask(rig, "analyze_effect", 0, LENGTH - 1, factor="cards", metrics=METRICS)["findings"]
    assert findings[0]["together_with"] == ["alcohol"]
    both = np.column_stack([cards[days], wine[days]])
    assert_agree(findings, [robust(days, y, both, [1, 1])[0] for y in values.T])
    held = [robust(days, y, np.column_stack([both, bedtimes]), [1, 1, 0])[0] for y in values.T]
    assert_agree([each["at_same_bedtime"] for each in findings], held)


@seeds
def test_lags_go_by_the_calendar_across_missing_nights(rig, seed):
    random = np.random.default_rng(seed)
    days, values = history(random, LENGTH)
    wine = habit(random, 0.25)
    days, values = days[days >= 2], values[days >= 2]
    nights = np.column_stack([wine[days - lag] for lag in range(3)])
    values += nights @ [[-14, 9, 0], [-7, 0, 0], [0, 0, 0]]
    only(rig, days, values, enhanced_tag=tags("wine", wine))
    findings = ask(rig, "analyze_effect", 0, LENGTH - 1, factor="wine", metrics=METRICS, breakdown="lag")["findings"]
    references = [each for y in values.T for each in robust(days, y, nights, np.eye(3))]
    assert_agree([night for finding in findings for night in finding["lags"]], references)


@seeds
def test_each_bin_of_a_dose(rig, seed):
    random = np.random.default_rng(seed)
    days, values = history(random, LENGTH)
    bedtimes = random.uniform(-2, 0.5, len(days)).round(2)
    values[:, 0] -= 30 * np.abs(bedtimes + 0.75)
    only(rig, days, values, lambda place: {"bedtime_start": stamp(days[place], bedtimes[place])})
    [finding] = ask(rig, "analyze_effect", 0, LENGTH - 1, factor="bedtime", metrics="hrv", breakdown="dose")["findings"]

    member = np.eye(5)[np.digitize(bedtimes, [each["from"] for each in finding["bins"][1:]])]
    references = contrasts(days, values[:, 0], member[:, 1:], (np.eye(5) - member.mean(axis=0))[:, 1:])
    for each, inside, (estimate, interval, _) in zip(finding["bins"], member.T > 0, references, strict=True):
        assert [each["n"], each["mean"]] == pytest.approx([inside.sum(), values[inside, 0].mean()], abs=0.0051)
        assert [each["estimate"], *each["interval"]] == pytest.approx([estimate, *interval], abs=0.051)
    assert finding["shape"] == "optimum" and finding["best_range"][0] < -0.75 < finding["best_range"][1]


def test_a_habit_that_follows_bad_nights(rig):
    random = np.random.default_rng(8)
    days, values = history(random, LENGTH)
    before = np.full(LENGTH + 1, np.nan)
    before[days + 1] = values[:, 0]
    pill = habit(random, np.where(before[:-1] < np.quantile(values[:, 0], 0.25), 0.8, 0.1))
    only(rig, days, values, enhanced_tag=tags("pill", pill))
    filled = np.nan_to_num(before[days], nan=np.nanmean(before[days]))
    earlier = np.concatenate([[0], pill])[days]
    findings = ask(rig, "analyze_effect", 0, LENGTH - 1, factor="pill", metrics=METRICS)["findings"]
    assert_agree(findings, [first_coefficient(days, y, pill[days], filled, earlier) for y in values.T])


def test_a_companion_of_a_half_tagged_habit(rig):
    random = np.random.default_rng(9)
    days, values = history(random, LENGTH)
    wine = habit(random, 0.35)
    cards, tagged = habit(random, np.where(wine, 0.7, 0.02)), wine & habit(random, 0.5)
    values[:, 0] -= 30 * wine[days]
    only(rig, days, values, enhanced_tag=tags("wine", tagged) + tags("cards", cards))
    findings = ask(rig, "analyze_effect", 0, LENGTH - 1, factor="cards", metrics="hrv")["findings"]
    assert findings[0]["together_with"] == ["alcohol"]
    assert_agree(findings, robust(days, values[:, 0], np.column_stack([cards[days], tagged[days]]), [1, 1]))


def test_a_trend_across_a_new_ring(rig):
    days, values = history(np.random.default_rng(10), 365)
    values += 15 * (days >= 200)[:, None]
    only(rig, days, values, ring_configuration=[{"id": "new", "set_up_at": stamp(200, 0.5)}])
    design = np.column_stack([weekdays(days), days >= 200, days / 30])
    findings = ask(rig, "analyze_trend", 0, 364, metrics=",".join(FIELDS))["findings"]
    assert_agree(findings, [weighted_sum(days, y, design, np.linalg.pinv(design)[-1], long=True) for y in values.T])


def order(code, length, pairs):
    """Whether each night is on."""
    bits = np.unpackbits(np.frombuffer(hashlib.sha256(code.encode()).digest(), np.uint8))[:pairs]
    return np.repeat(np.column_stack([bits, 1 - bits]).ravel(), length)


@pytest.mark.parametrize(("length", "pairs", "washout"), [(2, 7, 0), (4, 7, 1)])
def test_the_verdict_of_an_experiment(rig, length, pairs, washout):
    first, end = 150, 150 + 2 * length * pairs
    days, values = history(np.random.default_rng(length), end + 10)
    plan = f"x1-{day(first).replace('-', '')}-hrv_ms-{length}x{pairs}w{washout}"
    codes = (f"{plan}-{number:04x}" for number in range(2**16))
    code = next(code for code in codes if hashlib.sha256(code.encode()).digest()[-1] == 0)
    on = np.concatenate([np.zeros(first), order(code, length, pairs), np.zeros(10)])
    values[:, 0] += 9 * on[days]
    only(rig, days, values)

    used = (days >= first - 90) & (days < end) & ((days < first) | ((days - first) % length >= washout))
    reference = first_coefficient(days[used], values[used, 0], on[days[used]], days[used] >= first, fit=contrasts)
    assert_agree(rig.call("analyze_experiment", code=code)["findings"], [reference])


def test_the_size_of_a_plan_and_its_calendar(rig, tmp_path):
    rig.store_session()
    today = date.fromisoformat(rig.call("plan_experiment", metric="hrv")["first_evening"])
    days, values = history(np.random.default_rng(7), 90)
    start = (today - FIRST).days - days[-1]
    only(rig, days + start, values)
    arguments = ["call", "plan_experiment", "metric=hrv", "effect=9", "weeks=6", "habit=Tea; hot, green"]
    printed = subprocess.run(
        [SERVER, *arguments, "--out", tmp_path / "plan.ics"], env=rig.env, capture_output=True, check=True
    )
    plan = json.loads(printed.stdout)
    on = order(plan["code"], 2, 10)

    weights, _, results, _ = fits(days, values[:, 0], weekdays(days))
    signs, gaps = (2.0 * on - 1) * 2 / 40, np.abs(np.arange(40)[:, None] - np.arange(40))
    grid = [share * each**gaps + (1 - share) * np.eye(40) for each, share in product(DAILY, SHARES)]
    variance = weights @ [fit.scale * signs @ each @ signs for fit, each in zip(results, grid, strict=True)]
    error = 1.1 * np.sqrt(variance * (days[-1] - days[0] + 1) / len(days))
    assert [plan["detectable"], plan["power"]] == pytest.approx(
        [2.8 * error, stats.norm.cdf(9 / error - 1.96)], abs=0.0051
    )

    *evenings, result = icalendar.Calendar.from_ical((tmp_path / "plan.ics").read_bytes()).events
    expected = [
        (today + timedelta(index), f"Experiment {'ON' if each else 'OFF'}: Tea; hot, green")
        for index, each in enumerate(on)
    ]
    assert [(event.start, event["SUMMARY"]) for event in evenings] == expected
    assert result.start.isoformat() == plan["result_date"] and plan["code"] in result["DESCRIPTION"]
