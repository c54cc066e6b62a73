//! One value from a flag or a variable, and the one line that refuses it.

use clap::ValueEnum;

/// A setting that cannot be used. The message names it and says what it may be.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(pub String);

/// A value, with the name of the flag or variable that gave it.
pub struct Setting {
    name: &'static str,
    pub value: String,
}

impl Setting {
    pub fn new(flag: &'static str, value: Option<&str>, variable: &'static str) -> Option<Self> {
        value
            .and_then(filled)
            .map(|value| Self { name: flag, value })
            .or_else(|| Self::of_variable(variable))
    }

    /// The values of a flag that repeats, or else of its variable. Both may list several, with
    /// commas between.
    pub fn list(flag: &'static str, values: &[String], variable: &'static str) -> Vec<Self> {
        let split = |name, list: &str| {
            list.split(',')
                .filter_map(filled)
                .map(|value| Self { name, value })
                .collect()
        };
        let given: Vec<Self> = split(flag, &values.join(","));
        if given.is_empty() {
            split(variable, &self::variable(variable).unwrap_or_default())
        } else {
            given
        }
    }

    pub(super) fn of_variable(name: &'static str) -> Option<Self> {
        variable(name).map(|value| Self { name, value })
    }

    pub fn invalid(&self, expected: &str) -> SettingError {
        SettingError(format!(
            "{} is {:?}, but must be {expected}.",
            self.name, self.value
        ))
    }

    /// The choice that has this name, in any letter case.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, SettingError> {
        let chosen = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&self.value));
        chosen.map(|(_, choice)| *choice).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| *name));
            self.invalid(&format!("one of: {}", names.join(", ")))
        })
    }

    pub fn choice<T: ValueEnum>(&self) -> Result<T, SettingError> {
        T::from_str(&self.value, true).map_err(|_| {
            let values = T::value_variants().iter().filter_map(T::to_possible_value);
            let names: Vec<String> = values.map(|value| value.get_name().to_owned()).collect();
            self.invalid(&format!("one of: {}", names.join(", ")))
        })
    }
}

pub fn variable(name: &str) -> Option<String> {
    filled(&std::env::var_os(name)?.to_string_lossy())
}

/// Claude Desktop passes `${user_config.x}` as it stands when the user has left that field empty.
pub(super) fn filled(value: &str) -> Option<String> {
    let value = value.trim();
    let placeholder = value.starts_with("${user_config.") && value.ends_with('}');
    (!value.is_empty() && !placeholder).then(|| value.to_owned())
}

pub fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| {
        ["1", "true", "yes", "on"].contains(&value.to_ascii_lowercase().as_str())
    })
}

pub(super) fn number(
    name: &'static str,
    default: u32,
    range: std::ops::RangeInclusive<u32>,
) -> Result<u32, SettingError> {
    Setting::of_variable(name).map_or(Ok(default), |setting| {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        setting
            .value
            .parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| setting.invalid(&expected))
    })
}
