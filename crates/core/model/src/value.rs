//! Values as a Terraform provider sends and receives them.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

/// A value without its type: the schema says whether a list is a set, and whether a map is an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(from = "serde_json::Value")]
pub enum Value {
    #[default]
    Null,
    /// Known only after an apply.
    Unknown,
    Bool(bool),
    Number(Number),
    String(String),
    /// A string that is not UTF-8, such as compressed user data.
    Bytes(Vec<u8>),
    /// A list, a tuple, or a set with its elements sorted.
    List(Vec<Value>),
    /// A map or an object.
    Map(BTreeMap<String, Value>),
}

impl Value {
    /// The member `key` of a map; null if there is none.
    pub fn get(&self, key: &str) -> &Self {
        match self {
            Self::Map(members) => members.get(key).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is null, as opposed to empty or unknown.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Null, or a string or collection with nothing in it.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(members) => members.is_empty(),
            _ => false,
        }
    }

    /// Empty, `false` or `0`: what SDKv2 does not tell from an unset argument.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Bool(flag) => !flag,
            Self::Number(number) => *number == Number::from(0),
            _ => self.is_empty(),
        }
    }

    /// The value as JSON. What JSON cannot hold is lost: an unknown becomes null, and stray bytes U+FFFD.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Null | Self::Unknown => serde_json::Value::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => number.to_json().into(),
            Self::String(text) => text.as_str().into(),
            Self::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(members) => members.iter().map(|(key, item)| (key.as_str(), item.to_json())).collect(),
        }
    }

    /// The text that Terraform's `jsonencode` makes of the value: compact, keys sorted, HTML escaped.
    pub fn json_encode(&self) -> String {
        // These signs can stand only within a string.
        let escape = |json: String, sign: char| json.replace(sign, &format!("\\u{:04x}", u32::from(sign)));
        ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(self.compact_json(), escape)
    }

    /// Unlike `serde_json`, it never gives a number an exponent.
    fn compact_json(&self) -> String {
        let member = |(key, item): (&String, &Self)| format!("{}:{}", serde_json::json!(key), item.compact_json());
        match self {
            Self::Number(number) => number.to_string(),
            Self::List(items) => format!("[{}]", items.iter().map(Self::compact_json).collect::<Vec<_>>().join(",")),
            Self::Map(members) => format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(",")),
            _ => self.to_json().to_string(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(flag),
            Json::Number(number) => Self::Number(number.into()),
            Json::String(text) => Self::String(text),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Json::Object(members) => Self::Map(members.into_iter().map(|(key, item)| (key, item.into())).collect()),
        }
    }
}

/// A finite number. A whole one that fits 64 bits is always held as an integer, so `1.0` equals `1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(serde_json::Number);

impl Number {
    /// Reads a decimal such as `-12` or `0.25`.
    pub fn parse(text: &str) -> Option<Self> {
        text.parse::<serde_json::Number>().ok().map(Self::from)
    }

    /// Converts a float, unless it is infinite or NaN.
    pub fn from_f64(number: f64) -> Option<Self> {
        serde_json::Number::from_f64(number).map(Self::from)
    }

    /// The number as an integer, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.0.as_i64()
    }

    /// The same number as `serde_json` holds it.
    pub fn to_json(&self) -> serde_json::Number {
        self.0.clone()
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Self(number.into())
    }
}

impl From<serde_json::Number> for Number {
    fn from(number: serde_json::Number) -> Self {
        let digits = number.as_f64().filter(|_| number.is_f64()).map(|float| float.to_string());
        let whole = digits.and_then(|digits| serde_json::Number::from_i128(digits.parse().ok()?));
        Self(whole.unwrap_or(number))
    }
}

/// Plain decimal notation, never an exponent.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_f64() {
            Some(float) if self.0.is_f64() => float.fmt(out),
            _ => self.0.fmt(out),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let roughly = |number: &Self| number.0.as_f64().unwrap_or_default();
        roughly(self).total_cmp(&roughly(other)).then_with(|| self.0.as_i128().cmp(&other.0.as_i128()))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_encoded_as_terraform_does() {
        let value = Value::from(serde_json::json!({"b": [1.0, 1e-7, null], "a": "<é>&\n"}));
        assert_eq!(value.json_encode(), r#"{"a":"\u003cé\u003e\u0026\n","b":[1,0.0000001,null]}"#);
    }

    #[test]
    fn numbers_compare_by_value() {
        let number = |text| Number::parse(text).unwrap();
        assert_eq!(number("1.0"), number("1"));
        assert_eq!(number("-0.0"), number("0"));
        assert_eq!(number("1e19"), number("10000000000000000000"));
        assert!(number("80") < number("443"));
        assert!(number("9007199254740992") < number("9007199254740993"));
        assert_eq!(number("1e-7").to_string(), "0.0000001");
    }
}
