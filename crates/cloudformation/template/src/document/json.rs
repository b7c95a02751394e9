//! Reads a JSON template.

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use unclick_model::Number;

use super::{Entry, Error, Item, Kind, MAX_DEPTH};

pub(super) fn parse(source: &str) -> Result<Item, Error> {
    let strict = ParseOptions {
        allow_comments: false,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let parsed = parse_to_ast(source, &CollectOptions::default(), &strict)
        .map_err(|error| Error::at(source, error.range().start, error.kind().to_string()))?;
    item(parsed.value.ok_or(Error::NoTemplate)?, source, 0)
}

fn item(value: Value, source: &str, depth: usize) -> Result<Item, Error> {
    let span = value.start()..value.end();
    if depth > MAX_DEPTH {
        return Err(Error::too_deep(source, span.start));
    }
    let kind = match value {
        Value::NullKeyword(_) => Kind::Null,
        Value::BooleanLit(flag) => Kind::Bool(flag.value),
        Value::NumberLit(number) => {
            Number::parse(number.value).map_or_else(|| Kind::Text(number.value.into()), Kind::Number)
        }
        Value::StringLit(text) => Kind::Text(text.value.into_owned()),
        Value::Array(list) => Kind::List(
            list.elements.into_iter().map(|element| item(element, source, depth + 1)).collect::<Result<_, _>>()?,
        ),
        Value::Object(object) => {
            let entry = |ObjectProp { name, value, .. }| {
                Ok(Entry {
                    key_span: name.start()..name.end(),
                    key: name.into_string(),
                    value: item(value, source, depth + 1)?,
                })
            };
            return Ok(Item::map(span, object.properties.into_iter().map(entry).collect::<Result<_, Error>>()?, true));
        }
    };
    Ok(Item { span, kind, is_flow: true })
}
