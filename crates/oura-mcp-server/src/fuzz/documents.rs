//! A route and the number of a call on the first line, then documents that a stand-in for Oura adds
//! to the wearer's own.
//!
//! Without documents, the rest is edits to the wearer's own: most changes to bytes only break the
//! JSON.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use axum::Router;
use axum::http::Uri;
use oura_source::SourceKind;
use oura_tools::Toolbox;
use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::scene::{self, CALLS, FIRST_DAY, LAST_DAY, RUNTIME};
use super::{EXTREMES, headed, verdict};

/// For each route, the wearer's last document, and those before it with commas between them.
static OWN: LazyLock<BTreeMap<&str, (String, String)>> = LazyLock::new(|| {
    let of = |route: &'static str| {
        let [start, end] =
            ["2026-06-15T03:00:00Z", "2026-06-15T09:00:00Z"].map(|time| time.parse().unwrap());
        let earlier = scene::wearer()
            .without_series()
            .documents(route, FIRST_DAY, LAST_DAY);
        let mut all = [earlier, scene::wearer().samples(route, start, end)].concat();
        let last = all.pop().map(|last| {
            scene::wearer()
                .document(route, last["id"].as_str().unwrap_or(""))
                .unwrap_or(last)
        });
        let last = last
            .unwrap_or_else(|| json!({"id": "a", "day": "2026-06-01", "start_day": "2026-06-01"}));
        (
            route,
            (
                last.to_string(),
                all.iter()
                    .map(Value::to_string)
                    .collect::<Vec<_>>()
                    .join(","),
            ),
        )
    };
    CALLS.iter().map(|(route, _)| of(route)).collect()
});

/// The route that is being fuzzed, and its page.
static PAGE: Mutex<(&str, String)> = Mutex::new(("", String::new()));

static SIGNED_IN: LazyLock<(Toolbox, TempDir)> = LazyLock::new(|| {
    let listener = RUNTIME
        .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
        .unwrap();
    let (origin, folder) = (
        format!("http://{}", listener.local_addr().unwrap()),
        TempDir::new().unwrap(),
    );
    RUNTIME.spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
    let session = json!({"client_id": "a", "client_secret": "b", "access_token": "token", "refresh_token": "d"});
    std::fs::write(folder.path().join("session.json"), session.to_string()).unwrap();
    (
        Toolbox::new(scene::settings(SourceKind::Api, folder.path(), &origin)).unwrap(),
        folder,
    )
});

async fn answer(uri: Uri) -> String {
    let route = uri.path().rsplit('/').next().unwrap();
    match &*PAGE.lock() {
        (fuzzed, page) if *fuzzed == route => page.clone(),
        _ => page(route, &OWN[route].0),
    }
}

fn page(route: &str, last: &str) -> String {
    let earlier = &OWN[route].1;
    format!(
        r#"{{"data":[{earlier}{}{last}]}}"#,
        if earlier.is_empty() { "" } else { "," }
    )
}

/// Each three bytes choose a field, a value for it, and the documents that get it.
fn edited(route: &str, edits: &[u8]) -> Option<String> {
    let mut documents: Value = serde_json::from_str(&page(route, &OWN[route].0)).unwrap();
    let documents = documents["data"].as_array_mut().unwrap();
    let mut places = Vec::new();
    find_places("", &documents[documents.len() - 1], &mut places);
    let edits = Some(edits.as_chunks().0).filter(|edits| (1..=6).contains(&edits.len()))?;
    for [place, value, which] in edits.iter().map(|edit: &[u8; 3]| edit.map(usize::from)) {
        let value: Value = serde_json::from_str(EXTREMES[value % EXTREMES.len()]).unwrap();
        for document in documents
            .iter_mut()
            .rev()
            .skip(which / 64)
            .step_by(1 + which % 64)
        {
            document
                .pointer_mut(&places[place % places.len()])
                .into_iter()
                .for_each(|old| *old = value.clone());
        }
    }
    Some(json!({"data": documents}).to_string())
}

fn find_places(place: &str, value: &Value, places: &mut Vec<String>) {
    let fields = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.as_str(), value));
    for (name, value) in fields.chain(value.get(0).map(|first| ("0", first))) {
        let place = format!("{place}/{name}");
        find_places(&place, value, places);
        places.push(place);
    }
}

pub(super) fn check(input: &[u8]) -> bool {
    let chosen = || {
        let (head, rest) = headed(input)?;
        let (route, number) = head.split_once(' ')?;
        let (route, calls) = CALLS.iter().find(|(known, _)| *known == route)?;
        let call = *calls.get(number.parse::<usize>().ok()?)?;
        // A page that is not JSON is asked for again after a pause, and serde is not ours to fuzz.
        let is_json =
            |text: &&str| serde_json::from_str::<Vec<IgnoredAny>>(&format!("[{text}]")).is_ok();
        let added = str::from_utf8(rest)
            .ok()
            .filter(|text| text.starts_with('{'))
            .filter(is_json);
        Some((
            *route,
            call,
            added
                .map(|added| page(route, added))
                .or_else(|| edited(route, rest))?,
        ))
    };
    let Some((route, call, page)) = chosen() else {
        return false;
    };
    *PAGE.lock() = (route, page);
    verdict::judge(&scene::ask(&SIGNED_IN.0, call), input)
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let numbered = CALLS
        .iter()
        .flat_map(|(route, calls)| (0..calls.len()).map(move |number| (route, number)));
    // The edit puts a date into the first field, which is an id or a time.
    let both = |(route, number): (&&str, _)| {
        [&OWN[route].0, "\0\x16?"].map(|rest| format!("{route} {number}\n{rest}").into())
    };
    numbered.flat_map(both).collect()
}
