"""The analyses against statsmodels, SciPy and ruptures.

The reference works from Oura's documents with full covariance matrices, where the product runs a Kalman filter.
"""

from datetime import date, timedelta
from itertools import product

import numpy as np
import pytest
import ruptures
import statsmodels.api as sm
from scipy import ndimage, optimize, special, stats
from statsmodels.stats.multitest import multipletests

FIRST = date(2024, 1, 1)
DAILY, BY_BLOCKS = [0.5, 0.8, 0.9, 0.95, 0.98, 0.99], [0.3, 0.6, 0.8]
SHARES = [0.02, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.97, 0.997]
FIELDS = {"hrv_ms": "average_hrv", "sleep_hr_bpm": "average_heart_rate", "breaths_per_min": "average_breath"}
seeds = pytest.mark.parametrize("seed", [1, 2, 3])


def day(index):
    return (FIRST + timedelta(days=int(index))).isoformat()


def stamp(index, hours):
    return (np.datetime64(day(index)) + np.timedelta64(round(hours * 3600), "s")).astype(str) + "+00:00"


def history(random, length):
    """Recorded days, and three wandering, skewed metrics on them. They are large so that rounding hides nothing."""
    days = np.flatnonzero(random.random(length) > 0.08)
    days = days[(days < 100) | (days > 109)]
    wander = sm.tsa.ArmaProcess([1, -0.95]).generate_sample((length, 3), distrvs=random.standard_normal, burnin=100)
    values = 120 + 2 * wander[days] + 4 * random.gamma(4, size=(len(days), 3)) + 6 * (days % 7 >= 5)[:, None]
    return days, values


def serve(rig, days, values, extra=None, **routes):
    def night(place, index):
        times = {"bedtime_start": stamp(index, -1), "bedtime_end": stamp(index, 7)}
        fields = dict(zip(FIELDS.values(), values[place], strict=True)) | (extra(place) if extra else {})
        return {"id": day(index), "day": day(index), "type": "long_sleep"} | times | fields

    rig.store_session()
    rig.change(documents={"sleep": [night(*each) for each in enumerate(days)], **routes})


def weekdays(days):
    return np.eye(7)[days % 7]


def fits(days, y, design, persistences=DAILY):
    """Each point of the grid with its weight, and the widening. The last column of `design` is the regressor."""
    gaps, grid = np.abs(days[:, None] - days), product(persistences, SHARES)
    covariances = [share * persistence**gaps + (1 - share) * np.eye(len(days)) for persistence, share in grid]
    results = [sm.GLS(y, design, sigma=covariance).fit() for covariance in covariances]
    restricted = [
        np.linalg.slogdet(covariance)[1]
        - np.linalg.slogdet(fit.normalized_cov_params)[1]
        + fit.df_resid * np.log(fit.ssr)
        for covariance, fit in zip(covariances, results, strict=True)
    ]
    weights = special.softmax(-0.5 * np.array(restricted))
    best = results[weights.argmax()]
    white = sm.OLS(best.model.wendog, best.model.wexog).fit()
    return weights, covariances, results, max(1, (white.HC2_se[-1] / white.bse[-1]) ** 2)


def mixture(weights, centres, variances, freedom):
    """The estimate, its interval and its p-value."""
    parts = stats.t(freedom, centres, np.sqrt(variances))
    bounds = [optimize.brentq(lambda x, q=q: weights @ parts.cdf(x) - q, -1e4, 1e4) for q in (0.025, 0.975)]
    return (
        weights @ np.broadcast_to(centres, weights.shape),
        bounds,
        2 * min(weights @ parts.cdf(0), weights @ parts.sf(0)),
    )


def tamed(days, y, regressors):
    """`y` with its wild nights pulled in, by the residuals at the likeliest point of the grid."""
    weights, _, results, _ = fits(days, y, np.column_stack([weekdays(days), regressors]))
    left = results[weights.argmax()].resid
    errors = left - ndimage.median_filter(left, 15, mode="mirror")
    limit = 1.5 * 1.4826 * np.median(np.abs(errors))
    return y - errors + np.clip(errors, -limit, limit) / np.mean(np.abs(errors) <= limit)


