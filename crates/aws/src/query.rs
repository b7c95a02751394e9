//! The catalogue's two small languages: JMESPath queries, and templates with queries in braces.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jmespath::ast::Ast;
use jmespath::functions::{ArgumentType, CustomFunction, Signature};
use jmespath::{Context, Rcvar, Runtime, Variable};
use serde::Deserialize;
use serde_json::Value as Json;
use unclick_distill::decode_base64;
use unclick_model::glob_matches;
use unclick_model::rules::{Piece, pieces};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Query {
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
    pub fn find(&self, subject: &Rcvar) -> Result<Rcvar, String> {
        jmespath::interpret(subject, &self.ast, &mut Context::new(&self.source, &RUNTIME))
            .map_err(|error| format!("`{}` failed: {}", self.source, error.reason))
    }

    pub fn holds(&self, subject: &Rcvar) -> Result<bool, String> {
        Ok(self.find(subject)?.is_truthy())
    }

    /// Among them are the names of all the members that it reads.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.source.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }

    /// The elements of the list that it finds, or the one other thing.
    pub fn find_all(&self, subject: &Rcvar) -> Result<Vec<Rcvar>, String> {
        Ok(spread(&self.find(subject)?))
    }
}

pub(crate) fn spread(found: &Rcvar) -> Vec<Rcvar> {
    match found.as_ref() {
        Variable::Null => Vec::new(),
        Variable::Array(items) => items.iter().filter(|item| !item.is_null()).cloned().collect(),
        _ => vec![found.clone()],
    }
}

/// A value whose strings may hold queries in braces. A string that is one query takes the type of what it finds.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Json")]
pub(crate) enum Template {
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

    pub fn fill_text(&self, subject: &Rcvar) -> Result<String, String> {
        match (self.fill(subject)?, self) {
            (Json::String(text), _) => Ok(text),
            (Json::Null, Self::Query(query)) => Err(format!("the reply has no {}", query.source)),
            (other, _) => Ok(other.to_string()),
        }
    }
}

pub(crate) fn to_json(found: &Rcvar) -> Json {
    serde_json::to_value(found).unwrap_or_default()
}

pub(crate) fn from_json(json: Json) -> Rcvar {
    Rcvar::new(Variable::try_from(json).unwrap_or(Variable::Null))
}

pub(crate) fn text(text: &str) -> Rcvar {
    Rcvar::new(Variable::String(text.to_owned()))
}

/// The object with more members. Something that is no object becomes its member `_value`.
pub(crate) fn with<'a>(subject: &Rcvar, more: impl IntoIterator<Item = (&'a str, Rcvar)>) -> Rcvar {
    let mut members = subject.as_object().cloned().unwrap_or_else(|| [("_value".to_owned(), subject.clone())].into());
    members.extend(more.into_iter().map(|(name, value)| (name.to_owned(), value)));
    Rcvar::new(Variable::Object(members))
}

pub(crate) const TAG_MEMBERS: [&str; 4] = ["Tags", "tags", "TagList", "TagSet"];

/// An item's tags, in whichever of its forms the service gives them.
pub(crate) fn tags(item: &Rcvar) -> Vec<(String, String)> {
    let members = TAG_MEMBERS.map(|name| item.get_field(name));
    let either = |tag: &Rcvar, names: [&str; 3]| names.iter().find_map(|name| tag.get_field(name).as_string().cloned());
    let pairs = |tags: &Rcvar| -> Vec<(String, Option<String>)> {
        match tags.as_object() {
            Some(map) => map.iter().map(|(key, value)| (key.clone(), value.as_string().cloned())).collect(),
            None => spread(tags)
                .iter()
                .filter_map(|tag| {
                    Some((either(tag, ["Key", "key", "TagKey"])?, either(tag, ["Value", "value", "TagValue"])))
                })
                .collect(),
        }
    };
    members.iter().flat_map(pairs).map(|(key, value)| (key, value.unwrap_or_default())).collect()
}

type Extension = fn(&[Rcvar]) -> Variable;

