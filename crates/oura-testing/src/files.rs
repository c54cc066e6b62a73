//! Files in the rig's home: writing, importing and linking them.

use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use oura_history::formats::Search;
use oura_history::journal::{self, Link, Links, Options};
use oura_history::{History, ImportMode, Report};
use zip::write::SimpleFileOptions;

use super::Rig;

impl Rig {
    /// Gives `name` back, which is a path from the folder in which commands run.
    pub fn write<'a>(&self, name: &'a str, content: impl AsRef<[u8]>) -> &'a str {
        let path = self.home().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        name
    }

    /// As if it had been downloaded at that time.
    pub fn set_saved(&self, name: &str, time: &str) {
        let file = std::fs::File::options()
            .write(true)
            .open(self.home().join(name))
            .unwrap();
        file.set_modified(time.parse::<jiff::Timestamp>().unwrap().try_into().unwrap())
            .unwrap();
    }

    pub fn zip<'a>(&self, name: &'a str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> &'a str {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(self.home().join(name)).unwrap());
        for (name, content) in files {
            zip.start_file(
                name.as_ref(),
                SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
            zip.write_all(content.as_ref()).unwrap();
        }
        zip.finish().unwrap();
        name
    }

    pub fn zip_folder<'a>(&self, name: &'a str, folder: &str) -> &'a str {
        let read = |entry: std::io::Result<std::fs::DirEntry>| {
            let entry = entry.unwrap();
            let name = Path::new(folder).join(entry.file_name());
            (
                name.to_string_lossy().into_owned(),
                std::fs::read(entry.path()).unwrap(),
            )
        };
        self.zip(
            name,
            &std::fs::read_dir(self.home().join(folder))
                .unwrap()
                .map(read)
                .collect::<Vec<_>>(),
        )
    }

    /// An import that succeeds.
    #[track_caller]
    pub fn import_files(&self, names: &[&str]) -> Report {
        let paths: Vec<PathBuf> = names.iter().map(|name| self.home().join(name)).collect();
        let search = Search::of(&paths, false).unwrap();
        History::in_folder(self.folder())
            .import_found(&search, ImportMode::Add, self.today(), &|_| true)
            .unwrap()
    }

    /// Links a journal, or replaces the options of its link.
    #[track_caller]
    pub fn link_with(&self, name: &str, mut options: Options) {
        let path = self.home().join(name);
        options.known_columns =
            journal::read_file(&path, &options, &journal::Today::in_utc(self.today()))
                .unwrap()
                .known_columns;
        let link = Link { path, options };
        let replace = |links: &mut Vec<Link>| {
            links.retain(|other| other.path != link.path);
            links.push(link);
        };
        Links::in_folder(self.folder()).change(replace).unwrap();
    }

    #[track_caller]
    pub fn link_journal(&self, name: &str) {
        self.link_with(name, Options::default());
    }

    /// Links a journal in which those columns are amounts.
    #[track_caller]
    pub fn link_amounts(&self, name: &str, columns: &[&str]) {
        let amount = columns.iter().map(ToString::to_string).collect();
        self.link_with(
            name,
            Options {
                amount,
                ..Options::default()
            },
        );
    }

    fn today(&self) -> Date {
        Timestamp::now().in_tz(self.zone()).unwrap().date()
    }

    pub fn history(&self) -> Option<Vec<u8>> {
        std::fs::read(self.folder().join("history.sqlite")).ok()
    }

    /// What lies beside the history.
    pub fn working_files(&self) -> Vec<String> {
        let names = std::fs::read_dir(self.folder())
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().file_name());
        names
            .map(|name| name.into_string().unwrap())
            .filter(|name| {
                name.starts_with("history.sqlite.") || name.starts_with("history.sqlite-")
            })
            .collect()
    }
}
