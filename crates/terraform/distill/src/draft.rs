//! Everything that could be written for a resource, and the configuration that a choice among it gives.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use unclick_model::{Attribute, Block, Body, Expr, Function, Nesting, Step, Type, Value};
use unclick_secrets::decode_base64;

use crate::Hints;
use crate::hints::lists;
use crate::layout::{elements, member_names};
use crate::masks::unmask;
use crate::text::{parse_json, tidy_json};

/// An argument or a nested block.
#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Node {
    pub location: Vec<Step>,
    pub path: Vec<String>,
    pub parent: Option<usize>,
    /// The live value; null for a block.
    pub value: Value,
    /// For an argument, the ways to write it, from the most readable to the most literal.
    pub forms: Vec<Expr>,
    /// For a block, how it nests and whether it is written as one.
    nesting: Option<(Nesting, bool)>,
    /// One past its last descendant.
    end: usize,
    pub required: bool,
    pub computed: bool,
    pub kept: bool,
    pub supplied: bool,
    /// Whether it is blank where the live value has a mask, so that no plan can be clean without ignoring it.
    blanked: bool,
    naming: bool,
    /// Whether its text is a person's choice, or the name of another resource.
    free_text: bool,
    /// Whether the search starts with it written.
    wanted: bool,
}

impl Node {
    pub fn is_block(&self) -> bool {
        self.nesting.is_some()
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Whether the value names or describes one thing, so that it is no default and changes no rule.
    pub fn is_particular(&self) -> bool {
        fn particular(value: &Value, naming: bool) -> bool {
            match value {
                Value::String(text) => {
                    let digits = text.chars().filter(char::is_ascii_digit).count();
                    naming
                        || text.len() > 32
                        || (digits > 0 && text.contains(['.', ':', '/']))
                        || text.starts_with(['{', '['])
                        || text.rsplit_once('-').is_some_and(|(_, last)| is_assigned_number(last))
                }
                Value::List(items) => items.iter().any(|item| particular(item, naming)),
                Value::Map(_) | Value::Bytes(_) => true,
                _ => false,
            }
        }
        let required_number = self.required && matches!(self.value, Value::Number(_));
        !self.value.is_zero() && (required_number || particular(&self.value, self.naming))
    }

    /// Whether the search goes the same way with any other value. Free text that is optional might be a default.
    pub fn is_interchangeable(&self) -> bool {
        self.is_particular() || (self.free_text && (self.required || self.computed) && !self.value.is_zero())
    }
}

/// As at the end of `subnet-0a1b2c3d`.
fn is_assigned_number(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    word.len() >= 8 && (1..word.len()).contains(&digits) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Which nodes are written and how, and what is ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub written: Vec<bool>,
    pub form: Vec<usize>,
    pub ignored: Vec<Vec<Step>>,
    /// Where a plan showed that a change replaces the resource.
    pub replacing: BTreeSet<Vec<Step>>,
}

/// What decides a search's result. Resources of one shape can share a choice.
pub(crate) type Shape = Vec<(Vec<Step>, Option<Value>, [bool; 3])>;

pub(crate) struct Draft {
    /// Parents before their children.
    pub nodes: Vec<Node>,
}

/// Terraform's own members of a resource.
const NEVER_WRITTEN: [&str; 2] = ["id", "timeouts"];
/// The last words of the arguments that name or describe one thing in any cloud.
const NAMING: [&str; 6] = ["name", "description", "comment", "id", "ids", "identifier"];
/// Likewise, of those whose text decides nothing about the other arguments.
const FREE_TEXT: [&str; 2] = ["username", "value"];

impl Draft {
    pub fn new(block: &Block, state: &Value, hints: &Hints) -> Self {
        let mut draft = Self { nodes: Vec::new() };
        draft.add_members(block, state, None, hints);
        draft
    }

