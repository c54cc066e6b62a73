//! `log.csv`: what the owner has said in a chat, a row for each entry. This is a stored format,
//! which `docs/reference/journal.md` describes.
//!
//! A write keeps every row that is there and adds its own, under a lock, and replaces the file
//! whole. So a kill or a full disk leaves the file as it was. In between, its owner may open and
//! save it in a spreadsheet, with another separator, encoding or way of writing dates.

mod columns;
mod file;
mod phrase;
mod rows;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use oura_core::private_folder::{PrivateFolder, refuse_to_take_over};
use parking_lot::Mutex;

use super::names::Name;
use super::{Fault, Options, Reading, Today, limits};
pub use file::{Added, Addition};
pub use phrase::{Phrase, PhraseError};
pub use rows::{End, Entry, EntryKind};

pub const FILE: &str = "log.csv";
/// What its table gives as the app that wrote it.
pub const APP: &str = "the chat's log";
const LOCK_FILE: &str = "log.lock";
/// A spreadsheet that has the file open makes one of these, and would save over new rows.
const OPEN_MARKS: [&str; 2] = [".~lock.log.csv#", "~$log.csv"];
const LOCK_TIMEOUT: Duration = Duration::from_secs(20);

/// A message says why nothing was logged, and what to do.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error("The log, {FILE} in the session folder, {0}")]
    Unreadable(#[from] Fault),
    #[error(
        "The log, {FILE} in the session folder, cannot be written ({0}). Close it if it is open in a spreadsheet, and check that folder's free space."
    )]
    Unwritable(#[from] io::Error),
    #[error(
        "The log is open in a spreadsheet, which would save over new entries. Close it there. If it is closed, delete `{0}` in the session folder."
    )]
    Open(&'static str),
    #[error(
        "The log is full: it would have {0}. Move {FILE} out of the session folder, and link it with `journal add` to keep its entries."
    )]
    Full(String),
    #[error(
        "The log takes at most {} entries in 24 hours. Try again tomorrow, or give a run of days as one entry with `end_date`.",
        limits::LOG_ENTRIES_A_DAY
    )]
    TooFast,
    #[error("No call has the id {0}. The column `id` of {FILE} has them all.")]
    NoSuchCall(String),
    #[error("{0}")]
    Entry(String),
}

#[derive(Clone)]
pub enum Log {
    InFolder(PrivateFolder),
    /// For the demo.
    InMemory(Arc<Mutex<Vec<u8>>>),
}

impl Log {
    /// Touches nothing.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self::InFolder(PrivateFolder(folder))
    }

    pub fn path(&self) -> PathBuf {
        match self {
            Self::InFolder(folder) => folder.path(FILE),
            Self::InMemory(_) => FILE.into(),
        }
    }

    /// In bytes. It is 0 until something has been logged.
    pub fn size(&self) -> u64 {
        match self {
            Self::InFolder(folder) => folder
                .path(FILE)
                .metadata()
                .map_or(0, |metadata| metadata.len()),
            Self::InMemory(bytes) => bytes.lock().len() as u64,
        }
    }

    pub fn read(&self, today: &Today) -> Result<Reading, Fault> {
        match self {
            Self::InFolder(folder) => read(&bytes_in(folder)?, today),
            Self::InMemory(bytes) => read(&bytes.lock(), today),
        }
    }

    /// All of it is on the disk before this returns. On an error, the log is as it was.
    pub fn add(&self, addition: Addition, today: &Today) -> Result<Added, LogError> {
        let folder = match self {
            Self::InFolder(folder) => folder,
            Self::InMemory(bytes) => {
                let mut bytes = bytes.lock();
                let (longer, added) = file::extended(&bytes, addition, today)?;
                *bytes = longer;
                return Ok(added);
            }
        };
        refuse_to_take_over(&folder.0)?;
        folder.create()?;
        let started = Instant::now();
        let lock = folder.lock_while(LOCK_FILE, || started.elapsed() < LOCK_TIMEOUT)?;
        let lock = lock.ok_or_else(|| io::Error::other("another process keeps it locked"))?;
        if let Some(mark) = OPEN_MARKS
            .into_iter()
            .find(|mark| folder.path(mark).exists())
        {
            return Err(LogError::Open(mark));
        }
        let (longer, added) = file::extended(&bytes_in(folder)?, addition, today)?;
        folder.write(&lock, FILE, &longer)?;
        Ok(added)
    }
}

/// The bytes of a log, as the columns of a journal.
pub fn read(bytes: &[u8], today: &Today) -> Result<Reading, Fault> {
    limits::check_bytes(bytes.len() as u64)?;
    columns::of(&rows::Rows::read(bytes, today)?, today.date)
}

/// The same for one that is linked, without the names that its link ignores.
pub(super) fn read_linked(
    bytes: &[u8],
    options: &Options,
    today: &Today,
) -> Result<Reading, Fault> {
    let ignored = options.flagged().ignored;
    let is_kept = |name: &str| !ignored.has(&Name::new(name, 0));
    let mut reading = read(bytes, today)?;
    for table in &mut reading.tables {
        table.columns.retain(|column| is_kept(&column.name));
        table.notes.retain(|notes| is_kept(&notes.name));
    }
    Ok(reading)
}

/// Whether a file is a log, as one that was moved aside and linked is.
pub(super) fn is_one(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(300)]);
    let header = start.lines().next().unwrap_or_default();
    rows::HEADINGS
        .iter()
        .all(|heading| header.contains(heading))
}

fn bytes_in(folder: &PrivateFolder) -> Result<Vec<u8>, Fault> {
    match super::bytes_of(&folder.path(FILE)) {
        Err(Fault::Missing) => Ok(Vec::new()),
        outcome => outcome,
    }
}
