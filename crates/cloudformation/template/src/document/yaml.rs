//! Reads a YAML template, with its short-form functions, aliases and merge keys.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, StructureStyle, Tag};
use unclick_cloudformation::long_name;
use unclick_model::Number;

use super::{Entry, Error, Item, Kind, MAX_DEPTH, MAX_REPEATED_BYTES};

pub(super) fn parse(source: &str) -> Result<Item, Error> {
    let mut reader = Reader { source, parser: Parser::new_from_str(source), anchors: HashMap::new(), repeated: 0 };
    let mut root = None;
    while let Some((event, span)) = reader.next()? {
        if !event.is_node() {
            continue;
        }
        let item = reader.item(event, &span, 0)?;
        if !matches!(item.kind, Kind::Null) && root.replace(item).is_some() {
            return Err(Error::at(source, bytes(&span).start, "a template is one YAML document, and this is a second"));
        }
    }
    root.ok_or(Error::NoTemplate)
}

/// Where the comments stand, each from its `#` on.
pub(super) fn comments(source: &str) -> Vec<Range<usize>> {
    let events = Parser::new_from_str(source).map_while(Result::ok);
    events.filter(|(event, _)| matches!(event, Event::Comment { .. })).map(|(_, span)| bytes(&span)).collect()
}

struct Reader<'s> {
    source: &'s str,
    parser: Parser<'s, StrInput<'s>>,
    anchors: HashMap<usize, Item>,
    repeated: usize,
}

fn bytes(span: &Span) -> Range<usize> {
    span.byte_range().unwrap_or_default()
}

impl<'s> Reader<'s> {
    fn next(&mut self) -> Result<Option<(Event<'s>, Span)>, Error> {
        let event = self.parser.find(|event| !matches!(event, Ok((Event::Comment { .. }, _)))).transpose();
        event.map_err(|error| Error::at(self.source, error.marker().byte_offset().unwrap_or_default(), error.info()))
    }

    fn item(&mut self, event: Event<'s>, span: &Span, depth: usize) -> Result<Item, Error> {
        let range = bytes(span);
        let (anchor, tag) = (event.anchor_id(), event.tag().cloned());
        // A short form counts as the map that it stands for.
        let (outer, depth) = (depth, depth + usize::from(function(tag.as_ref()).is_some()));
        if depth > MAX_DEPTH {
            return Err(Error::too_deep(self.source, range.start));
        }
        let item = match event {
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, range, depth),
            Event::Scalar { value, style, .. } if matches!(style, ScalarStyle::Plain { .. }) && tag.is_none() => {
                Item::new(range, plain(&value))
            }
            // The parser gives an empty value as a tilde that is not in the text.
            Event::Scalar { style: ScalarStyle::Plain { .. }, .. } if range.is_empty() => {
                Item::new(range, Kind::Text(String::new()))
            }
            Event::Scalar { value, .. } => Item::new(range, Kind::Text(value.into_owned())),
            Event::SequenceStart { style, .. } => {
                let (items, span) = self.children(range.start, style, depth)?;
                Item { span, kind: Kind::List(items), is_flow: style == StructureStyle::Flow }
            }
            Event::MappingStart { style, .. } => {
                let (items, span) = self.children(range.start, style, depth)?;
                Item::map(span, self.entries(items)?, style == StructureStyle::Flow)
            }
            _ => Item::new(range, Kind::Null),
        };
        let item = with_tag(item, tag.as_ref(), span.tag_start().and_then(|start| start.byte_offset()));
        if let Some(anchor) = anchor.filter(|anchor| *anchor > 0) {
            self.charge(&item, item.span.start, outer)?;
            self.anchors.insert(anchor, item.clone());
        }
        Ok(item)
    }

    fn children(
        &mut self,
        start: usize,
        style: StructureStyle,
        depth: usize,
    ) -> Result<(Vec<Item>, Range<usize>), Error> {
        let (mut items, mut end) = (Vec::new(), start);
        while let Some((event, span)) = self.next()? {
            if !event.is_node() {
                end = if style == StructureStyle::Flow { bytes(&span).end } else { end };
                break;
            }
            let item = self.item(event, &span, depth + 1)?;
            // An empty value is placed at whatever follows it.
            end = if item.span.is_empty() { end } else { item.span.end };
            items.push(item);
        }
        Ok((items, start..end))
    }

    fn entries(&self, items: Vec<Item>) -> Result<Vec<Entry>, Error> {
        let (mut entries, mut merged, mut items) = (Vec::new(), Vec::new(), items.into_iter());
        while let (Some(key), Some(value)) = (items.next(), items.next()) {
            let name = match &key.kind {
                Kind::Text(text) => text.clone(),
                Kind::List(_) | Kind::Map(_) => {
                    return Err(Error::at(self.source, key.span.start, "a key must be text"));
                }
                _ => self.source[key.span.clone()].to_owned(),
            };
            // In quotes it is a key like any other.
            if &self.source[key.span.clone()] == "<<" {
                merged.extend(value.as_list().iter().flat_map(Item::entries).cloned());
            } else {
                entries.push(Entry { key: name, key_span: key.span, value });
            }
        }
        let mut seen: HashSet<String> =
            entries.iter().filter(|_| !merged.is_empty()).map(|entry| entry.key.clone()).collect();
        merged.retain(|entry| seen.insert(entry.key.clone()));
        merged.extend(entries);
        Ok(merged)
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>, depth: usize) -> Result<Item, Error> {
        let item = self.anchors.get(&anchor).cloned();
        let item = item.ok_or_else(|| Error::at(self.source, span.start, "an alias stands within its own anchor"))?;
        self.charge(&item, span.start, depth)?;
        Ok(Item { span, ..item })
    }

    /// Counts a copy against the limits.
    fn charge(&mut self, item: &Item, at: usize, depth: usize) -> Result<(), Error> {
        self.repeated +=
            1 + item.text().map_or(0, str::len) + item.entries().iter().map(|entry| entry.key.len()).sum::<usize>();
        if self.repeated > MAX_REPEATED_BYTES {
            let reason = format!("its aliases expand past the limit of {} MB", MAX_REPEATED_BYTES / 1_000_000);
            return Err(Error::at(self.source, at, reason));
        }
        match &item.kind {
            _ if depth > MAX_DEPTH => Err(Error::too_deep(self.source, at)),
            Kind::List(items) => items.iter().try_for_each(|inner| self.charge(inner, at, depth + 1)),
            _ => item.entries().iter().try_for_each(|entry| self.charge(&entry.value, at, depth + 1)),
        }
    }
}

/// A number that would be written differently, such as an account id with a leading zero, stays text.
fn plain(text: &str) -> Kind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        _ => Number::parse(text)
            .filter(|number| number.to_string() == text)
            .map_or_else(|| Kind::Text(text.to_owned()), Kind::Number),
    }
}

fn function(tag: Option<&Tag>) -> Option<&str> {
    tag.filter(|tag| tag.handle() == "!").map(Tag::suffix)
}

fn with_tag(value: Item, tag: Option<&Tag>, start: Option<usize>) -> Item {
    let Some(name) = function(tag) else { return value };
    let start = start.unwrap_or(value.span.start);
    let key_span = start..start + 1 + name.len();
    let span = start..if value.span.is_empty() { key_span.end } else { value.span.end };
    Item::new(span, Kind::Map(vec![Entry { key: long_name(name), key_span, value }]))
}
