//! Where a call's journal comes from. A file is read again only once it has changed.

use std::sync::Arc;

use oura_history::FileIdentity;
use oura_history::journal::log::Log;
use oura_history::journal::{self, Fault, Link, Links, Options, Today};
use oura_sim::Wearer;
use parking_lot::Mutex;

use super::{File, Journal};
use crate::compute::{self, Stopped};
use crate::{Clock, DemoWearer, SourceConfig, SourceKind};

#[derive(Clone)]
enum Origin {
    Linked(Links),
    Demo(DemoWearer),
    /// The sandbox's dates are made up, and the wearer's own must not be set against them.
    None,
}

/// While this stays the same, so does the journal.
#[derive(PartialEq)]
struct State {
    today: Today,
    files: Vec<(Link, Option<FileIdentity>)>,
    log_size: u64,
}

struct Kept {
    state: State,
    journal: Arc<Journal>,
}

#[derive(Clone)]
pub struct Journals {
    origin: Origin,
    /// It is read whether or not the chat may add to it.
    pub log: Option<Log>,
    /// It stays locked during a reading, so that calls which come meanwhile share that.
    kept: Arc<Mutex<Option<Kept>>>,
}

impl Journals {
    /// Touches nothing.
    pub fn new(config: &SourceConfig) -> Self {
        let origin = match config.kind() {
            SourceKind::Demo => Origin::Demo(config.demo_wearer),
            SourceKind::Sandbox => Origin::None,
            SourceKind::Api | SourceKind::Export => config
                .account
                .journal_links()
                .map_or(Origin::None, |links| {
                    Origin::Linked(links.with(config.journal.clone()))
                }),
        };
        let log = match origin {
            Origin::Linked(_) => config.account.folder().ok().map(Log::in_folder),
            Origin::Demo(_) => Some(Log::InMemory(Arc::default())),
            Origin::None => None,
        };
        Self {
            origin,
            log,
            kept: Arc::default(),
        }
    }

    pub async fn current(&self, clock: &Clock) -> Result<Arc<Journal>, Stopped> {
        let has_any = match &self.origin {
            Origin::Linked(links) => links.exist() || self.written_log().is_some(),
            Origin::Demo(_) => true,
            Origin::None => false,
        };
        if !has_any {
            return Ok(Arc::default());
        }
        let (journals, clock) = (self.clone(), clock.clone());
        compute::unqueued(move || journals.read(&clock)).await
    }

    fn written_log(&self) -> Option<&Log> {
        self.log.as_ref().filter(|log| log.size() > 0)
    }

    fn read(&self, clock: &Clock) -> Arc<Journal> {
        let mut kept = self.kept.lock();
        let links = match &self.origin {
            Origin::Linked(links) => links.read(),
            _ => Ok(Vec::new()),
        };
        let (links, links_error) = match links {
            Ok(links) => (links, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let log = self.written_log().map(|log| {
            (
                log,
                Link {
                    path: log.path(),
                    options: Options::default(),
                },
            )
        });
        let files = links.iter().chain(log.iter().map(|(_, link)| link));
        let state = State {
            today: today_of(clock),
            files: files
                .map(|link| (link.clone(), FileIdentity::of(&link.path)))
                .collect(),
            log_size: log.as_ref().map_or(0, |(log, _)| log.size()),
        };
        if let Some(kept) = kept
            .as_ref()
            .filter(|kept| kept.state == state && links_error.is_none())
        {
            return kept.journal.clone();
        }
        let is_fresh = state
            .files
            .iter()
            .any(|(_, identity)| identity.as_ref().is_some_and(FileIdentity::is_fresh));
        let mut files = match self.origin {
            Origin::Demo(wearer) => vec![of_demo(&wearer.living_by(clock), &state.today)],
            _ => links
                .into_iter()
                .map(|link| File::read(link, &state.today))
                .collect(),
        };
        files.extend(log.map(|(log, link)| File {
            link,
            reading: log.read(&state.today),
        }));
        // A lock can go, and leave the file as it was.
        let is_locked = files
            .iter()
            .any(|file| matches!(file.reading, Err(Fault::Unreadable(_))));
        let journal = Arc::new(Journal {
            links_error,
            ..Journal::of(files)
        });
        *kept = (!is_fresh && !is_locked && journal.links_error.is_none()).then(|| Kept {
            state,
            journal: journal.clone(),
        });
        journal
    }
}

pub fn today_of(clock: &Clock) -> Today {
    Today {
        date: clock.today(),
        zone: clock.zone.clone(),
    }
}

impl File {
    pub fn read(link: Link, today: &Today) -> Self {
        // A file that breaks its reader must not take every answer with it.
        let reading = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            journal::read_file(&link.path, &link.options, today)
        }));
        Self {
            reading: reading
                .unwrap_or_else(|_| Err(Fault::Damaged("its reader failed".to_owned()))),
            link,
        }
    }
}

fn of_demo(wearer: &Wearer, today: &Today) -> File {
    let options = Options {
        amount: vec![Wearer::JOURNAL_AMOUNT.to_owned()],
        ..Options::default()
    };
    let reading = journal::read(wearer.journal().as_bytes(), &options, today);
    File {
        link: Link {
            path: "demo.csv".into(),
            options,
        },
        reading,
    }
}
