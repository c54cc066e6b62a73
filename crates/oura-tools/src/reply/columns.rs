//! How a list asks to be shown in a terminal, if its documents are too wide for one or hard to read
//! as they are.

#[derive(Clone, Copy, Debug)]
pub enum Shown {
    AsIs,
    /// Seconds as h:mm.
    Duration,
    /// The hour and minute of a local time.
    Clock,
    /// A sleep's type, only where a nap stands in for a missing night.
    UnlessNight,
}

/// A heading, the field under it, and how its cells are shown.
pub type Pick = (&'static str, &'static str, Shown);