def plain_effect(days, y, factor):
    weights, _, results, widening = fits(days, y, np.column_stack([weekdays(days), factor]))
    centres, errors = np.array([(fit.params[-1], fit.bse[-1]) for fit in results]).T
    return mixture(weights, centres, widening * errors**2, results[0].df_resid)


def effect(days, y, factor):
    return plain_effect(days, tamed(days, y, factor), factor)


def weighted_sum(days, y, design, contrast, long):
    """For a `long` range, the wider of what the days and the means of 24 blocks show."""

    def judged(fitted, contrast):
        weights, covariances, results, widening = fitted
        variances = [fit.scale * contrast @ each @ contrast for fit, each in zip(results, covariances, strict=True)]
        return mixture(weights, estimate, widening * np.array(variances) + bias**2, results[0].df_resid)

    daily, estimate = fits(days, y, design), contrast @ y
    bias = contrast @ design[:, :7] @ (daily[0] @ np.array([fit.params[:7] for fit in daily[2]]))
    answers = [judged(daily, contrast)]
    if long:
        block = (days - days[0]) // ((days[-1] - days[0]) // 24 + 1)
        member = np.unique(block)[:, None] == block
        mean = member / member.sum(axis=1, keepdims=True)
        levelled = mean @ sm.OLS(y, design[:, :7]).fit().resid
        coarse = fits(np.unique(block), levelled, sm.add_constant(mean @ design[:, 7:]), BY_BLOCKS)
        answers.append(judged(coarse, member @ contrast))
    return max(answers, key=lambda answer: answer[1][1])


def assert_agree(findings, references):
    """To the digits that the reply gives, which are at least two of the interval's half-width."""
    rejected = multipletests([p_value for *_, p_value in references], method="fdr_bh")[0]
    for finding, (estimate, interval, _), is_clear in zip(findings, references, rejected, strict=True):
        rounding = min(0.05, 0.05 * 10 ** np.floor(np.log10((interval[1] - interval[0]) / 2)))
        assert [finding["estimate"], *finding["interval"]] == pytest.approx([estimate, *interval], abs=rounding * 1.02)
        assert finding["verdict"] == (("up" if estimate > 0 else "down") if is_clear else "within_noise")


def ask(rig, tool, first, last, **arguments):
    return rig.call(tool, start_date=day(first), end_date=day(last), **arguments)


@seeds
def test_the_effect_of_a_tag(rig, seed):
    random = np.random.default_rng(seed)
    days, values = history(random, 240)
    tagged = random.random(240) < np.where(np.arange(240) % 7 >= 5, 0.45, 0.08)
    tagged[[0, -1]] = True
    values += np.outer(tagged[days], [-8, 3.5, 0])
    tag = {"tag_type_code": "tag_sleep_alcohol", "end_day": None}
    eves = np.flatnonzero(tagged) - 1
    tags = [tag | {"id": day(eve), "start_day": day(eve), "start_time": stamp(eve, 21)} for eve in eves]
    serve(rig, days, values, enhanced_tag=tags)

    findings = ask(rig, "analyze_effect", 0, 239, factor="alcohol", adjust="none", metrics=",".join(FIELDS))["findings"]
    assert_agree(findings, [effect(days, y, tagged[days]) for y in values.T])
    assert findings[0]["mean_with"] == pytest.approx(values[tagged[days], 0].mean(), abs=0.0051)


@seeds
def test_the_effect_of_a_metric(rig, seed):
    random = np.random.default_rng(seed)
    days, values = history(random, 200)
    steps = random.normal(9000, 2000, 200)
    values[:, 0] += steps[days] / 1000
    activity = [{"id": day(index - 1), "day": day(index - 1), "steps": count} for index, count in enumerate(steps)]
    serve(rig, days, values, daily_activity=[each | {"timestamp": each["day"] + "T04:00:00Z"} for each in activity])
    findings = ask(rig, "analyze_effect", 0, 199, factor="steps", adjust="none", metrics=",".join(FIELDS))["findings"]
    assert_agree(findings, [effect(days, y, steps[days] / 1000) for y in values.T])


