//! Why a whole file cannot be read. Each message follows the file's name, and ends with what to do.

use std::io;

use oura_core::sanitise::quoted;

use super::limits;
use super::table::text::NotText;

const WHAT_TO_GIVE: &str = "Give the zip from membership.ouraring.com/data-export, its unpacked folder, CSV or JSON \
    files that you downloaded from Oura, or a Trends CSV.";

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be read: {0}. Check the path, or download the export again.")]
    Unreadable(io::Error),
    #[error(
        "is a damaged or locked zip ({0}). Download it again, or unpack it and import the folder."
    )]
    Zip(String),
    /// With what it is instead.
    #[error("is not a file of an Oura export: {0}. {WHAT_TO_GIVE}")]
    NotAnExport(String),
    #[error(
        "holds no file of an Oura export{0}. {WHAT_TO_GIVE} A file that was renamed is read if you name it."
    )]
    NoFiles(String),
    #[error(
        "has the name of a location, contact, payment, cycle or other private file, which is never opened. Give the \
         export's zip or folder, and such files are passed over. If it is something else, rename it. For periods and phases, add --cycle."
    )]
    Private,
    #[error(
        "is a saved response of Oura's API, not a member's export. Oura's terms restrict storing API data, so it is \
         never imported. {WHAT_TO_GIVE}"
    )]
    ApiResponse,
    #[error("is Oura's JSON export of 2022, whose format is not supported. {WHAT_TO_GIVE}")]
    JsonExport,
    #[error(
        "is JSON that cannot be read ({0}). Import the file as Oura sent it, or download it again."
    )]
    BrokenJson(String),
    #[error(
        "is a spreadsheet's own file. Import the CSV that it came from, or save it as CSV UTF-8."
    )]
    Workbook,
    #[error("is not text in UTF-8. Import the file as Oura sent it, or save it as CSV UTF-8.")]
    NotText,
    #[error("is a file of Oura's that no tool reads. Give the export's other files.")]
    Unused,
    #[error("is empty.")]
    Empty,
    #[error(
        "has no header with the column `{0}` and others of Oura's in its first {lines} lines. Import the file as Oura \
         sent it, or save it as CSV UTF-8.",
        lines = limits::TITLE_LINES
    )]
    NoHeader(&'static str),
    #[error(
        "is not a file of an Oura export as far as its header shows: it has too few of Oura's columns to tell it from \
         another tracker's. If it does come from Oura, name it for what it holds, such as {0}."
    )]
    TooFewColumns(String),
    #[error(
        "has only columns that several of Oura's files share. Rename it to {0}, whichever it holds."
    )]
    SeveralKinds(String),
    #[error("has no row that can be read. {0} Import the file as Oura sent it.")]
    NoRows(String),
    #[error(
        "has a quote at line {0} that is never closed, and takes in the rest of the file. Remove the quote or, if the \
         file was cut short there, download it again."
    )]
    OpenQuote(u64),
    #[error("is ambiguous. {0}")]
    Ambiguous(String),
    #[error(
        "is past a limit: {0}. No real export comes near it, so check that this is the right file."
    )]
    Limit(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if NotText::is_cause_of(&error) {
            Self::NotText
        } else {
            Self::Unreadable(error)
        }
    }
}

impl Fault {
    /// For a file in which nothing of Oura's was found. `start` is the beginning of its text, if it
    /// is text.
    pub(super) fn foreign(extension: &str, start: Option<&str>) -> Self {
        let first_line = start
            .unwrap_or_default()
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty())
            .unwrap_or_default();
        Self::NotAnExport(match extension {
            "png" | "jpg" | "jpeg" | "heic" | "gif" | "webp" => "it is a picture".to_owned(),
            "pdf" | "doc" | "docx" => "it is a document to read".to_owned(),
            "gz" | "tgz" | "tar" | "7z" | "rar" => {
                "it is an archive, which must be unpacked first".to_owned()
            }
            _ if start.is_none() => {
                "it is not text in UTF-8. If it is a table of Oura's, save it as CSV UTF-8"
                    .to_owned()
            }
            _ if first_line.starts_with('<') => "it is a web page or XML".to_owned(),
            _ => format!(
                "it begins with {}, and has no header of Oura's",
                quoted(first_line)
            ),
        })
    }

    /// Whether the file is only not of the kind that its name suggests. Such a file in a zip or
    /// folder is passed over, so that one change of Oura's does not make a whole export useless.
    pub fn is_foreign(&self) -> bool {
        matches!(
            self,
            Self::NotAnExport(_)
                | Self::NoHeader(_)
                | Self::TooFewColumns(_)
                | Self::SeveralKinds(_)
                | Self::NoRows(_)
                | Self::ApiResponse
                | Self::JsonExport
                | Self::BrokenJson(_)
        )
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{file} {fault}")]
pub struct FileFault {
    pub file: String,
    pub fault: Fault,
}
