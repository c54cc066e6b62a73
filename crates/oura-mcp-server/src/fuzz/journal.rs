//! A journal: a line with the columns that are amounts, and then the bytes of a CSV or the XML of a
//! workbook's sheet.

use oura_history::journal::log::{Addition, End, Log, Phrase};
use std::io::{Cursor, Write};
use std::sync::Arc;

use oura_core::sanitise::is_active;
use oura_core::{Days, EARLIEST_DAY};
use oura_history::journal::{self, Fault, Options, Reading, Role, name_of};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::headed;
use super::scene::LAST_DAY;

/// The rest of a workbook. Flipping the bytes of a whole one would only ever break its checksums.
const PARTS: [(&str, &str); 4] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
    ),
    (
        "xl/workbook.xml",
        r#"<workbook><sheets><sheet name="Log" sheetId="1" r:id="a"/></sheets></workbook>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>"#,
    ),
    (
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>"#,
    ),
];

fn workbook(sheet: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in PARTS
        .map(|(name, xml)| (name, xml.as_bytes()))
        .into_iter()
        .chain([("xl/worksheets/sheet1.xml", sheet)])
    {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub(super) fn check(input: &[u8]) -> bool {
    let Some((amounts, bytes)) = headed(input) else {
        return false;
    };
    let options = Options {
        amount: vec![amounts.to_owned()],
        ..Options::default()
    };
    let bytes = if bytes.starts_with(b"<worksheet") {
        workbook(bytes)
    } else {
        bytes.to_vec()
    };
    holds_up(journal::read(
        &bytes,
        &options,
        &journal::Today::in_utc(LAST_DAY),
    ))
}

/// A line with an entry, and then the bytes of a log. Adding the entry keeps every one that is there.
pub(super) fn check_log(input: &[u8]) -> bool {
    let Some((phrase, bytes)) = headed(input) else {
        return false;
    };
    let today = journal::Today::in_utc(LAST_DAY);
    let log = Log::InMemory(Arc::new(bytes.to_vec().into()));
    let entries = || {
        Some(
            log.read(&today)
                .ok()?
                .tables
                .iter()
                .map(|table| table.rows)
                .sum::<usize>(),
        )
    };
    let (Ok(phrase), Some(before)) = (Phrase::parse(phrase), entries()) else {
        return holds_up(log.read(&today));
    };
    let addition = Addition {
        phrases: vec![(phrase, None, LAST_DAY, End::On(LAST_DAY))],
        time: None,
        note: None,
        undo: None,
        now: jiff::Timestamp::UNIX_EPOCH,
    };
    let is_added = log.add(addition, &today).is_ok();
    assert_eq!(entries(), Some(before + usize::from(is_added)));
    holds_up(log.read(&today))
}

pub(super) fn logs() -> Vec<Vec<u8>> {
    let seeds = [
        "wine 2 glasses\n",
        "mood 3/5\ndate,end_date,time,name,value,unit,kind,note,id,logged_at\n2024-12-31,,,,1,,format,,,\n2026-06-01,ongoing,,zinc,,,habit,'=late,bcdfgh,2026-06-01T08:00:00Z\n2026-06-03,,21:00,wine,1.5,glasses,habit,,jkmnpq,2026-06-03T21:00:00Z\n2026-06-04,,,,,,undo,,jkmnpq,\n",
        "2 cups of tea\ndate;end_date;time;name;value;unit;kind;note;id;logged_at\r\n31.12.24;;;;1;;format;;;\r\n01.06.26;03.06.26;;Übelkeit;2,5;;symptom;;bcdfgh;",
    ];
    seeds.map(Into::into).into()
}

/// Every name can be asked for, every value is of a day that has been, and no message can act on a
/// terminal.
fn holds_up(outcome: Result<Reading, Fault>) -> bool {
    let is_inert = |text: &str| assert!(!text.contains(is_active), "{text:?}");
    let Ok(reading) = outcome.inspect_err(|fault| is_inert(&fault.to_string())) else {
        return false;
    };
    for table in &reading.tables {
        assert!(
            EARLIEST_DAY <= table.span.first && table.span.last <= LAST_DAY,
            "{}",
            table.span
        );
        table
            .remarks
            .iter()
            .chain(table.left_out.iter().map(|column| &column.reason))
            .for_each(|text| is_inert(text));
        for column in &table.columns {
            assert!(
                !column.name.is_empty() && name_of(&column.name) == column.name,
                "{:?}",
                column.name
            );
            column
                .remarks
                .iter()
                .chain([&column.unit])
                .for_each(|text| is_inert(text));
            for (day, value) in column.values.points(Days::ALL) {
                assert!(
                    table.span.contains(day) && value.is_finite(),
                    "{day} {value}"
                );
                assert!(
                    column.role != Role::Event || value == 0.0 || value == 1.0,
                    "{value}"
                );
            }
        }
    }
    true
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "cups\nDate,Mood,Cups,Migraine,Sky\n2026-06-01,3,2 cups,x,\"sun, wind\"\n2026-06-02,4/5,,,sun\nTotal,7,2,,\n",
        "\n\u{feff}Mein Tagebuch\r\nDatum;Gewicht (kg);Übelkeit;Schritte\r\n;kg;;\r\n13.06.26;71,5;ja;8.800\r\n14. Juni 2026;?;nein;950",
        "wine\ndate\tname\tvalue\tunit\n5/30/2026\twine\t2\tglasses\n\twine\t1\t\n6/2/2026 8:00\tperiod\t\t\n",
        "\n日付|頭痛\n2026年6月1日|✓\n2026年6月2日|×\n",
        "\nfull_date,weekday,time,mood,activities,scales\n2026-06-01,Monday,1:15 AM,rad,swim | tea,Stress: 3/5\n2026-06-02,Tuesday,9:00 PM,Odd,,\n",
        "\ndate,category,rating/amount,detail\n1st Jun 2026,Symptom,2,Knee (left) pain (Mild)\n1st Jun 2026,Sleep,6:45,\n2nd Jun 2026,Lifestyle,,Tea - A lot | Choir\n2nd Jun 2026,Meds/Supplements,150,Zinc (mg)\n",
        "\nobservation_date,tracker_name,tracker_category,observation_value\n2026-06-01,Crash,Experience,1\n2026-06-01,Sleep,Sleep,2\n",
        "\nDate,Floss,Pages,\n2026-06-03,-1,UNKNOWN,\n2026-06-02,2,12000,\n2026-06-01,1,0,\n",
        "\nCycle start time,Question text,Answered yes\n2026-06-03 01:12:27,Have any caffeine?,true\n",
        "\nActivity ID,Activity Date,Activity Type,Distance,Moving Time,Distance\n1,\"Jun 2, 2026, 2:30:10 AM\",Run,7.00,2400.0,7000.4\n",
        "\nActivity Type,Date,Favorite,Distance,Calories,Time\nPool Swimming,2026-06-01 18:20:00,false,\"1,500\",--,00:35:00.0\n",
        "\nDay,Group,Metric,Unit,Amount\n2026-06-01,A,Weight,kg,64.0\n2026-06-02,A,Weight,lbs,141\n2026-06-02,A,Pressure,mmHg,118/76\n",
        "\nDate,Group,Energy (kcal),Fat (g),Completed\n2026-06-01,Total,1800.00,,false\n",
        "\nWhat,Start,End\nZinc,2026-05-03,2026-05-20\nIron,2026-06-01,\n",
        "\nTime,Last coffee,Screen time,Pain\n2026-06-02T03:00:00Z,2:30 pm,1h 20m,mild\n2026-06-03 00:30,1415,0:45,severe\n",
        "\nDay,2026-06-01,2026-06-02,2026-06-03\nMood,3,4,2\n",
        r#"
<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>Day</t></is></c><c r="B1" t="str"><v>Fat</v></c></row>
<row><c s="1"><v>46174</v></c><c s="2"><f>1/4</f><v>0.25</v></c></row><row><c t="d"><v>2026-06-02</v></c><c t="b"><v>1</v></c></row>
<row><c s="1"><v>46176.5</v></c><c t="e"><v>#DIV/0!</v></c></row></sheetData>
<mergeCells><mergeCell ref="B3:B4"/></mergeCells></worksheet>"#,
    ];
    seeds.map(Into::into).into()
}