/// Functions beyond JMESPath's own, with their number of arguments. Each takes null without complaint.
const EXTENSIONS: [(&str, usize, Extension); 12] = [
    ("like", 2, |args| {
        let globs = spread(&args[1]);
        let matches =
            |text: &String| globs.iter().filter_map(|glob| glob.as_string()).any(|glob| glob_matches(glob, text));
        Variable::Bool(spread(&args[0]).iter().filter_map(|item| item.as_string()).any(matches))
    }),
    ("has", 2, |args| {
        let is_member = |key: &Rcvar| key.as_string().is_some_and(|key| !args[0].get_field(key).is_null());
        Variable::Bool(spread(&args[1]).iter().any(is_member))
    }),
    // A filter cannot see outside its element, so it cannot compare with a neighbour of the list.
    ("pick", 3, |args| {
        let is_it = |item: &Rcvar| args[1].as_string().is_some_and(|member| item.get_field(member) == args[2]);
        spread(&args[0]).into_iter().find(is_it).map_or(Variable::Null, |item| item.as_ref().clone())
    }),
    // Whether a set of `family:revision` holds a later revision of the same family.
    ("is_superseded", 2, |args| {
        let parts = |name: &str| {
            name.rsplit_once(':')
                .and_then(|(family, revision)| Some((family.to_owned(), revision.parse::<u64>().ok()?)))
        };
        let (Some(all), Some((family, own))) = (args[0].as_object(), args[1].as_string().and_then(|name| parts(name)))
        else {
            return Variable::Bool(false);
        };
        // Backwards, the later ones come soonest.
        let mut kin = all.range(format!("{family}:")..format!("{family};")).rev().filter_map(|(name, _)| parts(name));
        Variable::Bool(kin.any(|(_, revision)| revision > own))
    }),
    // A list of pairs as a map, given the names of the two members.
    ("entries", 3, |args| {
        let member = |item: &Rcvar, name: &Rcvar| Some(item.get_field(name.as_string()?)).filter(|own| !own.is_null());
        let entry = |item: &Rcvar| Some((member(item, &args[1])?.as_string()?.clone(), member(item, &args[2])?));
        Variable::Object(spread(&args[0]).iter().filter_map(entry).collect())
    }),
    // The reverse, with the members `Key` and `Value`.
    ("pairs", 1, |args| {
        let pair = |(key, value): (&String, &Rcvar)| {
            Rcvar::new(Variable::Object([("Key".to_owned(), text(key)), ("Value".to_owned(), value.clone())].into()))
        };
        Variable::Array(args[0].as_object().into_iter().flatten().map(pair).collect())
    }),
    // A copy of each item for each element of one of its lists, which takes that list's place.
    ("unwind", 2, |args| {
        let name = args[1].as_string().map_or("", String::as_str);
        let copies = |item: Rcvar| spread(&item.get_field(name)).into_iter().map(move |own| with(&item, [(name, own)]));
        Variable::Array(spread(&args[0]).into_iter().flat_map(copies).collect())
    }),
    ("split", 2, |args| match (args[0].as_string(), args[1].as_string()) {
        (Some(whole), Some(separator)) => Variable::Array(whole.split(separator.as_str()).map(text).collect()),
        _ => Variable::Null,
    }),
    ("json", 1, |args| args[0].as_string().and_then(|text| Variable::from_json(text).ok()).unwrap_or(Variable::Null)),
    ("decoded", 1, |args| {
        args[0].as_string().and_then(|text| decode_base64(text)).map_or(Variable::Null, Variable::String)
    }),
    ("trim", 1, |args| args[0].as_string().map_or(Variable::Null, |text| Variable::String(text.trim().to_owned()))),
    // Route 53 ends a name with a dot, and spells the wildcard in octal.
    ("dns_name", 1, |args| {
        args[0]
            .as_string()
            .map_or(Variable::Null, |name| Variable::String(name.trim_end_matches('.').replace("\\052", "*")))
    }),
];

pub(crate) static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut runtime = Runtime::new();
    runtime.register_builtin_functions();
    for (name, arity, extension) in EXTENSIONS {
        let signature = Signature::new(vec![ArgumentType::Any; arity], None);
        let function = CustomFunction::new(signature, Box::new(move |args, _| Ok(Rcvar::new(extension(args)))));
        runtime.register_function(name, Box::new(function));
    }
    runtime
});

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
    fn wildcard_records_are_spelt_with_a_star() {
        assert_eq!(fill(json!("{dns_name(n)}"), json!({"n": "\\052.example.com."})).unwrap(), "*.example.com");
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
