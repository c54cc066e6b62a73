//! The `report` command. `checks/browser.test.js` opens its page.

use jiff::civil::date;
use oura_testing::history::{daily, day, night, over, tag, wearer, with};
use oura_testing::{Rig, assert_only_first_says, assert_says, assert_tidy};
use serde_json::{Value, json};

use super::text::{MARKUP, tagged};
use crate::rig::{Ended, Executable};

/// How the command ended, and the page.
fn report(rig: &Rig, flags: &[&str]) -> (Ended, String) {
    let ended = rig.run(&[&["report", "--out", "report.html"], flags].concat());
    assert_eq!(ended.status, Some(0), "{ended:?}");
    let page = std::fs::read_to_string(rig.home().join("report.html")).unwrap();
    for svg in page.split("<svg").skip(1) {
        assert_tidy(&format!(
            "<svg{}</svg>",
            svg.split("</svg>").next().unwrap()
        ));
    }
    assert!(
        !page.contains("<script")
            && !page
                .replace("http://www.w3.org/2000/svg", "")
                .contains("://")
    );
    // With dates as the tools write them.
    let date = |part: &str| {
        part.split_once("</time>")
            .map_or(part.to_owned(), |(time, rest)| {
                format!("{}{rest}", &time[..10])
            })
    };
    (
        ended,
        page.split("<time datetime=\"")
            .map(date)
            .collect::<String>()
            .replace("&quot;", "\""),
    )
}

fn page_up_to(rig: &Rig, last: i64) -> String {
    report(
        rig,
        &[
            "--start-date",
            &day(0).to_string(),
            "--end-date",
            &day(last).to_string(),
        ],
    )
    .1
}

fn summary(reply: &Value) -> &str {
    reply["summary"].as_str().unwrap()
}

#[test]
fn the_page_has_every_section_and_says_what_the_tools_say() {
    let rig = Rig::in_zone("Europe/Helsinki");
    let (ended, page) = report(
        &rig,
        &["--start-date", "2025-06-01", "--end-date", "2026-05-31"],
    );
    assert_says(
        &ended.stdout,
        &["Wrote report.html: 2025-06-01 to 2026-05-31, with a main sleep on"],
    );
    assert_says(&ended.stderr, &["terms restrict storing"]);
    let sections: Vec<&str> = page
        .split("<h2>")
        .skip(1)
        .map(|rest| rest.split('<').next().unwrap())
        .collect();
    assert_eq!(
        sections,
        [
            "Against earlier periods",
            "Episodes",
            "Trends",
            "Sleep pattern",
            "Tag effects",
            "Coverage",
            "Method"
        ]
    );

    let range = json!({"start_date": "2025-06-01", "end_date": "2026-05-31"});
    let ask = |tool: &str, arguments: Value| rig.call(tool, with(range.clone(), arguments));
    let metrics =
        "total_sleep,efficiency,sleep_score,hrv,lowest_hr,readiness,temperature,breaths,spo2,steps";
    let (trend, pattern) = (
        ask("analyze_trend", json!({"metrics": metrics})),
        ask("analyze_sleep_pattern", json!({})),
    );
    let effect = ask("analyze_effect", json!({"factor": "alcohol"}));
    let hrv = &effect["findings"][2];
    let interval = format!("{} to {} ms", hrv["interval"][0], hrv["interval"][1]).replace('-', "−");
    assert_says(
        &ended.stdout,
        &[&format!("{} of 365 nights", pattern["nights_present"])],
    );
    let episodes = ask("find_episodes", json!({}));
    assert_says(
        &page,
        &[summary(&episodes).split_inclusive('.').next().unwrap()],
    );
    assert!(!page.contains("0.000"));
    assert_says(
        &page,
        &[
            summary(&trend).split_inclusive('.').next().unwrap(),
            summary(&pattern),
            summary(&effect).split_inclusive('.').next().unwrap(),
            &interval,
        ],
    );
    assert_says(
        &page,
        &[
            "new ring on 14 June 2025",
            "in another time zone",
            "There is no data for",
            "nothing here is a diagnosis",
        ],
    );
    assert_only_first_says(&Rig::signed_out().report(&["--demo"]), &page, "Demo");
    for name in ["within_noise", "hrv_ms"] {
        assert_only_first_says(&trend.to_string(), &page, name);
    }
}

