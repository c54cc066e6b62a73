//! Another program's configuration file: read whole, backed up, and replaced in one step or not at
//! all.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// The most links followed on the way to a file, as in Linux.
const MOST_LINKS: usize = 40;

/// Errors complete the sentence "The file was not changed, because ...".
pub(super) struct ConfigFile<'a> {
    path: &'a Path,
    /// Past any symbolic links, so that a file kept in a dotfiles repository stays there.
    target: PathBuf,
    /// Nothing, if there is no such file yet.
    metadata: Option<Metadata>,
    pub text: String,
}

impl<'a> ConfigFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self, String> {
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let target = std::iter::successors(Some(path.to_owned()), follow)
            .take(MOST_LINKS)
            .last()
            .unwrap_or_default();
        let unreadable = |error| format!("it cannot be read ({error})");
        let metadata = match fs::metadata(&target) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self {
                    path,
                    target,
                    metadata: None,
                    text: String::new(),
                });
            }
            Ok(metadata) if !metadata.is_file() => return Err("it is not a file".to_owned()),
            metadata => metadata.map_err(unreadable)?,
        };
        // UTF-16 without a byte-order mark passes for UTF-8, but for its zero bytes.
        let text = String::from_utf8(fs::read(&target).map_err(unreadable)?)
            .ok()
            .filter(|text| !text.contains('\0'));
        let text = text.ok_or("it is not in UTF-8, which clients expect. Save it as UTF-8")?;
        Ok(Self {
            path,
            target,
            metadata: Some(metadata),
            text,
        })
    }

    /// Gives the path of the backup, unless the file is new.
    pub fn replace(&self, text: &str) -> Result<Option<PathBuf>, String> {
        if self
            .metadata
            .as_ref()
            .is_some_and(|metadata| metadata.permissions().readonly())
        {
            return Err("it is read-only".to_owned());
        }
        let unwritable = |error: io::Error| format!("it cannot be written ({})", error.kind());
        let draft = self.draft(&self.target, text).map_err(unwritable)?;
        let backup = self.metadata.is_some().then(|| self.back_up()).transpose();
        let backup =
            backup.map_err(|error| format!("no backup could be made ({})", error.kind()))?;
        // Some clients rewrite their file all the time, and take no lock that could be shared.
        let replaced = match Self::read(self.path) {
            Ok(now) if now.text == self.text => draft
                .persist(&self.target)
                .map_err(|error| unwritable(error.error)),
            _ => Err("another program changed it just now. Run this again".to_owned()),
        };
        if let (Err(_), Some(backup)) = (&replaced, &backup) {
            let _ = fs::remove_file(backup);
        }
        replaced.map(|_| backup)
    }

    /// Beside the link, if there is one, and never over an earlier backup.
    fn back_up(&self) -> io::Result<PathBuf> {
        let mut copy = self.draft(self.path, &self.text)?;
        let mut number = 0;
        loop {
            let mut name = self.path.as_os_str().to_owned();
            name.push(if number == 0 {
                ".bak".to_owned()
            } else {
                format!(".{number}.bak")
            });
            match copy.persist_noclobber(&name) {
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => {
                    (copy, number) = (taken.file, number + 1)
                }
                outcome => return Ok(outcome.map(|_| name.into())?),
            }
        }
    }

    /// A temporary file with the original's owner and rights, or else private: these files hold
    /// other servers' secrets.
    fn draft(&self, beside: &Path, text: &str) -> io::Result<NamedTempFile> {
        let folder = beside.parent().ok_or(ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        let mut draft = NamedTempFile::new_in(folder)?;
        if let Some(metadata) = &self.metadata {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and only root needs to.
                let _ = fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid()));
            }
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        Ok(draft)
    }
}
