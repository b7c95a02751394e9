//! What is known of a value before there is one.

use std::collections::BTreeMap;

use unclick_aws_api::Shape;
use unclick_model::Type;

#[derive(Clone)]
pub(super) enum StaticType {
    /// Nothing is known, or a fault was already reported.
    Any,
    Scalar,
    /// A structure of an API model. It is opened on demand, since models can be recursive.
    Api(Shape),
    List(Box<StaticType>),
    Map(Box<StaticType>),
    Object(BTreeMap<String, StaticType>),
    /// Any of these. A step need only fit one.
    Either(Vec<StaticType>),
}

impl StaticType {
    pub fn of_shape(shape: Shape) -> Self {
        match shape.element().map(Self::of_shape) {
            Some(value) if shape.is_map() => Self::Map(value.into()),
            Some(element) => element.listed(),
            None if shape.is_structure() => Self::Api(shape),
            None => Self::Scalar,
        }
    }

    pub fn of_type(ty: &Type) -> Self {
        match ty {
            Type::String | Type::Number | Type::Bool => Self::Scalar,
            Type::Dynamic | Type::Tuple(_) => Self::Any,
            Type::List(element) | Type::Set(element) => Self::of_type(element).listed(),
            Type::Map(value) => Self::Map(Self::of_type(value).into()),
            Type::Object(members) => Self::object(members.iter().map(|(name, ty)| (name.as_str(), Self::of_type(ty)))),
        }
    }

    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Object(members.into_iter().map(|(name, member)| (name.to_owned(), member)).collect())
    }

    pub fn listed(self) -> Self {
        Self::List(self.into())
    }

    /// As `query::with`.
    pub fn with<'a>(&self, more: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Either(vec![self.clone(), Self::object(more)])
    }

    pub fn member(&self, name: &str) -> Option<Self> {
        match self {
            Self::Api(shape) => shape.member(name).map(Self::of_shape),
            Self::Map(value) => Some(*value.clone()),
            Self::Object(members) => members.get(name).cloned(),
            _ => self.in_any_option(|option| option.member(name)),
        }
    }

    pub fn element(&self) -> Option<Self> {
        match self {
            Self::List(element) => Some(*element.clone()),
            _ => self.in_any_option(Self::element),
        }
    }

    /// What `*` gives.
    pub fn value(&self) -> Option<Self> {
        match self {
            Self::Api(_) => Some(Self::Any),
            Self::Map(value) => Some(*value.clone()),
            Self::Object(members) => Some(Self::Either(members.values().cloned().collect())),
            _ => self.in_any_option(Self::value),
        }
    }

    /// As `query::as_list`: a list's element, or the thing itself.
    pub fn as_list(&self) -> Self {
        match self {
            Self::Either(options) => Self::Either(options.iter().map(Self::as_list).collect()),
            _ => self.element().unwrap_or_else(|| self.clone()),
        }
    }

    pub fn may_be_scalar(&self) -> bool {
        match self {
            Self::Any | Self::Scalar => true,
            Self::Either(options) => options.iter().any(Self::may_be_scalar),
            Self::Api(_) | Self::List(_) | Self::Map(_) | Self::Object(_) => false,
        }
    }

    fn in_any_option(&self, step: impl Fn(&Self) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Any => Some(Self::Any),
            Self::Either(options) => {
                let found: Vec<Self> = options.iter().filter_map(step).collect();
                (!found.is_empty()).then_some(Self::Either(found))
            }
            _ => None,
        }
    }
}
