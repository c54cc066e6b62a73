//! Oura's OAuth scopes, and the spellings in which they come back.

/// Every scope that sign-in asks for.
pub const SCOPES: [&str; 11] = [
    "email",
    "personal",
    "daily",
    "heartrate",
    "workout",
    "tag",
    "session",
    "spo2",
    "stress",
    "heart_health",
    "ring_configuration",
];

/// The scopes that a wearer granted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scopes(Vec<String>);

impl Scopes {
    /// Nothing, for an empty list: Oura does not always say, and unknown is not the same as none.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let names: Vec<String> = text
            .split([' ', ','])
            .filter(|name| !name.is_empty())
            .map(plain_name)
            .collect();
        (!names.is_empty()).then_some(Self(names))
    }

    pub fn granted(&self) -> &[String] {
        &self.0
    }

    pub fn missing(&self) -> Vec<&'static str> {
        SCOPES
            .into_iter()
            .filter(|scope| !self.0.iter().any(|granted| granted == scope))
            .collect()
    }
}

pub(crate) fn plain_name(scope: &str) -> String {
    match scope.trim_start_matches("extapi:") {
        "spo2Daily" => "spo2".to_owned(),
        name => name.to_owned(),
    }
}
