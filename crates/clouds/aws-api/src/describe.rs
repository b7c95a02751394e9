//! A view of the API models, for checking a catalogue against them.

use crate::model::Target;
use crate::table::{self, Member, Service};

/// A read operation of a service, or `None` if the tables have no such operation.
pub fn describe(service: &str, operation: &str) -> Option<Operation> {
    Target::find(service, operation).map(Operation)
}

/// The model of one read operation.
#[derive(Clone, Copy)]
pub struct Operation(Target);

impl Operation {
    /// The shape of the request.
    pub fn input(&self) -> Shape {
        Shape { service: self.0.service, member: &self.0.operation.input }
    }

    /// The shape of the reply.
    pub fn output(&self) -> Shape {
        Shape { service: self.0.service, member: &self.0.operation.output }
    }
}

/// The type of a request, a reply, or a part of one.
#[derive(Clone, Copy)]
pub struct Shape {
    service: &'static Service,
    member: &'static Member,
}

impl Shape {
    /// A member of a structure.
    pub fn member(&self, name: &str) -> Option<Shape> {
        let member = self.service.members(self.member).iter().find(|member| member.name == name)?;
        Some(Self { member, ..*self })
    }

    /// The name and shape of each member of a structure.
    pub fn members(self) -> impl Iterator<Item = (&'static str, Shape)> {
        self.service.members(self.member).iter().map(move |member| (member.name.as_str(), Self { member, ..self }))
    }

    /// A list's element, or a map's value.
    pub fn element(&self) -> Option<Shape> {
        match self.service.shape(self.member) {
            table::Shape::List { element: member } | table::Shape::Map { value: member, .. } => {
                Some(Self { member, ..*self })
            }
            _ => None,
        }
    }

    /// Whether this is a structure, which has named members.
    pub fn is_structure(&self) -> bool {
        matches!(self.service.shape(self.member), table::Shape::Structure { .. })
    }

    /// Whether this is a map, which has arbitrary keys.
    pub fn is_map(&self) -> bool {
        matches!(self.service.shape(self.member), table::Shape::Map { .. })
    }

    /// The names of a structure's required members.
    pub fn required(&self) -> Vec<&'static str> {
        let members = self.service.members(self.member).iter();
        members.filter(|member| member.required).map(|member| member.name.as_str()).collect()
    }
}
