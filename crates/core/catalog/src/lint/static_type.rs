//! What is known of a value before there is one.

use std::collections::BTreeMap;
use std::rc::Rc;

use unclick_model::Type;

/// An object that a model of the cloud's API describes.
pub trait Structure {
    /// None if it has no such member.
    fn member(&self, name: &str) -> Option<StaticType>;
}

/// The forms that a value can take.
#[derive(Clone)]
pub enum StaticType {
    /// Nothing is known, or a fault was already reported.
    Any,
    Scalar,
    /// A structure of an API model. It is opened on demand, since models can be recursive.
    Api(Rc<dyn Structure>),
    List(Box<StaticType>),
    Map(Box<StaticType>),
    Object(BTreeMap<String, StaticType>),
    /// Any of these. A step need only fit one.
    Either(Vec<StaticType>),
}

impl StaticType {
    /// Of a value that a provider gives.
    pub fn of_type(ty: &Type) -> Self {
        match ty {
            Type::String | Type::Number | Type::Bool => Self::Scalar,
            Type::Dynamic | Type::Tuple(_) => Self::Any,
            Type::List(element) | Type::Set(element) => Self::of_type(element).listed(),
            Type::Map(value) => Self::Map(Self::of_type(value).into()),
            Type::Object(members) => Self::object(members.iter().map(|(name, ty)| (name.as_str(), Self::of_type(ty)))),
        }
    }

    /// An object with just these members.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Object(members.into_iter().map(|(name, member)| (name.to_owned(), member)).collect())
    }

    /// A list of it.
    pub fn listed(self) -> Self {
        Self::List(self.into())
    }

    /// As `query::with`.
    pub fn with<'a>(&self, more: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Either(vec![self.clone(), Self::object(more)])
    }

    /// None if it cannot have the member.
    pub fn member(&self, name: &str) -> Option<Self> {
        match self {
            Self::Api(structure) => structure.member(name),
            Self::Map(value) => Some(*value.clone()),
            Self::Object(members) => members.get(name).cloned(),
            _ => self.in_any_option(|option| option.member(name)),
        }
    }

    /// None if it cannot be a list.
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

    /// Whether it can be a text, a number or a flag.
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
