//! What a call really asked, after defaults. It changes only while the arguments are read.

use std::sync::Arc;

use jiff::civil::Date;
use oura_analysis::Metric;
use oura_core::{Days, EARLIEST_DAY};
use oura_source::compute::Job;
use oura_study::{Caveat, Loaded, Question, StudyError};
use oura_words::{Calendar, Form, Telling, Told, refusal};
use serde::Serialize;
use serde_json::{Map, Value};

use super::arguments::{self, end_of_the_journal};
use crate::call::Call;
use crate::reply::{Body, DateRange, Insight, fields_of};
use crate::request::{ArgumentError, parse_day, parse_day_from, resolve_range};
use crate::tool::ToolError;

const RANGE: [&str; 2] = ["start_date", "end_date"];
const MOST_JOURNAL_FAULTS: usize = 3;

pub struct Request {
    pub call: Arc<Call>,
    args: Map<String, Value>,
    /// All the days that the answer is about.
    pub days: Option<Days>,
    /// Whether another time zone could have given another answer.
    pub uses_zone: bool,
    /// The end of an export, if that is where the range ends by default.
    export_end: Option<Date>,
    /// Whether it asks only about the journal, which goes on where an export ends.
    is_of_the_journal: bool,
    caveats: Vec<Caveat>,
}

impl Request {
    pub fn new(call: &Arc<Call>) -> Self {
        let journal_end = end_of_the_journal(call);
        Self {
            call: call.clone(),
            args: Map::new(),
            days: None,
            uses_zone: false,
            export_end: default_end(call, journal_end),
            is_of_the_journal: journal_end.is_some(),
            caveats: Vec::new(),
        }
    }

    /// Puts an argument in the reply's `args`.
    pub fn echo(&mut self, name: &str, value: impl Into<Value>) {
        self.args.insert(name.to_owned(), value.into());
    }

    pub fn add_caveat(&mut self, caveat: Caveat) {
        self.caveats.push(caveat);
    }

    pub fn metrics(
        &mut self,
        default: &[&'static Metric],
    ) -> Result<Vec<&'static Metric>, ArgumentError> {
        let metrics = arguments::metrics(&self.call, default)?;
        self.echo(
            "metrics",
            Value::from_iter(metrics.iter().map(|metric| metric.name)),
        );
        self.explain_clocks(&metrics);
        Ok(metrics)
    }

