//! What a column and a row are, where no flag says it.

use std::io::{Cursor, Write};

use jiff::tz::TimeZone;
use oura_history::journal::{self, Options, Scale, Today};

use crate::{TODAY, assert_says, column, left_out, of_cells, read, read_with, refusal, values};

fn of_heading(heading: &str, cells: &[&str]) -> String {
    of_cells(cells).replacen(";a;", &format!(";{heading};"), 1)
}

fn naming(column: &str) -> Vec<String> {
    vec![column.to_owned()]
}

#[test]
fn a_log_of_activities_has_its_days_of_rest_and_a_diary_does_not() {
    let log = read(
        "Date,Activity,Distance\n2026-03-01,Run,5\n2026-03-03,Ride,30\n2026-03-04,Run,7\n2026-03-05,Ride,20\n",
    );
    assert_eq!(
        [values(&log, "activity_run"), values(&log, "distance")],
        ["1 0 0 1 0", "5 0 30 7 20"]
    );
    assert_eq!(
        values(
            &read("Date,Sky\n2026-03-01,rain\n2026-03-03,rain\n"),
            "sky_rain"
        ),
        "1 ? 1"
    );
}

#[test]
fn a_timestamp_is_of_the_owners_day_and_the_small_hours_of_the_evening_before() {
    let in_tokyo = Today {
        date: TODAY.date,
        zone: TimeZone::get("Asia/Tokyo").unwrap(),
    };
    let days = |text: &str, options: &Options| {
        let table = journal::read(text.as_bytes(), options, &in_tokyo)
            .unwrap()
            .tables
            .remove(0);
        Vec::from_iter(
            table.columns[0]
                .values
                .points(table.span)
                .filter(|(_, value)| *value > 0.0)
                .map(|(day, _)| day.day()),
        )
    };
    let stamps = "Time,Wine\n2026-03-02 00:30,1\n2026-03-05T22:00:00Z,1\n2026-03-10T16:00:00Z,1\n2026-03-20 00:00:00,1\n";
    assert_eq!(days(stamps, &Options::default()), [1, 6, 10, 20]);
    let apart = "Date,Time,Wine\n2026-03-02,1:15 AM,1\n2026-03-05,9:00 PM,1\n";
    assert_eq!(days(apart, &Options::default()), [1, 5]);
    assert_eq!(
        days(
            apart,
            &Options {
                morning: naming("wine"),
                ..Options::default()
            }
        ),
        [2, 5]
    );
}

#[test]
fn a_cross_means_what_its_column_shows_and_one_no_leaves_blanks_as_no() {
    let of = |cells: &[&str]| values(&read(of_cells(cells)), "a");
    assert_eq!(of(&["Y", "X", "X"]), "1 0 0");
    assert_eq!(of(&["✗", "", "✗"]), "1 0 1");
    assert_eq!(of(&["yes", "no", "", "", "yes", ""]), "1 0 0 0 1 0");
    assert_eq!(of(&["yes", "no", "", "no", "yes"]), "1 0 ? 0 1");
}

#[test]
fn a_heading_or_a_unit_shows_an_amount_and_what_nothing_shows_is_undecided() {
    let of = |heading, cells: &[&str]| {
        let table = read(of_heading(heading, cells));
        (
            values(&table, &table.columns[0].name),
            table.columns[0].is_undecided,
        )
    };
    assert_eq!(of("Drinks", &["2", "", "3"]), ("2 0 3".to_owned(), false));
    assert_eq!(
        of("Evening", &["2 glasses", "", "3 glasses"]),
        ("2 0 3".to_owned(), false)
    );
    assert_eq!(of("Drinks", &["2", "", "0"]), ("2 ? 0".to_owned(), false));
    assert_eq!(
        of("Weight", &["72", "", "73"]),
        ("72 ? 73".to_owned(), false)
    );
    assert_eq!(of("Emails", &["2", "", "3"]), ("2 ? 3".to_owned(), true));
    let rows = "Date,Coffees\n2026-03-01,1\n2026-03-01,2\n2026-03-03,2\n";
    assert_eq!(values(&read(rows), "coffees"), "3 0 2");
    assert_eq!(
        values(
            &read_with(
                rows,
                &Options {
                    total: naming("coffees"),
                    ..Options::default()
                }
            ),
            "coffees"
        ),
        "3 ? 2"
    );
    assert_eq!(
        values(
            &read_with(
                rows,
                &Options {
                    reading: naming("coffees"),
                    ..Options::default()
                }
            ),
            "coffees"
        ),
        "1.5 ? 2"
    );
}

#[test]
fn meals_add_up_and_a_day_without_any_is_unknown() {
    let meals = "Date,Meal,Calories\n2026-03-01,Lunch,700\n2026-03-01,Dinner,900\n2026-03-03,Lunch,500\n2026-03-03,Dinner,800\n";
    assert_eq!(values(&read(meals), "calories"), "1600 ? 1300");
}

#[test]
fn different_things_are_read_by_name_and_never_averaged() {
    let rows = |headings| {
        format!(
            "Date,{headings}\n2026-03-01,Iron,Blood,80\n2026-03-01,Pulse,Heart,60\n2026-03-02,Iron,Blood,90\n2026-03-02,Pulse,Heart,62\n"
        )
    };
    assert_eq!(
        values(&read(rows("lab_name,lab_category,lab_value")), "iron"),
        "80 90"
    );
    assert_says(
        &refusal(
            rows("Thing A,Thing B,Value").replace("Thing", "Col"),
            &Options::default(),
        ),
        &["`Col A` or `Col B`", "--ignore"],
    );
    let gym = "Date,Exercise,Load,Reps\n2026-03-01,Squat,80,5\n2026-03-01,Curl,12,9\n2026-03-02,Squat,82,5\n2026-03-02,Curl,12,10\n";
    assert_says(
        left_out(&read(gym), "reps"),
        &["different things", "--total"],
    );
}

