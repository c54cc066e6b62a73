//! Takes a request through the log, faults, latency and Oura's checks to the module that answers
//! it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use axum::routing::{get, post};
use serde_json::{Value, json};

use super::lists::{self, Listing};
use super::reply::{self, Reply};
use super::{Failure, Params, Seen, Shared, TokenEndpoints, World, sandbox};

pub(super) const NEW_TOKEN_PATH: &str = "/oauth/v2/ext/oauth-token";
pub(super) const DOCUMENTED_TOKEN_PATH: &str = "/oauth/token";
const RATE_WINDOW: Duration = Duration::from_secs(300);

pub(super) fn router(shared: Arc<Shared>) -> Router {
    let count = async |State(shared): State<Arc<Shared>>| shared.world().seen.len().to_string();
    Router::new()
        .route("/sim/behaviour", post(change_behaviour))
        .route("/sim/requests", get(count))
        .fallback(handle)
        .with_state(shared)
}

/// Sets the fields of `Behaviour` that the body names.
async fn change_behaviour(State(shared): State<Arc<Shared>>, body: Bytes) -> Response {
    let mut world = shared.world();
    let changed =
        serde_json::from_slice::<serde_json::Map<String, Value>>(&body).and_then(|changes| {
            let mut merged = serde_json::to_value(&world.behaviour)?;
            changes
                .into_iter()
                .for_each(|(name, value)| merged[name] = value);
            serde_json::from_value(merged)
        });
    match changed {
        Ok(behaviour) => {
            world.behaviour = behaviour;
            Reply::json(200, &json!({})).send(false)
        }
        Err(error) => Reply::detail(400, &error.to_string()).send(false),
    }
}

/// Counts a request as in flight until it is answered or abandoned.
struct InFlight(Arc<Shared>);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.world().in_flight -= 1;
    }
}

/// What is left to do once the world has been unlocked.
enum Answer {
    Ready(Reply),
    Data(Box<Listing>),
}

async fn handle(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let encoded = if method == Method::POST {
        &body[..]
    } else {
        uri.query().unwrap_or_default().as_bytes()
    };
    let params: Params = url::form_urlencoded::parse(encoded).into_owned().collect();
    let (path, at) = (uri.path(), Instant::now());

    let (failure, answer, latency, gzip, rate_limit) = {
        let world = &mut *shared.world();
        world.in_flight += 1;
        let user_agent = header("user-agent").map(str::to_owned);
        world.seen.push(Seen {
            path: path.to_owned(),
            params: params.clone(),
            user_agent,
            in_flight: world.in_flight,
            at,
        });
        let failure = world.behaviour.take_failure(path);
        let acts = matches!(failure, None | Some(Failure::LostReply | Failure::Loop));
        let answer = acts.then(|| match header("user-agent") {
            None => Answer::Ready(Reply::page(403, "Request blocked")),
            Some(_) => answer(world, &method, path, params, header("authorization")),
        });
        let behaviour = &world.behaviour;
        let extra = if method == Method::POST {
            behaviour.token_latency_ms
        } else {
            0
        };
        let gzip = behaviour.gzip
            && header("accept-encoding").is_some_and(|accepted| accepted.contains("gzip"));
        (
            failure,
            answer,
            Duration::from_millis(behaviour.latency_ms + extra),
            gzip,
            behaviour.rate_limit,
        )
    };
    let _in_flight = InFlight(shared.clone());
    shared.arrived.notify_all();

    let loops = failure == Some(Failure::Loop);
    let reply = match answer {
        Some(Answer::Data(listing)) => tokio::task::spawn_blocking(move || listing.reply(loops))
            .await
            .ok(),
        Some(Answer::Ready(reply)) => Some(reply),
        None => None,
    };
    // The time spent making the answer counts as part of the latency.
    tokio::time::sleep_until((at + latency).into()).await;
    match (failure.filter(|_| !loops), reply) {
        (Some(failure), _) => reply::fail(failure, rate_limit).await,
        (None, Some(reply)) => reply.send(gzip),
        (None, None) => Reply::detail(500, "The simulator itself failed.").send(false),
    }
}

