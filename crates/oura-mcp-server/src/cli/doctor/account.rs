//! The doctor's findings on the session store, the sign-in, Oura, the membership and each scope.

use oura_api::{Error, SessionError, Status, Store, Vault};

use super::finding::Finding;
use super::finding::Grade::{Failure, Fine, Skipped, Warning};
use super::probes::Probes;
use crate::advice::{STRAY_ENTRY, explain, explain_session};

pub(super) async fn store(vault: &Vault, status: &Result<Status, SessionError>) -> Finding {
    let subject = "session store";
    let file = vault.session_file();
    let folder = file.parent().unwrap_or(&file);
    // A renewal needs the lock and the ledger, whichever store holds the session. A missing folder is left so.
    let writable = if folder.exists() { vault.check_writable().await } else { Ok(()) };
    match (status, writable) {
        (Err(error), _) if !error.is_signed_out() => Failure.of(subject, explain_session(error.clone())),
        (_, Err(error)) => Failure.of(subject, explain_session(error)),
        (Err(_), _) => Skipped.of(subject, format!("No session was found. Its folder would be {}.", folder.display())),
        (Ok(status), _) if status.stray_entry => Warning.of(subject, STRAY_ENTRY),
        (Ok(Status { store: Store::Keyring, .. }), _) => Fine.of(subject, "The system keyring."),
        (Ok(_), _) if is_open_to_others(&file) => {
            Warning.of(subject, format!("Other users may read the session file. Run: chmod 600 {}", file.display()))
        }
        (Ok(_), _) => Fine.of(subject, format!("The file {}, unencrypted.", file.display())),
    }
}

#[cfg(unix)]
fn is_open_to_others(file: &std::path::Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o077 != 0)
}

#[cfg(not(unix))]
fn is_open_to_others(_: &std::path::Path) -> bool {
    false
}

/// `status` was read after the probes, so it knows of any refusal that they met.
pub(super) fn sign_in(status: &Result<Status, SessionError>, probes: &Result<Probes, Error>) -> Finding {
    let subject = "sign-in";
    let status = match status {
        Err(error) if error.is_signed_out() => return Failure.of(subject, explain_session(error.clone())),
        Err(_) => return Skipped.of(subject, "Not checked: the store cannot be read."),
        Ok(status) => status,
    };
    let probes = match probes {
        Err(error) => return Failure.of(subject, explain(error)),
        Ok(probes) => probes,
    };
    let accepted = probes.errors().any(|error| matches!(error, None | Some(Error::MissingScope(_))));
    let refusal = probes.errors().flatten().find(|error| is_of_sign_in(error));
    match (accepted, refusal, &status.problem) {
        (false, Some(error), _) => Failure.of(subject, explain(error)),
        (_, _, Some(problem)) => Warning.of(subject, explain_session(problem.clone())),
        (true, _, None) => Fine.of(subject, "Oura accepts it."),
        (false, None, None) => Skipped.of(subject, "One is stored, but Oura's answers do not show whether it works."),
    }
}

fn is_of_sign_in(error: &Error) -> bool {
    matches!(error, Error::Session(_) | Error::Unauthorized)
}

/// Whether the error leaves open if Oura's API is there and working.
fn is_outage(error: &Error) -> bool {
    matches!(
        error,
        Error::Network(_) | Error::TimedOut | Error::Server(_) | Error::Unreadable { .. } | Error::RateLimited { .. }
    )
}

/// `errors` has one item for each request that was tried.
pub(super) fn reachability(errors: &[Option<&Error>]) -> Finding {
    let outages: Vec<&Error> = errors.iter().copied().flatten().filter(|error| is_outage(error)).collect();
    match outages.first() {
        None => Fine.of("reachability", "Oura's API answers."),
        Some(error) if outages.len() == errors.len() => Failure.of("reachability", explain(error)),
        Some(error) => Warning
            .of("reachability", format!("{} of {} requests failed. {}", outages.len(), errors.len(), explain(error))),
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
pub(super) fn scope(scope: &'static str, probes: Option<&Probes>, status: Option<&Status>) -> Finding {
    let subject = format!("scope {scope}");
    let Some(probes) = probes else { return Skipped.of(subject, "Not checked.") };
    let on_record = status.and_then(|status| status.scopes.as_ref()).map(|scopes| !scopes.missing().contains(&scope));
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
        Err(_) if probes.errors().all(|error| error.is_some()) => Skipped.of(subject, "Not checked."),
        Err(Error::Forbidden) => Warning.of(subject, "Oura refuses this data (403), but not the rest. Sign in again."),
        Err(error) => Warning.of(subject, explain(error)),
    }
}
