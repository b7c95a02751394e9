//! The catalogue's two small languages: JMESPath queries, and templates with queries in braces.

mod functions;
mod tag_members;
mod values;

use std::collections::BTreeMap;

use jmespath::ast::Ast;
use jmespath::{Context, Rcvar};
use serde::Deserialize;
use serde_json::Value as Json;
use unclick_model::rules::{Piece, pieces};

pub use functions::RUNTIME;
pub use tag_members::TAG_MEMBERS;
pub use values::{as_list, from_json, tags, text, to_json, with};

/// A `JMESPath` expression.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Query {
    pub source: String,
    pub ast: Ast,
}

impl TryFrom<String> for Query {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        check_size(&source)?;
        Ok(Self { ast: jmespath::parse(&source).map_err(|error| error.to_string())?, source })
    }
}

/// The library recurses at each operator, and overflows at a huge index. The longest built-in query has about 60.
const MAX_OPERATORS: usize = 150;
const MAX_INDEX_DIGITS: usize = 6;

fn check_size(source: &str) -> Result<(), String> {
    if source.matches(['(', '[', '{', '.', '!', '&', '|', '*', '=', '<', '>']).count() > MAX_OPERATORS {
        return Err(format!("the query has more than the limit of {MAX_OPERATORS} operators and brackets"));
    }
    let is_of_index = |c: char| c.is_ascii_digit() || c.is_whitespace() || ['-', ':'].contains(&c);
    let indexes = source.split('[').skip(1).filter_map(|rest| rest.split(|c| !is_of_index(c)).next());
    if indexes
        .flat_map(|index| index.split(|c: char| !c.is_ascii_digit()))
        .any(|digits| digits.len() > MAX_INDEX_DIGITS)
    {
        return Err(format!("an index has more than the limit of {MAX_INDEX_DIGITS} digits"));
    }
    Ok(())
}

impl Query {
    /// What it gives for the subject.
    pub fn find(&self, subject: &Rcvar) -> Result<Rcvar, String> {
        jmespath::interpret(subject, &self.ast, &mut Context::new(&self.source, &RUNTIME))
            .map_err(|error| format!("`{}` failed: {}", self.source, error.reason))
    }

    /// Whether what it gives counts as true.
    pub fn holds(&self, subject: &Rcvar) -> Result<bool, String> {
        Ok(self.find(subject)?.is_truthy())
    }

    /// Among them are the names of all the members that it reads.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.source.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }

    /// The elements of the list that it finds, or the one other thing.
    pub fn find_all(&self, subject: &Rcvar) -> Result<Vec<Rcvar>, String> {
        Ok(as_list(&self.find(subject)?))
    }
}

/// A value whose strings may hold queries in braces. A string that is one query takes the type of what it finds.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Json")]
pub enum Template {
    Literal(Json),
    Query(Query),
    Joined(Vec<Template>),
    List(Vec<Template>),
    Map(BTreeMap<String, Template>),
}

impl TryFrom<Json> for Template {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        Ok(match json {
            Json::String(text) => {
                let part = |piece| match piece {
                    Piece::Text(text) => Ok(Self::Literal(text.into())),
                    Piece::Hole(source) => Query::try_from(source.to_owned()).map(Self::Query),
                };
                let mut parts = pieces(&text).into_iter().map(part).collect::<Result<Vec<_>, _>>()?;
                if parts.len() == 1 { parts.remove(0) } else { Self::Joined(parts) }
            }
            Json::Array(items) => Self::List(items.into_iter().map(Self::try_from).collect::<Result<_, _>>()?),
            Json::Object(members) => Self::Map(
                members.into_iter().map(|(key, item)| Ok((key, item.try_into()?))).collect::<Result<_, String>>()?,
            ),
            literal => Self::Literal(literal),
        })
    }
}

impl Template {
    /// Its value for the subject. A text of several parts fails if one of them is missing.
    pub fn fill(&self, subject: &Rcvar) -> Result<Json, String> {
        Ok(match self {
            Self::Literal(json) => json.clone(),
            Self::Query(query) => to_json(&query.find(subject)?),
            Self::Joined(parts) => {
                parts.iter().map(|part| part.fill_text(subject)).collect::<Result<String, _>>()?.into()
            }
            Self::List(items) => items.iter().map(|item| item.fill(subject)).collect::<Result<_, _>>()?,
            Self::Map(members) => members
                .iter()
                .map(|(key, item)| Ok((key.as_str(), item.fill(subject)?)))
                .collect::<Result<_, String>>()?,
        })
    }

    /// False only if none of its queries reads the member.
    pub(crate) fn may_read(&self, member: &str) -> bool {
        match self {
            Self::Literal(_) => false,
            Self::Query(query) => query.source.contains(['@', '*']) || query.words().any(|word| word == member),
            Self::Joined(parts) | Self::List(parts) => parts.iter().any(|part| part.may_read(member)),
            Self::Map(members) => members.values().any(|part| part.may_read(member)),
        }
    }

