//! Whether the export is of the person who is signed in. It is asked only when the export is about
//! to lend something, since it takes a request.

use oura_core::collection::SLEEP;
use oura_core::{Days, Window};
use oura_history::{WEARER_FIELDS, are_sleeps_of_two_people};

use super::Lender;
use crate::Reader;

/// The export's last, which the API is the likeliest to have too.
const COMPARED_DAYS: i64 = 28;

impl Reader<'_> {
    /// True, too, where that cannot be told: a lapsed member has nothing but the export.
    pub(super) async fn may_borrow_from(&self, lender: &Lender<'_>) -> bool {
        let compare = async || {
            let is_anothers = self.differs_from(lender).await.unwrap_or(false);
            if is_anothers {
                lender.loans.note_another_person();
            }
            !is_anothers
        };
        *lender.may_lend.get_or_init(compare).await
    }

    async fn differs_from(&self, lender: &Lender<'_>) -> Option<bool> {
        let last = lender.export.coverage().records(&SLEEP)?.last;
        let window = Window::Days(Days::ending(last, COMPARED_DAYS));
        let (own, theirs) = futures::try_join!(
            self.own_list(&SLEEP, window, WEARER_FIELDS),
            lender.reader.own_list(&SLEEP, window, WEARER_FIELDS),
        )
        .ok()?;
        Some(are_sleeps_of_two_people(&own, &theirs))
    }
}