    fn add_members(&mut self, block: &Block, state: &Value, parent: Option<usize>, hints: &Hints) {
        for name in member_names(block) {
            let attribute = block.attributes.get(name);
            let settable = attribute.is_none_or(|attribute| attribute.is_settable() && !attribute.write_only);
            if !settable || *name == hints.all_tags || (parent.is_none() && NEVER_WRITTEN.contains(&name.as_str())) {
                continue;
            }
            let (location, path) =
                parent.map_or((&[][..], &[][..]), |at| (&self.nodes[at].location, &self.nodes[at].path));
            let location = [location, &[Step::Attribute(name.clone())]].concat();
            let path = [path, std::slice::from_ref(name)].concat();
            let last_word = name.rsplit('_').next().unwrap_or_default();
            let blank = |location: Vec<Step>| Node {
                location,
                path: path.clone(),
                parent,
                value: Value::Null,
                forms: Vec::new(),
                nesting: None,
                end: 0,
                required: attribute.is_some_and(|attribute| attribute.required),
                computed: attribute.is_some_and(|attribute| attribute.computed),
                kept: lists(&hints.keep, &path) || (parent.is_none() && is_recorded(name, hints)),
                supplied: false,
                blanked: false,
                naming: NAMING.contains(&last_word) || hints.naming.iter().any(|word| word == last_word),
                free_text: FREE_TEXT.contains(&last_word) || lists(&hints.references, &path),
                wanted: false,
            };
            if let Some(blocks) = supplied_blocks(block, &path, state.get(name), hints) {
                let (value, end) = (state.get(name).clone(), self.nodes.len() + 1);
                self.nodes.push(Node {
                    forms: vec![blocks],
                    value,
                    supplied: true,
                    wanted: true,
                    end,
                    ..blank(location)
                });
            } else if let Some(nested) = block.nested(name) {
                let as_block = attribute.is_none_or(|attribute| attribute.nested.is_none());
                let deprecated = nested.block.deprecated || attribute.is_some_and(|attribute| attribute.deprecated);
                for (step, element) in elements(nested.nesting, state.get(name)) {
                    let mut node = blank([&location, step.as_slice()].concat());
                    node.nesting = Some((nested.nesting, as_block));
                    node.required |= nested.min_items > 0;
                    let at = self.nodes.len();
                    self.nodes.push(node);
                    self.add_members(&nested.block, element, Some(at), hints);
                    self.nodes[at].end = self.nodes.len();
                    let is_shunned = deprecated && !self.nodes[at].kept;
                    let unwanted = is_shunned || lists(&hints.omit, &path) || is_default(hints, &path, element);
                    // A required member with a zero value, such as `enabled = false`, says nothing by itself.
                    let says_something =
                        |node: &Node| node.wanted && !(node.required && !node.is_block() && node.value.is_zero());
                    let has_settings = self.children(Some(at)).any(|child| says_something(&self.nodes[child]));
                    let node = &mut self.nodes[at];
                    node.wanted = node.required || (!unwanted && (has_settings || node.kept));
                }
            } else if let Some(node) =
                attribute.and_then(|attribute| argument(blank(location), attribute, state.get(name), hints))
            {
                self.nodes.push(Node { end: self.nodes.len() + 1, ..node });
            }
        }
    }

    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let range = parent.map_or(0..self.nodes.len(), |at| self.inside(at));
        std::iter::successors(Some(range.start), |at| self.nodes.get(*at).map(|node| node.end))
            .take_while(move |at| *at < range.end)
    }