    /// Its text for the subject. It fails if that is missing.
    pub fn fill_text(&self, subject: &Rcvar) -> Result<String, String> {
        match (self.fill(subject)?, self) {
            (Json::String(text), _) => Ok(text),
            (Json::Null, Self::Query(query)) => Err(format!("the reply has no {}", query.source)),
            (other, _) => Ok(other.to_string()),
        }
    }
}

/// The text of each template by its name. It fails if one is missing.
pub fn fill_texts(templates: &BTreeMap<String, Template>, subject: &Rcvar) -> Result<BTreeMap<String, String>, String> {
    templates.iter().map(|(name, template)| Ok((name.clone(), template.fill_text(subject)?))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fill(template: Json, subject: Json) -> Result<Json, String> {
        Template::try_from(template)?.fill(&from_json(subject))
    }

    #[test]
    fn a_lone_query_keeps_its_type_and_text_joins() {
        let filled = fill(json!({"Ids": "{ids}", "Id": "{name}:{port}"}), json!({"ids": [1], "name": "a", "port": 80}));
        assert_eq!(filled.unwrap(), json!({"Ids": [1], "Id": "a:80"}));
    }

    #[test]
    fn a_missing_part_is_an_error_not_a_wrong_id() {
        assert_eq!(fill(json!("{a}/{b}"), json!({"a": "x"})).unwrap_err(), "the reply has no b");
    }

    #[test]
    fn a_query_that_would_crash_the_library_is_refused() {
        let refusal = |source: String| Query::try_from(source).unwrap_err();
        for part in ["[", "(", "!", "a.", "a||", "[]", "a|"] {
            assert!(refusal(part.repeat(5000) + "a").contains("limit of 150"), "{part}");
        }
        assert!(refusal("a[1::2147483647]".into()).contains("limit of 6 digits"));
        assert!(refusal("99999999999999999999".into()).contains("Parse error"));
        let deepest = Query::try_from("[".repeat(MAX_OPERATORS) + "a" + &"]".repeat(MAX_OPERATORS)).unwrap();
        assert!(deepest.holds(&from_json(json!({"a": 1}))).unwrap());
    }

    #[test]
    fn rules_overlap_if_one_request_fits_two() {
        let overlap = |one: [&str; 2], other: [&str; 2]| {
            let rules = [one, other].map(|[method, origin]| json!({"m": [method], "o": [origin]}));
            fill(json!("{overlap(@, ['m', 'o'])}"), json!(rules)).unwrap() == true
        };
        assert!(overlap(["GET", "https://a.example"], ["GET", "*"]));
        assert!(overlap(["GET", "https://*.example"], ["GET", "https://shop-*"]));
        assert!(!overlap(["GET", "https://*.example"], ["GET", "https://*.test"]));
        assert!(!overlap(["GET", "https://a.example"], ["GET", "https://b.example"]));
        assert!(!overlap(["PUT", "*"], ["GET", "*"]));
    }

    #[test]
    fn an_address_is_counted_from_either_end_of_its_range() {
        let at = |range: &str, at: i32| fill(json!("{address_at(r, n)}"), json!({"r": range, "n": at})).unwrap();
        assert_eq!([at("10.0.0.0/23", 1), at("10.0.0.0/23", -2)], ["10.0.0.1", "10.0.1.254"]);
        assert_eq!([at("fd00::/112", 0), at("fd00::/112", -1)], ["fd00::", "fd00::ffff"]);
        assert!([at("10.0.0.1/32", 1), at("10.0.0.0/31", -3), at("none", 0)].iter().all(Json::is_null));
    }

    #[test]
    fn wildcard_records_are_spelt_with_a_star() {
        assert_eq!(fill(json!("{dns_name(n)}"), json!({"n": "\\052.example.com."})).unwrap(), "*.example.com");
    }

    #[test]
    fn base64_is_told_from_text() {
        let texts = json!(["/wD+", "YQ==", "", "YQ=", "-----BEGIN KEY-----\n", null]);
        let told = fill(json!("{map(&is_base64(@), @)}"), texts).unwrap();
        assert_eq!(told, json!([true, true, false, false, false, false]));
    }

    #[test]
    fn tags_are_found_in_every_form() {
        let expected = [("k".to_owned(), "v".to_owned())];
        for item in [
            json!({"Tags": [{"Key": "k", "Value": "v"}]}),
            json!({"tags": {"k": "v"}}),
            json!({"tags": [{"key": "k", "value": "v"}]}),
        ] {
            assert_eq!(tags(&from_json(item)), expected);
        }
    }
}
