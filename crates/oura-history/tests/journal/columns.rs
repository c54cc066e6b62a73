//! What each kind of column is, and what its blanks and odd cells mean.

use jiff::civil::date;
use oura_history::journal::{Decimal, Options, Role};

use super::{amounts, assert_says, column, left_out, of_cells, read, read_with, values};

#[test]
fn a_day_of_readings_is_averaged_and_a_day_of_amounts_added_up() {
    let sheet = "date,mood,wine\n2026-03-01,2,1\n2026-03-01,5,2\n2026-03-02,,\n2026-03-04,4,3\n";
    let table = read_with(sheet, &amounts(&["Wine"]));
    assert_eq!(
        [values(&table, "mood"), values(&table, "wine")],
        ["3.5 ? ? 4", "3 0 0 3"]
    );
    assert_eq!(
        [column(&table, "mood").role, column(&table, "wine").role],
        [Role::Reading, Role::Amount]
    );
}

#[test]
fn a_blank_is_no_only_where_the_column_never_says_no() {
    for (cells, expected) in [
        (&["yes", "", "No", "Y"][..], "1 ? 0 1"),
        (&["1", "1", "", "0"], "1 1 ? 0"),
        (&["TRUE", "FALSE", "-", "true"], "1 0 ? 1"),
        (&["x", "", "X", ""], "1 0 1 0"),
        (&["", "1", "", "1.0"], "0 1 0 1"),
        (&["ja", "", "?", "ja"], "1 0 ? 1"),
        (&["✓", "x", "✔\u{fe0f}", ""], "1 0 1 ?"),
        (&["x", "x", "maybe", "x", ""], "1 1 ? 1 0"),
    ] {
        let table = read(of_cells(cells));
        assert_eq!(
            (values(&table, "a").as_str(), column(&table, "a").role),
            (expected, Role::Event),
            "{cells:?}"
        );
    }
}

#[test]
fn a_few_repeated_words_are_an_event_each_and_other_text_is_named() {
    let table = read(
        "date,sky,note\n2026-03-01,Sun,a walk\n2026-03-02,\"rain, sun.\",late call\n2026-03-04,,met Al\n2026-03-05,RAIN,\n",
    );
    assert_eq!(
        [values(&table, "sky_sun"), values(&table, "sky_rain")],
        ["1 1 ? 0 0", "0 1 ? 0 1"]
    );
    assert_says(left_out(&table, "note"), &["text"]);
    assert_says(
        left_out(&read(of_cells(&["120/80", "120/80", "130/85"])), "a"),
        &["text"],
    );
}

#[test]
fn a_cell_that_cannot_be_read_is_unknown_and_never_zero() {
    let table = read_with(
        of_cells(&[
            "2", "a few", "#DIV/0!", "", "n/a", "3", "none", "no", "2-3", "4",
        ]),
        &amounts(&["a"]),
    );
    assert_eq!(values(&table, "a"), "2 ? ? 0 ? 3 0 0 ? 4");
    assert_says(
        &column(&table, "a").remarks.join(" "),
        &[
            "Row 3 has `a few`",
            "Row 4",
            "spreadsheet's error",
            "Row 10",
        ],
    );
}

#[test]
fn units_are_taken_off_and_never_mixed() {
    let cups = read(of_cells(&["2 cups", "1 Cup", "3", "0,5 cups"]));
    assert_eq!(
        (
            values(&cups, "a").as_str(),
            column(&cups, "a").unit.as_str()
        ),
        ("2 1 3 0.5", "cups")
    );
    for stray in [
        ["71.5 kg", "72kg", "158 lb", "71 kg", "70 kg", "70 kg"],
        ["71.5", "72", "158 lb", "71", "70", "70"],
    ] {
        let table = read(of_cells(&stray));
        assert_eq!(values(&table, "a"), "71.5 72 ? 71 70 70");
        assert_says(&column(&table, "a").remarks[0], &["158 lb", "another unit"]);
    }
    assert_says(
        left_out(&read(of_cells(&["30 min", "1 h", "45 min", "2 h"])), "a"),
        &["different units", "`min`", "`h`"],
    );
}

