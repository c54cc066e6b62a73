//! One small request for each scope, from which the doctor learns all that it says about Oura and
//! the data.

use std::time::Duration;

use futures::future::join_all;
use oura_api::{Client, Error, Http, Progress};
use oura_core::collection::{self, DAILY_SLEEP, SLEEP};
use oura_core::{Collection, Dating, Days, Documents, Window, shift};
use oura_source::{Account, Clock};
use serde_json::{Map, Value};

/// How far back the newest night is looked for.
pub(super) const RECENT_DAYS: i64 = 30;

pub(super) struct Probes {
    /// By scope.
    lists: Vec<(&'static str, Result<Documents, Error>)>,
    /// The scopes of which the personal information shows something. The information itself is not
    /// kept.
    pub personal_scopes: Result<Vec<&'static str>, Error>,
}

impl Probes {
    /// Fails only if nothing can be asked, as when signed out.
    pub async fn run(client: &Client, clock: &Clock, limit: Duration) -> Result<Self, Error> {
        let reader = within(limit, client.connect(Progress::default())).await?;
        // The sleep periods stand for `daily`, since they also show the newest night and the
        // wearer's offset.
        let mut collections: Vec<&'static Collection> = vec![&SLEEP];
        for collection in collection::ALL {
            if collections
                .iter()
                .all(|other| other.scope != collection.scope)
            {
                collections.push(collection);
            }
        }
        let reader = &reader;
        let list = async |collection: &'static Collection| {
            let window = if collection.dating == Dating::Instant {
                Window::Latest
            } else {
                recent_days(clock)
            };
            let fields = if collection == &SLEEP {
                &oura_analysis::SleepPeriod::FIELDS[..]
            } else {
                &[]
            };
            (
                collection.scope,
                within(limit, reader.list(collection, window, fields)).await,
            )
        };
        let (lists, person) = tokio::join!(
            join_all(collections.into_iter().map(list)),
            within(limit, reader.personal_info())
        );
        Ok(Self {
            lists,
            personal_scopes: person.map(|person| scopes_shown(&person)),
        })
    }

    /// Nothing, for the scopes of the personal information.
    pub fn of_scope(&self, scope: &str) -> Option<&Result<Documents, Error>> {
        self.lists
            .iter()
            .find(|(each, _)| *each == scope)
            .map(|(_, outcome)| outcome)
    }

    /// For each list of data, its error if it had one.
    pub fn errors(&self) -> impl Iterator<Item = Option<&Error>> {
        self.lists.iter().map(|(_, outcome)| outcome.as_ref().err())
    }
}

/// Shows whether Oura can be reached without a sign-in, by way of its sandbox.
pub(super) async fn knock(account: &Account, clock: &Clock) -> Result<(), Error> {
    let sandbox = Client::new(
        &account.endpoints,
        Http::default(),
        None,
        account.patience(),
    );
    let today = Window::Days(Days::single(clock.today()));
    within(
        account.call_time,
        sandbox
            .connect(Progress::default())
            .await?
            .list(&DAILY_SLEEP, today, &[]),
    )
    .await
    .map(drop)
}

/// One route serves two scopes, and leaves out the fields of one that is not granted.
fn scopes_shown(person: &Map<String, Value>) -> Vec<&'static str> {
    let filled = person
        .iter()
        .filter(|(field, value)| *field != "id" && !value.is_null());
    filled
        .map(|(field, _)| {
            if field == "email" {
                "email"
            } else {
                "personal"
            }
        })
        .collect()
}

fn recent_days(clock: &Clock) -> Window {
    // With a wrong zone, the newest night may be dated tomorrow.
    Window::Days(Days {
        first: shift(clock.today(), 1 - RECENT_DAYS),
        last: shift(clock.today(), 1),
    })
}

async fn within<T>(
    limit: Duration,
    request: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    tokio::time::timeout(limit, request)
        .await
        .unwrap_or(Err(Error::TimedOut))
}
