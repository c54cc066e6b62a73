//! Signing in, from the terms notice to the stored session, with advice for each way that it fails.

use oura_serve::http::auth::GrantStore;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use oura_api::{
    AccountMark, Application, Code, Consent, Http, Keeper, Profile, RedirectError, Refusal, Saved,
    Store, TokenError, Tokens,
};
use oura_source::Account;
use oura_words::advice::{APPLICATIONS_URL, STRAY_ENTRY, TERMS_NOTICE};
use url::Url;

use super::listener::Listener;
use super::{approvals, input, place};
use crate::cli::Failure;
use crate::cli::pairing::end_approvals;
use crate::cli::terminal::say;
use crate::settings::variable;

/// Time for the last page to reach the browser, should the process end straight after.
const FLUSH: Duration = Duration::from_millis(50);

pub(super) struct Flow {
    pub account: Account,
    pub http: Http,
    pub redirect_uri: String,
    pub paste: bool,
    pub opens_browser: bool,
    pub prefers_newer_addresses: bool,
    pub prefers_newest_page: bool,
    pub timeout: Duration,
}

impl Flow {
    pub async fn sign_in(&self, keeper: &Arc<Keeper>) -> Result<(), Failure> {
        let vault = keeper.vault();
        say(&format!(
            "Before you sign in\n\n{TERMS_NOTICE}\n\n\
             You need an API application of your own, from {APPLICATIONS_URL}\n\
             Its redirect URI must be exactly: {}\n",
            self.redirect_uri
        ))?;
        vault.check_writable().await?;
        let listener = if self.paste {
            None
        } else {
            Listener::bind(&self.redirect_uri).await.map_err(|cause| {
                Failure::Failed(format!(
                    "{cause}, use --paste, or register another port and pass --redirect-uri."
                ))
            })?
        };
        if listener.is_none() && !self.paste {
            say(
                "That address is not plain HTTP on this machine, so you will be asked to paste it.",
            )?;
        }
        let application = input::application(vault).await?;
        let tokens = self
            .tokens(
                &application,
                listener.as_ref(),
                vault.token_url().as_deref(),
            )
            .await?;
        let mark = AccountMark::ask(
            &self.http,
            &self.account.endpoints,
            &tokens,
            self.account.patience(),
        )
        .await;
        if let Some(cause) =
            approvals::cause_to_end(&self.account, keeper, &self.http, mark.as_ref()).await?
        {
            end_approvals(&self.account.folder().map(GrantStore::in_folder)?, cause)?;
        }
        let Saved {
            store,
            keyring_failure,
            stray_entry,
            scopes,
        } = vault.sign_in(application, &tokens, mark).await?;

        if let Some(failure) = keyring_failure {
            say(&format!("{failure} A file is used in its place."))?;
        }
        say(&format!(
            "Signed in. The session is stored in {}.",
            place(store, vault)
        ))?;
        if store == Store::File {
            say(
                "That file holds the client secret and the tokens unencrypted, and only you can read it.",
            )?;
        }
        if stray_entry {
            say(STRAY_ENTRY)?;
        }
        match scopes
            .map(|scopes| scopes.missing())
            .filter(|missing| !missing.is_empty())
        {
            Some(missing) => say(&format!(
                "Not granted: {}. That data will be unavailable.",
                missing.join(" ")
            )),
            None => Ok(()),
        }
    }

    /// An application may be known at only one of Oura's sets of addresses, and the wrong token
    /// endpoint burns the code. So each set gets a consent of its own.
    async fn tokens(
        &self,
        application: &Application,
        listener: Option<&Listener>,
        remembered: Option<&str>,
    ) -> Result<Tokens, Failure> {
        let mut profiles = VecDeque::from(self.account.endpoints.profiles(remembered));
        if self.prefers_newer_addresses {
            profiles
                .make_contiguous()
                .sort_by_key(|profile| !profile.is_newer());
        }
        if self.prefers_newest_page {
            let newest = self.account.endpoints.newest_profile();
            profiles
                .make_contiguous()
                .sort_by_key(|profile| Some(profile) != newest.as_ref());
        }
        let mut failure: Option<TokenError> = None;
        while let Some(profile) = profiles.pop_front() {
            let consent = Consent::new(&self.redirect_uri).map_err(|error| {
                Failure::Failed(format!("The system gave no random numbers: {error}."))
            })?;
            let is_other_page = |other: &Profile| other.authorize != profile.authorize;
            let has_other_page = profiles.iter().any(is_other_page);
            let answer = self
                .code(
                    &consent,
                    &consent.address_for(&profile, application),
                    listener,
                )
                .await;
            let cause = match answer.map_err(|later| self.with_earlier(failure.as_ref(), later))? {
                Err(error @ RedirectError::Other(_)) if has_other_page => {
                    profiles.retain(is_other_page);
                    error.to_string()
                }
                Err(error) => {
                    return Err(self.with_earlier(
                        failure.as_ref(),
                        Failure::Failed(self.redirect_advice(&error)),
                    ));
                }
                Ok(code) => match consent
                    .exchange(&self.http, &profile.token, application, code)
                    .await
                {
                    Ok(tokens) if tokens.grants_nothing() && has_other_page => {
                        profiles.retain(is_other_page);
                        "Oura granted no permission at all.".to_owned()
                    }
                    Ok(tokens) => return Ok(tokens),
                    Err(error @ TokenError::RateLimited(_)) => {
                        return Err(Failure::Failed(self.token_advice(&error)));
                    }
                    Err(error) => {
                        // Another consent page would not change what this endpoint says of these.
                        if matches!(
                            error,
                            TokenError::Refused(Refusal::Client | Refusal::Redirect)
                        ) {
                            profiles.retain(|other| other.token != profile.token);
                        }
                        let is_refusal = matches!(error, TokenError::Refused(_));
                        let cause = if is_refusal {
                            self.token_advice(&error)
                        } else {
                            error.to_string()
                        };
                        failure = [Some(error), failure]
                            .into_iter()
                            .flatten()
                            .min_by_key(vagueness);
                        cause
                    }
                },
            };
            if !profiles.is_empty() {
                say(&format!(
                    "\n{cause}\nOura has other sign-in addresses, which some applications need. Trying them takes consent once more."
                ))?;
            }
        }
        Err(Failure::Failed(
            failure
                .map(|error| self.token_advice(&error))
                .unwrap_or_default(),
        ))
    }

