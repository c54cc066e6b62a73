//! Files in the rig's home, and their import.

use std::io::Write;
use std::path::Path;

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
        let file = std::fs::File::options().write(true).open(self.home().join(name)).unwrap();
        file.set_modified(time.parse::<jiff::Timestamp>().unwrap().try_into().unwrap()).unwrap();
    }

    pub fn zip<'a>(&self, name: &'a str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> &'a str {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(self.home().join(name)).unwrap());
        for (name, content) in files {
            zip.start_file(name.as_ref(), SimpleFileOptions::default().compression_level(Some(1))).unwrap();
            zip.write_all(content.as_ref()).unwrap();
        }
        zip.finish().unwrap();
        name
    }

    pub fn zip_folder<'a>(&self, name: &'a str, folder: &str) -> &'a str {
        let read = |entry: std::io::Result<std::fs::DirEntry>| {
            let entry = entry.unwrap();
            let name = Path::new(folder).join(entry.file_name());
            (name.to_string_lossy().into_owned(), std::fs::read(entry.path()).unwrap())
        };
        self.zip(name, &std::fs::read_dir(self.home().join(folder)).unwrap().map(read).collect::<Vec<_>>())
    }

    /// The report of an import that succeeds.
    #[track_caller]
    pub fn import(&self, paths: &[&str]) -> String {
        let ended = self.run(&[&["import"], paths].concat());
        assert_eq!(ended.status, Some(0), "{ended:?}");
        ended.stdout
    }

    /// What `journal add` says, with these arguments, where it succeeds.
    #[track_caller]
    pub fn link(&self, arguments: &[&str]) -> String {
        let ended = self.run(&[&["journal", "add"], arguments].concat());
        assert_eq!(ended.status, Some(0), "{ended:?}");
        ended.stdout
    }

    /// The page that `report` writes with these flags.
    #[track_caller]
    pub fn report(&self, flags: &[&str]) -> String {
        let ended = self.run(&[&["report", "--out", "report.html"], flags].concat());
        assert_eq!(ended.status, Some(0), "{ended:?}");
        std::fs::read_to_string(self.home().join("report.html")).unwrap()
    }

    /// The error of an import that fails, and so must leave the history as it was.
    #[track_caller]
    pub fn refuse_import(&self, paths: &[&str]) -> String {
        let before = self.history();
        let ended = self.run(&[&["import"], paths].concat());
        assert_eq!((ended.status, ended.stdout.as_str()), (Some(1), ""), "{ended:?}");
        assert!(self.history() == before && self.working_files().is_empty());
        ended.stderr
    }

    pub fn history(&self) -> Option<Vec<u8>> {
        std::fs::read(self.folder().join("history.sqlite")).ok()
    }

    /// What lies beside the history.
    pub fn working_files(&self) -> Vec<String> {
        let names = std::fs::read_dir(self.folder()).into_iter().flatten().map(|entry| entry.unwrap().file_name());
        names
            .map(|name| name.into_string().unwrap())
            .filter(|name| name.starts_with("history.sqlite.") || name.starts_with("history.sqlite-"))
            .collect()
    }
}