fn answer(
    world: &mut World,
    method: &Method,
    path: &str,
    params: Params,
    authorization: Option<&str>,
) -> Answer {
    let World {
        behaviour,
        grants,
        has_only_newer_addresses,
        ..
    } = world;
    let is_known_at =
        |other: TokenEndpoints| !*has_only_newer_addresses && behaviour.token_endpoints != other;
    let reply = match (method.as_str(), path) {
        ("GET", "/oauth/authorize" | "/authorize") => grants.consent(behaviour, &params, ""),
        ("GET", "/v2/oauth/authorize") => grants.consent(behaviour, &params, "extapi:"),
        ("POST", "/v2/oauth/token") => grants.token(behaviour, &params, true, "extapi:"),
        ("POST", NEW_TOKEN_PATH) => grants.token(
            behaviour,
            &params,
            is_known_at(TokenEndpoints::Documented),
            "",
        ),
        ("POST", DOCUMENTED_TOKEN_PATH) => {
            grants.token(behaviour, &params, is_known_at(TokenEndpoints::New), "")
        }
        ("GET", _) => {
            match (
                path.strip_prefix("/v2/usercollection/"),
                path.strip_prefix("/v2/sandbox/usercollection/"),
            ) {
                (Some(rest), _) => {
                    return data(world, rest, params, authorization).unwrap_or_else(Answer::Ready);
                }
                (_, Some(_)) if authorization.is_none() => {
                    Reply::detail(400, "Missing auth token.")
                }
                (_, Some(rest)) => sandbox::reply(rest, &params).unwrap_or_else(|refusal| refusal),
                _ => Reply::detail(404, "Not Found"),
            }
        }
        _ => Reply::detail(405, "Method Not Allowed"),
    };
    Answer::Ready(reply)
}

fn data(
    world: &World,
    rest: &str,
    params: Params,
    authorization: Option<&str>,
) -> Result<Answer, Reply> {
    let behaviour = &world.behaviour;
    let (route, id) = lists::find_route(rest)?;
    let over_limit = world
        .seen
        .len()
        .checked_sub(behaviour.rate_limit + 1)
        .and_then(|index| world.seen.get(index));
    if let Some(wait) = over_limit.and_then(|oldest| RATE_WINDOW.checked_sub(oldest.at.elapsed())) {
        return Err(Reply::rate_limited(
            wait.as_secs() + 1,
            behaviour.rate_limit,
        ));
    }
    let scopes =
        authorization.and_then(|value| world.grants.scopes(value.strip_prefix("Bearer ")?)).ok_or_else(|| {
            Reply::detail(
                401,
                "The access token provided is expired, revoked, malformed, or invalid for other reasons.",
            )
        })?;
    if behaviour.membership_lapsed {
        return Err(Reply::detail(403, "Forbidden"));
    }
    if !scopes.iter().any(|scope| scope == route.scope) {
        let detail = format!("Token is not authorized access {} scope.", route.scope);
        return Err(Reply::detail(behaviour.missing_scope_status, &detail));
    }
    let fixed = behaviour.documents.get(route.name).cloned();
    if route.name == "personal_info" {
        let mut info = fixed
            .and_then(|mut fixed| fixed.pop())
            .unwrap_or_else(|| world.wearer.personal_info());
        if !scopes.iter().any(|scope| scope == "email") {
            info["email"] = Value::Null;
        }
        return Ok(Answer::Ready(Reply::json(200, &info)));
    }
    Ok(Answer::Data(Box::new(Listing {
        route,
        id: id.map(str::to_owned),
        params,
        wearer: world.wearer.clone(),
        fixed,
        bounds: behaviour.bounds,
        page_size: if route.is_timed() {
            behaviour.sample_page_size
        } else {
            behaviour.page_size
        }
        .max(1),
        newest_first: behaviour.newest_first,
        omit_last_token: behaviour.omit_last_token,
    })))
}