#[test]
fn times_of_day_and_lengths_of_time_are_values() {
    let of = |heading, cells: &[&str]| {
        let table = read(of_heading(heading, cells));
        (
            table.columns[0].scale,
            values(&table, &table.columns[0].name),
        )
    };
    assert_eq!(
        of("Last coffee", &["9:15", "2:30 pm", "0:30"]),
        (Scale::TimeOfDay, "9.25 14.5 24.5".to_owned())
    );
    assert_eq!(
        of("Bedtime", &["2330", "0015"]),
        (Scale::TimeOfDay, "23.5 24.25".to_owned())
    );
    assert_eq!(
        of("Screen time", &["1:30", "0:45"]),
        (Scale::Minutes, "90 45".to_owned())
    );
    assert_eq!(
        of("Piano", &["1h 20m", "45 min", "2h05"]),
        (Scale::Minutes, "80 45 125".to_owned())
    );
    assert_says(
        left_out(&read(of_heading("Piano", &["1:30", "4:45"])), "piano"),
        &["times of day or lengths"],
    );
    assert_says(
        left_out(
            &read(of_heading("Last coffee", &["14.30", "9.45"])),
            "last_coffee",
        ),
        &["14:30"],
    );
}

#[test]
fn graded_words_are_one_scale() {
    let of = |cells: &[&str]| values(&read(of_cells(cells)), "a");
    assert_eq!(of(&["None", "mild", "Severe", "", "Moderate"]), "0 1 3 ? 2");
    assert_eq!(of(&["Mild", "", "Severe"]), "1 0 3");
    assert_eq!(of(&["Very poor", "Very good", "Fair", "good"]), "1 5 3 4");
}

#[test]
fn weekdays_and_ids_are_left_out_and_notes_are_kept_only_on_request() {
    let text =
        "ID,Date,Which,Diary,Low\n7,2026-03-02,Monday,Missed the bus,3\n8,2026-03-03,Tuesday,,2\n";
    let table = read(text);
    assert_eq!(
        (table.columns.len(), table.left_out.len(), table.notes.len()),
        (1, 3, 0)
    );
    let table = read_with(
        text,
        &Options {
            notes: naming("diary"),
            outcome: naming("low"),
            ..Options::default()
        },
    );
    assert_eq!(
        table.notes[0].texts,
        [(table.span.first, "Missed the bus".to_owned())]
    );
    assert!(column(&table, "low").is_outcome);
}

#[test]
fn a_span_counts_on_each_of_its_days() {
    let table = read(
        "What,From,Until\nZinc,2026-06-08,2026-06-10\nIron,2026-06-14,\nZinc,2026-06-12,2026-06-12\n",
    );
    assert_eq!(
        [values(&table, "what_zinc"), values(&table, "what_iron")],
        ["1 1 1 0 1 0 0 0", "0 0 0 0 0 0 1 1"]
    );
    assert_eq!(
        values(
            &read("Period start\n2026-03-01\n2026-03-04\n"),
            "period_start"
        ),
        "1 0 0 1"
    );
}

#[test]
fn the_plain_date_dates_a_row_that_has_timestamps_too() {
    let table = read(
        "Night,In bed,Up\n2026-03-01,2026-03-01 23:30,2026-03-02 07:00\n2026-03-02,2026-03-03 00:15,2026-03-03 07:30\n",
    );
    assert_eq!(
        (table.span.first.day(), values(&table, "up")),
        (1, "7 7.5".to_owned())
    );
}

#[test]
fn dates_may_run_across_or_lack_their_year_and_headings_may_have_two_rows() {
    assert_eq!(
        values(
            &read("Date,2026-03-01,2026-03-02,2026-03-03\nMood,3,,2\n"),
            "mood"
        ),
        "3 ? 2"
    );
    let text = "Date,Mood\n31-Dec,3\n1-Jan,4\n";
    assert_says(&refusal(text, &Options::default()), &["--year"]);
    assert_eq!(
        read_with(
            text,
            &Options {
                year: Some(2025),
                ..Options::default()
            }
        )
        .span
        .to_string(),
        "2025-12-31 to 2026-01-01"
    );
    let table = read("Date,Mood,,Pain,\n,AM,PM,AM,PM\n2026-03-01,3,4,2,5\n");
    assert_eq!(
        [values(&table, "mood_pm"), values(&table, "pain_am")],
        ["4", "2"]
    );
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Log">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        zip.start_file(name, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_ods_is_read_and_one_that_repeats_a_cell_without_end_is_refused() {
    let text = |text| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let entry = r#"<table:table-cell office:value-type="date" office:date-value="2026-03-01"/><table:table-cell office:value-type="time" office:time-value="PT14H30M00S"/>"#;
    let rows = format!(
        "<table:table-row>{}{}</table:table-row><table:table-row>{entry}</table:table-row>",
        text("Date"),
        text("Last tea")
    );
    assert_eq!(values(&read(ods(&rows)), "last_tea"), "14.5");
    let endless = r#"<table:table-row table:number-rows-repeated="900000"><table:table-cell table:number-columns-repeated="100" office:value-type="float" office:value="1"/></table:table-row>"#;
    assert_says(
        &refusal(ods(endless), &Options::default()),
        &["past a limit"],
    );
}
