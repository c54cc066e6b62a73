//! The brief and the diary, as pictures and in the report.

use oura_testing::history::{day, hrv_wearer, night, noise, over, sheet, wearer};
use oura_testing::{Rig, assert_only_first_says, assert_says};
use serde_json::{Value, json};

fn caption(rig: &Rig, arguments: Value) -> String {
    rig.picture(arguments).caption
}

/// Efficiency rises from 72 to 91% on day 60.
fn in_therapy() -> Rig {
    wearer((0..90).map(|index| {
        let efficiency = if index < 60 { 72.0 } else { 91.0 } + 2.0 * noise(1, index);
        night(
            index,
            json!({"efficiency": efficiency.round(), "average_hrv": 50.0 + 3.0 * noise(2, index)}),
        )
    }))
}

#[test]
fn the_brief_leads_with_what_moved_within_the_range_before_it_or_since_a_date() {
    let rig = in_therapy();
    let asked = [
        over(0, 89, json!({})),
        over(60, 89, json!({})),
        json!({"since": day(59), "end_date": day(89)}),
        over(0, 89, json!({"metrics": ["hrv"]})),
    ];
    let leads = asked.map(|mut arguments| {
        arguments["kind"] = "brief".into();
        let lead = caption(&rig, arguments.clone())
            .lines()
            .next()
            .unwrap()
            .to_owned();
        arguments.as_object_mut().unwrap().remove("kind");
        let page = rig.tools().report(arguments);
        assert_says(page.split("<h2>").next().unwrap(), &["id=\"brief\"", &lead]);
        lead
    });
    insta::assert_snapshot!(leads.join("\n"));
}

#[test]
fn a_symptom_is_in_the_brief_only_when_named_and_is_counted() {
    let rig = hrv_wearer(60, |_| Some(0.0));
    let has = |index: i64| index % if index < 30 { 15 } else { 5 } == 0;
    rig.link_journal(rig.write(
        "diary.csv",
        sheet("migraine", 0..60, |index| {
            if has(index) { "yes" } else { "no" }.to_owned()
        }),
    ));
    let named = caption(
        &rig,
        over(
            0,
            59,
            json!({"kind": "brief", "metrics": ["hrv", "journal:migraine"]}),
        ),
    );
    assert_says(&named, &["8 of 60 days", "2 of 30", "6 of 30"]);
    assert_only_first_says(
        &named,
        &caption(&rig, over(0, 59, json!({"kind": "brief"}))),
        "migraine",
    );
    let [with, without] = [json!({"metrics": ["journal:migraine"]}), json!({})]
        .map(|arguments| rig.tools().report(over(0, 59, arguments)));
    assert_only_first_says(&with, &without, "migraine");
}

#[test]
fn the_diary_has_each_nights_figures_with_the_habits_of_the_day_before() {
    let stages = [
        "4".repeat(4),
        "2".repeat(40),
        "4".repeat(6),
        "2".repeat(44),
        "4".repeat(2),
    ]
    .concat();
    let fields = json!({"sleep_phase_5_min": stages, "latency": 1200, "total_sleep_duration": 25200, "efficiency": 88});
    let rig = wearer([1, 3].map(|index| night(index, fields.clone())));
    rig.link_amounts(
        rig.write(
            "diary.csv",
            sheet("wine,mood", 0..4, |index| {
                format!("{},{}", 2 * (index % 3), index + 1)
            }),
        ),
        &["wine"],
    );
    let caption = caption(
        &rig,
        over(
            1,
            3,
            json!({"kind": "diary", "metrics": ["journal:wine", "journal:mood"]}),
        ),
    );
    assert_says(
        &caption,
        &[&format!("{}: 23:00, 07:00, 20, 1, 30, 7 h 00, 88%", day(1))],
    );
    insta::assert_snapshot!(caption);
    assert_says(
        &rig.fail("render_chart", over(0, 40, json!({"kind": "diary"}))),
        &["31 nights"],
    );
}

#[test]
fn the_diary_marks_the_night_on_which_the_clocks_changed_and_no_other() {
    let rig = Rig::in_zone("Europe/Helsinki");
    let tools = rig.tools();
    for (last, mark) in [
        ("2025-10-28", "back 60 min"),
        ("2026-03-31", "forward 60 min"),
    ] {
        let caption = tools
            .picture(json!({"kind": "diary", "end_date": last}))
            .caption;
        assert_eq!(caption.matches("The clocks went").count(), 1, "{caption}");
        assert_says(&caption, &[mark]);
    }
}
