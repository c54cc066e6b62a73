//! Why a journal cannot be read. Each message follows the file's name, and ends with what to do.

use std::io;

use crate::formats;
use crate::formats::table::text::NotText;

const SHAPE: &str = "A journal has a row of headings, and under it a column of dates such as 2026-03-31 and a column for \
    each thing; or else the columns date, name and value. It is saved as CSV UTF-8, .xlsx, .xls or .ods.";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("has lost some of its headings. Put them back in its first row: {0}.")]
    NotALog(String),
    #[error("was written by a later version of oura-mcp-server. Upgrade to use it.")]
    LaterLog,
    #[error(
        "is not there. If it was moved or renamed, link it in its new place with `journal add`."
    )]
    Missing,
    #[error("cannot be opened ({0}). If another program has locked it, close it there.")]
    Unreadable(String),
    #[error("is a folder, a pipe or a device. Give a CSV file or an .xlsx workbook.")]
    NotAFile,
    #[error("is the lock that a spreadsheet keeps beside an open file. Give the file itself.")]
    LockFile,
    #[error("is empty. If it is being saved or synced, try again in a moment.")]
    Empty,
    #[error(
        "is a kind of spreadsheet that is not read, or has a password. Save it as .xlsx without one, or as CSV UTF-8."
    )]
    OtherFormat,
    #[error(
        "is not text in UTF-8. Open it in your spreadsheet, and save it as CSV UTF-8 or as .xlsx."
    )]
    NotText,
    #[error(
        "is a damaged or half-saved workbook ({0}). Try again in a moment, or open it and save it again as .xlsx."
    )]
    Damaged(String),
    #[error(
        "has a quote in row {0} that is never closed, and takes in the rest. Remove it, or save the file again."
    )]
    OpenQuote(u64),
    #[error("has no column of dates{0}. {SHAPE}")]
    NoDates(String),
    #[error(
        "has dates without a year. Give that of the first one, with `journal add` and --year YEAR."
    )]
    NoYear,
    #[error(
        "has a row for each of several things, and does not show whether {0} has their names. Head the right one name, or leave the others out with `journal add` and --ignore COLUMN."
    )]
    WhichNames(String),
    #[error("has no row of headings above its dates. {SHAPE}")]
    NoHeader,
    #[error(
        "has no entry yet on any day from {} to today.",
        oura_core::EARLIEST_DAY
    )]
    NoRows,
    #[error("has dates that cannot be read. {0}")]
    BadDates(String),
    #[error("has mostly rows that cannot be read. {0} {SHAPE}")]
    BadRows(String),
    #[error(
        "is ambiguous: the date {0} may have the day or the month first, and no other date shows which. Say which, with \
         `journal add` and --date-order dmy or --date-order mdy."
    )]
    DateOrder(String),
    #[error(
        "has several columns of dates, {0}. Name those that do not date its rows, with `journal add` and --ignore COLUMN. \
         Tables that stand side by side need a sheet each."
    )]
    SeveralDates(String),
    #[error(
        "has several sheets with dates, {0}. Choose with `journal add` and --sheet NAME, which may be repeated."
    )]
    SeveralSheets(String),
    #[error("has no sheet {asked}, only {names}. Choose with `journal add` and --sheet NAME.")]
    NoSuchSheet { asked: String, names: String },
    #[error("is a CSV, which has no sheets. Link it without --sheet.")]
    NoSheets,
    #[error("is past a limit: {0}. Keep the journal in a smaller file of its own.")]
    Limit(String),
}

impl Fault {
    /// The cause without a word from the file, for a report that may be made public.
    pub fn in_brief(&self) -> &'static str {
        match self {
            Self::Missing => "is not where it was linked",
            Self::Unreadable(_) | Self::NotAFile | Self::LockFile => "cannot be opened",
            Self::Empty | Self::NoRows => "is empty",
            Self::NotText => "is not saved as CSV UTF-8",
            Self::OtherFormat | Self::Damaged(_) | Self::OpenQuote(_) => "is damaged or half saved",
            Self::NoDates(_)
            | Self::NoYear
            | Self::NoHeader
            | Self::BadDates(_)
            | Self::BadRows(_) => "has no headings and dates that can be read",
            Self::DateOrder(_)
            | Self::WhichNames(_)
            | Self::SeveralDates(_)
            | Self::SeveralSheets(_) => "has become ambiguous",
            Self::NoSuchSheet { .. } | Self::NoSheets => "lacks the sheet that was chosen",
            Self::Limit(_) => "is past a limit",
            Self::NotALog(_) => "has lost its headings",
            Self::LaterLog => "is of a later version",
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ if NotText::is_cause_of(&error) => Self::NotText,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

/// For those that the splitter can give.
impl From<formats::Fault> for Fault {
    fn from(fault: formats::Fault) -> Self {
        match fault {
            formats::Fault::Limit(excess) => Self::Limit(excess),
            _ => Self::NotText,
        }
    }
}
