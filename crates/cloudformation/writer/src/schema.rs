//! The registry's schemas, which `cargo xtask schemas` packs. Each is unpacked when it is first needed.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use flate2::read::DeflateDecoder;
use serde_json::Value as Json;

const INDEX: &str = include_str!("../schemas/index.txt");
static PACKED: &[u8] = include_bytes!("../schemas/schemas.bin");

struct Slot {
    packed: &'static [u8],
    unpacked: OnceLock<Option<Json>>,
}

static SLOTS: LazyLock<HashMap<&str, Slot>> = LazyLock::new(|| {
    let slot = |line: &'static str| {
        let mut words = line.split(' ');
        let (ty, offset, length): (_, usize, usize) =
            (words.next()?, words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        Some((ty, Slot { packed: PACKED.get(offset..offset + length)?, unpacked: OnceLock::new() }))
    };
    INDEX.lines().filter_map(slot).collect()
});

/// The registry's schema of one resource type.
#[derive(Clone, Copy)]
pub struct Schema(&'static Json);

impl Schema {
    /// Looks up a type such as `AWS::S3::Bucket`. None if the embedded registry lacks it.
    pub fn of(ty: &str) -> Option<Self> {
        let slot = SLOTS.get(ty)?;
        slot.unpacked.get_or_init(|| serde_json::from_reader(DeflateDecoder::new(slot.packed)).ok()).as_ref().map(Self)
    }

    /// Every resource type in the registry, sorted by name.
    pub fn types() -> impl Iterator<Item = &'static str> {
        INDEX.lines().filter_map(|line| line.split(' ').next())
    }

    /// The shape of a resource's `Properties`.
    pub fn properties(self) -> Shape {
        Shape { root: self.0, node: self.0 }
    }

    /// Whether the type can be imported. The registry does not say, but an import needs a read handler.
    pub fn is_importable(self) -> bool {
        self.0["handlers"].get("read").is_some()
    }

    /// Whether the Cloud Control API lists it without being told of a parent.
    pub fn is_listable(self) -> bool {
        let needs_parent =
            |needs: &Json| ["required", "oneOf", "anyOf"].iter().any(|keyword| needs.get(keyword).is_some());
        self.0["handlers"].get("list").is_some_and(|list| !needs_parent(&list["handlerSchema"]))
    }

    /// The properties by which an import finds a resource.
    pub fn identifier(self) -> impl Iterator<Item = &'static str> {
        texts(&self.0["primaryIdentifier"]).filter_map(|pointer| pointer.rsplit('/').next())
    }

    /// Whether AWS gives this property, so that it can be asked for and not set.
    pub fn is_read_only(self, path: &[impl AsRef<str>]) -> bool {
        texts(&self.0["readOnlyProperties"])
            .any(|pointer| pointer.split('/').skip(2).filter(|step| *step != "*").eq(path.iter().map(AsRef::as_ref)))
    }

    /// Whether a change of this property replaces the resource.
    pub fn is_create_only(self, name: &str) -> bool {
        self.lists("createOnlyProperties", name)
    }

    /// Whether this property can be set but never read back.
    pub fn is_write_only(self, name: &str) -> bool {
        self.lists("writeOnlyProperties", name)
    }

    /// Whether a change at this path of names, or above it, replaces the resource.
    pub fn is_within_create_only(self, path: &[impl AsRef<str>]) -> bool {
        self.covers("createOnlyProperties", path)
    }

    /// Whether some changes of this property replace the resource.
    pub fn is_conditionally_create_only(self, name: &str) -> bool {
        self.lists("conditionalCreateOnlyProperties", name)
    }

    /// Whether what is at this path of names, or above it, is never read back.
    pub fn is_within_write_only(self, path: &[impl AsRef<str>]) -> bool {
        self.covers("writeOnlyProperties", path)
    }

    fn covers(self, keyword: &str, path: &[impl AsRef<str>]) -> bool {
        texts(&self.0[keyword]).any(|pointer| {
            let mut names = path.iter().map(AsRef::as_ref);
            pointer.split('/').skip(2).filter(|step| *step != "*").all(|step| names.next() == Some(step))
        })
    }

    fn lists(self, keyword: &str, name: &str) -> bool {
        texts(&self.0[keyword]).any(|pointer| pointer.strip_prefix("/properties/") == Some(name))
    }

    /// The name and shape of the property that holds tags, if the type has one.
    pub fn tag_property(self) -> Option<(&'static str, Shape)> {
        let declared = self.0["tagging"]["tagProperty"].as_str().and_then(|pointer| pointer.rsplit('/').next());
        self.properties().property(declared.unwrap_or("Tags"))
    }
}

