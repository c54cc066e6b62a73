//! Tells one state of a file from the next, without reading it.

use std::path::Path;
use std::time::{Duration, SystemTime};

/// What was read from a file holds as long as this stays the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileIdentity {
    bytes: u64,
    modified: SystemTime,
    /// Where the system has them. Some file systems keep times to the second only.
    inode_and_change: Option<(u64, i64, i64)>,
}

impl FileIdentity {
    /// Whether it was written so lately that another change could come within the same tick of its
    /// file system's clock.
    pub fn is_fresh(&self) -> bool {
        self.modified
            .elapsed()
            .is_ok_and(|age| age <= Duration::from_secs(2))
    }

    pub fn of(path: &Path) -> Option<Self> {
        let file = std::fs::metadata(path).ok()?;
        #[cfg(unix)]
        let inode_and_change = {
            use std::os::unix::fs::MetadataExt;
            Some((file.ino(), file.ctime(), file.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let inode_and_change = None;
        Some(Self {
            bytes: file.len(),
            modified: file.modified().ok()?,
            inode_and_change,
        })
    }
}
