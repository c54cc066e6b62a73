//! What is ambiguous, broken or too large gets its cause and its cure.

use oura_history::journal::{self, DateOrder, Links, LinksError, Options, limits};

use super::{TODAY, amounts, assert_says, read_with, refusal};

fn ordered(order: DateOrder) -> Options {
    Options {
        date_order: Some(order),
        ..Options::default()
    }
}

#[test]
fn dates_that_may_have_either_order_need_the_flag() {
    let sheet = "date,a\n03/04/2026,2\n03/05/2026,3\n";
    assert_says(
        &refusal(sheet, &Options::default()),
        &["`03/04/2026`", "--date-order dmy"],
    );
    assert_eq!(
        read_with(sheet, &ordered(DateOrder::Dmy)).span.to_string(),
        "2026-04-03 to 2026-05-03"
    );
    assert_eq!(
        read_with(sheet, &ordered(DateOrder::Mdy)).span.to_string(),
        "2026-03-04 to 2026-03-05"
    );
    let wrong = refusal(
        "date,a\n12/03/2026,2\n13/03/2026,3\n14/03/2026,3\n",
        &ordered(DateOrder::Mdy),
    );
    assert_says(&wrong, &["`13/03/2026`", "--date-order"]);
}

#[test]
fn bytes_in_another_encoding_are_refused_wherever_they_stand() {
    let rows = "2026-03-01,2\n".repeat(30_000);
    let cyrillic = b"\xca\xee\xf4\xe5";
    let half_a_pair = [0xfeff, u16::from(b'a'), 0xd800, u16::from(b'\n')]
        .map(u16::to_le_bytes)
        .concat();
    for bytes in [
        [b"date,", &cyrillic[..], b"\n2026-03-01,2\n"].concat(),
        [
            b"date,a\n",
            rows.as_bytes(),
            b"2026-03-02,",
            cyrillic,
            b"\n",
        ]
        .concat(),
        b"date,a\n2026-03-01,ros\xe9".to_vec(),
        half_a_pair,
    ] {
        assert_eq!(
            journal::read(&bytes, &Options::default(), TODAY).err(),
            Some(journal::Fault::NotText)
        );
    }
}

#[test]
fn a_file_that_is_no_journal_says_why() {
    for (sheet, cause) in [
        ("", "is empty"),
        ("date,a\n", "no entry yet"),
        ("2026-03-01,2\n2026-03-02,3\n", "no row of headings"),
        ("date,a\n46082,2\n", "serial number"),
        ("date,a\nsoon,2\n", "a day, a month and a year"),
        (
            "sent,due,a\n2026-03-01,2026-03-04,2\n2026-03-08,2026-03-09,2\n",
            "--ignore COLUMN",
        ),
        ("date,a\n2026-03-01,\"2\n2026-03-02,3\n", "quote in row 2"),
        ("PK\u{3}\u{4}and no more", "half-saved workbook"),
        ("d\0a\0t\0e\0", "CSV UTF-8"),
    ] {
        assert_says(&refusal(sheet, &Options::default()), &[cause]);
    }
    let reading = journal::read(
        b"date,Wine (glasses)\n2026-03-01,2\n",
        &amounts(&["wine", "beer"]),
        TODAY,
    )
    .unwrap();
    assert_eq!(reading.unmatched, [("--amount", "beer".to_owned())]);
}

#[test]
fn each_limit_is_named() {
    let options = Options::default();
    let wide = format!(
        "date{}\n2026-03-01{}\n",
        ",a".repeat(limits::COLUMNS),
        ",1".repeat(limits::COLUMNS)
    );
    assert_says(&refusal(wide, &options), &["past a limit", "1000"]);
    let names =
        String::from_iter((0..=limits::COLUMNS).map(|name| format!("2026-03-01,n{name},1\n")));
    assert_says(
        &refusal(format!("date,name,value\n{names}"), &options),
        &["over 1000 names"],
    );
    assert_says(
        &refusal(
            format!("date,a\n2026-03-01,1\n{}", "a\n".repeat(limits::ROWS)),
            &options,
        ),
        &["2000000 rows"],
    );

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    assert_says(
        &journal::read_file(file.path(), &options, TODAY)
            .unwrap_err()
            .to_string(),
        &["over 64 MiB"],
    );
}

#[test]
fn links_of_the_first_format_are_read_and_other_files_are_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (links, file) = (
        Links::in_folder(folder.path().into()),
        folder.path().join("journal.json"),
    );
    std::fs::write(&file, include_str!("links-1.json")).unwrap();
    let [link] = &links.read().unwrap()[..] else {
        panic!()
    };
    let flags = [
        ("--amount", "Coffee"),
        ("--morning", "slept well"),
        ("--ignore", "notes"),
        ("--sheet", "2026"),
        ("--date-order", "dmy"),
        ("--decimal", "comma"),
    ];
    assert_eq!(
        (link.path.to_str(), link.options.flags()),
        (Some("/diaries/diary.xlsx"), flags.into())
    );
    links.change(|_| ()).unwrap();
    assert_eq!(
        std::fs::read_to_string(&file).unwrap(),
        include_str!("links-1.json").trim_end()
    );

    for other in [r#"{"version": 2, "links": {}}"#, "{"] {
        std::fs::write(&file, other).unwrap();
        assert!(matches!(
            links.change(Vec::clear),
            Err(LinksError::TooNew | LinksError::Damaged)
        ));
        assert_eq!(std::fs::read_to_string(&file).unwrap(), other);
    }
}