    /// The first refusal is often the real cause, and a later attempt's failure must not hide it.
    fn with_earlier(&self, earlier: Option<&TokenError>, later: Failure) -> Failure {
        match (earlier, later) {
            (Some(earlier), Failure::Failed(later)) => Failure::Failed(format!(
                "{later}\nBefore that: {}",
                self.token_advice(earlier)
            )),
            (_, later) => later,
        }
    }

    async fn code(
        &self,
        consent: &Consent,
        address: &Url,
        listener: Option<&Listener>,
    ) -> Result<Result<Code, RedirectError>, Failure> {
        say(&format!(
            "Open this address in a browser, and allow access:\n\n{address}\n"
        ))?;
        let answer = async {
            let Some(listener) = listener else {
                return input::pasted_redirect(consent).await;
            };
            if self.opens_browser {
                open_browser(address);
            }
            say("Waiting for Oura's answer. If the browser is on another machine, use --paste.")?;
            let (_, answer) = listener.answer(&[consent]).await;
            tokio::time::sleep(FLUSH).await;
            Ok(answer)
        };
        let timed_out = |_| {
            Failure::Failed(format!(
                "Timed out: no answer came from Oura within {} seconds. If its page showed an error, check the client ID, \
                 and that the redirect URI is registered as exactly {:?}. If both are right, try --newer-addresses or --newest-page.{}",
                self.timeout.as_secs(),
                self.redirect_uri,
                if listener.is_some() {
                    " If the browser is on another machine, use --paste."
                } else {
                    ""
                }
            ))
        };
        tokio::time::timeout(self.timeout, answer)
            .await
            .map_err(timed_out)?
    }

    fn redirect_advice(&self, error: &RedirectError) -> String {
        let cure = match error {
            RedirectError::Denied => "Nothing was changed. Run login again, and allow access.",
            RedirectError::RedirectMismatch => return self.mismatch_advice(),
            RedirectError::NoAnswer | RedirectError::WrongState => {
                "Run login again, open the address that it prints, and paste the whole address that the browser ends on."
            }
            RedirectError::Other(_) => {
                "Check that the application has every scope enabled, then run login again."
            }
        };
        format!("{error} {cure}")
    }

    fn token_advice(&self, error: &TokenError) -> String {
        match error {
            TokenError::Refused(Refusal::Client) => format!(
                "Oura does not accept the client ID and client secret (invalid_client). Copy both again from {APPLICATIONS_URL}"
            ),
            TokenError::Refused(Refusal::Redirect) => self.mismatch_advice(),
            TokenError::Refused(Refusal::Grant) => format!(
                "Oura refused the code (invalid_grant). A code works once, for ten minutes, and only with the redirect URI \
                 that was registered ({} was sent).",
                self.redirect_uri
            ),
            TokenError::Refused(Refusal::Other(code)) => {
                format!(
                    "Oura refused the exchange ({code}). Check the application at {APPLICATIONS_URL}"
                )
            }
            TokenError::RateLimited(_) => format!("{error} Run login again in a few minutes."),
            TokenError::Unreachable(cause) | TokenError::Inconclusive(cause) => {
                format!("{cause} Check the network, and run login again in a few minutes.")
            }
        }
    }

    fn mismatch_advice(&self) -> String {
        format!(
            "Oura does not accept the redirect URI {:?}. It must match the registered one exactly, down to a trailing slash. \
             Register this one, or pass the registered one with --redirect-uri.",
            self.redirect_uri
        )
    }
}

/// The endpoint that does not know an application refuses vaguely, so the other's answer is the one
/// to report.
fn vagueness(error: &TokenError) -> u8 {
    match error {
        TokenError::Refused(Refusal::Redirect) => 0,
        TokenError::Refused(Refusal::Grant) => 1,
        TokenError::Refused(Refusal::Client) => 2,
        TokenError::Unreachable(_) | TokenError::Inconclusive(_) | TokenError::RateLimited(_) => 3,
        TokenError::Refused(Refusal::Other(_)) => 4,
    }
}

/// The address is on the screen, so a browser that will not start is no failure.
fn open_browser(address: &Url) {
    let commands = match variable("BROWSER") {
        Some(browser) => {
            let mut command = std::process::Command::new(browser);
            command.arg(address.as_str());
            vec![command]
        }
        None => open::commands(address.as_str()),
    };
    let null = std::process::Stdio::null;
    // The browser has no business with our terminal or with the client secret.
    commands.into_iter().any(|mut command| {
        command
            .stdin(null())
            .stdout(null())
            .stderr(null())
            .env_remove("OURA_CLIENT_SECRET")
            .spawn()
            .is_ok()
    });
}
