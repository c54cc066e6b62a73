//! One journal in the shapes and spellings that people give it.

use super::{amounts, column, contents, read, read_with, values};

const CLEAN: &str =
    "Date,Weight,Coffee,Übelkeit\n2026-03-12,71.5,2,yes\n2026-03-13,71,,no\n2026-03-15,70.5,3,no\n";

#[test]
fn every_spelling_gives_the_result_of_the_clean_file() {
    let options = amounts(&["coffee"]);
    let clean = read_with(CLEAN, &options);
    assert_eq!(
        ["weight", "coffee", "übelkeit"].map(|name| values(&clean, name)),
        ["71.5 71 ? 70.5", "2 0 0 3", "1 0 ? 0"]
    );
    let dated = |spell: fn(&str) -> String| {
        ["12", "13", "15"]
            .iter()
            .fold(CLEAN.to_owned(), |text, day| {
                text.replace(&format!("2026-03-{day}"), &spell(day))
            })
    };
    let utf16 = [0xfeff]
        .into_iter()
        .chain(CLEAN.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "\t").replace('\n', "\r\n"),
        CLEAN.replace(',', " | ").replace('\n', "\r"),
        format!(
            "\u{feff}sep=,\nMy diary, 2026\nExported,2026-04-01\n\n{CLEAN},,,\nTotal,213,5,\n,,5,\nSee the doctor"
        ),
        CLEAN
            .replace("Date,", ",Body,,\nDate,")
            .replace("keit\n", "keit\n,kg,cups,\n"),
        CLEAN.replace("Date,Weight,Coffee,", "Date,Body,,\n,Weight,Coffee,"),
        CLEAN.replace(
            "\n2026-03-15",
            "\nMarch 2026,,,\nDate,Weight,Coffee,Übelkeit\n2026-03-15",
        ),
        CLEAN.replace("Date", "").replace('Ü', "U\u{308}"),
        CLEAN
            .replace("71.5", "７１.５ kg")
            .replace(",2,", ",2 cups,")
            .replace("yes", "Yes."),
        String::from_iter(CLEAN.lines().map(|line| format!("\"{line}\"\n"))),
        String::from_iter(
            CLEAN
                .lines()
                .map(|line| Vec::from_iter(line.rsplit(',')).join(",") + "\n"),
        ),
        dated(|day| format!("{day}/03/2026")),
        dated(|day| format!("3/{day}/26 8:00 PM")),
        dated(|day| format!("Do {day}.3.2026")),
        dated(|day| format!("\"Thursday, March {day}th, 2026\"")),
        dated(|day| format!("{day} mars 2026")),
        dated(|day| format!("2026年3月{day}日")),
        dated(|day| format!("2026-03-{day}T23:30:00-05:00")),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let table = read_with(&bytes, &options);
        assert_eq!(
            (contents(&table), table.skipped_rows),
            (contents(&clean), 0),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn names_and_values_give_the_same_columns_in_any_language() {
    let options = amounts(&["coffee"]);
    let rows = "2026-03-12,Weight,71.5\n2026-03-12,Coffee,1\n2026-03-12,coffee,1\n2026-03-12,Übelkeit,yes\n2026-03-13,Weight,71\n\
        2026-03-13,Übelkeit,no\n2026-03-15,Weight,70.5\n2026-03-15,Coffee,3\n2026-03-15,Übelkeit,no\n";
    for header in ["date,name,value", "Datum,Was,Wert", "วันที่,รายการ,ค่า"]
    {
        assert_eq!(
            contents(&read_with(format!("{header}\n{rows}"), &options)),
            contents(&read_with(CLEAN, &options)),
            "{header}"
        );
    }
    let log = read(
        "date,name,value,unit,note\n2026-03-01,sauna,,,\n2026-03-02,weight,71,kg,hm\n2026-03-03,sauna,,,\n",
    );
    assert_eq!(
        (
            values(&log, "sauna").as_str(),
            column(&log, "weight").unit.as_str()
        ),
        ("1 0 1", "kg")
    );
    assert!(
        !read("date,sky,mood\n2026-03-01,sun,3\n2026-03-02,sun,4\n2026-03-03,rain,2\n").is_long
    );
}

#[test]
fn a_form_is_dated_by_its_date_and_not_by_when_it_was_sent() {
    let table = read(
        "Timestamp,Date,Mood\n2026-03-02 08:00:00,2026-03-01,3\n2026-03-04 09:00:00,2026-03-02,4\n",
    );
    assert_eq!(
        (values(&table, "mood").as_str(), table.span.first.day()),
        ("3 4", 1)
    );
}

#[test]
fn a_log_of_doses_has_a_column_for_each_medicine() {
    let table = read(
        "Date,Supplement,Dose,Unit,Notes\n2026-03-01,Zinc,15,mg,\n2026-03-02,Melatonin,3,mg,late\n",
    );
    assert_eq!(
        [values(&table, "zinc"), values(&table, "melatonin")],
        ["15 0", "0 3"]
    );
}

#[test]
fn in_a_list_of_periods_each_date_is_an_entry() {
    let table =
        read("Period start,Period end,Length\n2026-03-01,2026-03-05,5\n2026-03-30,2026-04-02,4\n");
    assert_eq!(
        values(&table, "period_start"),
        format!("1{} 1", " 0".repeat(28))
    );
}
