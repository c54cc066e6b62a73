//! Which clients may ask for approval, and where each may be sent afterwards.
//!
//! A client's metadata document is never fetched, so that no stranger can make this server send a
//! request.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::redirect::Redirect;
use super::secret::random_text;

const REGISTERED_PREFIX: &str = "registered-1.";
const MAX_REGISTERED_REDIRECTS: usize = 5;
/// Any program can register a loopback address, so none is believed about its name.
const UNNAMED: &str = "An unnamed app";

const MAX_ID_BYTES: usize = 512;
const CURSOR_ID: &str = "https://cursor.com/oauth/mcp-client.json";
const GROK_REDIRECT: &str = "https://grok.com/connectors-oauth-exchange-code/";

struct KnownClient {
    name: &'static str,
    id: &'static str,
    redirects: &'static [&'static str],
}

const KNOWN: [KnownClient; 9] = [
    KnownClient {
        name: "Claude",
        id: "https://claude.ai/oauth/mcp-oauth-client-metadata",
        redirects: &["https://claude.ai/api/mcp/auth_callback"],
    },
    KnownClient {
        name: "Claude Code",
        id: "https://claude.ai/oauth/claude-code-client-metadata",
        redirects: &["http://localhost/callback", "http://127.0.0.1/callback"],
    },
    KnownClient {
        name: "ChatGPT",
        id: "https://chatgpt.com/oauth/client.json",
        redirects: &["https://chatgpt.com/connector_platform_oauth_redirect"],
    },
    KnownClient {
        name: "Codex",
        id: "https://chatgpt.com/oauth/codex/client.json",
        redirects: &["http://localhost/callback", "http://127.0.0.1/callback"],
    },
    KnownClient {
        name: "VS Code",
        id: "https://vscode.dev/oauth/client-metadata.json",
        redirects: &["http://127.0.0.1:33418/", "https://vscode.dev/redirect"],
    },
    KnownClient {
        name: "Antigravity",
        id: "https://antigravity.google/oauth/client-metadata.json",
        redirects: &["https://antigravity.google/oauth-callback"],
    },
    KnownClient {
        name: "Grok",
        id: "https://grok.com/oauth/mcp-client.json",
        redirects: &[
            GROK_REDIRECT,
            "https://console.x.ai/connectors-oauth-exchange-code/",
        ],
    },
    KnownClient {
        name: "Grok Bot",
        id: CURSOR_ID,
        redirects: &[GROK_REDIRECT],
    },
    KnownClient {
        name: "Cursor",
        id: CURSOR_ID,
        redirects: &[
            "https://www.cursor.com/agents/mcp/oauth/callback",
            "https://www.cursor.com/bot/mcp/oauth/callback",
            "cursor://anysphere.cursor-mcp/oauth/callback",
        ],
    },
];

/// An entry of `--oauth-client`.
#[derive(Clone, Debug)]
pub struct ExtraClient {
    id: String,
    redirect: Redirect,
}

impl ExtraClient {
    pub const EXPECTED: &str = "ID=REDIRECT, such as my-app=https://app.example.com/callback. The redirect is HTTPS, \
        plain HTTP on loopback or in the app's own scheme, and has no #";

    pub fn parse(text: &str) -> Option<Self> {
        let (id, redirect) = text.split_once('=')?;
        let (id, redirect) = (id.trim(), Redirect::parse(redirect.trim())?);
        let is_plain = id.bytes().all(|byte| byte.is_ascii_graphic());
        (is_plain && !id.is_empty()).then(|| Self {
            id: id.to_owned(),
            redirect,
        })
    }
}

/// A client, with the redirect that it asked for and may use.
#[derive(Clone)]
pub(super) struct Client {
    pub id: String,
    /// Ours or the owner's, and never the client's own.
    pub name: String,
    pub redirect: Redirect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClientError {
    UnknownClient,
    ForeignRedirect,
}

pub(super) struct Registration {
    pub client_id: String,
    pub redirects: Vec<String>,
}

/// One redirect of one client, built in or added by the owner.
struct Entry<'a> {
    name: &'a str,
    id: &'a str,
    redirect: &'a str,
}

