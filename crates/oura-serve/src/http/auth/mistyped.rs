//! Takes a browser back to the consent form after a wrong pairing code, by a redirect. Were the
//! form the reply to its own POST, Back would later lead to the browser's error page.
//!
//! What was typed is nearly the right code, so it travels in a cookie, and stays out of addresses
//! and their logs.

use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::{AUTHORIZE_PATH, PAIRING_LIFE, PublicAddress};

/// The parameter that marks the form's address after a wrong code.
pub(super) const PARAMETER: &str = "mistyped";
const COOKIE: &str = "oura-mcp-typed=";

/// Whether a browser will show the reply as a page. A program gets the form at once, with a status
/// of 400.
pub(super) fn is_navigation(headers: &HeaderMap) -> bool {
    headers
        .get("sec-fetch-mode")
        .is_some_and(|mode| mode == "navigate")
}

/// The value of `Set-Cookie`.
pub(super) fn cookie(typed: &str, address: &PublicAddress) -> String {
    let secure = if address.origin().starts_with("https:") {
        "; Secure"
    } else {
        ""
    };
    format!(
        "{COOKIE}{}; Path={AUTHORIZE_PATH}; Max-Age={}; HttpOnly; SameSite=Strict{secure}",
        BASE64_URL_SAFE_NO_PAD.encode(typed),
        PAIRING_LIFE.as_secs()
    )
}

pub(super) fn typed_before(headers: &HeaderMap) -> Option<String> {
    let lines = headers
        .get_all(header::COOKIE)
        .iter()
        .filter_map(|line| line.to_str().ok());
    let encoded = lines
        .flat_map(|line| line.split(';'))
        .find_map(|pair| pair.trim().strip_prefix(COOKIE))?;
    String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(encoded).ok()?).ok()
}
