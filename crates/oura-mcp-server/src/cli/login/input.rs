//! What `login` asks the person for.

use std::io::{self, IsTerminal};

use oura_api::{Application, Code, Consent, RedirectError, Vault};
use oura_core::sanitise::inert;

use crate::cli::Failure;
use crate::cli::terminal::{say, write};
use crate::settings::variable;

/// It offers the client ID and the secret of the stored sign-in, so that granting one more scope
/// takes no searching.
pub(super) async fn application(vault: &Vault) -> Result<Application, Failure> {
    let [id, secret] = ["OURA_CLIENT_ID", "OURA_CLIENT_SECRET"].map(variable);
    let stored = if id.is_some() && secret.is_some() {
        None
    } else {
        vault.application().await
    };
    let given = |answer: Option<String>| {
        answer
            .map(|answer| answer.trim().to_owned())
            .filter(|answer| !answer.is_empty())
    };
    let missing = |name, variable| {
        Failure::Failed(format!(
            "No client {name} was given. Type it, or set {variable}."
        ))
    };

    let stored_id = stored.as_ref().map(|stored| stored.id.clone());
    let offer = stored_id
        .as_ref()
        .map(|id| format!(" (Enter keeps {})", inert(id)))
        .unwrap_or_default();
    let id = given(id.or_else(|| line(&format!("Client ID{offer}")).ok()));
    let id = id
        .or(stored_id)
        .ok_or_else(|| missing("ID", "OURA_CLIENT_ID"))?;

    let stored_secret = stored
        .filter(|stored| stored.id == id)
        .map(|stored| stored.secret);
    let offer = if stored_secret.is_some() {
        " (Enter keeps the stored one)"
    } else {
        ""
    };
    let secret = given(secret.or_else(|| hidden_line(&format!("Client secret{offer}")).ok()));
    let secret = secret
        .map(Into::into)
        .or(stored_secret)
        .ok_or_else(|| missing("secret", "OURA_CLIENT_SECRET"))?;
    Ok(Application { id, secret })
}

fn line(prompt: &str) -> io::Result<String> {
    let interactive = io::stdin().is_terminal();
    // Without a terminal nothing echoes the line's end.
    let _ = write(format!("{prompt}: {}", if interactive { "" } else { "\n" }).as_bytes());
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(line)
}

fn hidden_line(prompt: &str) -> io::Result<String> {
    if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("{prompt} (hidden): "))
    } else {
        line(prompt)
    }
}

pub(super) async fn pasted_redirect(
    consent: &Consent,
) -> Result<Result<Code, RedirectError>, Failure> {
    say("The browser will end on a page that may not load. Copy that page's whole address.")?;
    loop {
        let pasted = tokio::task::spawn_blocking(|| line("Paste it here"))
            .await
            .ok()
            .and_then(Result::ok);
        let pasted = pasted.filter(|pasted| !pasted.is_empty()).ok_or_else(|| {
            Failure::Failed(
                "No address was pasted. Run login again from a terminal (with docker, add -it)."
                    .to_owned(),
            )
        })?;
        match consent.read_redirect(&pasted) {
            Err(error @ (RedirectError::NoAnswer | RedirectError::WrongState))
                if io::stdin().is_terminal() =>
            {
                say(&error.to_string())?;
            }
            answer => return Ok(answer),
        }
    }
}