#[test]
fn by_default_it_is_the_last_90_days_which_for_an_export_end_with_it() {
    let (rig, today) = Rig::at_noon();
    let (ended, page) = report(&rig, &["--demo"]);
    assert_says(
        &ended.stdout,
        &[&format!("{} to {today}", oura_core::shift(today, -89))],
    );
    assert_says(
        &page,
        &["(Demo data: an invented wearer)</title>", "DEMO DATA"],
    );
    // A week has no trend.
    let week = report(&rig, &["--demo", "--start-date", "-6d"]).1;
    assert_only_first_says(&page, &week, "first fifth");

    let rig = Rig::signed_out();
    let wearer = oura_sim::Wearer::new(
        1,
        jiff::tz::TimeZone::UTC,
        "2024-03-20T12:00:00Z".parse().unwrap(),
    );
    wearer
        .since(date(2024, 2, 1))
        .write_export(&rig.home().join("trends"), oura_sim::ExportFormat::Trends)
        .unwrap();
    rig.import_files(&["trends"]);
    let (ended, page) = report(&rig, &[]);
    assert_says(&ended.stdout, &["2024-02-01 to 2024-03-20"]);
    assert_only_first_says(
        &report(&Rig::new(), &["--end-date", "2026-06-14"]).0.stderr,
        &ended.stderr,
        "terms",
    );
    assert_says(
        &page,
        &[
            "ends on 20 March 2024",
            "a Trends file",
            "change of ring could not be checked",
        ],
    );
}

#[test]
fn a_tag_stays_text_and_one_without_an_effect_is_not_called_clear() {
    let rig = tagged(&[]);
    let every = |step: usize, name| {
        (0..70)
            .step_by(step)
            .map(move |index| tag(index, 20.0, name))
    };
    rig.sim.serve(
        "enhanced_tag",
        every(5, MARKUP).chain(every(3, "tea\u{202e}")).collect(),
    );
    let page = page_up_to(&rig, 69);
    let (markup, tea) = page
        .split_once("<h3>")
        .unwrap()
        .1
        .split_once("</article>")
        .unwrap();
    assert_says(
        markup,
        &["&lt;/text&gt;&lt;script&gt;x('&amp;amp;')", "<strong>−1"],
    );
    assert_says(tea, &["no clear difference after <bdi>\"tea"]);
    assert!(!tea.contains("<strong>") && !page.contains('\u{202e}'));
}

#[test]
fn without_data_or_a_route_the_page_says_so_and_the_cure_goes_only_to_the_terminal() {
    let (ended, page) = report(&wearer([]), &[]);
    assert_says(&ended.stdout, &["0 of 90 nights"]);
    assert_says(&page, &["nothing to tell"]);
    assert!(!page.contains("<svg"));

    let rig = Rig::new();
    for path in ["enhanced_tag", "daily_spo2"] {
        rig.sim.add_fault(
            serde_json::from_value(json!({"path": path, "failure": {"status": 400}})).unwrap(),
        );
    }
    let (ended, page) = report(&rig, &["--end-date", "2026-03-08"]);
    assert_says(&page, &["blood oxygen", "tags"]);
    assert_only_first_says(&ended.stderr, &page, "Simulated failure");
}

#[test]
fn a_tag_takes_in_the_same_others_as_in_the_tool() {
    let rig = tagged(&["Work", "Late work"]);
    let effect = rig.call("analyze_effect", over(0, 69, json!({"factor": "Work"})));
    let page = page_up_to(&rig, 69);
    let hrv = &effect["findings"][2];
    assert_eq!(hrv["n_with"], 28);
    assert_says(
        &page,
        &[
            &format!("28 nights with, {} without", hrv["n_without"]),
            "\"Work\" stands for",
        ],
    );
}

#[test]
fn the_headline_counts_the_nights_behind_its_means() {
    let rig = wearer(
        (0..10).map(|index| night(index, json!({"average_hrv": (index < 4).then_some(50)}))),
    );
    rig.sim.serve(
        "daily_readiness",
        (0..30)
            .map(|index| daily(index, json!({"score": 80})))
            .collect(),
    );
    let page = page_up_to(&rig, 29);
    assert_says(&page, &["4 days of HRV"]);
}
