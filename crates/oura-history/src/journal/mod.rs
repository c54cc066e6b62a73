//! The owner's own spreadsheet, as columns of one value a day. Its file is only ever read.
//!
//! What has one reading is read. A cell that has none is unknown, and is reported by its row. What
//! has two stops the reading of its column or its file, with the flag that settles it.
//!
//! ```
//! use jiff::civil::date;
//! use oura_history::journal::{self, Options, Role, Today};
//!
//! let sheet = "My diary\nDatum;Kaffee;Migräne\n01.03.2026;2 Tassen;x\n02.03.2026;1 Tasse;\n";
//! let reading = journal::read(sheet.as_bytes(), &Options::default(), &Today::in_utc(date(2026, 3, 9)))?;
//! let [coffee, migraine] = &reading.tables[0].columns[..] else { panic!() };
//! assert_eq!((&*coffee.name, coffee.values.get(date(2026, 3, 1))), ("kaffee", Some(2.0)));
//! assert_eq!((migraine.role, migraine.values.get(date(2026, 3, 2))), (Role::Event, Some(0.0)));
//! # Ok::<(), journal::Fault>(())
//! ```

mod apps;
mod column;
mod csv;
mod dated;
mod entry;
mod fault;
mod kind;
mod layout;
pub mod limits;
mod links;
pub mod log;
mod merged;
mod names;
mod numbers;
mod older_workbooks;
mod options;
mod reshape;
mod shape;
mod sheet;
mod sheets;
mod span;
mod table;
mod things;
mod time;
mod withheld;
mod workbook;
mod workbook_parts;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use jiff::civil::Date;
use jiff::tz::TimeZone;

pub use column::Column;
pub use fault::Fault;
pub use kind::{Role, Scale};
pub use links::{Link, Links, LinksError};
pub use names::name_of;
pub use options::{DateOrder, Decimal, KnownColumns, Options};
pub use table::{LeftOut, Notes, Table};

/// The owner's day, and the zone into which timestamps are put.
#[derive(Clone, Debug, PartialEq)]
pub struct Today {
    pub date: Date,
    pub zone: TimeZone,
}

impl Today {
    pub const fn in_utc(date: Date) -> Self {
        Self {
            date,
            zone: TimeZone::UTC,
        }
    }
}

/// What one file holds.
#[derive(Debug)]
pub struct Reading {
    /// One for a CSV, and one for each chosen sheet of a workbook.
    pub tables: Vec<Table>,
    /// Each flag that names a column which the file does not have, with that name.
    pub unmatched: Vec<(&'static str, String)>,
    /// What a link keeps of these columns, if it ignores any.
    pub known_columns: Option<KnownColumns>,
}

pub fn read_file(path: &Path, options: &Options, today: &Today) -> Result<Reading, Fault> {
    read(&bytes_of(path)?, options, today)
}

fn bytes_of(path: &Path) -> Result<Vec<u8>, Fault> {
    let metadata = path.metadata()?;
    // Reading a pipe or a device could wait for ever.
    if !metadata.is_file() {
        return Err(Fault::NotAFile);
    }
    limits::check_bytes(metadata.len())?;
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    if name.starts_with("~$") || name.starts_with(".~lock.") {
        return Err(Fault::LockFile);
    } else if [".xlsb", ".numbers"]
        .iter()
        .any(|extension| name.ends_with(extension))
    {
        return Err(Fault::OtherFormat);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)?
        .take(limits::FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The bytes of a CSV or of a workbook. Rows after `today` are plans, and are left out.
pub fn read(bytes: &[u8], options: &Options, today: &Today) -> Result<Reading, Fault> {
    limits::check_bytes(bytes.len() as u64)?;
    let sheets = match bytes {
        [b'P', b'K', 3, 4, ..] if older_workbooks::is_ods(bytes) => {
            sheets::choose(&mut older_workbooks::ods(bytes)?, options)?
        }
        [b'P', b'K', 3, 4, ..] => sheets::choose(&mut workbook::open(bytes)?, options)?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => sheets::choose(&mut older_workbooks::xls(bytes)?, options)?,
        _ if !options.sheets.is_empty() => return Err(Fault::NoSheets),
        _ if log::is_one(bytes) => return log::read_linked(bytes, options, today),
        _ => vec![csv::read(bytes)?],
    };
    let sheets = sheets
        .into_iter()
        .map(|sheet| reshape::with_a_column_of_dates(sheet, options.year))
        .collect::<Result<Vec<_>, _>>()?;
    let read_tables = |only: Option<&KnownColumns>| {
        sheets::joined(
            sheets
                .iter()
                .map(|sheet| Table::new(sheet, options, only, today)),
            options,
        )
    };
    let mut tables = read_tables(None)?;
    let unmatched = options.unmatched(&Vec::from_iter(
        tables.iter().flat_map(|table| &table.names),
    ));
    let known_columns = KnownColumns::of(
        &Vec::from_iter(tables.iter().map(|table| &table.names[..])),
        options,
    );
    if let Some(only) = withheld::all_but(options, known_columns.as_ref(), &unmatched) {
        tables = read_tables(Some(&only))?;
    }
    Ok(Reading {
        tables,
        unmatched,
        known_columns,
    })
}