    pub fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.nodes[at].end
    }

    /// The node and the blocks around it, innermost first.
    pub fn lineage(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |at| self.nodes[*at].parent)
    }

    /// The narrowest location around the node that `ignore_changes` can name. It cannot enter a set.
    pub fn ignorable_around(&self, at: usize) -> Vec<Step> {
        let set =
            self.lineage(at).map(|at| &self.nodes[at]).filter(|node| matches!(node.nesting, Some((Nesting::Set, _))));
        set.last().map_or(&*self.nodes[at].location, |set| &set.location[..set.location.len() - 1]).to_vec()
    }

    pub fn is_written(&self, choice: &Choice, at: usize) -> bool {
        self.lineage(at).all(|at| choice.written[at])
    }

    pub fn first_choice(&self) -> Choice {
        let written = self.nodes.iter().map(|node| node.wanted).collect();
        let blanked = (0..self.nodes.len()).filter(|at| self.nodes[*at].blanked);
        let ignored: BTreeSet<_> = blanked.map(|at| self.ignorable_around(at)).collect();
        Choice {
            written,
            form: vec![0; self.nodes.len()],
            ignored: Vec::from_iter(ignored),
            replacing: BTreeSet::new(),
        }
    }

    pub fn shape(&self) -> Shape {
        let outline = |node: &Node| {
            let value = (!node.is_interchangeable()).then(|| node.value.clone());
            (node.location.clone(), value, [node.wanted, node.kept, node.supplied])
        };
        self.nodes.iter().map(outline).collect()
    }

    pub fn body(&self, choice: &Choice) -> Body {
        self.members(None, choice)
    }

    /// The configuration as the provider gets it.
    pub fn config(&self, choice: &Choice) -> Value {
        Expr::Block(self.body(choice)).evaluate(&|stand_in| match stand_in {
            Expr::File(name) => name.as_str().into(),
            Expr::Unreadable(unset) => unset.evaluate(&|_| Value::Null),
            _ => Value::Null,
        })
    }

    fn members(&self, parent: Option<usize>, choice: &Choice) -> Body {
        let mut body = Body::new();
        for at in self.children(parent).filter(|at| choice.written[*at]) {
            let node = &self.nodes[at];
            let Some((nesting, as_block)) = node.nesting else {
                body.extend(node.forms.get(choice.form[at]).map(|form| (node.name().to_owned(), form.clone())));
                continue;
            };
            let members = self.members(Some(at), choice);
            let element = if as_block { Expr::Block(members) } else { Expr::Map(members) };
            let empty = match nesting {
                Nesting::Single | Nesting::Group => Expr::Null,
                Nesting::List => Expr::List(Vec::new()),
                Nesting::Set => Expr::Set(Vec::new()),
                Nesting::Map => Expr::Map(BTreeMap::new()),
            };
            match (body.entry(node.name().to_owned()).or_insert(empty), node.location.last()) {
                (Expr::List(items) | Expr::Set(items), _) => items.push(element),
                (Expr::Map(members), Some(Step::Key(key))) => drop(members.insert(key.clone(), element)),
                (single, _) => *single = element,
            }
        }
        body
    }
}

/// Blocks that the provider's import does not read, or reads wrongly, are written whole, like an argument.
fn supplied_blocks(block: &Block, path: &[String], live: &Value, hints: &Hints) -> Option<Expr> {
    let is_misread = matches!(path, [name] if hints.misread.contains(name));
    let nested = block.blocks.get(path.last()?).filter(|_| live.is_empty() || is_misread)?;
    let (_, Expr::List(items)) = hints.supply.iter().find(|(pattern, _)| pattern.matches(path))? else { return None };
    let is_set = |(_, value): &(String, Expr)| *value != Expr::Null;
    let as_block = |item: &Expr| Some(Expr::Block(item.members()?.clone().into_iter().filter(is_set).collect()));
    let blocks = items.iter().map(as_block).collect::<Option<_>>()?;
    Some(if nested.nesting == Nesting::Set { Expr::Set(blocks) } else { Expr::List(blocks) })
}

