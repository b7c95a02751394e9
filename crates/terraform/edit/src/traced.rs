//! A value that knows where the code defines it, and through which places it came.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use unclick_model::{Address, Expr, Function, Instance, Step, Value};

use crate::files::File;
use crate::module::Module;
use crate::syntax::{Block, Node, Span};

/// One instance of a module.
pub(crate) struct ModuleInstance {
    pub calls: Vec<Instance>,
    pub module: Rc<Module>,
    /// None for the root module.
    pub call: Option<BlockSite>,
}

/// What an expression is evaluated in.
#[derive(Clone)]
pub(crate) struct Scope {
    pub instance: Rc<ModuleInstance>,
    pub file: Rc<File>,
    pub round: Option<Rc<Round>>,
    /// As in a default or a file of values, where nothing can be referred to.
    pub is_constant: bool,
    /// As in a template file, which sees only the names that it is given.
    pub is_closed: bool,
}

/// One round of `count`, `for_each`, a dynamic block or a loop.
pub(crate) struct Round {
    pub names: Vec<(String, Traced)>,
    /// The code that tells this round from the others, and its value in this one.
    pub key: Option<(String, Traced)>,
    /// The code for the element, and the element.
    pub element: Option<(String, Traced)>,
    pub count: usize,
    pub outer: Option<Rc<Round>>,
}

#[derive(Clone)]
pub(crate) struct Site {
    pub scope: Scope,
    pub node: Rc<Node>,
}

#[derive(Clone)]
pub(crate) struct BlockSite {
    pub scope: Scope,
    pub block: Rc<Block>,
}

#[derive(Clone)]
pub(crate) struct Traced {
    pub shape: Shape,
    pub source: Rc<Source>,
    hops: Option<Rc<(Hop, Traced)>>,
}

#[derive(Clone)]
pub(crate) enum Shape {
    Scalar(Value),
    List(Rc<Vec<Traced>>),
    Set(Rc<Vec<Traced>>),
    Map(Rc<BTreeMap<String, Traced>>),
    /// A resource's attributes, which are taken apart only as far as they are used.
    Resource(Rc<Value>),
    /// What only Terraform can work out, with a hash of all that it depends on.
    Unknown(u64),
}

/// What made a value.
pub(crate) enum Source {
    /// A number, a boolean, null, a list or an object, as it is written.
    Literal(Site),
    /// A string, with what its pieces gave. Without a site, a function joined them.
    Text(Option<Site>, Vec<Piece>),
    Encoded(Site, Function, Traced),
    /// A call that put collections together.
    Joined(Site, Vec<Traced>),
    /// A loop or a splat.
    Mapped,
    Length(Traced),
    /// A text without its last line break.
    Chomped(Traced),
    Body(BlockSite),
    /// The nested blocks of one name, with the collections of the dynamic ones.
    Blocks(BlockSite, String, Vec<Traced>),
    /// An attribute of a managed resource, with the expression that reads it.
    Reference(Address, Vec<Step>, Option<Site>),
    /// An attribute of a data source, with that one's configuration.
    Data(Address, Traced, Option<Site>),
    /// A variable of the root module that no file gives.
    Input(String),
    Computed(Option<Site>, Vec<Traced>),
}

pub(crate) enum Piece {
    Text(String),
    Hole(Option<Site>, Traced),
}

/// A place that a value came through.
pub(crate) enum Hop {
    Entry(Entry),
    /// It was made for this element of a collection.
    MadeFor(Traced),
    /// It was taken from a collection, or stands in for a member that the collection lacks.
    Member(Traced, Step),
    Variable {
        instance: Rc<ModuleInstance>,
        name: String,
        is_given: bool,
        is_sensitive: bool,
    },
    /// A condition chose it over the other value.
    Choice {
        condition: Traced,
        other: Option<Traced>,
    },
    /// It is in its collection because of this condition.
    Guard(Traced),
    /// It stands in for this value, which is not set.
    Fallback(Traced),
    /// It was converted to the object type that has these attributes.
    Typed(Site),
    /// It is text that spells this in JSON.
    Document(Traced),
}

/// An argument, a block, a member of an object or an item of a list.
pub(crate) struct Entry {
    pub scope: Scope,
    pub span: Span,
    /// None for a block.
    pub value: Option<Rc<Node>>,
    /// The list or object that it is in.
    pub container: Option<Rc<Node>>,
}

impl Entry {
    pub fn site(&self) -> Option<Site> {
        Some(self.scope.site(self.value.as_ref()?))
    }
}

impl Scope {
    pub fn of(instance: &Rc<ModuleInstance>, file: &Rc<File>) -> Self {
        Self { instance: instance.clone(), file: file.clone(), round: None, is_constant: false, is_closed: false }
    }

    pub fn in_file(&self, file: &Rc<File>) -> Self {
        Self { file: file.clone(), ..self.clone() }
    }

    pub fn site(&self, node: &Rc<Node>) -> Site {
        Site { scope: self.clone(), node: node.clone() }
    }

    /// The innermost first.
    pub fn rounds(&self) -> impl Iterator<Item = &Round> {
        std::iter::successors(self.round.as_deref(), |round| round.outer.as_deref())
    }
}

impl Traced {
    pub fn new(shape: Shape, source: Source) -> Self {
        Self { shape, source: source.into(), hops: None }
    }

