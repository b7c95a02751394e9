//! Blocks as JSON objects.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::structure::{Block, BlockLabel, Body, Structure};
use unclick_model::{Schema, Stored};

use super::objects::{self, DYNAMIC, kind_of};
use super::values::{Json, Members, Source, StringMode};

/// Terraform skips this member of a block, though not of a value.
const COMMENT: &str = "//";

/// The kind of a body, as far as that decides how its arguments are read.
#[derive(Clone, Copy)]
pub(super) enum Place {
    File,
    /// A `terraform` block, or a file of values.
    Constants,
    Resource,
    Lifecycle,
    Dynamic,
    Variable,
    Output,
    Module,
    Provider,
    /// An `import`, `moved` or `removed` block.
    Addresses,
    Other,
}

impl Place {
    fn inside(self, block: &str) -> Self {
        match (self, block) {
            (Self::Constants, _) | (Self::File, "terraform") => Self::Constants,
            (Self::File, "resource" | "data") => Self::Resource,
            (Self::File, "variable") => Self::Variable,
            (Self::File, "output") => Self::Output,
            (Self::File, "module") => Self::Module,
            (Self::File, "provider") => Self::Provider,
            (Self::File, "import" | "moved" | "removed") => Self::Addresses,
            (Self::Resource | Self::Addresses, "lifecycle") => Self::Lifecycle,
            (_, DYNAMIC) => Self::Dynamic,
            _ => Self::Other,
        }
    }

    fn reading(self, argument: &str) -> StringMode {
        match (self, argument) {
            (Self::Resource | Self::Output | Self::Module, "depends_on")
            | (Self::Resource | Self::Addresses, "provider")
            | (Self::Addresses, "from" | "to")
            | (Self::Lifecycle, "ignore_changes" | "replace_triggered_by")
            | (Self::Dynamic, "iterator")
            | (Self::Module, "providers")
            | (Self::Variable, "type") => StringMode::Code,
            (Self::Constants | Self::Variable, _)
            | (Self::Output, "description")
            | (Self::Module, "source" | "version")
            | (Self::Provider, "alias" | "version") => StringMode::Text,
            _ => StringMode::Template,
        }
    }
}

pub(super) struct Converter<'a> {
    source: Source<'a>,
    schemas: HashMap<&'a str, Schema>,
}

impl<'a> Converter<'a> {
    /// Reads the schemas of the resource types that the file uses.
    pub fn new(source: Source<'a>, file: &Body, stored: &'a BTreeMap<String, Stored<Schema>>) -> Result<Self, String> {
        let used: HashSet<&str> = file.blocks().filter_map(resource_type).collect();
        let schemas = used.into_iter().filter_map(|ty| stored.get_key_value(ty)).map(|(ty, schema)| {
            Ok((ty.as_str(), schema.read().map_err(|error| format!("cannot read the schema of {ty}: {error}"))?))
        });
        Ok(Self { source, schemas: schemas.collect::<Result<_, String>>()? })
    }

    /// Converts a whole file to the members of a JSON object.
    pub fn file(&self, body: &Body, place: Place) -> Result<Members, String> {
        self.body(body, 0..self.source.0.len(), Vec::new(), place, None)
    }

    /// `span` has the body's comments in it, and `remarks` are those that stand above it.
    fn body(
        &self,
        body: &Body,
        span: Range<usize>,
        mut remarks: Vec<&'a str>,
        place: Place,
        schema: Option<&unclick_model::Block>,
    ) -> Result<Members, String> {
        let mut members = Members::new();
        let (mut done, mut dynamic_kinds) = (span.start, HashSet::new());
        let between = |span: Range<usize>| self.source.0.get(span).unwrap_or_default();
        for structure in body {
            let item_span = structure.span().unwrap_or(done..done);
            let before = between(std::mem::replace(&mut done, item_span.end)..item_span.start);
            let block = match structure {
                Structure::Attribute(attribute) => {
                    remarks.extend(comments(before).chain(comments(between(item_span))));
                    let name = attribute.key.as_str();
                    members.insert(name.to_owned(), self.source.value(&attribute.value, place.reading(name))?);
                    continue;
                }
                Structure::Block(block) => block,
            };
            let (apart, above) = before.rsplit_once("\n\n").unwrap_or(("", before));
            remarks.extend(comments(apart));
            let kind = kind_of(block);
            if let Some(ty) = schema.and_then(|schema| objects::element_type(&schema.attributes.get(kind)?.ty)) {
                remarks.extend(comments(above).chain(comments(between(item_span))));
                if !members.contains_key(kind) {
                    members.insert(kind.to_owned(), objects::list(self.source, body, kind, ty)?);
                }
                continue;
            }
            let inner_schema = match place {
                Place::File => resource_type(block).and_then(|ty| self.schemas.get(ty)).map(|schema| &schema.block),
                Place::Dynamic => schema,
                _ => schema.and_then(|schema| schema.blocks.get(kind)).map(|nested| &nested.block),
            };
            let inner_place = place.inside(block.ident.as_str());
            let inner = self.body(&block.body, item_span, comments(above).collect(), inner_place, inner_schema)?;
            if block.has_ident(DYNAMIC) {
                dynamic_kinds.insert(kind);
            } else if dynamic_kinds.contains(kind) {
                add(&mut members, &[DYNAMIC, kind], repeated_once(inner));
                continue;
            }
            if matches!(inner_place, Place::Addresses) {
                members.entry(kind.to_owned()).or_insert(Json::List(Vec::new()));
            }
            let path = std::iter::once(block.ident.as_str()).chain(block.labels.iter().map(BlockLabel::as_str));
            add(&mut members, &path.collect::<Vec<_>>(), inner);
        }
        remarks.extend(comments(between(done..span.end)));
        // The order of a list of blocks matters, and the static ones that are left came first.
        if let Some(dynamic) = members.shift_remove(DYNAMIC) {
            members.insert(DYNAMIC.to_owned(), dynamic);
        }
        if !remarks.is_empty() {
            members.shift_insert(0, COMMENT.to_owned(), Json::Text(remarks.join(" ")));
        }
        Ok(members)
    }
}

fn resource_type(block: &Block) -> Option<&str> {
    block.labels.first().filter(|_| block.has_ident("resource")).map(BlockLabel::as_str)
}

/// With the heredocs gone, no string has a line of its own.
fn comments(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter_map(|line| line.trim_start().strip_prefix('#')).map(str::trim)
}

/// A static block as a dynamic one, so that it can stand after another of those.
fn repeated_once(content: Members) -> Members {
    Members::from([
        ("for_each".to_owned(), Json::List(vec![Json::Bool(true)])),
        // The default would hide the iterator of a block of the same name around it.
        ("iterator".to_owned(), Json::Text("once".into())),
        ("content".to_owned(), Json::Object(content)),
    ])
}

/// Puts a block under its type and labels. Several there make a list.
fn add(members: &mut Members, path: &[&str], block: Members) {
    let Some((name, labels)) = path.split_first() else { return };
    let slot = members.entry((*name).to_owned()).or_insert(Json::Null);
    *slot = match (std::mem::replace(slot, Json::Null), labels) {
        (Json::Null, []) => Json::Object(block),
        (Json::List(mut blocks), []) => {
            blocks.push(Json::Object(block));
            Json::List(blocks)
        }
        (first, []) => Json::List(vec![first, Json::Object(block)]),
        (known, _) => {
            let mut by_label = if let Json::Object(by_label) = known { by_label } else { Members::new() };
            add(&mut by_label, labels, block);
            Json::Object(by_label)
        }
    };
}
