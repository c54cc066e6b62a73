//! Reads Oura's collections: one `Client` for the process, and one `Connection` for each call made
//! on it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use jiff::Timestamp;
use oura_core::{Collection, Document, DocumentId, Documents, Unreadable, Window};
use secrecy::ExposeSecret;
use serde_json::{Map, Value};
use tokio::sync::{Mutex, Semaphore};
use url::Url;

use crate::pages::{Page, Pages};
use crate::query::{parameters, widen_for_sandbox};
use crate::session::Access;
use crate::{Endpoints, Error, Http, Keeper, Progress, SessionError, http, retry};

/// Requests that a process has open at once. A screen of a year reads nine routes, in one wave.
pub const MAX_REQUESTS: usize = 10;
/// The sandbox wants an `Authorization` header, with any value.
const SANDBOX_TOKEN: &str = "sandbox";

pub struct Client {
    origin: Url,
    http: Http,
    /// Absent for the sandbox.
    keeper: Option<Arc<Keeper>>,
    permits: Semaphore,
    patience: Duration,
}

impl Client {
    /// Reads the signed-in account, or without a `keeper` Oura's sandbox. A request fails after
    /// `patience` of silence.
    pub fn new(
        endpoints: &Endpoints,
        http: Http,
        keeper: Option<Arc<Keeper>>,
        patience: Duration,
    ) -> Self {
        Self {
            origin: endpoints.api.clone(),
            http,
            keeper,
            permits: Semaphore::new(MAX_REQUESTS),
            patience,
        }
    }

    /// Reads the stored session afresh, so that a login or logout elsewhere counts from the next
    /// call.
    pub async fn connect(&self, progress: Progress) -> Result<Connection<'_>, Error> {
        let Some(keeper) = &self.keeper else {
            return Ok(Connection {
                client: self,
                account: None,
                access: None,
                progress,
            });
        };
        let access = keeper.access().await;
        let account = access.as_ref().ok().map(Access::fingerprint);
        Ok(Connection {
            client: self,
            account,
            access: Some((keeper, Mutex::new(Ok(access?)))),
            progress,
        })
    }
}

/// The token in use, or why it could not be renewed: the requests of one call share one attempt.
type SharedAccess = Mutex<Result<Access, SessionError>>;

pub struct Connection<'a> {
    client: &'a Client,
    account: Option<String>,
    access: Option<(&'a Arc<Keeper>, SharedAccess)>,
    progress: Progress,
}