fn texts(list: &'static Json) -> impl Iterator<Item = &'static str> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str)
}

/// What one property may hold.
#[derive(Clone, Copy)]
pub struct Shape {
    root: &'static Json,
    node: &'static Json,
}

impl Shape {
    /// Itself, what it refers to, and its alternatives.
    fn forms(self) -> Vec<&'static Json> {
        let (mut forms, mut next) = (vec![self.node], 0);
        while let Some(form) = forms.get(next).copied() {
            let referred = form["$ref"].as_str().and_then(|pointer| self.root.pointer(pointer.trim_start_matches('#')));
            let alternatives = ["oneOf", "anyOf", "allOf"].into_iter().filter_map(|keyword| form[keyword].as_array());
            for more in referred.into_iter().chain(alternatives.flatten()) {
                if !forms.iter().any(|known| std::ptr::eq(*known, more)) {
                    forms.push(more);
                }
            }
            next += 1;
        }
        forms
    }

    fn keyword(self, name: &str) -> Option<&'static Json> {
        self.forms().into_iter().find_map(|form| form.get(name))
    }

    /// The name and shape of each property of an object.
    pub fn members(self) -> Vec<(&'static str, Self)> {
        let all = self.forms().into_iter().filter_map(|form| form["properties"].as_object()).flatten();
        all.map(|(name, node)| (name.as_str(), Self { node, ..self })).collect()
    }

    /// The property of this name in any case, as the schema spells it.
    pub fn property(self, name: &str) -> Option<(&'static str, Self)> {
        self.members().into_iter().find(|(property, _)| property.eq_ignore_ascii_case(name))
    }

    /// The shape of a list's elements. None if this is no list.
    pub fn element(self) -> Option<Self> {
        // A few schemas have `items` beside the type `object`.
        self.keyword("items").filter(|_| self.takes("array") || !self.takes("object")).map(|node| Self { node, ..self })
    }

    /// Whether it takes this JSON type, such as `string`.
    pub fn takes(self, kind: &str) -> bool {
        let is_json = || self.keyword("format").is_some_and(|format| *format == "json");
        if kind == "object" && (is_json() || self.keyword("patternProperties").is_some()) {
            return true;
        }
        self.forms().into_iter().any(|form| form["type"] == kind || texts(&form["type"]).any(|listed| listed == kind))
    }

    /// The required properties, without those that only one of its alternatives requires.
    pub fn required(self) -> Vec<&'static str> {
        let forms = self.forms().into_iter().find(|form| form.get("properties").is_some());
        forms.into_iter().flat_map(|form| texts(&form["required"])).collect()
    }

    /// Whether an object may have only one of these two properties.
    pub fn excludes(self, one: &str, other: &str) -> bool {
        let has = |list: &'static Json, name: &str| texts(list).any(|listed| listed == name);
        self.forms().into_iter().any(|form| {
            let alternatives = form["oneOf"].as_array().into_iter().flatten().map(|choice| &choice["required"]);
            let has_only =
                |own, rival| alternatives.clone().any(|required| has(required, own) && !has(required, rival));
            has(&form["dependentExcluded"][one], other)
                || has(&form["dependentExcluded"][other], one)
                || has(&form["requiredXor"], one) && has(&form["requiredXor"], other)
                || has_only(one, other) && has_only(other, one)
        })
    }

    pub(crate) fn default(self) -> Option<&'static Json> {
        self.keyword("default")
    }

    pub(crate) fn is_unordered(self) -> bool {
        self.keyword("insertionOrder").is_some_and(|ordered| *ordered == false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_index_has_its_bytes() {
        assert_eq!(SLOTS.len(), INDEX.lines().count());
        assert!(Schema::of("AWS::Nothing::Here").is_none());
    }

    #[test]
    fn a_schema_says_how_its_type_is_imported() {
        let service = Schema::of("AWS::ECS::Service").unwrap();
        assert_eq!(service.identifier().collect::<Vec<_>>(), ["ServiceArn", "Cluster"]);
        assert!(service.is_importable() && service.is_read_only(&["Name"]) && !service.is_read_only(&["ServiceName"]));
        assert!(!Schema::of("AWS::EC2::NetworkAclEntry").unwrap().is_importable());
    }
}