@seeds
def test_a_comparison(rig, seed):
    days, values = history(np.random.default_rng(seed), 200)
    inside, baseline = days >= 190, (days >= 180) & (days < 190)
    values += np.outer(inside, [25, -14, 0])
    serve(rig, days, values)
    design = np.column_stack([weekdays(days), inside | baseline, inside])
    contrast = inside / inside.sum() - baseline / baseline.sum()
    findings = ask(rig, "compare_periods", 190, 199, metrics=",".join(FIELDS))["findings"]
    assert_agree(findings, [weighted_sum(days, y, design, contrast, long=False) for y in values.T])


@pytest.mark.parametrize(("first", "last"), [(180, 269), (0, 364)])
def test_a_trend(rig, first, last):
    days, values = history(np.random.default_rng(last), last + 1)
    inside, months = days >= first, np.maximum(days - first, 0) / 30
    values += np.outer(months, [12, -2, 0])
    serve(rig, days, values)
    design = np.column_stack([weekdays(days), *([inside] if first else []), months])
    contrast = np.zeros(len(days))
    contrast[inside] = np.linalg.pinv(np.column_stack([weekdays(days), months])[inside])[-1]
    findings = ask(rig, "analyze_trend", first, last, metrics=",".join(FIELDS))["findings"]
    assert_agree(findings, [weighted_sum(days, y, design, contrast, long=True) for y in values.T])


def block_means(days, first, length):
    """The number of each block, and the matrices that add up and average its days."""
    block = (days - first) // length
    member = np.unique(block)[:, None] == block
    return np.unique(block), member, member / member.sum(axis=1, keepdims=True)


