//! Workbooks: their dates, formulas and sheets.

use std::io::{Cursor, Write};

use oura_history::journal::{self, Options, limits};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};

use super::{TODAY, amounts, assert_says, contents, read, read_with, refusal, values};

/// With a mood on each of these days of 2026, which are a month and a day.
fn sheet(name: &str, days: &[(u8, u8)]) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet
        .set_name(name)
        .unwrap()
        .write_row(0, 0, ["Date", "Mood"])
        .unwrap();
    for (row, (month, day)) in (1..).zip(days) {
        let date = ExcelDateTime::from_ymd(2026, *month, *day).unwrap();
        sheet
            .write_with_format(row, 0, &date, &Format::new().set_num_format("d mmm"))
            .unwrap()
            .write(row, 1, row + 1)
            .unwrap();
    }
    sheet
}

fn saved(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    sheets
        .into_iter()
        .for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer().unwrap()
}

/// LibreOffice 7.4 saved both. The sheet has a title, dates from formulas, units, percentages, an
/// error and a total.
#[test]
fn a_sheet_that_libreoffice_saved_reads_the_same_as_its_csv() {
    let [workbook, csv] = [
        &include_bytes!("libreoffice.xlsx")[..],
        include_bytes!("libreoffice.csv"),
    ]
    .map(|bytes| read_with(bytes, &amounts(&["coffee"])));
    assert_eq!(
        (contents(&workbook), &workbook.remarks),
        (contents(&csv), &csv.remarks)
    );
    assert_eq!(
        (workbook.columns.len(), workbook.span.to_string()),
        (12, "2026-03-01 to 2026-03-20".to_owned())
    );
    for (name, start) in [
        ("coffee", "0 1 2 3 0"),
        ("body_fat", "20 20.5 21"),
        ("übelkeit", "1 0 0"),
        ("twice", "143.1 143.3"),
        ("maybe", "4 5 ? 7 ? ? 10"),
        ("steps", "8000 8137"),
    ] {
        assert!(
            values(&workbook, name).starts_with(start),
            "{name}: {}",
            values(&workbook, name)
        );
    }
}

#[test]
fn a_new_months_sheet_is_joined_to_the_one_that_was_linked() {
    let months = saved([
        sheet("March", &[(3, 1), (3, 2)]),
        sheet("April", &[(4, 1)]),
        sheet("May", &[]),
    ]);
    for first_sheet in [None, Some("March".to_owned())] {
        let reading = journal::read(
            &months,
            &Options {
                first_sheet,
                ..Options::default()
            },
            TODAY,
        )
        .unwrap();
        assert_eq!(
            Vec::from_iter(reading.tables.iter().map(|table| values(table, "mood"))),
            ["2 3", "2"]
        );
    }
}

#[test]
fn formulas_that_a_script_saved_with_zeros_are_uncomputed_and_a_time_is_kept() {
    let mut log = sheet("Log", &[(3, 1), (3, 2)]);
    log.write_row(0, 2, ["Twice", "Last tea"]).unwrap();
    for row in [1, 2] {
        let time = ExcelDateTime::from_hms(14, 30, 0).unwrap();
        log.write_formula(row, 2, "=B2*2")
            .unwrap()
            .write_with_format(row, 3, &time, &Format::new().set_num_format("hh:mm"))
            .unwrap();
    }
    let table = read(saved([log]));
    assert_says(super::left_out(&table, "twice"), &["without its result"]);
    assert_eq!(values(&table, "last_tea"), "14.5 14.5");
}

#[test]
fn of_several_sheets_with_the_same_days_the_owner_chooses() {
    let both = saved([
        sheet("Spring", &[(3, 1), (3, 2)]),
        sheet("Summer", &[(3, 2)]),
    ]);
    assert_says(
        &refusal(&both, &Options::default()),
        &["`Spring` and `Summer`", "--sheet NAME"],
    );
    let choosing = |names: &[&str]| Options {
        sheets: names.iter().map(|name| (*name).to_owned()).collect(),
        ..Options::default()
    };
    assert_eq!(
        values(&read_with(&both, &choosing(&["spring"])), "mood"),
        "2 3"
    );
    assert_eq!(
        journal::read(&both, &choosing(&["Spring", "Summer"]), TODAY)
            .unwrap()
            .tables
            .len(),
        2
    );
    assert_says(
        &refusal(&both, &choosing(&["Autumn"])),
        &["no sheet `Autumn`", "`Summer`"],
    );
    let linked_earlier = Options {
        first_sheet: Some("Summer".to_owned()),
        ..Options::default()
    };
    assert_eq!(
        read_with(&both, &linked_earlier).sheet.as_deref(),
        Some("Summer")
    );
}

