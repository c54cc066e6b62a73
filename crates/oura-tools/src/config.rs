//! Which tools a process offers, and how it runs them.

use jiff::tz::TimeZone;
use oura_source::SourceConfig;

pub struct ToolboxConfig {
    pub source: SourceConfig,
    /// Nothing for the machine's, which is looked up at each call because a laptop travels.
    pub zone: Option<TimeZone>,
    /// At least one.
    pub toolsets: Vec<Toolset>,
    pub reply_tokens: usize,
}

impl ToolboxConfig {
    /// With the default tools, and replies of the usual size.
    pub fn of(source: SourceConfig) -> Self {
        Self {
            source,
            zone: None,
            toolsets: Toolset::DEFAULT.into(),
            reply_tokens: crate::reply::DEFAULT_TOKENS,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolset {
    /// Answers with their uncertainty
    Insights,
    /// Oura's own documents, and the sign-in's status
    Data,
    /// Logging from the chat
    Log,
}

impl Toolset {
    pub const ALL: [Self; 3] = [Self::Insights, Self::Data, Self::Log];
    /// Those that only read.
    pub const DEFAULT: [Self; 2] = [Self::Insights, Self::Data];

    pub fn name(self) -> &'static str {
        match self {
            Self::Insights => "insights",
            Self::Data => "data",
            Self::Log => "log",
        }
    }
}
