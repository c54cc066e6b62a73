//! The file that `--out` names. It is replaced in one step or not at all, and is private, since it
//! holds health data.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use oura_core::phrases::listed;
use oura_core::sanitise::inert;
use oura_source::SourceKind;
use tempfile::NamedTempFile;

use super::{Failure, stop, terminal};

pub(super) struct Output {
    path: PathBuf,
    /// Past any symbolic links.
    target: PathBuf,
}

impl Output {
    /// The name must have one of `endings`, which also keeps a slip of the hand from replacing some
    /// other file.
    pub fn new(path: PathBuf, endings: &[&str]) -> Result<Self, Failure> {
        let output = Self {
            target: fs::canonicalize(&path).unwrap_or_else(|_| path.clone()),
            path,
        };
        if !endings.iter().any(|ending| output.is(ending)) {
            let (name, endings) = (
                output.name(),
                listed(endings.iter().map(|ending| format!(".{ending}")), "or"),
            );
            return Err(Failure::Usage(format!(
                "--out is {name}, but must end in {endings}."
            )));
        }
        match fs::metadata(&output.target) {
            Ok(_) if !output.has_ending_of(&output.target) => {
                Err(output.refusal("it is a link to a file of another kind"))
            }
            Ok(existing) if !existing.is_file() => Err(output.refusal("it is not a file")),
            Ok(existing) if existing.permissions().readonly() => {
                Err(output.refusal("it is read-only"))
            }
            Err(_) if !output.folder().is_dir() => Err(output.refusal("its folder does not exist")),
            _ => Ok(output),
        }
    }

    pub fn is(&self, ending: &str) -> bool {
        self.path
            .extension()
            .is_some_and(|own| own.eq_ignore_ascii_case(ending))
    }

    fn has_ending_of(&self, other: &Path) -> bool {
        other
            .extension()
            .and_then(|ending| ending.to_str())
            .is_some_and(|ending| self.is(ending))
    }

    pub fn name(&self) -> String {
        inert(&self.path.display().to_string())
    }

    fn folder(&self) -> &Path {
        self.target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
    }

    fn refusal(&self, why: impl std::fmt::Display) -> Failure {
        Failure::Failed(format!(
            "Cannot write {}: {why}. Give --out another place.",
            self.name()
        ))
    }

    /// `source` is where the content came from.
    pub fn write(&self, content: &[u8], source: SourceKind) -> Result<(), Failure> {
        self.write_plan(content)?;
        if source == SourceKind::Api {
            terminal::warn(
                "This file holds data from Oura's API, whose terms restrict storing it. See the README.",
            );
        }
        Ok(())
    }

    /// For content that holds none of the wearer's readings.
    pub fn write_plan(&self, content: &[u8]) -> Result<(), Failure> {
        stop::survive_file_size_limit();
        self.replace(content)
            .map_err(|error| self.refusal(error.kind()))
    }

    fn replace(&self, content: &[u8]) -> io::Result<()> {
        let mut draft = NamedTempFile::new_in(self.folder())?;
        draft.write_all(content)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.target)?;
        Ok(())
    }
}
