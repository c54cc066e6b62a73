//! The choice among sources, which is made anew at each call.

use std::sync::Arc;

use oura_api::{Client, Http, Keeper, Progress};
use oura_history::History;

use crate::dataset::{Dataset, Identity};
use crate::demo::Demo;
use crate::{
    Clock, DemoWearer, Export, NoFolder, Reader, SourceConfig, SourceError, SourceKind, reader,
};

/// What a process may read from. With no source named, the choice is made anew at each call, so
/// that an import, a login or a logout needs no restart.
pub struct Sources {
    /// The API, if none was named.
    pub kind: SourceKind,
    /// For the API and its sandbox.
    client: Option<Arc<Client>>,
    /// For the API alone.
    pub keeper: Option<Arc<Keeper>>,
    /// Unless another source was named.
    history: Option<History>,
    demo_wearer: DemoWearer,
    dataset: Arc<Dataset>,
}

impl Sources {
    /// Touches neither the keyring, the network nor the history.
    pub fn new(config: &SourceConfig) -> Result<Self, NoFolder> {
        let kind = config.kind();
        let account = &config.account;
        let http = Http::default();
        let keeper = (kind == SourceKind::Api)
            .then(|| account.keeper(http.clone()))
            .transpose()?;
        let client = matches!(kind, SourceKind::Api | SourceKind::Sandbox).then(|| {
            Arc::new(Client::new(
                &account.endpoints,
                http,
                keeper.clone(),
                account.patience(),
            ))
        });
        let history = matches!(config.named, None | Some(SourceKind::Export))
            .then(|| account.history())
            .transpose()?;
        Ok(Self {
            kind,
            client,
            keeper,
            history,
            demo_wearer: config.demo_wearer,
            dataset: Arc::new(Dataset::new(config.cache_life)),
        })
    }

    /// Whether an imported history is, or may become, the source.
    pub fn has_history(&self) -> bool {
        self.history.as_ref().is_some_and(History::exists)
    }

    /// A session that is revoked or out of reach is an error, and no reason to answer from an old
    /// export.
    pub async fn choose(&self, clock: &Clock) -> Source {
        let has_history = self.has_history();
        let is_export = match &self.keeper {
            Some(keeper) => has_history && keeper.is_signed_out().await,
            None => self.kind == SourceKind::Export,
        };
        let (origin, keeper) = match (&self.history, &self.client) {
            (Some(history), _) if is_export => {
                (Origin::Export(Export::open(history, clock).await), None)
            }
            (_, Some(client)) => (Origin::Oura(client.clone()), self.keeper.clone()),
            (_, None) => (Origin::Demo(self.demo_wearer), None),
        };
        let kind = if is_export {
            SourceKind::Export
        } else {
            self.kind
        };
        Source {
            kind,
            keeper,
            gives_way: is_export && self.keeper.is_some(),
            has_history,
            origin,
            dataset: self.dataset.clone(),
        }
    }
}

enum Origin {
    Oura(Arc<Client>),
    Export(Result<Export, SourceError>),
    Demo(DemoWearer),
}

/// The source of one call.
pub struct Source {
    pub kind: SourceKind,
    /// For the API alone.
    pub keeper: Option<Arc<Keeper>>,
    /// Whether signing in would switch it to the API.
    pub gives_way: bool,
    pub has_history: bool,
    origin: Origin,
    dataset: Arc<Dataset>,
}

impl Source {
    pub async fn reader(
        &self,
        clock: &Clock,
        progress: Progress,
    ) -> Result<Reader<'_>, SourceError> {
        let opened = match &self.origin {
            Origin::Oura(client) => client
                .connect(progress)
                .await
                .map(reader::Origin::Oura)
                .map_err(SourceError::from),
            Origin::Export(export) => export
                .as_ref()
                .map(reader::Origin::Export)
                .map_err(Clone::clone),
            Origin::Demo(wearer) => Ok(reader::Origin::Demo(Demo::new(
                wearer.living_by(clock),
                progress,
            ))),
        };
        let identity = match &opened {
            Ok(reader::Origin::Oura(connection)) => connection
                .account()
                .map(str::to_owned)
                .map(Identity::Account),
            Ok(reader::Origin::Export(export)) => {
                export.snapshot.identity.clone().map(Identity::History)
            }
            Ok(reader::Origin::Demo(_)) => Some(Identity::Demo {
                zone: clock.zone_name(),
                today: clock.today(),
            }),
            Err(_) => None,
        };
        let kept = self.dataset.of(identity, clock.now).await;
        Ok(Reader {
            origin: opened?,
            kept,
            clock: clock.clone(),
            has_true_dates: self.has_true_dates(),
        })
    }

    pub fn client(&self) -> Option<&Client> {
        if let Origin::Oura(client) = &self.origin {
            Some(client)
        } else {
            None
        }
    }

    /// For `doctor`, which examines the export itself.
    pub fn export(&self) -> Option<&Export> {
        if let Origin::Export(export) = &self.origin {
            export.as_ref().ok()
        } else {
            None
        }
    }

    /// The sandbox's dates are not to be relied on, so its ranges cannot be read in parts or
    /// checked for gaps.
    pub fn has_true_dates(&self) -> bool {
        self.kind != SourceKind::Sandbox
    }
}
