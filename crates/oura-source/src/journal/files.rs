//! Where a call's journal comes from. A file is read again only once it has changed.

use std::sync::Arc;

use oura_history::FileIdentity;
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
}

struct Kept {
    state: State,
    journal: Arc<Journal>,
}

#[derive(Clone)]
pub struct Journals {
    origin: Origin,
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
                .map_or(Origin::None, Origin::Linked),
        };
        Self {
            origin,
            kept: Arc::default(),
        }
    }

    pub async fn current(&self, clock: &Clock) -> Result<Arc<Journal>, Stopped> {
        let has_any = match &self.origin {
            Origin::Linked(links) => links.exist(),
            Origin::Demo(_) => true,
            Origin::None => false,
        };
        if !has_any {
            return Ok(Arc::default());
        }
        let (journals, clock) = (self.clone(), clock.clone());
        compute::unqueued(move || journals.read(&clock)).await
    }

    fn read(&self, clock: &Clock) -> Arc<Journal> {
        let mut kept = self.kept.lock();
        let links = match &self.origin {
            Origin::Linked(links) => links.read(),
            _ => Ok(Vec::new()),
        };
        let links = match links {
            Ok(links) => links,
            Err(error) => {
                return Arc::new(Journal {
                    links_error: Some(error),
                    ..Journal::default()
                });
            }
        };
        let files = links
            .iter()
            .map(|link| (link.clone(), FileIdentity::of(&link.path)))
            .collect();
        let state = State {
            today: today_of(clock),
            files,
        };
        if let Some(kept) = kept.as_ref().filter(|kept| kept.state == state) {
            return kept.journal.clone();
        }
        let is_fresh = state
            .files
            .iter()
            .any(|(_, identity)| identity.as_ref().is_some_and(FileIdentity::is_fresh));
        let files = match self.origin {
            Origin::Demo(wearer) => vec![of_demo(&wearer.living_by(clock), &state.today)],
            _ => links
                .into_iter()
                .map(|link| File::read(link, &state.today))
                .collect(),
        };
        // A lock can go, and leave the file as it was.
        let is_locked = files
            .iter()
            .any(|file| matches!(file.reading, Err(Fault::Unreadable(_))));
        let journal = Arc::new(Journal::of(files));
        *kept = (!is_fresh && !is_locked).then(|| Kept {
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
