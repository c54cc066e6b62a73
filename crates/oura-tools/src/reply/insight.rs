//! The reply of a tool that answers a question. Its JSON, its table and its CSV all follow from
//! these types.

use std::ops::ControlFlow;

use jiff::civil::Date;
use oura_study::Caveat;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Block, DateRange, Named, SourceDays, fields_of};

#[derive(Debug, Serialize)]
pub struct Insight {
    pub tool: &'static str,
    /// What was really asked, after defaults.
    pub args: Map<String, Value>,
    pub source: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceDays>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<DateRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    pub summary: String,
    /// The fields of the tool's own struct.
    #[serde(flatten)]
    pub figures: Map<String, Value>,
    #[serde(flatten)]
    pub body: Body,
    pub notes: Vec<String>,
    /// All that apply, whether or not there was room to tell them.
    #[serde(skip)]
    pub caveats: Vec<Caveat>,
    /// The figures as a person reads them. Without any, a terminal lists the fields.
    #[serde(skip)]
    pub blocks: Vec<Block>,
    /// The notes, less any on a notation that a terminal does not use.
    #[serde(skip)]
    pub notes_in_terminal: Vec<String>,
    /// The file that `call --out` writes, in iCalendar's format.
    #[serde(skip)]
    pub calendar: Option<String>,
}

impl Insight {
    /// For an argument whose meaning is known only from the study.
    pub fn with_arg(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.args.insert(name.to_owned(), value.into());
        self
    }
    pub fn showing(self, blocks: Vec<Block>) -> Self {
        Self { blocks, ..self }
    }
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Body {
    Findings(Findings),
    Table(Table),
    Figures(Records),
}

/// For a reply that is all figures: those that are the rows of its CSV.
#[derive(Debug, Serialize)]
pub struct Records {
    #[serde(skip)]
    pub rows: Vec<Map<String, Value>>,
}

#[derive(Debug, Serialize)]
pub struct Findings {
    /// How many were judged together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tested: Option<usize>,
    pub findings: Vec<Finding>,
    /// Whether the reply's figures are much of the answer, so that CSV repeats them on every row.
    #[serde(skip)]
    pub repeats_figures: bool,
    /// For findings that are broken down: the parts, which are the rows of CSV in their place.
    #[serde(skip)]
    pub parts: Vec<Map<String, Value>>,
}

impl Body {
    pub fn findings(tested: usize, findings: Vec<Finding>) -> Self {
        Self::broken_down(tested, findings, Vec::new())
    }

    pub fn broken_down(
        tested: usize,
        findings: Vec<Finding>,
        parts: Vec<Map<String, Value>>,
    ) -> Self {
        Self::Findings(Findings {
            tested: Some(tested),
            findings,
            repeats_figures: false,
            parts,
        })
    }

    pub fn records(records: &[impl Serialize]) -> Self {
        Self::Figures(Records {
            rows: records.iter().map(fields_of).collect(),
        })
    }
}

/// One estimate with its verdict, or the reason why there is none.
#[derive(Debug, Default, Serialize)]
pub struct Finding {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factor: Option<String>,
    pub metric: &'static str,
    pub unit: &'static str,
    pub estimate: Value,
    pub interval: Option<[Value; 2]>,
    pub verdict: &'static str,
    /// Whether only the allowance for several tests holds it back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub borderline: bool,
    pub n: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detectable: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_nights_needed: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What the estimate is given for, such as "30 days".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per: Option<String>,
    /// The fields of the tool's own `Details`.
    #[serde(flatten)]
    pub details: Map<String, Value>,
    #[serde(skip)]
    pub in_terminal: InTerminal,
    /// Its verdict or its grade, in a few words for a terminal.
    #[serde(skip)]
    pub sureness: String,
    /// Whether it is a difference between times of day, which a terminal gives in minutes.
    #[serde(skip)]
    pub is_of_clock: bool,
}

/// A second estimate within a finding, in the same unit.
#[derive(Debug, Serialize)]
pub struct Estimate {
    pub estimate: Value,
    pub interval: Option<[Value; 2]>,
    pub verdict: &'static str,
}

/// Those of a finding's details that a terminal has room for.
#[derive(Debug, Default)]
pub struct InTerminal {
    /// Each with its heading.
    pub cells: Vec<(&'static str, Value)>,
    /// Lines under the table, each with its subject.
    pub remarks: Vec<(&'static str, String)>,
}

impl InTerminal {
    pub fn cells(cells: impl IntoIterator<Item = (&'static str, Value)>) -> Self {
        Self {
            cells: cells.into_iter().collect(),
            remarks: Vec::new(),
        }
    }
}

impl Finding {
    /// `details` is what a tool adds to each of its findings. JSON and CSV have all of it.
    pub fn with(self, details: &impl Serialize, in_terminal: InTerminal) -> Self {
        Self {
            details: fields_of(details),
            in_terminal,
            ..self
        }
    }

    /// For a reply that has no room for that one of them.
    pub fn without(mut self, detail: &str) -> Self {
        self.details.shift_remove(detail);
        self
    }

    /// Adds more of them.
    pub fn add(&mut self, details: &impl Serialize) {
        self.details.extend(fields_of(details));
    }
}

/// Takes the first rows of a table that is too long to hold: its columns, some rows, and how many
/// came before them. It breaks if it wants no more.
pub type RowSink = fn(&[String], &[Vec<Value>], usize) -> Result<ControlFlow<()>, String>;

#[derive(Debug, Default, Serialize)]
pub struct Table {
    /// Of each metric, over the whole range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Named<Stats>>,
    /// Those that a query read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables: Option<Vec<&'static str>>,
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_start_date: Option<Date>,
    /// Two may have one name.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// How many rows went to the call's sink before these.
    #[serde(skip)]
    pub streamed: usize,
    /// For rows of means: the days behind each cell but the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<Vec<Vec<usize>>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Stats {
    pub unit: &'static str,
    pub count: usize,
    pub mean: Value,
    pub sd: Value,
    pub min: Value,
    pub max: Value,
    /// For what adds up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sum: Option<Value>,
}