#[test]
fn a_number_with_two_readings_follows_its_column_its_file_or_the_flag() {
    assert_eq!(values(&read(of_cells(&["1,250", "2,5"])), "a"), "1.25 2.5");
    assert_eq!(
        values(&read("date;a;b\n2026-03-01;8.800;71,5\n"), "a"),
        "8800"
    );
    assert_eq!(values(&read("date,a\n2026-03-01,1.250\n"), "a"), "1.25");
    let doubtful = of_cells(&["8,800", "950"]);
    assert_says(
        left_out(&read(&doubtful), "a"),
        &["`8,800` in row 2", "--decimal point"],
    );
    for (mark, expected) in [(Decimal::Point, "8800 950"), (Decimal::Comma, "8.8 950")] {
        assert_eq!(
            values(
                &read_with(
                    &doubtful,
                    &Options {
                        decimal: Some(mark),
                        ..Options::default()
                    }
                ),
                "a"
            ),
            expected
        );
    }
}

#[test]
fn none_is_counted_only_while_the_journal_was_kept() {
    let known = |sheet: &str, day| {
        column(&read_with(sheet, &amounts(&["a"])), "a")
            .values
            .get(day)
    };
    let mistyped_year = "date,a\n2016-03-01,2\n2026-03-02,2\n2026-03-04,1\n";
    assert_eq!(
        [date(2021, 1, 1), date(2026, 3, 3)].map(|day| known(mistyped_year, day)),
        [None, Some(0.0)]
    );

    let calendar = |days: usize| {
        let rows = date(2026, 3, 2)
            .series(jiff::Span::new().days(1))
            .take(days)
            .map(|day| format!("{day},\n"));
        format!("date,a\n2026-03-01,2\n{}", String::from_iter(rows))
    };
    assert_eq!(
        [5, 60, 300].map(|days| known(&calendar(days), date(2026, 3, 4))),
        [Some(0.0), None, None]
    );
    assert_says(
        &read("date,a\n2026-03-01,2\n2026-07-01,3\n").remarks[0],
        &["after today: 1 row"],
    );
}

#[test]
fn a_row_that_cannot_be_read_leaves_the_days_that_it_may_be_of_unknown() {
    for (rows, expected, cause) in [
        ("2026-03-32,2\n", "2 ? 3 0 4", "`2026-03-32` is no date"),
        (",2\n", "? ? 3 0 4", "it has no date"),
        (
            "2026-03-02,2,5\n",
            "2 ? 3 0 4",
            "more cells than the header",
        ),
    ] {
        let table = read_with(
            format!("date,a\n2026-03-01,2\n{rows}2026-03-03,3\n2026-03-05,4\n"),
            &amounts(&["a"]),
        );
        assert_eq!(
            (values(&table, "a").as_str(), table.skipped_rows),
            (expected, 1)
        );
        assert_says(&table.remarks[0], &["Row 3 was skipped", cause]);
    }
}

#[test]
fn each_row_of_one_date_is_judged_by_itself() {
    for place in 0..3 {
        let mut rows = vec!["13/03/2026,tea,1", "13/03/2026,wine,2"];
        rows.insert(place, "13/03/2026,beer,0,5");
        let file = format!(
            "date,name,value\n12/03/2026,beer,2\n{}\n14/03/2026,wine,3\n",
            rows.join("\n")
        );
        let table = read_with(file, &amounts(&["beer", "wine"]));
        assert_eq!(
            [values(&table, "beer"), values(&table, "wine")],
            ["2 ? 0", "0 2 3"]
        );
        assert_says(
            &table.remarks[0],
            &[&format!("Row {} was skipped", place + 3)],
        );
    }
}

#[test]
fn a_half_saved_last_row_is_skipped_and_a_whole_one_without_a_line_end_is_not() {
    let start = "date,mood,weight\n2026-03-01,3,71.5\n2026-03-02,3,71\n2026-03-03,4,72\n2026-03-04,2,71\n2026-03-05,";
    assert_eq!(
        values(&read(format!("{start}4,70.5")), "weight"),
        "71.5 71 72 71 70.5"
    );
    for cut in ["4,7", "4"] {
        let table = read(format!("{start}{cut}"));
        assert_eq!(values(&table, "weight"), "71.5 71 72 71");
        assert_says(&table.remarks[0], &["half saved"]);
    }
}

