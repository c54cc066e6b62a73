//! Headings and cells stay text everywhere.

use oura_testing::assert_says;
use oura_testing::history::{day, hrv_wearer, over, sheet};
use serde_json::json;

use crate::rig::Executable;

const HEADINGS: [&str; 4] = [
    "<script>alert(1)</script>",
    "\"a\"\"); DROP TABLE days; --\"",
    "=cmd|x\u{1b}[2J\u{202e}",
    "頭痛 2",
];

#[test]
fn no_heading_or_cell_acts_in_a_terminal_a_query_a_page_or_a_spreadsheet() {
    let rig = hrv_wearer(70, |index| Some(if index % 3 == 1 { -15.0 } else { 0.0 }));
    let cells = |index: i64| {
        format!(
            "{},{},{},{}",
            u8::from(index % 3 == 0),
            index % 5,
            ["<b>", "=1+x\u{7}"][index as usize % 2],
            index % 4
        )
    };
    let said = rig.link(&[rig.write("diary.csv", sheet(&HEADINGS.join(","), 0..70, cells))]);
    assert_says(
        &said,
        &[
            "journal:script_alert_1_script:",
            "journal:a_drop_table_days:",
            "journal:頭痛_2:",
        ],
    );

    let (first, last) = (
        format!("start_date={}", day(0)),
        format!("end_date={}", day(69)),
    );
    let mut printed = said;
    for format in ["table", "csv"] {
        for call in [
            ["get_metrics", "metrics=journal"],
            ["find_drivers", "metric=hrv"],
            ["query_sql", "sql=SELECT DISTINCT name FROM journal"],
        ] {
            let ended =
                rig.run(&[&["call", "--format", format], &call[..], &[&first, &last]].concat());
            assert_eq!(ended.status, Some(0), "{ended:?}");
            assert!(
                format == "table" || !ended.stdout.contains(",=") && !ended.stdout.contains("\n="),
                "{}",
                ended.stdout
            );
            printed += &(ended.stdout + &ended.stderr);
        }
    }
    assert!(
        !printed.contains(['\u{1b}', '\u{202e}', '\u{7}']),
        "{printed}"
    );

    let picture = rig.picture(over(
        0,
        69,
        json!({"kind": "timeline", "metrics": "journal"}),
    ));
    assert_says(&picture.labels(), &[HEADINGS[0], "頭痛 2"]);
    assert_says(
        &picture.caption,
        &["cannot draw \"頭痛 2\", and calls it column 1"],
    );
    let page = rig.report(&["--end-date", &day(69).to_string(), "--journal"]);
    assert!(page.contains("&lt;script&gt;") && !(page + picture.svg()).contains("<script"));
}
