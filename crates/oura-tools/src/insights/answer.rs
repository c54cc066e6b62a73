//! The envelope of every insight: what was really asked, the answer, and the caveats that apply to
//! it.

use std::sync::Arc;

use jiff::civil::Date;
use oura_analysis::Metric;
use oura_core::{Days, EARLIEST_DAY};
use serde::Serialize;
use serde_json::{Map, Value};

use super::arguments::end_of_the_journal;
use crate::call::Call;
use crate::reply::{Body, Caveat, DateRange, Insight, Size, fields_of};
use crate::request::{ArgumentError, Resolved, parse_day, resolve_range};
use crate::text::journal::JournalAdvice;

/// About 1,400 true tokens of these replies. `Size` errs well on the high side.
const SMALL_REPLY_TOKENS: usize = 1_860;
const LEAST_LONG_DAYS: i64 = 28;
const CLOCK_NOTATION: &str =
    "Times are hours from that day's local midnight: -0.5 is 23:30 the evening before.";

pub fn is_small(insight: &Insight) -> bool {
    Size::of(insight).fits_in(Size::limit(SMALL_REPLY_TOKENS))
}

#[derive(Clone)]
pub struct Answer {
    pub call: Arc<Call>,
    args: Map<String, Value>,
    notes: Vec<String>,
    /// Those of `notes` that a full reply does without, the least important last.
    minor_notes: Vec<String>,
    qualifiers: Vec<String>,
    caveats: Vec<Caveat>,
    /// All the days that the answer is about.
    pub days: Option<Days>,
    /// Whether the summary names an export's end even if `days` stop there.
    pub tells_end: bool,
    /// Whether another time zone could have given another answer.
    pub uses_zone: bool,
    /// Whether the notes tell of a journal that cannot be read. A page for others does not.
    pub tells_of_journals: bool,
}

impl Answer {
    pub fn new(call: &Arc<Call>) -> Self {
        Self {
            call: call.clone(),
            args: Map::new(),
            notes: Vec::new(),
            minor_notes: Vec::new(),
            qualifiers: Vec::new(),
            caveats: Vec::new(),
            days: None,
            tells_end: false,
            uses_zone: false,
            tells_of_journals: true,
        }
    }

    pub fn arg(&mut self, name: &str, value: impl Into<Value>) {
        self.args.insert(name.to_owned(), value.into());
    }

    pub fn metrics_arg(&mut self, metrics: &[&Metric]) {
        if !self.call.takes("metrics") {
            return;
        }
        self.arg(
            "metrics",
            metrics.iter().map(|metric| metric.name).collect::<Value>(),
        );
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn notes(&mut self, notes: impl IntoIterator<Item = String>) {
        notes.into_iter().for_each(|note| self.note(note));
    }

    /// Records a caveat, whose sentence goes in the notes.
    pub fn note_caveat(&mut self, caveat: Caveat, note: impl Into<String>) {
        self.caveats.push(caveat);
        self.note(note);
    }

    /// Records a caveat, whose sentence goes in the summary.
    pub fn qualify_with(&mut self, caveat: Caveat, sentence: impl Into<String>) {
        self.caveats.push(caveat);
        self.qualify(sentence);
    }

    /// Notes on a few odd days. Over a long range they change no answer, and give way if the reply
    /// would not be small.
    pub fn notes_on_single_days(&mut self, range: Days, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            if range.count() >= LEAST_LONG_DAYS {
                self.minor_notes.push(note.clone());
            }
            self.note(note);
        }
    }

    /// Says how JSON and CSV give times of day, if any of `metrics` is one.
    pub fn note_clock_notation(&mut self, metrics: &[&Metric]) {
        if metrics.iter().any(|metric| metric.is_clock()) {
            self.note(CLOCK_NOTATION);
        }
    }

    /// Adds a sentence to the summary, for a caveat without which it would mislead.
    pub fn qualify(&mut self, sentence: impl Into<String>) {
        self.qualifiers.push(sentence.into());
    }

    /// `start_date` to `end_date`: by default the `default_days` that end on `default_end`.
    pub fn range(&mut self, default_days: i64) -> Result<Days, ArgumentError> {
        let end = self.default_end()?;
        self.range_between(["start_date", "end_date"], end, default_days)
    }

    /// The last day of an export that ends before today, unless the call names an end or begins
    /// after that day. The summary will say so. A question about the journal alone goes on as far
    /// as that does.
    fn default_end(&mut self) -> Result<Option<Date>, ArgumentError> {
        let Call {
            args,
            clock,
            source,
            ..
        } = &*self.call;
        let start = parse_day(args, "start_date", clock)?;
        let end = source.history().map(|history| {
            history
                .last
                .max(end_of_the_journal(&self.call).unwrap_or(Date::MIN))
        });
        let end = end.filter(|end| {
            *end < clock.today()
                && args.text("end_date").is_none()
                && start.is_none_or(|(start, _)| start <= *end)
        });
        self.tells_end |= end.is_some();
        self.uses_zone |= end.is_some();
        Ok(end)
    }

