//! The export that a setting names. It is imported at the first call, and whenever it has changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use jiff::civil::Date;
use oura_api::Progress;
use oura_history::{Event, History, ImportError, Stamp};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use crate::{SourceConfig, SourceKind};

const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub enum IntakeError {
    Refused(Arc<ImportError>),
    /// It goes on after the call, and has read so many percent.
    Unfinished(u64),
}

/// What an import passed over.
#[derive(Clone, Copy, Debug)]
pub struct Losses {
    pub lines: usize,
    pub cut_files: usize,
}

type Outcome = Result<Option<Losses>, IntakeError>;

#[derive(Clone)]
struct Running {
    outcome: Shared<oneshot::Receiver<Outcome>>,
    /// The bytes read, and all of them.
    bytes: Arc<[AtomicU64; 2]>,
}

pub struct Intake {
    path: PathBuf,
    history: History,
    running: Mutex<Option<Running>>,
}

impl Intake {
    /// Nothing, if no export is named or the source would not read it.
    pub fn new(config: &SourceConfig) -> Option<Self> {
        let path = config
            .export
            .clone()
            .filter(|_| matches!(config.named, None | Some(SourceKind::Export)))?;
        Some(Self {
            path,
            history: config.account.history().ok()?,
            running: Mutex::default(),
        })
    }

    /// Calls that come meanwhile share one import.
    pub async fn ready(&self, today: Date, progress: &Progress, deadline: Instant) -> Outcome {
        let Running { outcome, bytes } = self
            .running
            .lock()
            .get_or_insert_with(|| self.start(today))
            .clone();
        loop {
            if let Ok(ended) =
                timeout_at(deadline.min(Instant::now() + TICK), outcome.clone()).await
            {
                self.running
                    .lock()
                    .take_if(|running| Arc::ptr_eq(&running.bytes, &bytes));
                return ended.unwrap_or_else(|_| {
                    Err(IntakeError::Refused(Arc::new(ImportError::Interrupted)))
                });
            }
            let [read, all] = bytes.each_ref().map(|count| count.load(Ordering::Relaxed));
            let percent = (100 * read / all.max(1)).min(99);
            progress.importing(percent);
            if Instant::now() >= deadline {
                return Err(IntakeError::Unfinished(percent));
            }
        }
    }

    /// On a thread of its own, so that it outlasts the call and does not hold up the end of the process.
    fn start(&self, today: Date) -> Running {
        let (sender, receiver) = oneshot::channel();
        let running = Running {
            outcome: receiver.shared(),
            bytes: Arc::default(),
        };
        let (path, history, bytes) = (
            self.path.clone(),
            self.history.clone(),
            running.bytes.clone(),
        );
        std::thread::spawn(move || sender.send(import(&path, &history, today, &bytes)));
        running
    }
}

fn import(path: &Path, history: &History, today: Date, [read, all]: &[AtomicU64; 2]) -> Outcome {
    let stamp = Stamp::of(path);
    if history.has_imported(path, &stamp) {
        return Ok(None);
    }
    let watch = |event: Event| {
        match event {
            Event::Begun(bytes) => all.store(bytes, Ordering::Relaxed),
            Event::Read(bytes) => _ = read.fetch_add(bytes as u64, Ordering::Relaxed),
            _ => {}
        }
        true
    };
    let report = history
        .import(&[path.to_owned()], today, &watch)
        .map_err(|error| IntakeError::Refused(Arc::new(error)))?;
    // Without its stamp, it is only imported once more.
    let _ = history.note_imported(&stamp);
    let (lines, cut_files) = report.losses();
    Ok((lines + cut_files > 0).then_some(Losses { lines, cut_files }))
}
