//! Collects the shapes that the selected operations use, and numbers them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::botocore::{self, Model, Reference};
use super::reads;
use crate::table::{Location, Member, Scalar, Shape};

/// Shape 0 stands for an absent input or output.
const EMPTY: Shape = Shape::Structure { members: Vec::new() };

pub struct ShapeTable<'a> {
    service: &'a str,
    model: &'a Model,
    shapes: Vec<Shape>,
    by_name: BTreeMap<&'a str, usize>,
    by_scalar: BTreeMap<Scalar, usize>,
}

impl<'a> ShapeTable<'a> {
    pub fn new(service: &'a str, model: &'a Model) -> Self {
        Self { service, model, shapes: vec![EMPTY], by_name: BTreeMap::new(), by_scalar: BTreeMap::new() }
    }

    pub fn finish(self) -> Vec<Shape> {
        self.shapes
    }

    /// An operation's input or output.
    pub fn root(&mut self, reference: Option<&'a Reference>) -> Result<Member> {
        reference.map_or_else(|| Ok(Member::default()), |reference| self.member("", reference))
    }

    fn member(&mut self, name: &str, reference: &'a Reference) -> Result<Member> {
        let shape = self.model.shape(reference);
        Ok(Member {
            name: name.to_owned(),
            shape: self.number(&reference.shape, shape)?,
            wire_name: reference.location_name.as_ref().or(shape.location_name.as_ref()).cloned(),
            query_name: reference.query_name.clone(),
            location: reference.xml_attribute.then_some(Location::XmlAttribute).or(reference.location),
            required: false,
            flattened: reference.flattened || shape.flattened,
            idempotency_token: reference.idempotency_token,
            timestamp_format: shape.timestamp_format,
            xml_namespace: reference.xml_namespace["uri"].as_str().map(str::to_owned),
            endpoint_parameter: reference.context_param["name"].as_str().map(str::to_owned),
        })
    }

    fn number(&mut self, name: &'a str, shape: &'a botocore::Shape) -> Result<usize> {
        let next = self.shapes.len();
        if let Some(scalar) = self.scalar(name, shape) {
            return Ok(*self.by_scalar.entry(scalar).or_insert_with(|| {
                self.shapes.push(Shape::Scalar(scalar));
                next
            }));
        }
        if let Some(&known) = self.by_name.get(name) {
            return Ok(known);
        }
        // The number is taken first, because a shape can contain itself.
        self.by_name.insert(name, next);
        self.shapes.push(EMPTY);
        let mut part =
            |part: Option<&'a Reference>| self.member("", part.with_context(|| format!("{name} is incomplete"))?);
        self.shapes[next] = match shape.kind.as_str() {
            "list" => Shape::List { element: part(shape.member.as_ref())? },
            "map" => Shape::Map { key: part(shape.key.as_ref())?, value: part(shape.value.as_ref())? },
            "structure" => Shape::Structure { members: self.members(shape)? },
            other => bail!("{name} has the unknown type {other}"),
        };
        Ok(next)
    }

    fn members(&mut self, structure: &'a botocore::Shape) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        for (name, reference) in &structure.members {
            if reads::reveals_secrets(self.service, name) {
                continue;
            }
            let mut member = self.member(name, reference)?;
            member.required = structure.required.contains(name);
            if structure.payload.as_ref() == Some(name) {
                member.location = Some(Location::Payload);
            }
            members.push(member);
        }
        Ok(members)
    }

    fn scalar(&self, name: &str, shape: &botocore::Shape) -> Option<Scalar> {
        Some(match (self.service, name, shape.kind.as_str()) {
            ("route53", "ResourceId" | "DelegationSetId" | "ChangeId", "string") => Scalar::PrefixedId,
            ("iam", "policyDocumentType", _) => Scalar::PolicyDocument,
            (_, _, "string" | "character") => Scalar::String,
            (_, _, "integer" | "long") => Scalar::Integer,
            (_, _, "float" | "double") => Scalar::Float,
            (_, _, "boolean") => Scalar::Boolean,
            (_, _, "timestamp") => Scalar::Timestamp,
            (_, _, "blob") => Scalar::Blob,
            _ if shape.document => Scalar::Document,
            _ => return None,
        })
    }
}
