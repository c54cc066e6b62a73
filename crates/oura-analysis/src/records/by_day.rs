//! A value for each of some days, which several sets of records can share.

use std::sync::Arc;

use jiff::civil::Date;
use oura_core::Days;

use crate::series::place_of;

/// Oldest first.
#[derive(Clone, Debug)]
pub(crate) struct ByDay<T>(Vec<(Date, Arc<T>)>);

impl<T> Default for ByDay<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> ByDay<T> {
    pub fn get(&self, day: Date) -> Option<&T> {
        Some(&self.0[place_of(day, &self.0).ok()?].1)
    }

    pub fn get_or_insert(&mut self, day: Date, empty: impl FnOnce() -> T) -> &mut T {
        let place = place_of(day, &self.0).unwrap_or_else(|place| {
            self.0.insert(place, (day, Arc::new(empty())));
            place
        });
        Arc::make_mut(&mut self.0[place].1)
    }

    pub fn within(&self, days: Days) -> impl DoubleEndedIterator<Item = (Date, &T)> {
        days.slice(&self.0)
            .iter()
            .map(|(day, value)| (*day, &**value))
    }

    /// Takes the values that `other` has on `days`, in place of any of its own, without copying
    /// them.
    pub fn share(&mut self, other: &Self, days: Days) {
        self.0
            .splice(days.places(&self.0), days.slice(&other.0).iter().cloned());
    }
}
