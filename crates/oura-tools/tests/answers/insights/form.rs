//! Every answer has the same form, whoever asks whatever. The questions are drawn from a seed.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use oura_analysis::Metric;
use oura_sim::ExportFormat;
use oura_testing::demo::{second_demo, untidy_demo};
use oura_testing::history::{chance, daily, day, noise, sleep, tag, wearer, with};
use oura_testing::{Rig, Tools, notes, summary};
use oura_words::spoken;
use serde_json::{Value, json};

use super::words::exported;

const ROUNDS: i64 = 5;
const LENGTHS: [i64; 6] = [1, 7, 14, 30, 90, 300];
const METRICS: [&str; 10] = [
    "total_sleep_min",
    "hrv_ms",
    "lowest_hr_bpm",
    "readiness_score",
    "sleep_score",
    "steps",
    "bedtime_h",
    "temperature_deviation_c",
    "deep_sleep_min",
    "sleep_latency_min",
];
const FACTORS: [&str; 10] = [
    "weekend",
    "day_sleep",
    "steps>9000",
    "alcohol",
    "workout",
    "steps",
    "bedtime",
    "nap",
    "total_sleep",
    "travel",
];
const BANNED: [&str; 9] = [
    "drift",
    "noise",
    "borderline",
    "by construction",
    "easily missed",
    "neither shown",
    "the wearer",
    "signal",
    "the other 5",
];

/// The dice of one round of questions.
struct Draw {
    round: i64,
    topic: u64,
}

impl Draw {
    fn below(&mut self, count: usize) -> usize {
        self.topic += 1;
        (chance(self.topic, self.round) * count as f64) as usize
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn metrics(&mut self) -> Vec<&'static str> {
        let first = self.below(METRICS.len());
        let count = 1 + self.below(7);
        METRICS
            .into_iter()
            .cycle()
            .skip(first)
            .take(count)
            .collect()
    }
}

/// Asks every tool, for ranges that end up to `span` days before `last`.
fn assert_in_form(rig: &Rig, seed: u64, last: Date, span: usize) {
    let tools = rig.tools();
    let mut answered = 0;
    for round in 0..ROUNDS {
        let mut draw = Draw {
            round,
            topic: 100 * seed,
        };
        let end = last - (draw.below(span) as i64).days();
        let start = end - (LENGTHS[(round as usize + seed as usize) % LENGTHS.len()] - 1).days();
        let range = json!({"start_date": start, "end_date": end});
        let metrics = draw.metrics();
        let factor = draw.one_of(&FACTORS);
        let mut questions = vec![
            ("get_recovery_status", json!({"date": end})),
            ("analyze_nights", json!({"date": end})),
            ("plan_experiment", json!({"metric": metrics[0]})),
            (
                "analyze_experiment",
                json!({"code": "x1-20260302-readiness_score-2x7w0-0281"}),
            ),
            (
                "analyze_effect",
                json!({"since": start, "end_date": end, "metrics": metrics}),
            ),
        ];
        let over_the_range = [
            (
                "get_metrics",
                json!({"metrics": metrics, "by": draw.one_of(&["day", "week", "weekday"])}),
            ),
            ("review_period", json!({"metrics": metrics})),
            ("review_period", json!({"goals": "sleep>=7h,steps>=8000"})),
            ("compare_periods", json!({"metrics": metrics})),
            ("analyze_trend", json!({"metrics": metrics})),
            (
                "analyze_effect",
                json!({"factor": factor, "metrics": metrics}),
            ),
            (
                "analyze_effect",
                json!({"factor": factor, "breakdown": draw.one_of(&["lag", "dose", "around"])}),
            ),
            ("find_drivers", json!({"metric": metrics[0]})),
            ("find_episodes", json!({})),
            ("analyze_sleep_pattern", json!({})),
            ("analyze_nights", json!({})),
            ("analyze_nights", json!({"factor": "alcohol"})),
            ("analyze_cycle", json!({})),
            ("query_sql", json!({"sql": "SELECT count(*) FROM days"})),
        ];
        questions.extend(over_the_range.map(|(tool, more)| (tool, with(range.clone(), more))));
        for (tool, arguments) in questions {
            // A refusal, such as for a tag that this wearer lacks, is no answer.
            if let Ok(reply) = tools.try_call(tool, arguments.clone()) {
                assert_short_and_plain(&reply);
                assert_moves_named(&reply);
                assert_alike_alone(&tools, &reply, arguments);
                answered += 1;
            }
        }
    }
    assert!(answered >= 13 * ROUNDS, "only {answered} answers");
}

