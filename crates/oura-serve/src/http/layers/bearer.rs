//! The token that `/mcp` needs: the static one, or one of OAuth whose grant stands until the answer
//! has left.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;
use futures::StreamExt;

use super::proxy::has_passed_a_proxy;
use super::{is_for_mcp, only};
use crate::http::Access;
use crate::http::auth::{GrantId, Issuer};
use crate::http::occupancy::Occupancy;
use crate::http::refusal::Refusal;
use crate::mcp::MayLog;

/// How often a running call looks whether its grant has been ended.
const GRANT_POLL: Duration = Duration::from_millis(250);

/// Who has been let in to `/mcp`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::http) enum Caller {
    /// Without a public address, all who get in count as one.
    Private,
    StaticToken,
    Grant(GrantId),
}

pub(super) async fn check_token(
    State(access): State<Arc<Access>>,
    Extension(connection): Extension<Occupancy>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    if !is_for_mcp(&request) {
        return Ok(next.run(request).await);
    }
    let caller = identify(&access, request.headers())?;
    if caller != Caller::Private {
        connection.note_proof();
    }
    request.extensions_mut().insert(caller.clone());
    let may_log = match &caller {
        Caller::Grant(grant) => access
            .issuer
            .as_ref()
            .is_some_and(|issuer| issuer.may_log(grant)),
        Caller::Private | Caller::StaticToken => true,
    };
    if may_log {
        request.extensions_mut().insert(MayLog);
    }
    match (caller, &access.issuer) {
        (Caller::Grant(grant), Some(issuer)) => {
            Standing {
                issuer: issuer.clone(),
                grant,
            }
            .answer(next.run(request))
            .await
        }
        _ => Ok(next.run(request).await),
    }
}

fn identify(access: &Access, headers: &HeaderMap) -> Result<Caller, Refusal> {
    let shown = bearer_token(headers);
    let is_static_token = access
        .token
        .as_ref()
        .zip(shown)
        .is_some_and(|(token, shown)| token.is(shown));
    let Some(issuer) = &access.issuer else {
        return match &access.token {
            Some(token) if !is_static_token => Err(Refusal::StaticToken {
                is_generated: token.is_generated,
            }),
            None if !access.is_open_to_others && has_passed_a_proxy(headers) => {
                Err(Refusal::Proxied)
            }
            _ => Ok(Caller::Private),
        };
    };
    match shown {
        _ if is_static_token => Ok(Caller::StaticToken),
        Some(shown) => issuer
            .admit(shown)
            .map_err(Refusal::Grants)?
            .map(Caller::Grant)
            .ok_or_else(|| bad_token(issuer)),
        None => Err(Refusal::NoToken(issuer.address().challenge(None))),
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = only(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then_some(token.trim())
}

fn bad_token(issuer: &Issuer) -> Refusal {
    Refusal::BadToken(issuer.address().challenge(Some("invalid_token")))
}

/// The grant under which a call runs. `disconnect` may end it at any moment, from another process.
#[derive(Clone)]
struct Standing {
    issuer: Arc<Issuer>,
    grant: GrantId,
}

impl Standing {
    async fn answer(self, call: impl Future<Output = Response>) -> Result<Response, Refusal> {
        let response = tokio::select! {
            response = call => response,
            refusal = self.clone().until_ended() => return Err(refusal),
        };
        self.check()?;
        if response.body().size_hint().exact().is_some() {
            return Ok(response);
        }
        // An event stream has its answer still to come.
        Ok(response.map(|events| {
            let events = events
                .into_data_stream()
                .take_until(self.clone().until_ended());
            Body::from_stream(events.take_while(move |_| ready(self.check().is_ok())))
        }))
    }

    fn check(&self) -> Result<(), Refusal> {
        match self.issuer.has_grant(&self.grant) {
            Ok(true) => Ok(()),
            Ok(false) => Err(bad_token(&self.issuer)),
            Err(error) => Err(Refusal::Grants(error)),
        }
    }

    async fn until_ended(self) -> Refusal {
        loop {
            tokio::time::sleep(GRANT_POLL).await;
            if let Err(refusal) = self.check() {
                return refusal;
            }
        }
    }
}
