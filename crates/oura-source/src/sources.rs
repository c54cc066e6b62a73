//! The choice among sources, which is made anew at each call.

use std::sync::Arc;

use oura_api::{Client, Http, Keeper, Progress};
use oura_history::History;
use tokio::sync::OnceCell;

use crate::Losses;
use crate::dataset::{Dataset, Identity};
use crate::demo::Demo;
use crate::loans::Loans;
use crate::reader::Lender;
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
    /// The export's, while the other is the API's.
    spare_dataset: Arc<Dataset>,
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
            spare_dataset: Arc::new(Dataset::new(config.cache_life)),
        })
    }

    /// Whether an imported history is, or may become, the source.
    pub fn has_history(&self) -> bool {
        self.history.as_ref().is_some_and(History::exists)
    }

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
        let spare = match &self.history {
            Some(history) if has_history && !is_export => Export::open(history, clock).await.ok(),
            _ => None,
        };
        Source {
            kind,
            keeper,
            gives_way: is_export && self.keeper.is_some(),
            has_history,
            stands_in_for: None,
            losses: None,
            origin,
            dataset: self.dataset.clone(),
            spare: spare.map(|export| Spare {
                export,
                dataset: self.spare_dataset.clone(),
                loans: Loans::default(),
            }),
        }
    }

    /// The export alone, for a call to which the API gave nothing.
    pub async fn in_place_of_the_api(
        &self,
        clock: &Clock,
        failure: oura_api::Error,
    ) -> Option<Source> {
        let export = Export::open(self.history.as_ref()?, clock).await.ok()?;
        Some(Source {
            kind: SourceKind::Export,
            keeper: None,
            gives_way: false,
            has_history: true,
            stands_in_for: Some(failure),
            losses: None,
            origin: Origin::Export(Ok(export)),
            dataset: self.spare_dataset.clone(),
            spare: None,
        })
    }
}

enum Origin {
    Oura(Arc<Client>),
    Export(Result<Export, SourceError>),
    Demo(DemoWearer),
}

/// The export, for a call whose source is the API.
pub(crate) struct Spare {
    pub export: Export,
    dataset: Arc<Dataset>,
    pub loans: Loans,
}

impl Spare {
    async fn lender(&self, clock: &Clock) -> Lender<'_> {
        let identity = self.export.snapshot.identity.clone().map(Identity::History);
        let reader = Reader {
            origin: reader::Origin::Export(&self.export),
            kept: self.dataset.of(identity, clock.now).await,
            clock: clock.clone(),
            has_true_dates: true,
            lender: None,
        };
        Lender {
            export: &self.export,
            reader,
            loans: &self.loans,
            is_pulse_long: false.into(),
            may_lend: OnceCell::new(),
        }
    }
}

/// The source of one call.
pub struct Source {
    pub kind: SourceKind,
    /// For the API alone.
    pub keeper: Option<Arc<Keeper>>,
    /// Whether signing in would switch it to the API.
    pub gives_way: bool,
    pub has_history: bool,
    /// Why the API did not answer, if the export does in its place.
    pub stands_in_for: Option<oura_api::Error>,
    /// What an import that this call made could not read.
    pub losses: Option<Losses>,
    pub(crate) spare: Option<Spare>,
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
        let lender = match &self.spare {
            Some(spare) => Some(Box::new(spare.lender(clock).await)),
            None => None,
        };
        Ok(Reader {
            origin: opened?,
            lender,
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