    /// A value that cannot be edited, with all that is in it.
    pub fn of_value(value: &Value, source: &dyn Fn(&[Step]) -> Source, path: &[Step]) -> Self {
        let inner = |step, value| Self::of_value(value, source, &[path, &[step]].concat());
        let shape = match value {
            Value::List(items) => {
                Shape::List(Rc::new((0..).map(Step::Index).zip(items).map(|(at, item)| inner(at, item)).collect()))
            }
            Value::Map(members) => Shape::Map(Rc::new(
                members.iter().map(|(key, item)| (key.clone(), inner(Step::Key(key.clone()), item))).collect(),
            )),
            Value::Unknown | Value::Bytes(_) => Shape::Unknown(0),
            scalar => Shape::Scalar(scalar.clone()),
        };
        Self::new(shape, source(path))
    }

    pub fn constant(value: &Value) -> Self {
        Self::of_value(value, &|_| Source::Computed(None, Vec::new()), &[])
    }

    pub fn unknown(what: &str, site: Option<Site>, inputs: Vec<Self>) -> Self {
        Self::new(Shape::Unknown(fingerprint(what, &inputs)), Source::Computed(site, inputs))
    }

    pub fn through(self, hop: Hop) -> Self {
        Self { shape: self.shape.clone(), source: self.source.clone(), hops: Some(Rc::new((hop, self))) }
    }

    pub fn reshaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// The outermost first.
    pub fn hops(&self) -> impl Iterator<Item = &Hop> {
        std::iter::successors(self.hops.as_deref(), |(_, inner)| inner.hops.as_deref()).map(|(hop, _)| hop)
    }

    /// The outermost first.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.hops().filter_map(|hop| if let Hop::Entry(entry) = hop { Some(entry) } else { None })
    }

    /// The expression that made it.
    pub fn site(&self) -> Option<&Site> {
        match &*self.source {
            Source::Literal(site) | Source::Encoded(site, ..) | Source::Joined(site, _) => Some(site),
            Source::Text(site, _)
            | Source::Reference(_, _, site)
            | Source::Data(_, _, site)
            | Source::Computed(site, _) => site.as_ref(),
            _ => None,
        }
    }

    pub fn scalar(&self) -> Option<&Value> {
        if let Shape::Scalar(value) = &self.shape { Some(value) } else { None }
    }

    /// As it would stand in a string.
    pub fn text(&self) -> Option<String> {
        match self.scalar()? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            Value::Bool(flag) => Some(flag.to_string()),
            _ => None,
        }
    }

    pub fn flag(&self) -> Option<bool> {
        self.text()?.parse().ok()
    }

    pub fn index(&self) -> Option<usize> {
        self.text()?.parse().ok()
    }

    pub fn is_null(&self) -> bool {
        self.scalar().is_some_and(Value::is_null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.shape, Shape::Unknown(_))
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Shape::List(items) | Shape::Set(items) = &self.shape { Some(items) } else { None }
    }

    pub fn members(&self) -> Option<&BTreeMap<String, Self>> {
        if let Shape::Map(members) = &self.shape { Some(members) } else { None }
    }

    /// The values that it holds or was made from.
    pub fn parts(&self) -> Vec<&Self> {
        let held = self.items().into_iter().flatten().chain(self.members().into_iter().flat_map(BTreeMap::values));
        let inputs = match &*self.source {
            Source::Text(_, pieces) => pieces
                .iter()
                .filter_map(|piece| if let Piece::Hole(_, hole) = piece { Some(hole) } else { None })
                .collect(),
            Source::Encoded(_, _, inner) | Source::Data(_, inner, _) | Source::Chomped(inner) => vec![inner],
            Source::Computed(_, inputs) => inputs.iter().collect(),
            _ => Vec::new(),
        };
        held.chain(inputs).collect()
    }

    /// Visits it and its parts, at any depth.
    pub fn visit<'t>(&'t self, visit: &mut impl FnMut(&'t Self)) {
        visit(self);
        self.parts().into_iter().for_each(|part| part.visit(visit));
    }

    /// The value alone. An argument that is null is left out, and an unknown is an `Unreadable` with its hash.
    pub fn plain(&self) -> Expr {
        match (&self.shape, &*self.source) {
            (_, Source::Encoded(_, function, inner)) => Expr::call(*function, inner.plain()),
            (Shape::Scalar(value), _) => value.into(),
            (Shape::Resource(value), _) => (&**value).into(),
            (Shape::List(items) | Shape::Set(items), _) => Expr::List(items.iter().map(Self::plain).collect()),
            (Shape::Map(members), source) => {
                let members = members.iter().map(|(key, member)| (key.clone(), member.plain()));
                let is_body = matches!(source, Source::Body(_));
                let is_set =
                    |(_, member): &(_, Expr)| !is_body || (*member != Expr::Null && *member != Expr::List(Vec::new()));
                (if is_body { Expr::Block } else { Expr::Map })(members.filter(is_set).collect())
            }
            (Shape::Unknown(_), _) if let Some(document) = self.document() => {
                Expr::call(Function::JsonEncode, document.plain())
            }
            (Shape::Unknown(hash), _) => Expr::Unreadable(Expr::text(hash.to_string()).into()),
        }
    }
}

pub(crate) fn whole_number(count: usize) -> Value {
    Value::Number(serde_json::Number::from(count).into())
}

pub(crate) fn fingerprint(what: &str, inputs: &[Traced]) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    inputs.iter().for_each(|input| input.plain().hash(&mut hasher));
    hasher.finish()
}

pub(crate) fn has_unknown(expr: &Expr) -> bool {
    expr.any(&|part| matches!(part, Expr::Unreadable(_)))
}
