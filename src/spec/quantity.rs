//! Times and sizes, which a spec writes with their units, and dates.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::text::SIZE_UNITS;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Time(pub Duration);

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Size(pub u64);

/// A date and time of day, which runs take to be in UTC.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "String")]
pub struct Now(pub Timestamp);

impl TryFrom<toml::Value> for Now {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = value.as_str().unwrap_or_default().trim();
        let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
        let time = text.parse::<Timestamp>().ok().or_else(in_utc);
        time.filter(|time| (1971..=2200).contains(&TimeZone::UTC.to_datetime(*time).year()))
            .map(Now)
            .ok_or("`now` is a date and time from 1971 to 2200, such as \"2031-06-01 12:00\"")
    }
}

fn split(value: &toml::Value) -> Option<(f64, String)> {
    let text = value.as_str()?;
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    Some((number.trim().parse().ok()?, unit.trim().to_uppercase().replace("IB", "B")))
}

impl TryFrom<toml::Value> for Time {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let seconds = split(&value).and_then(|(number, unit)| match unit.as_str() {
            "MS" => Some(number / 1000.0),
            "S" => Some(number),
            "M" | "MIN" => Some(number * 60.0),
            _ => None,
        });
        let seconds = seconds.filter(|seconds| (0.001..=3600.0).contains(seconds));
        seconds
            .map(|seconds| Time(Duration::from_secs_f64(seconds)))
            .ok_or("a time is text with a unit, such as \"2s\" or \"500ms\", and at most an hour")
    }
}

impl TryFrom<toml::Value> for Size {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let bytes = split(&value).and_then(|(number, unit)| {
            SIZE_UNITS.iter().find(|known| known.0 == unit).map(|known| number * known.1 as f64)
        });
        let bytes = bytes.filter(|bytes| (1.0..1e13).contains(bytes));
        bytes
            .map(|bytes| Size(bytes as u64))
            .ok_or("a size is text with a unit, such as \"512MB\" or \"64KB\"")
    }
}
