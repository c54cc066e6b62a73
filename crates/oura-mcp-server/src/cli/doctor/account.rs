//! The doctor's findings on the session store, the sign-in, Oura, the membership and each scope.

use std::path::Path;

use oura_api::{Error, SessionError, Status, Store, Vault};
use oura_words::advice::{STRAY_ENTRY, SignIn, explain, explain_session};

use super::finding::Finding;
use super::finding::Grade::{Failure, Fine, Skipped, Warning};
use super::probes::Probes;

pub(super) async fn store(vault: &Vault, status: &Result<Status, SessionError>) -> Finding {
    let subject = "session store";
    if let Some(error) = status.as_ref().err().filter(|error| !error.is_signed_out()) {
        return Failure.of(subject, explain_session(error.clone()));
    }
    let file = vault.session_file();
    let folder = file.parent().unwrap_or(&file);
    // A renewal needs the lock and the ledger, whichever store holds the session. A missing folder
    // is left so.
    let writable = if folder.exists() {
        vault.check_writable().await
    } else {
        Ok(())
    };
    match (status, writable) {
        (_, Err(error)) => Failure.of(subject, explain_session(error)),
        (Err(_), _) => Skipped.of(
            subject,
            format!(
                "No session was found. Its folder would be {}.",
                folder.display()
            ),
        ),
        (Ok(status), _) if status.stray_entry => Warning.of(subject, STRAY_ENTRY),
        (
            Ok(Status {
                store: Store::Keyring,
                ..
            }),
            _,
        ) => Fine.of(subject, "The system keyring."),
        (Ok(_), _) if others_may(folder, 0o011) && others_may(&file, 0o066) => Warning.of(
            subject,
            format!(
                "Other users may read the session file. Run: chmod 600 {}",
                file.display()
            ),
        ),
        (Ok(_), _) => Fine.of(
            subject,
            format!("The file {}, unencrypted.", file.display()),
        ),
    }
}

/// Whether its mode has any of these bits.
#[cfg(unix)]
fn others_may(path: &Path, bits: u32) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|metadata| metadata.permissions().mode() & bits != 0)
}

#[cfg(not(unix))]
fn others_may(_: &Path, _: u32) -> bool {
    false
}

/// `status` was read after the probes, so it knows of any refusal that they met.
pub(super) fn sign_in(
    status: &Result<Status, SessionError>,
    probes: &Result<Probes, Error>,
) -> Finding {
    let subject = "sign-in";
    let status = match status {
        Err(error) if error.is_signed_out() => {
            return Failure.of(subject, explain_session(error.clone()));
        }
        Err(_) => return Skipped.of(subject, "Not checked: the store cannot be read."),
        Ok(status) => status,
    };
    let probes = match probes {
        Err(error) => return Failure.of(subject, explain(error)),
        Ok(probes) => probes,
    };
    let accepted = probes
        .errors()
        .any(|error| matches!(error, None | Some(Error::MissingScope(_))));
    let refusal = probes.errors().flatten().find(|error| is_of_sign_in(error));
    match (accepted, refusal, &status.problem) {
        (false, Some(error), _) => Failure.of(subject, explain(error)),
        // One route that answers 401 leaves this on record, although the others take the token.
        (true, _, None | Some(SessionError::Rejected(_))) => Fine.of(subject, "Oura accepts it."),
        (_, _, Some(problem)) => Warning.of(subject, explain_session(problem.clone())),
        (false, None, None) => Skipped.of(
            subject,
            "One is stored, but Oura's answers do not show whether it works.",
        ),
    }
}

fn is_of_sign_in(error: &Error) -> bool {
    matches!(error, Error::Session(_) | Error::Unauthorized)
}

/// Whether the error is about the way to Oura or its API, and not about this account.
fn is_outage(error: &Error) -> bool {
    !is_of_sign_in(error) && !matches!(error, Error::MissingScope(_) | Error::Forbidden)
}

