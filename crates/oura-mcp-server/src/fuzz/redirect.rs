//! The address that is pasted into `login`, with `STATE` for the one value that cannot be guessed.

use std::sync::LazyLock;

use oura_api::{Application, Consent, Endpoints};

use super::verdict;

static CONSENT: LazyLock<(Consent, String)> = LazyLock::new(|| {
    let consent = Consent::new(oura_words::advice::DEFAULT_REDIRECT_URI).unwrap();
    let endpoints = Endpoints::new(Some("http://127.0.0.1:0"), None, None).unwrap();
    let address = consent.address(
        &endpoints,
        &Application {
            id: "id".to_owned(),
            secret: "secret".into(),
        },
    );
    let state = address
        .query_pairs()
        .find(|(name, _)| name == "state")
        .unwrap()
        .1
        .into_owned();
    (consent, state)
});

pub(super) fn check(input: &[u8]) -> bool {
    let ((consent, state), text) = (&*CONSENT, String::from_utf8_lossy(input));
    // Any code at all must come through, once a browser has escaped it.
    let code: String = url::form_urlencoded::byte_serialize(input).collect();
    assert!(
        consent
            .read_redirect(&format!(
                "http://localhost/callback?code=a{code}&state={state}"
            ))
            .is_ok()
    );
    assert!(
        consent.read_redirect(&text).is_err(),
        "accepted without the state"
    );
    let outcome = consent.read_redirect(&text.replace("STATE", state));
    outcome
        .inspect_err(|error| verdict::assert_plain(&error.to_string()))
        .is_ok()
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "http://localhost:8765/callback?code=a%2Fb&state=STATE&error=&error_description=redirect",
        " \"<localhost:8765/callback?state=STATE&code=abc#_>\"\r\n",
        "code=abc&state=STATE",
    ];
    seeds.map(Into::into).into()
}
