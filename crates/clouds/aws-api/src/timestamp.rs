//! Timestamps, which callers see as RFC 3339 text whatever their form on the wire.

use aws_smithy_types::DateTime;
use aws_smithy_types::date_time::Format;
use serde_json::Value;

use crate::table::TimestampFormat;

/// Reads any form, since services do not always send the one that their model declares.
pub(crate) fn parse(text: &str) -> Option<DateTime> {
    let text = text.trim();
    if let Ok(seconds) = text.parse::<f64>() {
        return from_seconds(seconds);
    }
    let iso = |text: &str| DateTime::from_str(text, Format::DateTimeWithOffset).ok();
    let with_t = text.replacen(' ', "T", 1);
    let offset_with_colon = || {
        let (hours, minutes) = with_t.split_at_checked(with_t.len().checked_sub(2)?)?;
        iso(&format!("{hours}:{minutes}"))
    };
    iso(&with_t)
        .or_else(|| DateTime::from_str(text, Format::HttpDate).ok())
        .or_else(|| iso(&format!("{with_t}Z")))
        .or_else(offset_with_colon)
}

/// RFC 3339 in UTC, or the text unchanged if it is no time that we can read.
pub(crate) fn normalise(text: &str) -> String {
    parse(text).and_then(|time| time.fmt(Format::DateTime).ok()).unwrap_or_else(|| text.to_owned())
}

pub(crate) fn format(text: &str, format: TimestampFormat) -> Option<Value> {
    let time = parse(text)?;
    match format {
        TimestampFormat::Iso8601 => time.fmt(Format::DateTime).ok().map(Value::from),
        TimestampFormat::Rfc822 => time.fmt(Format::HttpDate).ok().map(Value::from),
        TimestampFormat::UnixTimestamp if time.has_subsec_nanos() => Some(time.as_secs_f64().into()),
        TimestampFormat::UnixTimestamp => Some(time.secs().into()),
    }
}

/// Rounds to microseconds: the digits beyond them are only the float's error.
fn from_seconds(seconds: f64) -> Option<DateTime> {
    DateTime::from_str(&format!("{seconds:.6}"), Format::EpochSeconds).ok()
}
