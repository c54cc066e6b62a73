//! Finds an export's files in the paths that the user gave, and opens one at a time. A zip is never
//! unpacked to disk.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::Timestamp;
use oura_core::phrases::some_of;
use zip::ZipArchive;
use zip::result::ZipError;

use super::fault::{Fault, FileFault};
use super::limits;
use super::names::{Name, TableName};
use super::private::is_private_folder;
use super::table::squashed;

type Archive = Rc<RefCell<ZipArchive<ByteLimited>>>;

enum Place {
    Disk(PathBuf),
    Zip(Archive, usize),
}

/// A file that will be opened.
pub struct Found {
    pub name: String,
    pub table_name: TableName,
    /// Whether the user named it, and not a zip or a folder around it.
    pub is_named: bool,
    pub bytes: u64,
    /// When it, or its zip, was last written on this machine.
    pub saved: Timestamp,
    /// Its folder and the suffix of its name, which the files of one export share.
    pub export: String,
    place: Place,
}

impl Found {
    /// A file that turns out longer than its zip declared is an error, or the limit on size would
    /// mean nothing.
    pub fn read<T, E: From<Fault>>(
        &self,
        with: impl FnOnce(&mut dyn Read) -> Result<T, E>,
    ) -> Result<T, E> {
        let limited = |input: &mut dyn Read| {
            let mut input = input.take(self.bytes + 1);
            let outcome = with(&mut input);
            let is_longer = input.limit() == 0;
            if is_longer {
                Err(Fault::Limit("it is longer than it claims to be".to_owned()).into())
            } else {
                outcome
            }
        };
        match &self.place {
            Place::Disk(path) => limited(&mut File::open(path).map_err(Fault::from)?),
            Place::Zip(archive, index) => {
                limited(&mut archive.borrow_mut().by_index(*index).map_err(zip_fault)?)
            }
        }
    }
}

#[derive(Default)]
pub struct Search {
    pub found: Vec<Found>,
    /// The names of the files that are not opened.
    pub passed_over: Vec<String>,
    /// Whether the files of period starts and phases are opened too.
    with_cycle: bool,
}

/// A file as a folder or a zip lists it.
struct Listed {
    /// The whole path, to show.
    path: String,
    /// Its folders within what the user named, and then its own name.
    parts: Vec<String>,
    bytes: u64,
    saved: Timestamp,
    place: Place,
}

impl Search {
    pub fn of(paths: &[PathBuf], with_cycle: bool) -> Result<Self, FileFault> {
        let mut search = Self {
            with_cycle,
            ..Self::default()
        };
        for path in paths {
            search.add(path).map_err(|fault| FileFault {
                file: shown(&path.to_string_lossy()),
                fault,
            })?;
        }
        if let Some(path) = paths.first().filter(|_| search.found.is_empty()) {
            let fault =
                Fault::NotAnExport("it is hidden, or was left by another program".to_owned());
            return Err(FileFault {
                file: shown(&path.to_string_lossy()),
                fault,
            });
        }
        let mut names = HashSet::new();
        search.found.retain(|file| names.insert(file.name.clone()));
        Ok(search)
    }

    pub fn bytes(&self) -> u64 {
        self.found
            .iter()
            .fold(0, |sum, file| sum.saturating_add(file.bytes))
    }

    fn name(&self, file: &str) -> Name {
        if self.with_cycle {
            Name::with_cycle(file)
        } else {
            Name::of(file)
        }
    }

