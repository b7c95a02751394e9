//! The syntax of the shared config files, as Python's `configparser` reads it for the AWS CLI. The SDKs are stricter.

use std::collections::BTreeMap;
use std::fmt::Write;

/// A value that goes on over several lines has a line break before each further one.
pub(super) type Keys = BTreeMap<String, String>;

/// The sections by their headers. Fails with the number of a line that is neither a header nor a key.
pub(super) fn parse(text: &str) -> Result<BTreeMap<String, Keys>, usize> {
    let mut sections: BTreeMap<String, Keys> = BTreeMap::new();
    let (mut header, mut last_key) = (None, None::<(String, usize)>);
    for (line, number) in text.lines().zip(1_usize..) {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        let keys = header.and_then(|header| sections.get_mut(header));
        if let Some((key, _)) = last_key.as_ref().filter(|(_, key_indent)| indent > *key_indent) {
            keys.ok_or(number)?.entry(key.clone()).or_default().extend(["\n", content]);
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            sections.entry(name.trim().to_owned()).or_default();
            (header, last_key) = (Some(name.trim()), None);
        } else {
            let (key, value) = content.split_once(['=', ':']).ok_or(number)?;
            let key = key.trim_end().to_lowercase();
            keys.ok_or(number)?.insert(key.clone(), value.trim_start().to_owned());
            last_key = Some((key, indent));
        }
    }
    let shared = sections.remove("DEFAULT").unwrap_or_default();
    for keys in sections.values_mut() {
        *keys = shared.clone().into_iter().chain(std::mem::take(keys)).collect();
    }
    Ok(sections)
}

/// In the syntax that every SDK reads.
pub(super) fn write<'a>(sections: impl IntoIterator<Item = (String, &'a Keys)>) -> String {
    let mut text = String::new();
    for (header, keys) in sections {
        let _ = writeln!(text, "[{header}]");
        for (key, value) in keys {
            let _ = writeln!(text, "{key} = {}", value.replace('\n', "\n  "));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &str) -> String {
        write(parse(text).unwrap().iter().map(|(header, keys)| (header.clone(), keys)))
    }

    #[test]
    fn keys_may_be_indented_in_capitals_or_end_in_a_colon() {
        let text = "  [a] # mine\r\n\tRegion: x\r\n\r\n\t; no\r\n\turl=http://h:1\r\n[b]\r\n";
        assert_eq!(plain(text), "[a]\nregion = x\nurl = http://h:1\n[b]\n");
    }

    #[test]
    fn a_line_that_is_indented_further_belongs_to_the_key_above() {
        assert_eq!(plain("[a]\n  s3 =\n    style = path\n  region = x"), "[a]\nregion = x\ns3 = \n  style = path\n");
    }

    #[test]
    fn the_section_in_capitals_gives_defaults_to_all() {
        assert_eq!(plain("[DEFAULT]\nk = 1\n[a]\n[b]\nk = 2"), "[a]\nk = 1\n[b]\nk = 2\n");
    }

    #[test]
    fn a_stray_line_is_named_by_its_number() {
        assert_eq!([parse("k = v"), parse("[a]\n\nword"), parse("[a")], [Err(1), Err(3), Err(1)]);
    }
}
