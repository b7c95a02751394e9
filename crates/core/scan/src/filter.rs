//! Terraformer's notation for `--filter`.

use std::str::FromStr;

/// A filter whose type is still a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedFilter {
    pub ty: Option<String>,
    pub path: String,
    pub values: Option<Vec<String>>,
}

impl FromStr for NamedFilter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected TYPE=ID:ID or [Type=TYPE;]Name=ATTRIBUTE[;Value=VALUE:VALUE]";
        let (ty, path, values) = match text.strip_prefix("Type=").map(|rest| rest.split_once(';')) {
            None if !text.starts_with("Name=") => {
                let (ty, ids) = text.split_once('=').ok_or(EXPECTED)?;
                (Some(ty), "id", Some(ids))
            }
            typed => {
                let typed = typed.map(|parts| parts.ok_or(EXPECTED)).transpose()?;
                let rest = typed.map_or(text, |(_, rest)| rest).strip_prefix("Name=").ok_or(EXPECTED)?;
                let (path, values) = rest.split_once(';').map_or((rest, None), |(path, values)| (path, Some(values)));
                let values = values.map(|values| values.strip_prefix("Value=").ok_or(EXPECTED)).transpose()?;
                (typed.map(|(ty, _)| ty), path, values)
            }
        };
        let values = values.map(split_values).filter(|values| !values.is_empty());
        if path.is_empty() || (path == "id" && values.is_none()) {
            return Err(EXPECTED);
        }
        Ok(Self { ty: ty.filter(|ty| !ty.is_empty()).map(str::to_owned), path: path.to_owned(), values })
    }
}

/// At colons, but for those within single quotes.
fn split_values(text: &str) -> Vec<String> {
    let mut is_quoted = false;
    let ends_value = |character| {
        is_quoted ^= character == '\'';
        character == ':' && !is_quoted
    };
    text.split(ends_value).map(|value| value.replace('\'', "")).filter(|value| !value.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_syntaxes_of_a_filter_are_read() {
        let filter = |ty: Option<&str>, path: &str, values: Option<&[&str]>| NamedFilter {
            ty: ty.map(str::to_owned),
            path: path.into(),
            values: values.map(|values| values.iter().map(|value| (*value).to_owned()).collect()),
        };
        for (text, expected) in [
            ("vpc=a:b", filter(Some("vpc"), "id", Some(&["a", "b"]))),
            ("sns='arn:aws:x'::b", filter(Some("sns"), "id", Some(&["arn:aws:x", "b"]))),
            ("Name=tags.Team", filter(None, "tags.Team", None)),
            ("Name=tags.a;Value=b=c;d", filter(None, "tags.a", Some(&["b=c;d"]))),
            ("Type=sg;Name=vpc_id;Value=a:b", filter(Some("sg"), "vpc_id", Some(&["a", "b"]))),
            ("Type=sg;Name=tags.a", filter(Some("sg"), "tags.a", None)),
        ] {
            assert_eq!(text.parse(), Ok(expected), "{text}");
        }
        for text in ["", "vpc", "vpc=", "Type=sg", "Type=sg;Value=a", "Name=", "Name=a;b"] {
            assert!(text.parse::<NamedFilter>().is_err(), "{text}");
        }
    }
}
