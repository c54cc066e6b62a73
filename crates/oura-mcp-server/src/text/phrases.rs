//! Lists, counts and dates as they are said in a sentence.

use oura_analysis::Days;
pub use oura_history::phrases::{counted, listed, some_of};

pub fn dates(days: impl IntoIterator<Item = jiff::civil::Date>) -> String {
    some_of(Days::runs(days), 3)
}