    fn add(&mut self, path: &Path) -> Result<(), Fault> {
        let (metadata, found, passed_over) =
            (path.metadata()?, self.found.len(), self.passed_over.len());
        let (name, saved) = (
            path.file_name().unwrap_or_default().to_string_lossy(),
            saved(path)?,
        );
        match self.name(&name) {
            _ if metadata.is_dir() => self.add_folder(path)?,
            // Reading a pipe or a device could wait for ever.
            _ if !metadata.is_file() => {
                return Err(Fault::NotAnExport("it is a pipe or a device".to_owned()));
            }
            Name::Private => return Err(Fault::Private),
            Name::Workbook => return Err(Fault::Workbook),
            Name::Zip => self.add_zip(path, saved)?,
            Name::Table(table) if !table.suggests_an_export() && begins_like_a_zip(path)? => {
                self.add_zip(path, saved)?
            }
            Name::Table(_) => {
                let (path, place) = (
                    path.to_string_lossy().into_owned(),
                    Place::Disk(path.to_owned()),
                );
                let listed = Listed {
                    path,
                    parts: vec![name.into_owned()],
                    bytes: metadata.len(),
                    saved,
                    place,
                };
                self.consider(vec![listed], true);
            }
            Name::SystemFile => {
                self.passed_over.push(shown(&name));
                return Ok(());
            }
        }
        if self.found.len() == found {
            let others = some_of(&self.passed_over[passed_over..], 4);
            return Err(Fault::NoFiles(if others.is_empty() {
                others
            } else {
                format!(", only {others}")
            }));
        }
        match self.bytes() > limits::UNPACKED_BYTES {
            true => Err(Fault::Limit(format!(
                "the files come to over {} GiB unpacked",
                limits::UNPACKED_BYTES >> 30
            ))),
            false => Ok(()),
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Fault> {
        // Links are not followed: one could lead to a file that must not be opened.
        let entries = walkdir::WalkDir::new(folder)
            .min_depth(1)
            .into_iter()
            .take(limits::ENTRIES + 1);
        let mut entries = entries
            .collect::<Result<Vec<_>, _>>()
            .map_err(io::Error::other)?;
        check_entries(entries.len())?;
        entries.sort_by(|a, b| a.path().cmp(b.path()));
        let mut files = Vec::new();
        for entry in entries.iter().filter(|entry| !entry.file_type().is_dir()) {
            check_depth(entry.depth())?;
            let path = entry.path();
            let inner = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            if !entry.file_type().is_file() {
                self.passed_over
                    .push(format!("{} (a link or a device)", shown(&inner)));
                continue;
            }
            let parts = inner
                .split(std::path::is_separator)
                .map(str::to_owned)
                .collect();
            let place = Place::Disk(path.to_owned());
            let (bytes, saved) = (path.metadata()?.len(), saved(path)?);
            files.push(Listed {
                path: path.to_string_lossy().into_owned(),
                parts,
                bytes,
                saved,
                place,
            });
        }
        self.consider(files, false);
        Ok(())
    }

    fn add_zip(&mut self, path: &Path, saved: Timestamp) -> Result<(), Fault> {
        let ration = Rc::new(Cell::new(limits::LISTING_BYTES));
        let archive = ZipArchive::new(ByteLimited(
            BufReader::new(File::open(path)?),
            ration.clone(),
        ))
        .map_err(|error| {
            let unlisted = || {
                Fault::Zip(format!(
                    "it is cut short, or has over {} entries",
                    limits::ENTRIES
                ))
            };
            if ration.get() == 0 {
                unlisted()
            } else {
                zip_fault(error)
            }
        })?;
        ration.set(u64::MAX);
        check_entries(archive.len())?;
        let (count, archive) = (archive.len(), Rc::new(RefCell::new(archive)));
        let mut files = Vec::new();
        for index in 0..count {
            let listing = archive.borrow();
            let entry = listing.by_index_data(index).map_err(zip_fault)?;
            let inner = String::from_utf8_lossy(entry.name_raw());
            let parts: Vec<String> = inner.split(['/', '\\']).map(str::to_owned).collect();
            check_depth(parts.len())?;
            if entry.is_file() {
                let (path, place) = (
                    format!("{}/{inner}", path.display()),
                    Place::Zip(archive.clone(), index),
                );
                files.push(Listed {
                    path,
                    parts,
                    bytes: entry.size(),
                    saved,
                    place,
                });
            }
        }
        self.consider(files, false);
        Ok(())
    }

    fn consider(&mut self, files: Vec<Listed>, is_named: bool) {
        let proves_an_export =
            |file: &str| matches!(Name::of(file), Name::Table(name) if name.proves_an_export());
        let export_folders: HashSet<Vec<String>> =
            (files.iter().filter_map(|listed| listed.parts.split_last()))
                .filter(|(file, _)| proves_an_export(file))
                .map(|(_, folders)| folders.to_vec())
                .collect();
        for Listed {
            path,
            parts,
            bytes,
            saved,
            place,
        } in files
        {
            let Some((file, folders)) = parts.split_last() else {
                continue;
            };
            let is_in_private = folders
                .last()
                .is_some_and(|folder| is_private_folder(folder, export_folders.contains(folders)));
            // There Oura keeps dozens of files, and adds more. Some have a word such as "sleep" in
            // their names.
            let is_in_hub_folder = !is_named
                && path
                    .rsplit(['/', '\\'])
                    .nth(1)
                    .is_some_and(|name| squashed(name) == "appdata");
            match self.name(file) {
                Name::SystemFile => {}
                Name::Table(name) if is_in_hub_folder && !name.is_known() => {
                    self.passed_over.push(shown(file))
                }
                _ if is_in_private => self.passed_over.push(shown(file)),
                Name::Table(table_name) if is_named || table_name.suggests_an_export() => {
                    let export = format!(
                        "{}{}",
                        path.strip_suffix(file).unwrap_or(&path),
                        table_name.suffix
                    );
                    self.found.push(Found {
                        name: shown(&path),
                        table_name,
                        is_named,
                        bytes,
                        saved,
                        export,
                        place,
                    });
                }
                Name::Zip => self
                    .passed_over
                    .push(format!("{} (to import a zip, name it)", shown(file))),
                Name::Workbook => self
                    .passed_over
                    .push(format!("{} (save it as CSV first)", shown(file))),
                _ => self.passed_over.push(shown(file)),
            }
        }
    }
}

/// A name that cannot add a line of its own to a report, nor flood it.
fn shown(name: &str) -> String {
    let start = name
        .char_indices()
        .rev()
        .nth(299)
        .map_or(0, |(start, _)| start);
    format!(
        "{}{}",
        if start > 0 { "..." } else { "" },
        name[start..].replace('\n', "\\n")
    )
}

fn saved(path: &Path) -> io::Result<Timestamp> {
    Ok(path
        .metadata()?
        .modified()
        .ok()
        .and_then(|time| time.try_into().ok())
        .unwrap_or_default())
}

fn begins_like_a_zip(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(start == b"PK\x03\x04")
}

fn check_entries(count: usize) -> Result<(), Fault> {
    if count > limits::ENTRIES {
        Err(Fault::Limit(format!(
            "it has over {} entries",
            limits::ENTRIES
        )))
    } else {
        Ok(())
    }
}

fn check_depth(parts: usize) -> Result<(), Fault> {
    match parts > limits::FOLDER_DEPTH + 1 {
        true => Err(Fault::Limit(format!(
            "its folders are over {} deep",
            limits::FOLDER_DEPTH
        ))),
        false => Ok(()),
    }
}

fn zip_fault(error: ZipError) -> Fault {
    Fault::Zip(error.to_string())
}

/// A file of which only so many more bytes may be read. A zip's entries are all held in memory
/// before they can be counted.
struct ByteLimited(BufReader<File>, Rc<Cell<u64>>);

impl Read for ByteLimited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.set(self.1.get().saturating_sub(count as u64));
        if self.1.get() == 0 {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            Ok(count)
        }
    }
}

impl Seek for ByteLimited {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
