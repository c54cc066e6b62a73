//! Whether a path has changed since it was imported. The stamp only saves time: without it, the
//! same import changes nothing.

use std::path::Path;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::History;

const FILE: &str = "imported.txt";
const LOCK_FILE: &str = "imported.lock";
/// An export has a few dozen files, and someone may name their whole home folder.
const MOST_FILES: usize = 2_000;

/// Digests of the path, and of the sizes and times of its files.
pub struct Stamp([String; 2]);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let files = WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .take(MOST_FILES);
        let files = files.filter_map(|file| {
            Some((
                file.metadata().ok().filter(|metadata| metadata.is_file())?,
                file,
            ))
        });
        let state = String::from_iter(files.map(|(metadata, file)| {
            format!(
                "{:?} {} {:?}\n",
                file.path(),
                metadata.len(),
                metadata.modified().ok()
            )
        }));
        let digest = |text: String| {
            String::from_iter(
                Sha256::digest(text)
                    .iter()
                    .map(|byte| format!("{byte:02x}")),
            )
        };
        Self([format!("{path:?}"), state].map(digest))
    }
}

impl History {
    /// A file that was deleted after its import has not changed.
    pub fn has_imported(&self, path: &Path, Stamp([name, state]): &Stamp) -> bool {
        let stored = std::fs::read_to_string(self.folder.path(FILE)).unwrap_or_default();
        let is_current = stored
            .strip_prefix(name.as_str())
            .is_some_and(|rest| rest == state || !path.exists());
        is_current && self.exists()
    }

    pub fn note_imported(&self, Stamp(digests): &Stamp) -> std::io::Result<()> {
        self.folder.write(
            &self.folder.lock(LOCK_FILE)?,
            FILE,
            digests.concat().as_bytes(),
        )
    }
}
