//! What `login` asks the person for.

use std::io::{self, IsTerminal};

use oura_api::{Application, Code, Consent, RedirectError};

use crate::cli::Failure;
use crate::cli::terminal::{say, write};
use crate::settings::variable;

pub(super) fn application() -> Result<Application, Failure> {
    let ask = |name: &str, variable_name: &str, read: fn(&str) -> io::Result<String>| {
        let answer = variable(variable_name).or_else(|| read(&format!("Client {name}")).ok());
        let answer = answer.map(|answer| answer.trim().to_owned()).filter(|answer| !answer.is_empty());
        answer.ok_or_else(|| Failure::Failed(format!("No client {name} was given. Type it, or set {variable_name}.")))
    };
    let id = ask("ID", "OURA_CLIENT_ID", line)?;
    Ok(Application { id, secret: ask("secret", "OURA_CLIENT_SECRET", hidden_line)?.into() })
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
    if io::stdin().is_terminal() { rpassword::prompt_password(format!("{prompt} (hidden): ")) } else { line(prompt) }
}

pub(super) async fn pasted_redirect(consent: &Consent) -> Result<Result<Code, RedirectError>, Failure> {
    say("The browser will end on a page that may not load. Copy that page's whole address.")?;
    loop {
        let pasted = tokio::task::spawn_blocking(|| line("Paste it here")).await.ok().and_then(Result::ok);
        let pasted = pasted.filter(|pasted| !pasted.is_empty()).ok_or_else(|| {
            Failure::Failed("No address was pasted. Run login again from a terminal (with docker, add -it).".to_owned())
        })?;
        match consent.read_redirect(&pasted) {
            Err(error @ (RedirectError::NoAnswer | RedirectError::WrongState)) if io::stdin().is_terminal() => {
                say(&error.to_string())?;
            }
            answer => return Ok(answer),
        }
    }
}
