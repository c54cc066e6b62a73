//! How much of a journal is read. `docs/reference/journal.md` states these.

use super::Fault;

pub const FILE_BYTES: u64 = 64 << 20;
/// All the parts of a workbook.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// The part of a workbook that holds its texts. It is kept in memory whole, at several times its
/// size.
pub const STRINGS_BYTES: u64 = 16 << 20;
/// Each of the other parts that are kept so: the styles, the theme, and the lists of sheets and
/// parts.
pub const OUTLINE_BYTES: u64 = 4 << 20;
pub const CELL_BYTES: usize = 1 << 20;
/// Of all cells together. A workbook can repeat one text in millions of them.
pub const TEXT_BYTES: usize = 128 << 20;
pub const ROWS: usize = 2_000_000;
/// The same holds for the names in a file of names and values, and for the events that words make.
pub const COLUMNS: usize = 1_000;
/// Those that are filled.
pub const CELLS: usize = 6_000_000;
/// Rows that may stand above the header.
pub const TITLE_ROWS: usize = 50;

/// Past these, the log takes no more. It is still read.
pub const LOG_BYTES: usize = 8 << 20;
pub const LOG_NAMES: usize = 200;
pub const LOG_DAYS: usize = 500_000;
pub const LOG_ENTRIES_A_DAY: usize = 2_000;
pub const LOG_ENTRIES_A_CALL: usize = 20;
/// Of one entry, with its value and unit.
pub const LOG_NAME_CHARACTERS: usize = 60;
pub const LOG_NOTE_CHARACTERS: usize = 500;

pub(super) fn check_bytes(bytes: u64) -> Result<(), Fault> {
    if bytes > FILE_BYTES {
        Err(Fault::Limit(format!("it is over {} MiB", FILE_BYTES >> 20)))
    } else {
        Ok(())
    }
}

pub(super) fn check_cell(bytes: usize) -> Result<(), Fault> {
    if bytes > CELL_BYTES {
        Err(Fault::Limit(format!(
            "it has a cell of over {} MiB",
            CELL_BYTES >> 20
        )))
    } else {
        Ok(())
    }
}

pub(super) fn check(count: usize, most: usize, things: &str) -> Result<(), Fault> {
    if count > most {
        Err(Fault::Limit(format!("it has over {most} {things}")))
    } else {
        Ok(())
    }
}
