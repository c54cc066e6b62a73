//! `journal.json`: where each journal is, and its options. Nothing of a journal's rows is stored.

use std::io;
use std::path::{Path, PathBuf};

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

impl Link {
    pub fn is_of(&self, path: &Path) -> bool {
        self.path == path
            || self
                .path
                .canonicalize()
                .is_ok_and(|own| path.canonicalize().is_ok_and(|other| own == other))
    }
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
pub struct Links {
    folder: PrivateFolder,
    /// One more that is not stored, and so lasts as long as the setting that names it.
    of_setting: Option<PathBuf>,
}

impl Links {
    /// Touches nothing.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self {
            folder: PrivateFolder(folder),
            of_setting: None,
        }
    }

    pub fn with(self, of_setting: Option<PathBuf>) -> Self {
        Self { of_setting, ..self }
    }

    pub fn exist(&self) -> bool {
        self.of_setting.is_some() || self.folder.path(FILE).exists()
    }

    /// In the order in which they were made.
    pub fn read(&self) -> Result<Vec<Link>, LinksError> {
        let mut links = self.stored()?;
        let unlinked = self
            .of_setting
            .clone()
            .filter(|path| !links.iter().any(|link| link.is_of(path)));
        links.extend(unlinked.map(|path| Link {
            path,
            options: Options::default(),
        }));
        Ok(links)
    }

    fn stored(&self) -> Result<Vec<Link>, LinksError> {
        if !self.folder.path(FILE).exists() {
            return Ok(Vec::new());
        }
        let stored = serde_json::from_slice::<Stored<serde_json::Value>>(&std::fs::read(
            self.folder.path(FILE),
        )?);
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
        self.folder.create()?;
        let lock = self.folder.lock(LOCK_FILE)?;
        let mut links = self.stored()?;
        edit(&mut links);
        if links.is_empty() {
            self.folder.remove(&lock, FILE)?;
        } else {
            let json = serde_json::to_vec_pretty(&Stored {
                version: VERSION,
                links,
            })
            .map_err(io::Error::from)?;
            self.folder.write(&lock, FILE, &json)?;
        }
        Ok(())
    }
}
