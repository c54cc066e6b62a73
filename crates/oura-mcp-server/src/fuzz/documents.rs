//! A route and the number of a call on the first line, then documents that a stand-in for Oura adds to the wearer's own.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use axum::Router;
use axum::http::Uri;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::scene::{self, CALLS, FIRST_DAY, LAST_DAY, RUNTIME};
use super::{headed, verdict};
use crate::settings::SourceKind;
use crate::tools::Toolbox;

/// For each route, the wearer's last document, and those before it with commas between them.
static OWN: LazyLock<BTreeMap<&str, (String, String)>> = LazyLock::new(|| {
    let of = |route: &'static str| {
        let [start, end] = ["2026-06-15T03:00:00Z", "2026-06-15T09:00:00Z"].map(|time| time.parse().unwrap());
        let earlier = scene::wearer().without_series().documents(route, FIRST_DAY, LAST_DAY);
        let mut all = [earlier, scene::wearer().samples(route, start, end)].concat();
        let last =
            all.pop().map(|last| scene::wearer().document(route, last["id"].as_str().unwrap_or("")).unwrap_or(last));
        let last = last.unwrap_or_else(|| json!({"id": "a", "day": "2026-06-01", "start_day": "2026-06-01"}));
        (route, (last.to_string(), all.iter().map(Value::to_string).collect::<Vec<_>>().join(",")))
    };
    CALLS.iter().map(|(route, _)| of(route)).collect()
});

/// The route that is being fuzzed, and its page.
static PAGE: Mutex<(&str, String)> = Mutex::new(("", String::new()));

static SIGNED_IN: LazyLock<(Toolbox, TempDir)> = LazyLock::new(|| {
    let listener = RUNTIME.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let (origin, folder) = (format!("http://{}", listener.local_addr().unwrap()), TempDir::new().unwrap());
    RUNTIME.spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
    let session = json!({"client_id": "a", "client_secret": "b", "access_token": "token", "refresh_token": "d"});
    std::fs::write(folder.path().join("session.json"), session.to_string()).unwrap();
    (Toolbox::new(scene::settings(SourceKind::Api, folder.path(), &origin)).unwrap(), folder)
});

async fn answer(uri: Uri) -> String {
    let route = uri.path().rsplit('/').next().unwrap();
    match &*PAGE.lock().unwrap() {
        (fuzzed, page) if *fuzzed == route => page.clone(),
        _ => page(route, &OWN[route].0),
    }
}

fn page(route: &str, last: &str) -> String {
    let earlier = &OWN[route].1;
    format!(r#"{{"data":[{earlier}{}{last}]}}"#, if earlier.is_empty() { "" } else { "," })
}

pub(super) fn check(input: &[u8]) -> bool {
    let chosen = || {
        let (head, documents) = headed(input)?;
        let (route, number) = head.split_once(' ')?;
        let (route, calls) = CALLS.iter().find(|(known, _)| *known == route)?;
        let documents = str::from_utf8(documents).ok()?;
        // A page that is not JSON is asked for again after a pause, and serde is not ours to fuzz.
        serde_json::from_str::<Vec<IgnoredAny>>(&format!("[{documents}]")).ok().filter(|all| !all.is_empty())?;
        Some((*route, *calls.get(number.parse::<usize>().ok()?)?, documents))
    };
    let Some((route, call, documents)) = chosen() else { return false };
    *PAGE.lock().unwrap() = (route, page(route, documents));
    verdict::judge(&scene::ask(&SIGNED_IN.0, call), input)
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let numbered = CALLS.iter().flat_map(|(route, calls)| (0..calls.len()).map(move |number| (route, number)));
    numbered.map(|(route, number)| format!("{route} {number}\n{}", OWN[route].0).into()).collect()
}