#[test]
fn rows_that_were_made_ready_and_never_used_are_not_days_of_none() {
    for (headings, unused, days) in [
        ("gym,mood", "FALSE,", 60),
        ("week,mood", "9,", 60),
        ("gym,mood", "FALSE,", 300),
        ("sum,mood", "0,", 300),
    ] {
        let rows = date(2026, 3, 3)
            .series(jiff::Span::new().days(1))
            .take(days)
            .map(|day| format!("{day},,{unused}\n"));
        let sheet = format!(
            "date,a,{headings}\n2026-03-01,2,1,3\n2026-03-02,,1,4\n{}",
            String::from_iter(rows)
        );
        let table = read_with(sheet, &amounts(&["a"]));
        assert_eq!(values(&table, "a"), "2 0", "{headings}");
        assert_says(
            &table.remarks.join(" "),
            &["filled in for 2026-03-01 to 2026-03-02", "unknown"],
        );
    }
    let stopped = date(2026, 3, 2)
        .series(jiff::Span::new().days(1))
        .take(60)
        .map(|day| format!("{day},FALSE\n"));
    assert_eq!(
        read(format!(
            "date,a\n2026-03-01,TRUE\n{}",
            String::from_iter(stopped)
        ))
        .span
        .count(),
        61
    );
}

#[test]
fn words_among_many_noes_are_what_happened() {
    for no in ["no", "none", "0"] {
        let table = read(of_cells(&[
            no, no, "mild", no, no, no, "mild", no, no, no, "severe", no,
        ]));
        assert_eq!(values(&table, "a"), "0 0 1 0 0 0 1 0 0 0 3 0", "{no}");
    }
}

#[test]
fn none_is_0_or_no_where_it_can_be_and_else_is_named() {
    assert_eq!(
        values(&read(of_cells(&["yes", "no", "None", ""])), "a"),
        "1 0 0 ?"
    );
    assert_eq!(values(&read(of_cells(&["x", "none", ""])), "a"), "1 0 0");
    assert_eq!(
        values(&read(of_cells(&["2", "none", "0", ""])), "a"),
        "2 0 0 ?"
    );
    let weights = read(of_cells(&["71", "none", "72"]));
    assert_eq!(values(&weights, "a"), "71 ? 72");
    assert_says(
        &column(&weights, "a").remarks[0],
        &["Row 3 has `none`", "--amount"],
    );
}

#[test]
fn a_row_with_a_word_or_a_range_for_its_date_is_no_days_entry_and_no_day_of_none() {
    for (label, expected) in [
        ("Monday", "2 ? 3"),
        ("2026-03-01 - 2026-03-02", "2 ? 3"),
        ("01.03.2026 bis 02.03.", "2 ? 3"),
        ("Total 2026-03-01", "2 0 3"),
        ("Average", "2 0 3"),
    ] {
        let table = read_with(
            format!("date,a\n2026-03-01,2\n{label},7\n2026-03-03,3\n"),
            &amounts(&["a"]),
        );
        assert_eq!(values(&table, "a"), expected, "{label}");
        assert_says(&table.remarks[0], &["row 3"]);
    }
}

#[test]
fn a_likely_slip_and_an_average_of_unlike_rows_are_pointed_out() {
    let table = read(of_cells(&[
        "74.1", "74", "741", "73.8", "74.5", "74.2", "73.9", "0", "74", "74.3", "74.4",
    ]));
    assert_says(
        &column(&table, "a").remarks[0],
        &["741 on 2026-03-03 and 0 on 2026-03-08"],
    );
    let log = read("date,kind,detail,level\n2026-03-01,mood,a,3\n2026-03-01,pulse,b,60\n");
    assert_says(
        &column(&log, "level").remarks[0],
        &["are averaged", "name", "value"],
    );
    assert_says(
        left_out(&read(of_cells(&["5k", "8k", "5k", "8k"])), "a"),
        &["5000 for 5k"],
    );
}