/// Where `explain` has a cure for somebody who chose the request, or quotes Oura, which could name
/// the user.
fn explain_outage(error: &Error) -> String {
    let cause = match error {
        Error::TimedOut => error.to_string(),
        Error::Refused { status, .. } => {
            format!("A request that Oura's API should know was answered with {status}.")
        }
        Error::NotFound | Error::TooLarge => {
            "The answer was not one that Oura's API gives.".to_owned()
        }
        _ => return explain(error),
    };
    format!(
        "{cause} Check the network, any proxy, and OURA_MCP_API_URL if it is set; or try again later."
    )
}

/// `errors` has one item for each request that was made with the sign-in.
pub(super) fn reachability(errors: &[Option<&Error>]) -> Finding {
    let outages: Vec<&Error> = errors
        .iter()
        .copied()
        .flatten()
        .filter(|error| is_outage(error))
        .collect();
    match outages.first() {
        None => Fine.of("reachability", "Oura's API answers."),
        Some(error) if errors.contains(&None) => Warning.of(
            "reachability",
            format!("Some requests failed. {}", explain_outage(error)),
        ),
        Some(error) => Failure.of("reachability", explain_outage(error)),
    }
}

/// The sandbox refuses nobody, so a refusal there comes from something on the way.
pub(super) fn reachability_of_sandbox(outcome: Result<(), Error>) -> Finding {
    match outcome {
        Err(error) if !is_outage(&error) => Failure.of(
            "reachability",
            "Even Oura's sandbox, which needs no sign-in or membership, is refused. Check for a proxy, VPN or firewall.",
        ),
        outcome => reachability(&[outcome.err().as_ref()]),
    }
}

/// Oura has no route that tells, but without a membership it answers 403 on every one.
pub(super) fn membership(probes: Option<&Probes>) -> Finding {
    let errors = || probes.into_iter().flat_map(Probes::errors);
    if errors().any(|error| error.is_none()) {
        Fine.of("membership", "Oura gives out data, so it is active.")
    } else if errors().any(|error| error == Some(&Error::Forbidden)) {
        Failure.of("membership", explain(&Error::Forbidden))
    } else {
        Skipped.of("membership", "Not checked: no data could be read.")
    }
}

/// By what Oura does, since the stored list of scopes may be absent or out of date.
pub(super) fn scope(
    scope: &'static str,
    probes: Option<&Probes>,
    status: Option<&Status>,
) -> Finding {
    let subject = format!("scope {scope}");
    let Some(probes) = probes else {
        return Skipped.of(subject, "Not checked.");
    };
    let on_record = status
        .and_then(|status| status.scopes.as_ref())
        .map(|scopes| !scopes.missing().contains(&scope));
    let granted = match (probes.of_scope(scope), &probes.personal_scopes) {
        (Some(outcome), _) => outcome.as_ref().map(|_| Some(true)),
        (None, Ok(shown)) => Ok(shown.contains(&scope).then_some(true).or(on_record)),
        (None, Err(Error::MissingScope(missing))) if missing != scope => Ok(on_record),
        (None, Err(error)) => Err(error),
    };
    match granted {
        Ok(Some(true)) => Fine.of(subject, "Granted."),
        Ok(Some(false)) | Err(Error::MissingScope(_)) => {
            Warning.of(subject, explain(&Error::MissingScope(scope.into())))
        }
        Ok(None) => Skipped.of(subject, "Oura does not say whether it was granted."),
        // What fails every request is told once, on a line above.
        Err(_) if probes.errors().all(|error| error.is_some()) => {
            Skipped.of(subject, "Not checked.")
        }
        Err(Error::Forbidden | Error::Unauthorized) => Warning.of(
            subject,
            format!("Oura refuses this data, but not the rest. {SignIn} to sign in again."),
        ),
        Err(error) => Warning.of(subject, explain_outage(error)),
    }
}