impl Connection<'_> {
    /// Exactly the documents of `window`. With `fields`, Oura may leave the other fields out.
    pub async fn list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&'static str],
    ) -> Result<Documents, Error> {
        let parts: Vec<Window> = match window {
            Window::Times(range) => range.requests().map(Window::Times).collect(),
            whole => vec![whole],
        };
        let lists = try_join_all(
            parts
                .into_iter()
                .map(|part| self.list_part(collection, part, fields)),
        )
        .await?;
        Ok(if let [only] = &lists[..] {
            only.clone()
        } else {
            lists.concat().into()
        })
    }

    /// Tells this sign-in from any other, and gives nothing of its token away. The sandbox has
    /// none.
    pub fn account(&self) -> Option<&str> {
        self.account.as_deref()
    }

    pub async fn document(
        &self,
        collection: &'static Collection,
        id: DocumentId<'_>,
    ) -> Result<Map<String, Value>, Error> {
        match self.object(collection.route, Some(id.as_str())).await {
            Err(Error::Server(500)) if self.is_sandbox() => {
                Err(Error::NotInSandbox("documents by id"))
            }
            other => other,
        }
    }

    pub async fn personal_info(&self) -> Result<Map<String, Value>, Error> {
        match self.object("personal_info", None).await {
            Err(Error::NotFound) if self.is_sandbox() => {
                Err(Error::NotInSandbox("personal information"))
            }
            other => other,
        }
    }

    fn is_sandbox(&self) -> bool {
        self.access.is_none()
    }

    async fn list_part(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&str],
    ) -> Result<Documents, Error> {
        if self.is_sandbox() {
            let query = parameters(widen_for_sandbox(window, Timestamp::now()));
            return Ok(window.order(self.all_pages(collection, &query).await?));
        }
        let mut query = parameters(window.widen(collection));
        if !fields.is_empty() {
            query.push(("fields", fields.join(",")));
        }
        Ok(window.trim(collection, self.all_pages(collection, &query).await?))
    }

    async fn all_pages(
        &self,
        collection: &'static Collection,
        query: &[(&str, String)],
    ) -> Result<Vec<Document>, Error> {
        let route = collection.route;
        let mut pages = Pages::new(collection);
        let mut token = None;
        loop {
            let mut url = self.url(route, None);
            url.query_pairs_mut()
                .extend_pairs(query)
                .extend_pairs(token.map(|token| ("next_token", token)));
            token = match self.get(route, &url, |body| Page::parse(route, body)).await {
                Err(Error::NotFound) => {
                    return Err(Error::Refused {
                        status: 404,
                        detail: format!("no route {route}."),
                    });
                }
                page => pages.add(page?)?,
            };
            if token.is_none() {
                return Ok(pages.into_documents());
            }
        }
    }

    async fn object(
        &self,
        route: &'static str,
        id: Option<&str>,
    ) -> Result<Map<String, Value>, Error> {
        let parse = |body: &[u8]| {
            let object = serde_json::from_slice::<Map<String, Value>>(body)
                .ok()
                .filter(|object| !object.is_empty());
            object.ok_or(Error::Unreadable(Unreadable {
                route,
                problem: "it is not a document",
            }))
        };
        self.get(route, &self.url(route, id), parse).await
    }

    fn url(&self, route: &str, id: Option<&str>) -> Url {
        let mut url = self.client.origin.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            let sandbox = self.is_sandbox().then_some("sandbox");
            path.pop_if_empty()
                .push("v2")
                .extend(sandbox)
                .extend(["usercollection", route])
                .extend(id);
        }
        url
    }

    /// One request, with its retries and at most one refresh for a 401.
    async fn get<T>(
        &self,
        route: &str,
        url: &Url,
        parse: impl Fn(&[u8]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut refused = None;
        let mut attempt = 0;
        loop {
            // The token is taken after the wait for a permit, during which it could expire.
            let permit = self.client.permits.acquire().await;
            let access = self.token(refused.as_ref()).await?;
            let outcome = self
                .send(route, url, access.as_ref())
                .await
                .and_then(|body| parse(&body));
            drop(permit);
            match (outcome, access) {
                (Ok(value), _) => {
                    self.progress.advance();
                    return Ok(value);
                }
                (Err(Error::Unauthorized), Some(access)) if refused.is_none() => {
                    refused = Some(access)
                }
                (Err(Error::Unauthorized), Some(access)) => {
                    if let Some((keeper, _)) = &self.access {
                        keeper.note_futile(&access).await;
                    }
                    return Err(Error::Unauthorized);
                }
                (Err(error), _) => {
                    attempt += 1;
                    let Some(pause) = retry::pause(&error, attempt) else {
                        tracing::warn!(
                            route,
                            cause = error.kind(),
                            attempts = attempt,
                            "giving up"
                        );
                        return Err(error);
                    };
                    tracing::warn!(route, cause = error.kind(), attempt, ?pause, "retrying");
                    tokio::time::sleep(pause).await;
                }
            }
        }
    }

    async fn send(
        &self,
        route: &str,
        url: &Url,
        access: Option<&Access>,
    ) -> Result<Vec<u8>, Error> {
        let token = access.map_or(SANDBOX_TOKEN, |access| access.token.expose_secret());
        let request = self
            .client
            .http
            .client(url)
            .map_err(|failure| failure.error)?
            .get(url.clone())
            .bearer_auth(token);
        let started = Instant::now();
        let response = http::send(request, self.client.patience)
            .await
            .map_err(|failure| failure.error);
        let status = response.as_ref().ok().map(|response| response.status);
        tracing::info!(route, status, took = ?started.elapsed(), "request");
        retry::body_of(response?, token)
    }

    /// A token other than `refused` that is not about to expire.
    async fn token(&self, refused: Option<&Access>) -> Result<Option<Access>, Error> {
        let Some((keeper, shared)) = &self.access else {
            return Ok(None);
        };
        let mut shared = shared.lock().await;
        let current = shared.clone()?;
        *shared = match refused {
            Some(refused) if refused.is(&current) => keeper.renew(current).await,
            _ => keeper.renew_if_due(current).await,
        };
        match shared.clone()? {
            same if refused.is_some_and(|refused| refused.is(&same)) => Err(Error::Unauthorized),
            access => Ok(Some(access)),
        }
    }
}