#[test]
fn a_cell_far_from_the_table_costs_nothing_and_one_too_far_right_is_refused() {
    let mut far_down = sheet("Log", &[(3, 1), (3, 2)]);
    far_down.write(1_048_575, 900, "stray").unwrap();
    assert_eq!(values(&read(saved([far_down])), "mood"), "2 3");
    let mut far_right = sheet("Log", &[(3, 1)]);
    far_right.write(5, 16_383, "stray").unwrap();
    assert_says(
        &refusal(saved([far_right]), &Options::default()),
        &["over 1000 columns"],
    );
}

#[test]
fn dates_that_a_spreadsheet_has_half_converted_are_refused() {
    let mut swapped = sheet("Log", &[(1, 3), (2, 3), (3, 3)]);
    swapped.write_row(4, 0, ["13/03/2026", "4"]).unwrap();
    assert_says(
        &refusal(saved([swapped]), &Options::default()),
        &["swapped the day and the month"],
    );
}

#[test]
fn a_workbook_that_is_cut_short_is_never_read_in_part() {
    let whole = saved([sheet("Log", &[(3, 1), (3, 2)])]);
    for length in (4..whole.len()).step_by(97) {
        assert_says(
            &refusal(&whole[..length], &Options::default()),
            &["half-saved"],
        );
    }
}

#[test]
fn a_merged_mark_or_date_holds_for_each_of_its_rows_and_a_merged_number_for_one_day() {
    let (mut sheet, plain) = (Worksheet::new(), Format::new());
    sheet
        .merge_range(0, 0, 1, 3, "My diary", &plain)
        .unwrap()
        .write_row(2, 0, ["Date", "Ill", "Wine", "Mood"])
        .unwrap();
    sheet
        .write_column(3, 0, ["2026-03-01", "2026-03-02", "2026-03-03"])
        .unwrap();
    sheet
        .merge_range(3, 1, 4, 1, "x", &plain)
        .unwrap()
        .merge_range(4, 2, 5, 2, "6", &plain)
        .unwrap();
    sheet
        .merge_range(6, 0, 7, 0, "2026-03-04", &plain)
        .unwrap()
        .write_column(6, 2, [1, 2])
        .unwrap();
    sheet.merge_range(6, 3, 7, 3, "4", &plain).unwrap();
    let table = read_with(saved([sheet]), &amounts(&["wine"]));
    assert_eq!(
        ["ill", "wine", "mood"].map(|name| values(&table, name)),
        ["1 1 0 0", "0 ? ? 3", "? ? ? 4"]
    );
    assert_says(
        &super::column(&table, "wine").remarks[0],
        &["Row 5", "merged", "several days"],
    );
}

/// A small workbook, with the first `old` in one of its parts replaced.
fn edited(part: &str, old: &str, new: &str) -> Vec<u8> {
    let mut original =
        zip::ZipArchive::new(Cursor::new(saved([sheet("Spring", &[(3, 1)])]))).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..original.len() {
        let file = original.by_index(index).unwrap();
        let name = String::from_utf8(file.name_raw().to_vec()).unwrap();
        let content = std::io::read_to_string(file).unwrap();
        let content = if name.ends_with(part) {
            content.replacen(old, new, 1)
        } else {
            content
        };
        copy.start_file(
            name,
            zip::write::SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
        copy.write_all(content.as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn a_small_file_that_would_fill_the_memory_is_refused_at_a_stated_limit() {
    let unused_texts =
        |bytes: u64| format!("{}</sst>", "<si><t>a</t></si>".repeat(bytes as usize / 17));
    let styles = format!(
        "<cellXfs>{}",
        "<xf/>".repeat(limits::OUTLINE_BYTES as usize / 5)
    );
    let long_text = "a".repeat(2 * limits::CELL_BYTES);
    let inline = format!(
        r#"<row r="9"><c r="B9" t="inlineStr"><is><t>{long_text}</t></is></c></row></sheetData>"#
    );
    for (workbook, limit) in [
        (
            edited(
                "sharedStrings.xml",
                "</sst>",
                &unused_texts(limits::STRINGS_BYTES),
            ),
            "16 MiB",
        ),
        (edited("styles.xml", "<cellXfs", &styles), "4 MiB"),
        (edited("sharedStrings.xml", "Mood", &long_text), "1 MiB"),
        (edited("sheet1.xml", "</sheetData>", &inline), "1 MiB"),
    ] {
        assert_says(
            &refusal(workbook, &Options::default()),
            &["past a limit", limit],
        );
    }
    assert_eq!(
        values(
            &read(edited(
                "sharedStrings.xml",
                "</sst>",
                &unused_texts(1 << 20)
            )),
            "mood"
        ),
        "2"
    );
}