    /// The last day that the call can be about, where its start follows from that.
    pub fn last_day(&mut self) -> Result<Date, ArgumentError> {
        let (default, today) = (self.default_end()?, self.call.clock.today());
        let given = parse_day(&self.call.args, "end_date", &self.call.clock)?.map(|(day, _)| day);
        Ok(given.or(default).unwrap_or(today).min(today))
    }

    /// Days to come are left out, or they would count as missing and lengthen a comparison's
    /// baseline.
    pub fn range_between(
        &mut self,
        names: [&str; 2],
        end: Option<Date>,
        days: i64,
    ) -> Result<Days, ArgumentError> {
        let (call, today) = (self.call.clone(), self.call.clock.today());
        let Resolved {
            range: Days { first, mut last },
            used_zone,
            notes,
        } = resolve_range(&call.args, &call.clock, names, end, days)?;
        self.uses_zone |= used_zone || last >= today;
        if first > today {
            self.note(format!("These days are in the future: today is {today}."));
        } else if last > today {
            self.note(format!("{} was moved in to today, {today}.", names[1]));
            last = today;
        }
        self.notes(
            notes
                .into_iter()
                .filter(|note| last > today || !note.starts_with(names[1])),
        );
        self.arg(names[0], first.to_string());
        self.arg(names[1], last.to_string());
        let days = Days { first, last };
        self.days = Some(self.days.map_or(days, |earlier| earlier.hull(days)));
        Ok(days)
    }

    /// `date`, the morning on which a night ended: by default today.
    pub fn date(&mut self) -> Result<Date, ArgumentError> {
        let (call, today) = (self.call.clone(), self.call.clock.today());
        let (day, is_relative) =
            parse_day(&call.args, "date", &call.clock)?.unwrap_or((today, true));
        if !(EARLIEST_DAY..=today).contains(&day) {
            return Err(ArgumentError(format!(
                "`date` is {day}, but must be from {EARLIEST_DAY} to today ({today})."
            )));
        }
        (self.uses_zone, self.days) = (is_relative, Some(Days::ending(day, 1)));
        self.arg("date", day.to_string());
        Ok(day)
    }

    /// The sentences that qualify the summary, and the notes, each with what the source has to add.
    pub fn caveats(&self) -> (Vec<String>, Vec<String>) {
        let (call, mut qualifiers) = (&self.call, self.qualifiers.clone());
        let last_asked = self.days.map(|days| {
            if self.tells_end {
                call.clock.today()
            } else {
                days.last
            }
        });
        let ending = last_asked.and_then(|day| call.source.ends_before(day, &call.clock));
        qualifiers.extend(ending.filter(|_| end_of_the_journal(call).is_none()));
        let mut notes = call.source.notes(&call.clock, self.days);
        notes.retain(|note| !qualifiers.contains(note));
        if self.tells_of_journals {
            notes.extend(
                call.journal
                    .faults()
                    .into_iter()
                    .take(3)
                    .map(|fault| format!("This answer lacks a journal. {fault}")),
            );
        }
        (qualifiers, [notes, self.notes.clone()].concat())
    }

    /// Whether a model reads the reply. A terminal and a spreadsheet take any length.
    pub fn has_budget(&self) -> bool {
        self.call.reply_tokens < usize::MAX
    }

    /// The notes that were added here, which leaves none.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// `figures` is a struct of the tool's own, whose fields stand beside the summary.
    pub fn finish(self, summary: &str, figures: &impl Serialize, body: Body) -> Insight {
        let ((qualifiers, notes), has_budget) = (self.caveats(), self.has_budget());
        let mut insight = Insight {
            tool: self.call.tool,
            args: self.args,
            source: self.call.source.kind.name(),
            history: self.call.source.history().map(DateRange::from),
            timezone: self.uses_zone.then(|| self.call.clock.zone_name()),
            summary: [vec![summary.to_owned()], qualifiers].concat().join(" "),
            figures: fields_of(figures),
            body,
            notes,
            caveats: self.caveats,
            blocks: Vec::new(),
            notes_on_notation: vec![CLOCK_NOTATION],
            calendar: None,
        };
        // A table is as long as was asked for.
        let is_meant_small = !matches!(insight.body, Body::Table(_)) && has_budget;
        for minor in self.minor_notes.iter().rev().filter(|_| is_meant_small) {
            if is_small(&insight) {
                break;
            }
            insight.notes.retain(|note| note != minor);
        }
        insight
    }
}
