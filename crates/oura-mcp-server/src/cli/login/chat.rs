//! Signing in by a link in the chat. The secret comes from the settings and goes only to Oura, and
//! the port is open only while a link waits. Nothing here may print: standard output is the transport.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use oura_api::{
    AccountMark, Application, Code, Consent, Http, Keeper, Profile, RedirectError, Tokens,
};
use oura_serve::http::auth::GrantStore;
use oura_source::Account;
use oura_tools::ChatSignIn;
use oura_words::advice::{APPLICATIONS_URL, explain_session};
use tokio::sync::Mutex;
use url::Url;

use super::approvals;
use super::listener::Listener;
use crate::cli::Failure;
use crate::settings::variable;

const WAIT: Duration = Duration::from_secs(600);

/// Nothing, unless the client ID and the secret are both set.
pub fn in_the_chat(
    account: &Account,
    keeper: &Arc<Keeper>,
) -> Result<Option<Arc<dyn ChatSignIn>>, Failure> {
    let Some((id, secret)) = variable("OURA_CLIENT_ID").zip(variable("OURA_CLIENT_SECRET")) else {
        return Ok(None);
    };
    Ok(Some(Arc::new(Chat(Arc::new(SignIn {
        account: account.clone(),
        keeper: keeper.clone(),
        http: Http::default(),
        application: Application {
            id,
            secret: secret.into(),
        },
        redirect_uri: super::redirect_uri(None)?,
        state: Mutex::default(),
    })))))
}

struct Chat(Arc<SignIn>);

struct SignIn {
    account: Account,
    keeper: Arc<Keeper>,
    http: Http,
    application: Application,
    redirect_uri: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// One for each consent page, the likeliest first. It is empty unless the port is open.
    links: Vec<Url>,
    /// Why the last consent led to no sign-in.
    failure: Option<String>,
}

/// An application may be known at only one of Oura's sets of addresses, so each has a consent of its own.
type Attempt = (Profile, Consent);

impl ChatSignIn for Chat {
    fn offer(&self) -> BoxFuture<'_, Result<String, String>> {
        Box::pin(async {
            let mut state = self.0.state.lock().await;
            if !self.0.keeper.is_signed_out().await {
                return Ok("The user has just signed in.".to_owned());
            }
            let is_repeated = !state.links.is_empty();
            if !is_repeated {
                state.links = self.0.clone().begin().await?;
            }
            let failure = state.failure.take();
            let others = Vec::from_iter(state.links[1..].iter().map(Url::as_str)).join("\n");
            let others = match is_repeated && failure.is_none() && !others.is_empty() {
                true => format!(
                    "\n\nIf that page does not know the application, one of Oura's newer ones may:\n{others}"
                ),
                false => String::new(),
            };
            Ok(format!(
                "{}Give the user this link, to open on this computer within ten minutes:\n{}\n\nOnce they have allowed access, \
                check_auth_status shows it. If it does not, call this tool again. The application, at {APPLICATIONS_URL}, needs \
                the redirect URI {} exactly.{others}",
                failure
                    .map(|cause| format!("The last try failed. {cause}\n\n"))
                    .unwrap_or_default(),
                state.links[0],
                self.0.redirect_uri
            ))
        })
    }
}

impl SignIn {
    /// Opens the port, and gives the links.
    async fn begin(self: Arc<Self>) -> Result<Vec<Url>, String> {
        let vault = self.keeper.vault();
        vault.check_writable().await.map_err(explain_session)?;
        let listener = Listener::bind(&self.redirect_uri)
            .await
            .map_err(|cause| format!("{cause}, and ask again."))?;
        let listener = listener.ok_or(
            "The redirect URI must be plain HTTP on this computer for a sign-in from the chat.",
        )?;
        let mut attempts = Vec::new();
        for profile in self
            .account
            .endpoints
            .profiles(vault.token_url().as_deref())
        {
            let consent = Consent::new(&self.redirect_uri)
                .map_err(|error| format!("The system gave no random numbers: {error}."))?;
            attempts.push((profile, consent));
        }
        let links = self.links(&attempts);
        tokio::spawn(self.wait(listener, attempts));
        Ok(links)
    }

    fn links(&self, attempts: &[Attempt]) -> Vec<Url> {
        let is_first = |place: &usize| {
            attempts[..*place]
                .iter()
                .all(|(earlier, _)| earlier.authorize != attempts[*place].0.authorize)
        };
        let firsts = (0..attempts.len())
            .filter(is_first)
            .map(|place| &attempts[place]);
        firsts
            .map(|(profile, consent)| consent.address_for(profile, &self.application))
            .collect()
    }

    async fn wait(self: Arc<Self>, listener: Listener, mut attempts: Vec<Attempt>) {
        let mut state = loop {
            let consents = Vec::from_iter(attempts.iter().map(|(_, consent)| consent));
            let answer = tokio::time::timeout(WAIT, listener.answer(&consents)).await;
            // A call that comes during the exchange waits for its outcome.
            let mut state = self.state.lock().await;
            let Ok((place, answer)) = answer else {
                break state;
            };
            let is_denied = matches!(answer, Err(RedirectError::Denied));
            match self.tokens(&attempts.remove(place), answer).await {
                Ok(tokens) => {
                    state.failure = self.store(&tokens).await.err();
                    break state;
                }
                Err(cause) => state.failure = Some(cause),
            }
            if is_denied || attempts.is_empty() {
                break state;
            }
            state.links = self.links(&attempts);
        };
        drop(listener);
        state.links.clear();
    }

    async fn tokens(
        &self,
        (profile, consent): &Attempt,
        answer: Result<Code, RedirectError>,
    ) -> Result<Tokens, String> {
        let code = answer.map_err(|error| error.to_string())?;
        match consent
            .exchange(&self.http, &profile.token, &self.application, code)
            .await
        {
            Ok(tokens) if tokens.grants_nothing() => {
                Err("Oura granted no permission at all.".to_owned())
            }
            Ok(tokens) => Ok(tokens),
            Err(error) => Err(format!(
                "{error} Check the client ID and secret in the settings. If they are right, the application may need another of \
                Oura's addresses, which this link tries."
            )),
        }
    }

    async fn store(&self, tokens: &Tokens) -> Result<(), String> {
        if !self.keeper.is_signed_out().await {
            return Ok(());
        }
        let mark = AccountMark::ask(
            &self.http,
            &self.account.endpoints,
            tokens,
            self.account.patience(),
        )
        .await;
        let cause =
            approvals::cause_to_end(&self.account, &self.keeper, &self.http, mark.as_ref()).await;
        if !matches!(cause, Ok(None)) {
            let folder = self.account.folder().map_err(|error| error.to_string())?;
            GrantStore::in_folder(folder)
                .end_grants()
                .map_err(|error| error.to_string())?;
        }
        let saved = self
            .keeper
            .vault()
            .sign_in_if_signed_out(self.application.clone(), tokens, mark)
            .await;
        saved.map(drop).map_err(explain_session)
    }
}
