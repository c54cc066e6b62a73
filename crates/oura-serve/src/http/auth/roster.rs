//! The log of approvals and of their ends. It compares the list with the last one seen, and so also
//! tells of what `disconnect` did in another process.

use jiff::Timestamp;

use super::Grant;
use super::grants::{Grants, Revocation};

pub(super) struct Roster(Vec<Grant>);

impl Roster {
    pub fn of(grants: &Grants, now: Timestamp) -> Self {
        Self(grants.standing(now).cloned().collect())
    }

    pub fn log_changes(&mut self, grants: &Grants, now: Timestamp) {
        let before = std::mem::replace(self, Self::of(grants, now));
        for grant in before.absent_from(self) {
            let revocation = grants.revocations.iter().find(|(id, _)| *id == grant.id);
            let reason = match revocation.map(|(_, why)| why) {
                Some(Revocation::ByClient) => "the client gave it up",
                Some(Revocation::Denied) => "the owner pressed Deny after Allow",
                Some(Revocation::CodeReplayed) => "its authorization code was used twice",
                Some(Revocation::LateRefreshToken) => {
                    "an old refresh token was used again, and may have been stolen"
                }
                None if grant.has_lapsed(now) => "it lapsed unused",
                None => "it was disconnected",
            };
            tracing::info!(id = %grant.id, client = grant.client_name, reason, "revoked a connection");
        }
        for grant in self.absent_from(&before) {
            tracing::info!(id = %grant.id, client = grant.client_name, "approved a connection");
        }
    }

    fn absent_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Grant> {
        self.0
            .iter()
            .filter(|grant| other.0.iter().all(|each| each.id != grant.id))
    }
}
