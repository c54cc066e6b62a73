//! `journal.json`: where each journal is, and its options. Nothing of a journal's rows is stored.

use std::io;
use std::path::PathBuf;

use oura_core::private_folder::PrivateFolder;
use serde::{Deserialize, Serialize};

use super::Options;

const FILE: &str = "journal.json";
const LOCK_FILE: &str = "journal.lock";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// From the root.
    pub path: PathBuf,
    #[serde(flatten)]
    pub options: Options,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    #[serde(default)]
    links: T,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum LinksError {
    #[error(
        "The list of journals, {FILE} in the session folder, cannot be read or written ({0}). Check that folder."
    )]
    Unreadable(String),
    #[error(
        "The list of journals, {FILE} in the session folder, is damaged. Delete it, and link each journal again."
    )]
    Damaged,
    #[error(
        "The list of journals was written by a later version of oura-mcp-server. Upgrade to use it."
    )]
    TooNew,
}

impl From<io::Error> for LinksError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

#[derive(Clone)]
pub struct Links(PrivateFolder);

impl Links {
    /// Touches nothing.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self(PrivateFolder(folder))
    }

    pub fn exist(&self) -> bool {
        self.0.path(FILE).exists()
    }

    /// In the order in which they were made.
    pub fn read(&self) -> Result<Vec<Link>, LinksError> {
        if !self.exist() {
            return Ok(Vec::new());
        }
        let stored =
            serde_json::from_slice::<Stored<serde_json::Value>>(&std::fs::read(self.0.path(FILE))?);
        match stored.map_err(|_| LinksError::Damaged)? {
            Stored {
                version: VERSION,
                links,
            } => serde_json::from_value(links).map_err(|_| LinksError::Damaged),
            _ => Err(LinksError::TooNew),
        }
    }

    /// Edits the list under its lock, and replaces the file whole.
    pub fn change(&self, edit: impl FnOnce(&mut Vec<Link>)) -> Result<(), LinksError> {
        self.0.create()?;
        let lock = self.0.lock(LOCK_FILE)?;
        let mut links = self.read()?;
        edit(&mut links);
        if links.is_empty() {
            self.0.remove(&lock, FILE)?;
        } else {
            let json = serde_json::to_vec_pretty(&Stored {
                version: VERSION,
                links,
            })
            .map_err(io::Error::from)?;
            self.0.write(&lock, FILE, &json)?;
        }
        Ok(())
    }
}