fn argument(node: Node, attribute: &Attribute, value: &Value, hints: &Hints) -> Option<Node> {
    let path = &node.path;
    if let Some(mut forms) = supplied_forms(attribute, value, path, hints) {
        hide_unread(&mut forms, path, hints);
        return Some(Node { forms, value: value.clone(), supplied: true, wanted: true, ..node });
    }
    if matches!(value, Value::Null | Value::Unknown | Value::Bytes(_)) {
        return None;
    }
    let mut forms = forms(attribute, value, path, hints);
    if hide_unread(&mut forms, path, hints) && lists(&hints.masked, path) {
        return Some(Node { forms, value: value.clone(), supplied: true, blanked: true, wanted: true, ..node });
    }
    let unwanted = attribute.deprecated || lists(&hints.omit, path) || is_default(hints, path, value);
    // A computed argument never shows in a plan, so its `false` or `0` has to count as a setting.
    let is_setting = !value.is_zero() || (!value.is_empty() && (attribute.computed || node.kept));
    let wanted = attribute.required || (is_setting && !unwanted);
    Some(Node { forms, value: value.clone(), wanted, ..node })
}

/// Within an argument, stands in for masks and for a map's unreadable members. Returns whether there was a mask.
fn hide_unread(forms: &mut [Expr], path: &[String], hints: &Hints) -> bool {
    let mut is_masked = false;
    for form in forms {
        is_masked |= unmask(form, !lists(&hints.masked, path));
        let Expr::Map(members) = form else { continue };
        for (key, member) in members.iter_mut().filter(|(_, member)| member.as_text() == Some("")) {
            if lists(&hints.unreadable, &[path, std::slice::from_ref(key)].concat()) {
                *member = Expr::Unreadable(Expr::text("").into());
            }
        }
    }
    is_masked
}

fn supplied_forms(attribute: &Attribute, live: &Value, path: &[String], hints: &Hints) -> Option<Vec<Expr>> {
    if live.is_zero() && lists(&hints.unreadable, path) {
        let unset = match (attribute.required, &attribute.ty) {
            (false, _) => vec![Expr::Null],
            (true, Type::List(_) | Type::Set(_)) => vec![Expr::List(Vec::new())],
            (true, _) => vec![Expr::text(""), Expr::random()],
        };
        return Some(unset.into_iter().map(|unset| Expr::Unreadable(unset.into())).collect());
    }
    let (_, given) = hints.supply.iter().find(|(pattern, _)| pattern.matches(path))?;
    let json = given.as_text().filter(|_| live.is_empty() && !attribute.sensitive).and_then(parse_json);
    Some(vec![json.map_or_else(|| given.clone(), |json| Expr::call(Function::JsonEncode, Expr::from(&json)))])
}

fn forms(attribute: &Attribute, value: &Value, path: &[String], hints: &Hints) -> Vec<Expr> {
    let literal = match (&attribute.ty, Expr::from(value)) {
        (Type::Set(_), Expr::List(items)) => Expr::Set(items),
        (_, literal) => literal,
    };
    let Some(text) = value.as_str().filter(|text| !text.is_empty() && !attribute.sensitive) else {
        return vec![literal];
    };
    if let Some(decoded) = lists(&hints.base64, path).then(|| decode_base64(text)).flatten() {
        return vec![Expr::call(Function::Base64Encode, Expr::Text(decoded))];
    }
    let mut forms: Vec<Expr> = parse_json(text)
        .into_iter()
        .flat_map(|json| [tidy_json(&json, lists(&hints.sparse_json, path), &hints.unordered_json), json])
        .map(|json| Expr::call(Function::JsonEncode, Expr::from(&json)))
        .chain([literal])
        .collect();
    forms.dedup();
    if lists(&hints.verbatim, path) {
        forms.retain(|form| form.evaluate(&|_| Value::Unknown) == *value);
    }
    forms
}

/// Written even where it is the default, so that the reader sees what the first plan's update is about.
fn is_recorded(name: &str, hints: &Hints) -> bool {
    hints.recorded.get(name).is_some_and(|value| !value.is_zero())
}

fn is_default(hints: &Hints, path: &[String], value: &Value) -> bool {
    hints.defaults.iter().filter(|(pattern, _)| pattern.matches(path)).any(|(_, default)| match (default, value) {
        (Value::Map(wanted), Value::Map(_)) => wanted.iter().all(|(name, member)| value.get(name) == member),
        (Value::Map(_), Value::String(text)) => parse_json(text).as_ref() == Some(default),
        _ => default == value,
    })
}
