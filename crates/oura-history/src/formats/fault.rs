//! Why a whole file cannot be read. Each message follows the file's name, and ends with what to do.

use std::io;

use super::limits;

const WHAT_TO_GIVE: &str = "Give the zip from membership.ouraring.com/data-export, its unpacked folder, CSV files \
    under the names that Oura gave them (such as dailysleep.csv), or a Trends CSV.";

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be read: {0}. Check the path, or download the export again.")]
    Unreadable(#[from] io::Error),
    #[error("is a damaged or locked zip ({0}). Download it again, or unpack it and import the folder.")]
    Zip(String),
    #[error("is not a file of an Oura export. {WHAT_TO_GIVE}")]
    NotAnExport,
    #[error("holds no file of an Oura export{0}. {WHAT_TO_GIVE}")]
    NoFiles(String),
    #[error(
        "has the name of a location, contact or payment file, which is never opened. Give the export's zip or folder, \
         and such files are passed over. If it is something else, rename it."
    )]
    Private,
    #[error(
        "is a saved response of Oura's API, not a member's export. Oura's terms restrict storing API data, so it is \
         never imported. {WHAT_TO_GIVE}"
    )]
    ApiResponse,
    #[error("is Oura's JSON export of 2022, whose format is not supported. {WHAT_TO_GIVE}")]
    JsonExport,
    #[error("is a spreadsheet's own file. Import the CSV that it came from, or save it as CSV UTF-8.")]
    Workbook,
    #[error("is not text, or is UTF-16 without a byte-order mark. Save it as CSV UTF-8.")]
    NotText,
    #[error("has the name of a file that no tool reads. If it is something else, rename it.")]
    Unused,
    #[error("is empty.")]
    Empty,
    #[error(
        "has no header with the column `{0}` and others of Oura's in its first {lines} lines. Import the file as Oura \
         sent it.",
        lines = limits::TITLE_LINES
    )]
    NoHeader(&'static str),
    #[error("has no row that can be read. {0} Import the file as Oura sent it.")]
    NoRows(String),
    #[error("has a quote at line {0} that is never closed, and takes in the rest of the file. Remove it.")]
    OpenQuote(u64),
    #[error("is ambiguous. {0}")]
    Ambiguous(String),
    #[error("is past a limit: {0}. No real export comes near it, so check that this is the right file.")]
    Limit(String),
}

impl Fault {
    /// Whether the file is only not of the kind that its name suggests. Such a file in a zip or folder is passed
    /// over, so that one change of Oura's does not make a whole export useless.
    pub fn is_foreign(&self) -> bool {
        matches!(self, Self::NotAnExport | Self::NoHeader(_) | Self::NoRows(_) | Self::ApiResponse | Self::JsonExport)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{file} {fault}")]
pub struct FileFault {
    pub file: String,
    pub fault: Fault,
}
