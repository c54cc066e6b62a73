//! One line of the doctor's report.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grade {
    Fine,
    /// Something is missing or doubtful, and the rest works.
    Warning,
    /// Nothing can be read until this is cured.
    Failure,
    /// It could not be checked, or does not apply.
    Skipped,
}

pub(super) struct Finding {
    pub grade: Grade,
    subject: String,
    text: String,
}

impl Grade {
    pub fn of(self, subject: impl Into<String>, text: impl Into<String>) -> Finding {
        Finding {
            grade: self,
            subject: subject.into(),
            text: text.into(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grade = match self.grade {
            Grade::Fine => "ok",
            Grade::Warning => "warn",
            Grade::Failure => "FAIL",
            Grade::Skipped => "--",
        };
        write!(
            formatter,
            "{grade:<4}  {:<24}  {}",
            self.subject,
            self.text.replace('\n', " ")
        )
    }
}