/// The built-in clients, and these.
#[derive(Default)]
pub struct Clients(pub Vec<ExtraClient>);

impl Clients {
    pub(super) fn find(&self, id: &str, redirect: &str) -> Result<Client, ClientError> {
        let listed: Vec<Entry> = self.entries().filter(|entry| entry.id == id).collect();
        let registered = registered_redirects(id).unwrap_or_default();
        if listed.is_empty() && registered.is_empty() && !is_metadata_address(id) {
            return Err(ClientError::UnknownClient);
        }
        let redirect = Redirect::parse(redirect).ok_or(ClientError::ForeignRedirect)?;
        let name = match listed.iter().find(|entry| redirect.matches(entry.redirect)) {
            Some(entry) => Some(entry.name),
            // Anybody can make up such an ID, so what it holds is judged again.
            None if registered.iter().any(|each| redirect.matches(each)) => {
                self.name_if_registrable(&redirect)
            }
            // Its document is not read, and could vouch for no more than a registration of that
            // redirect does.
            None => (is_metadata_address(id) && redirect.is_loopback()).then_some(UNNAMED),
        };
        Ok(Client {
            id: id.to_owned(),
            name: name.ok_or(ClientError::ForeignRedirect)?.to_owned(),
            redirect,
        })
    }

    /// Stores nothing: the ID holds the redirects. Those that are not allowed are dropped, since
    /// some clients would fail if the whole set were refused.
    pub(super) fn register(
        &self,
        asked: &[&str],
    ) -> Result<Option<Registration>, getrandom::Error> {
        let mut redirects: Vec<String> = Vec::new();
        for redirect in asked.iter().filter_map(|text| Redirect::parse(text)) {
            let is_new = redirects.iter().all(|kept| kept != redirect.as_str());
            if is_new
                && redirects.len() < MAX_REGISTERED_REDIRECTS
                && self.name_if_registrable(&redirect).is_some()
            {
                redirects.push(redirect.as_str().to_owned());
            }
        }
        if redirects.is_empty() {
            return Ok(None);
        }
        // The random part tells two clients with the same redirects apart.
        let (random, encoded) = (
            random_text::<9>()?,
            BASE64_URL_SAFE_NO_PAD.encode(redirects.join(" ")),
        );
        Ok(Some(Registration {
            client_id: format!("{REGISTERED_PREFIX}{random}.{encoded}"),
            redirects,
        }))
    }

    /// A code that is sent to a known client's address reaches that client alone, whoever
    /// registered it.
    fn name_if_registrable(&self, redirect: &Redirect) -> Option<&str> {
        if redirect.is_loopback() {
            return Some(UNNAMED);
        }
        self.entries()
            .find(|entry| redirect.matches(entry.redirect))
            .map(|entry| entry.name)
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let known = KNOWN.iter().flat_map(|client| {
            client.redirects.iter().map(|redirect| Entry {
                name: client.name,
                id: client.id,
                redirect,
            })
        });
        let extra = self.0.iter().map(|ExtraClient { id, redirect }| Entry {
            name: id,
            id,
            redirect: redirect.as_str(),
        });
        known.chain(extra)
    }
}

fn is_metadata_address(id: &str) -> bool {
    let is_plain = id.len() <= MAX_ID_BYTES && id.bytes().all(|byte| byte.is_ascii_graphic());
    is_plain && id.starts_with("https://") && url::Url::parse(id).is_ok()
}

fn registered_redirects(id: &str) -> Option<Vec<String>> {
    let (random, encoded) = id.strip_prefix(REGISTERED_PREFIX)?.split_once('.')?;
    let decoded = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(encoded).ok()?).ok()?;
    let redirects: Vec<String> = decoded.split(' ').map(str::to_owned).collect();
    let could_be_ours = BASE64_URL_SAFE_NO_PAD
        .decode(random)
        .is_ok_and(|bytes| bytes.len() == 9)
        && redirects.len() <= MAX_REGISTERED_REDIRECTS
        && redirects
            .iter()
            .all(|redirect| Redirect::parse(redirect).is_some());
    could_be_ours.then_some(redirects)
}
