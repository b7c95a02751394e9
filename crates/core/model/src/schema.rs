//! The shape of a provider's configuration or of one resource type, whichever protocol described it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// A Terraform type constraint.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    String,
    Number,
    Bool,
    #[default]
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(BTreeMap<String, Type>),
    Tuple(Vec<Type>),
}

impl Type {
    /// Reads the JSON form that providers use, such as `["list","string"]`.
    pub fn from_json(json: &Json) -> Option<Self> {
        let (kind, inner) = match json {
            Json::Array(parts) => (parts.first()?, parts.get(1)),
            _ => (json, None),
        };
        Some(match (kind.as_str()?, inner) {
            ("string", None) => Self::String,
            ("number", None) => Self::Number,
            ("bool", None) => Self::Bool,
            ("dynamic", None) => Self::Dynamic,
            ("list", Some(element)) => Self::List(Self::from_json(element)?.into()),
            ("set", Some(element)) => Self::Set(Self::from_json(element)?.into()),
            ("map", Some(element)) => Self::Map(Self::from_json(element)?.into()),
            ("tuple", Some(Json::Array(elements))) => {
                Self::Tuple(elements.iter().map(Self::from_json).collect::<Option<_>>()?)
            }
            ("object", Some(Json::Object(members))) => Self::Object(
                members.iter().map(|(name, ty)| Some((name.clone(), Self::from_json(ty)?))).collect::<Option<_>>()?,
            ),
            _ => return None,
        })
    }
}

/// The versioned schema of a resource type or a provider's configuration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schema {
    pub version: i64,
    pub block: Block,
}

/// The attributes and nested blocks that a block may have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, Attribute>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub blocks: BTreeMap<String, NestedBlock>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub deprecated: bool,
}

/// An attribute's type, and the provider's flags for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "the protocol's own flags")]
pub struct Attribute {
    /// For a nested attribute, the type that `nested` implies.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The attributes inside a nested attribute (protocol 6 only).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nested: Option<NestedBlock>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub required: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub computed: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub sensitive: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub write_only: bool,
}

/// The schema of a nested block, and how often it may occur.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NestedBlock {
    pub nesting: Nesting,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub min_items: u32,
    /// Zero for no limit.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub max_items: u32,
    pub block: Block,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// How the occurrences of a nested block are collected into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    Single,
    Group,
    List,
    Set,
    Map,
}

impl Attribute {
    /// Makes an optional attribute with no other flag.
    pub fn optional(ty: Type) -> Self {
        Self { ty, optional: true, ..Self::default() }
    }

    /// Whether a configuration may give it a value.
    pub fn is_settable(&self) -> bool {
        self.required || self.optional
    }
}

impl Block {
    /// The object type of this block's values.
    pub fn ty(&self) -> Type {
        let attributes = self.attributes.iter().map(|(name, attribute)| (name.clone(), attribute.ty.clone()));
        let blocks = self.blocks.iter().map(|(name, nested)| (name.clone(), nested.ty()));
        Type::Object(attributes.chain(blocks).collect())
    }

    /// How the member `name` nests, if it does: as a block, a nested attribute or a list of objects.
    pub fn nested(&self, name: &str) -> Option<Cow<'_, NestedBlock>> {
        if let Some(nested) = self.blocks.get(name) {
            return Some(Cow::Borrowed(nested));
        }
        let attribute = self.attributes.get(name)?;
        attribute.nested.as_ref().map(Cow::Borrowed).or_else(|| objects_as_blocks(&attribute.ty).map(Cow::Owned))
    }
}

/// Terraform lets a list or set of objects be written as blocks, in which unset members need no `null`.
fn objects_as_blocks(ty: &Type) -> Option<NestedBlock> {
    let (nesting, element) = match ty {
        Type::List(element) => (Nesting::List, element),
        Type::Set(element) => (Nesting::Set, element),
        _ => return None,
    };
    let Type::Object(members) = element.as_ref() else { return None };
    let attributes = members.iter().map(|(name, ty)| (name.clone(), Attribute::optional(ty.clone()))).collect();
    Some(NestedBlock { nesting, min_items: 0, max_items: 0, block: Block { attributes, ..Block::default() } })
}

impl NestedBlock {
    /// The type of the value that all its occurrences make together.
    pub fn ty(&self) -> Type {
        let object = self.block.ty();
        match self.nesting {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::List(object.into()),
            Nesting::Set => Type::Set(object.into()),
            Nesting::Map => Type::Map(object.into()),
        }
    }
}