fn assert_short_and_plain(reply: &Value) {
    let summary = summary(reply);
    let sentences = Vec::from_iter(summary.split_inclusive(". "));
    assert!(
        sentences[0].split_whitespace().count() <= 25
            && summary.split_whitespace().count() <= 60
            && sentences.len() <= 4,
        "too long for {}: {summary}",
        reply["args"]
    );
    let prose = format!("{summary} {}", notes(reply)).to_lowercase();
    for word in BANNED {
        assert!(!prose.contains(word), "{word:?} is in: {prose}");
    }
    // A command that the owner should run may have a field's name, and so may a code.
    let is_a_field = |word: &str| word.contains('_') && !word.starts_with("x1-");
    assert!(
        !summary.split(' ').any(is_a_field),
        "a field's name is in: {summary}"
    );
}

/// The means that a metric went from and to.
fn ends(row: &Value) -> Option<[f64; 2]> {
    let pairs = [
        ["previous_mean", "mean"],
        ["baseline_mean", "mean"],
        ["mean_before", "mean_since"],
    ];
    pairs
        .into_iter()
        .find_map(|[from, to]| Some([row[from].as_f64()?, row[to].as_f64()?]))
}

fn rows(reply: &Value) -> &[Value] {
    let rows = reply.get("findings").unwrap_or(&reply["metrics"]);
    rows.as_array().map_or(&[], Vec::as_slice)
}

fn assert_moves_named(reply: &Value) {
    let told = format!("{} {}", summary(reply), notes(reply)).to_lowercase();
    for row in rows(reply) {
        let (Some([from, to]), Some(margin)) = (ends(row), row["margin"].as_f64()) else {
            continue;
        };
        // The fields are rounded.
        if (to - from).abs() > 1.1 * margin {
            let name = spoken::name(Metric::named(row["metric"].as_str().unwrap()).unwrap());
            assert!(told.contains(&name.to_lowercase()), "{name} moved: {reply}");
        }
    }
}

/// What happened to a metric is the same when it is asked for alone.
fn assert_alike_alone(tools: &Tools, reply: &Value, arguments: Value) {
    let is_of_what_happened = arguments["metrics"].is_array() && arguments["factor"].is_null();
    let Some(among_others) = rows(reply).last().filter(|_| is_of_what_happened) else {
        return;
    };
    let alone = with(arguments, json!({"metrics": among_others["metric"]}));
    let Ok(alone) = tools.try_call(reply["tool"].as_str().unwrap(), alone) else {
        return;
    };
    let facts = |row: &Value| {
        let names = [
            "margin",
            "as_large_pct",
            "rank",
            "first_mean",
            "last_mean",
            "change_points",
        ];
        (ends(row), names.map(|name| row[name].clone()))
    };
    assert_eq!(
        facts(among_others),
        facts(&rows(&alone)[0]),
        "{reply}\n{alone}"
    );
}

#[test]
fn on_an_untidy_life() {
    assert_in_form(&untidy_demo(), 1, date(2026, 6, 14), 400);
}

#[test]
fn on_a_wearer_with_a_cycle() {
    assert_in_form(&second_demo(), 2, date(2026, 6, 14), 400);
}

#[test]
fn on_a_trends_file() {
    assert_in_form(
        &exported(ExportFormat::Trends, |_| true),
        3,
        date(2026, 6, 15),
        30,
    );
}

#[test]
fn on_a_new_owner() {
    let rig = Rig::as_wearer(Rig::new().wearer.clone().since(date(2026, 5, 26)));
    assert_in_form(&rig, 4, date(2026, 6, 14), 5);
}

#[test]
fn on_a_shift_worker_in_whom_everything_moves() {
    let swing = |index: i64| (index as f64 / 23.0).sin();
    let night = |index: i64| {
        let bed = if index / 4 % 2 == 0 { -1.0 } else { 8.0 };
        let fields = json!({
            "average_hrv": 50.0 + 15.0 * swing(index) + 3.0 * noise(1, index),
            "lowest_heart_rate": 55.0 - 6.0 * swing(index) + noise(2, index),
            "deep_sleep_duration": 4000.0 + 1500.0 * swing(index),
            "latency": 900.0 - 600.0 * swing(index),
        });
        with(sleep(index, bed, bed + 6.5 + 1.5 * swing(index)), fields)
    };
    let rig = wearer((0..500).filter(|index| chance(3, *index) > 0.1).map(night));
    let score = |index| {
        daily(
            index,
            json!({"score": (75.0 + 15.0 * swing(index)).round(), "temperature_deviation": swing(index) / 2.0}),
        )
    };
    rig.sim
        .serve("daily_readiness", (0..500).map(score).collect());
    rig.sim.serve("daily_sleep", (0..500).map(score).collect());
    rig.sim.serve(
        "enhanced_tag",
        (0..500)
            .step_by(5)
            .map(|index| tag(index, 20.0, "wine"))
            .collect(),
    );
    assert_in_form(&rig, 5, day(499), 150);
}