    /// The one `metric`.
    pub fn metric(&mut self) -> Result<&'static Metric, ArgumentError> {
        let metric = arguments::metric(
            &self.call.journal,
            self.call.args.text("metric").unwrap_or_default(),
        )?;
        self.echo("metric", metric.name);
        Ok(metric)
    }

    /// Says how the fields give times of day, if any of `metrics` is one.
    pub fn explain_clocks(&mut self, metrics: &[&Metric]) {
        if metrics.iter().any(|metric| metric.is_clock()) {
            self.caveats.push(Caveat::ClockNotation);
        }
    }

    /// The day that the likes of `-30d` count back from.
    fn counts_back_from(&self) -> Date {
        self.export_end.unwrap_or(self.call.clock.today())
    }

    /// An end of a range, as `range_between` reads it.
    pub fn day(&self, name: &str) -> Result<Option<Date>, ArgumentError> {
        let day = parse_day_from(
            &self.call.args,
            name,
            &self.call.clock,
            self.counts_back_from(),
        )?;
        Ok(day.map(|(day, _)| day))
    }

    /// The last day that the call can be about, where its start follows from that.
    pub fn last_day(&self) -> Result<Date, ArgumentError> {
        let today = self.call.clock.today();
        Ok(self
            .day("end_date")?
            .or(self.export_end)
            .unwrap_or(today)
            .min(today))
    }

    pub fn ends_with_the_export(&self) -> bool {
        self.export_end.is_some()
    }

    /// `start_date` to `end_date`: by default the `default_days` up to today, or to an export's end.
    pub fn range(&mut self, default_days: i64) -> Result<Days, ArgumentError> {
        self.uses_zone |= self.export_end.is_some();
        self.range_between(RANGE, self.export_end, default_days)
    }

    /// The same with another default end.
    pub fn range_to(
        &mut self,
        default_end: Option<Date>,
        default_days: i64,
    ) -> Result<Days, ArgumentError> {
        self.range_between(RANGE, default_end, default_days)
    }

    /// Days to come are left out, or they would count as missing and lengthen a comparison's
    /// baseline.
    pub fn range_between(
        &mut self,
        names: [&str; 2],
        default_end: Option<Date>,
        default_days: i64,
    ) -> Result<Days, ArgumentError> {
        let Call { args, clock, .. } = &*self.call;
        let today = clock.today();
        let resolved = resolve_range(
            args,
            clock,
            names,
            self.counts_back_from(),
            default_end,
            default_days,
        )?;
        let mut days = resolved.range;
        self.uses_zone |= resolved.used_zone || days.last >= today;
        if self
            .day(names[0])?
            .is_some_and(|first| first < EARLIEST_DAY)
        {
            self.caveats.push(Caveat::BeginsWithTheFirstRings);
        }
        if days.first > today {
            self.caveats.push(Caveat::InTheFuture);
        } else if days.last > today {
            self.caveats.push(Caveat::EndsToday);
            days.last = today;
        }
        self.echo(names[0], days.first.to_string());
        self.echo(names[1], days.last.to_string());
        self.days = Some(self.days.map_or(days, |earlier| earlier.hull(days)));
        Ok(days)
    }

    /// `date`, the morning on which a night ended: by default today.
    pub fn date(&mut self) -> Result<Date, ArgumentError> {
        let today = self.call.clock.today();
        let (day, is_relative) =
            parse_day(&self.call.args, "date", &self.call.clock)?.unwrap_or((today, true));
        if !(EARLIEST_DAY..=today).contains(&day) {
            return Err(ArgumentError(format!(
                "`date` is {day}, but must be from {EARLIEST_DAY} to today ({today})."
            )));
        }
        self.uses_zone = is_relative;
        self.days = Some(Days::single(day));
        self.echo("date", day.to_string());
        Ok(day)
    }

    pub fn calendar(&self) -> Calendar {
        Calendar::new(self.call.clock.today())
    }

    /// Whether a model reads the reply. A terminal and a spreadsheet take any length.
    pub fn has_budget(&self) -> bool {
        self.call.reply_tokens < usize::MAX
    }

    pub fn study<Q: Question>(
        &self,
        question: &Q,
        loaded: &Loaded,
        job: &Job,
    ) -> Result<Q::Study, ToolError> {
        question
            .study(loaded, job)
            .map_err(|error| self.refusal(error))
    }

    pub fn refusal(&self, error: StudyError) -> ToolError {
        match error {
            StudyError::Source(error) => error.into(),
            StudyError::Stopped => ToolError::OutOfTime,
            StudyError::Factor(error) => ArgumentError(refusal::of_factor(
                &error,
                &self.call.journal,
                self.call.clock.today(),
            ))
            .into(),
        }
    }

    /// Adds the caveats of the arguments, the source and the journal.
    pub fn with_its_caveats(&self, told: Told) -> Told {
        let faults = self
            .call
            .journal
            .faults()
            .into_iter()
            .take(MOST_JOURNAL_FAULTS);
        let is_of_one_night =
            self.days.is_some_and(|days| days.count() == 1) && self.args.contains_key("date");
        told.with_caveats(&self.caveats)
            .with_caveats(&Caveat::of_source(&self.call.source, self.days))
            .with_caveats(&Vec::from_iter(faults.map(Caveat::JournalFault)))
            .without_caveats(|caveat| match caveat {
                Caveat::ZoneDisagrees { .. } => !self.uses_zone,
                // The answer about a night that an export lacks says so itself.
                Caveat::ExportEnds { is_passed, .. } => {
                    self.is_of_the_journal || (*is_passed && is_of_one_night)
                }
                Caveat::Limit(_) => self.is_of_the_journal,
                _ => false,
            })
    }

    /// `figures` is a struct of the tool's own, whose fields stand beside the summary.
    pub fn reply(&self, told: Told, figures: &impl Serialize, body: Body) -> Insight {
        self.reply_as_told(&self.with_its_caveats(told), figures, body)
    }

    /// For words that have all their caveats already.
    pub fn reply_as_told(&self, told: &Told, figures: &impl Serialize, body: Body) -> Insight {
        let Telling { summary, notes, .. } = told.tell(Form::Reply, self.calendar());
        let (source, sources) = self.call.sources(self.days);
        Insight {
            tool: self.call.tool,
            args: self.args.clone(),
            source,
            sources,
            history: self.call.source.history().map(DateRange::from),
            timezone: self.uses_zone.then(|| self.call.clock.zone_name()),
            summary,
            figures: fields_of(figures),
            body,
            notes,
            caveats: told.caveats().to_vec(),
            blocks: Vec::new(),
            notes_in_terminal: told.tell(Form::Shown, self.calendar()).notes,
            calendar: None,
        }
    }
}

/// The last day of an export that ends before today, unless the call names an end or a start after
/// that day. A question about the journal alone goes on as far as that does.
fn default_end(call: &Call, journal_end: Option<Date>) -> Option<Date> {
    let end = call
        .source
        .history()?
        .last
        .max(journal_end.unwrap_or(Date::MIN));
    // A start that cannot be read is refused when the range is.
    let start = parse_day_from(&call.args, "start_date", &call.clock, end)
        .ok()
        .flatten();
    let is_default =
        call.args.text("end_date").is_none() && start.is_none_or(|(start, _)| start <= end);
    (is_default && end < call.clock.today()).then_some(end)
}