def step_at(days, y, date, long):
    """The step's coefficient. For a `long` time since, the means of blocks may widen its interval."""
    used = days > date - 120
    days, y = days[used], y[used]
    answers = [plain_effect(days, y, days > date)]
    if long:
        blocks, _, mean = block_means(days, days[0], (days[-1] - days[0]) // 24 + 1)
        levelled = mean @ sm.OLS(y, weekdays(days)).fit().resid
        weights, _, results, widening = fits(blocks, levelled, sm.add_constant(mean @ (days > date)), BY_BLOCKS)
        centres, errors = np.array([(fit.params[-1], fit.bse[-1]) for fit in results]).T
        moved = centres - weights @ centres + answers[0][0]
        answers.append(mixture(weights, moved, widening * errors**2, results[0].df_resid))
    return max(answers, key=lambda answer: answer[1][1] - answer[1][0])


def latest_less_before(days, y, date, long):
    """A plain difference, judged by the noise of the 240 days before the date."""
    learnt, before = (days > date - 240) & (days <= date), (days > date - 120) & (days <= date)
    latest = days > max(date, days[-1] - 28)
    contrast = latest / latest.sum() - before / before.sum()

    def judged(fitted, places, contrast, persistences):
        weights, _, results, _ = fitted
        gaps = np.abs(places[:, None] - places)
        grid = [share * each**gaps + (1 - share) * np.eye(len(places)) for each, share in product(persistences, SHARES)]
        variances = [fit.scale * contrast @ each @ contrast for fit, each in zip(results, grid, strict=True)]
        return mixture(weights, estimate, np.array(variances) + bias**2, results[0].df_resid)

    daily, estimate = fits(days[learnt], y[learnt], weekdays(days[learnt])), contrast @ y
    bias = contrast @ weekdays(days) @ (daily[0] @ np.array([fit.params for fit in daily[2]]))
    answers = [judged(daily, days, contrast, DAILY)]
    if long:
        cut = days[learnt][0], (days[learnt][-1] - days[learnt][0]) // 24 + 1
        blocks, _, mean = block_means(days[learnt], *cut)
        levelled = mean @ sm.OLS(y[learnt], weekdays(days[learnt])).fit().resid
        places, member, _ = block_means(days, *cut)
        answers.append(
            judged(fits(blocks, levelled, np.ones(len(blocks)), BY_BLOCKS), places, member @ contrast, BY_BLOCKS)
        )
    return max(answers, key=lambda answer: answer[1][1])


@pytest.mark.parametrize("later", [45, 150])
def test_both_tests_since_a_date(rig, later):
    date = 260
    days, values = history(np.random.default_rng(later), date + later + 1)
    values += np.outer(days > date, [15, 0, 0]) + np.outer(np.maximum(days - date, 0) / later, [0, -30, 0])
    serve(rig, days, values)
    reply = rig.call("analyze_effect", since=day(date), end_date=day(date + later), metrics=",".join(FIELDS))
    tests = [test(days, y, date, later >= 90) for y in values.T for test in (step_at, latest_less_before)]
    rejected = multipletests([p_value for *_, p_value in tests], method="fdr_bh")[0].reshape(-1, 2)
    for finding, step, latest, is_clear in zip(reply["findings"], tests[::2], tests[1::2], rejected, strict=True):
        assert [finding["estimate"], *finding["interval"]] == pytest.approx([step[0], *step[1]], abs=0.051)
        told = finding["latest"]
        assert [told["estimate"], *told["interval"]] == pytest.approx([latest[0], *latest[1]], abs=0.051)
        assert [finding["verdict"] != "within_noise", told["verdict"] != "within_noise"] == [any(is_clear), is_clear[1]]
    assert reply["findings"][0]["weeks"][0] == pytest.approx(
        values[(days > date) & (days <= date + reply["week_length_days"]), 0].mean(), abs=0.051
    )


@seeds
def test_change_points_are_among_those_of_ruptures_and_include_the_planted_ones(rig, seed):
    days, values = history(np.random.default_rng(seed), 400)
    values[:, 0] += 35 * (days >= 140) - 45 * (days >= 290)
    serve(rig, days, values)
    y = sm.OLS(values[:, 0], weekdays(days)).fit().resid
    weekly = np.convolve(y, np.repeat([1, -1], 7), mode="valid")
    penalty = 2 * (1.4826 * np.median(np.abs(weekly))) ** 2 / 14 * np.log(len(y))
    proposed = ruptures.Pelt(model="l2", min_size=14, jump=1).fit(y).predict(pen=penalty)[:-1]
    planted = [min(proposed, key=lambda place, at=at: abs(days[place] - at)) for at in (140, 290)]

    points = ask(rig, "analyze_trend", 0, 399, metrics="hrv")["findings"][0]["change_points"]
    assert [point["date"] for point in points] == [day(days[place]) for place in planted]
    means = [stretch.mean() for stretch in np.split(values[:, 0], planted)]
    assert [points[0]["before"], points[0]["after"], points[1]["after"]] == pytest.approx(means, abs=0.0051)


def test_robust_z_and_circular_times(rig):
    random = np.random.default_rng(4)
    days, values = history(random, 90)
    values[-1, 1] += 60
    bedtimes = random.normal(-0.2, 1.5, len(days))
    serve(rig, days, values, extra=lambda place: {"bedtime_start": stamp(days[place], bedtimes[place]), "latency": 0})

    usual = values[(days < days[-1] - 3) & (days >= days[-1] - 63), 1]
    z = (values[-1, 1] - np.median(usual)) / stats.median_abs_deviation(usual, scale="normal")
    out = rig.call("get_recovery_status", date=day(days[-1]))["strain"]["out"]
    assert out[0]["metric"] == "sleep_hr_bpm" and out[0]["z"] == pytest.approx(z, abs=0.051)

    pattern, midsleep, free = ask(rig, "analyze_sleep_pattern", 0, 89), (bedtimes + 7) / 2, days % 7 >= 5
    minutes = round(60 * stats.circmean(bedtimes, high=24))
    assert pattern["usual"]["bedtime"] == f"{minutes // 60:02}:{minutes % 60:02}"
    gap = 60 * (stats.circmean(midsleep[free], high=24) - stats.circmean(midsleep[~free], high=24))
    assert pattern["social_jetlag_min"] == round(abs(gap))
