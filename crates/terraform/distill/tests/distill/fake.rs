//! A provider of one resource type, which behaves as SDKv2 does and words its errors the same.

use std::cell::Cell;

use serde_json::{Value as Json, json};
use unclick_distill::{Distilled, Distiller, Hints, Planner};
use unclick_model::{Block, Diagnostic, Expr, Severity, Step, Value};
use unclick_plugin::{Error, Object, Plan};

/// A schema from members such as `"size": "number optional computed"`. An object stands for a list of blocks.
pub fn schema(members: &Json) -> Block {
    let mut block = Block::default();
    for (name, member) in members.as_object().unwrap() {
        let Some(words) = member.as_str() else {
            let nested = json!({"nesting": "list", "block": schema(member)});
            block.blocks.insert(name.clone(), serde_json::from_value(nested).unwrap());
            continue;
        };
        let (ty, flags) = words.split_once(' ').unwrap();
        let mut attribute =
            json!({"type": if matches!(ty, "map" | "list") { json!({ty: "string"}) } else { json!(ty) }});
        flags.split(' ').for_each(|flag| attribute[flag] = true.into());
        block.attributes.insert(name.clone(), serde_json::from_value(attribute).unwrap());
    }
    block
}

/// What a provider knows and its schema does not say. Each names arguments of the resource itself.
pub enum Rule {
    Conflict(&'static str, &'static str),
    Together(&'static str, &'static str),
    Refuses(&'static str, Json),
    /// This one may also name an argument in a block, as `block.argument`.
    Default(&'static str, Json),
    /// Leaving it out changes nothing in a resource that exists.
    ExcusesOmission(&'static str),
    ComparesAsJson(&'static str),
    AlwaysPlans(&'static str, Json),
    Crashes,
}

pub struct Fake {
    block: Block,
    rules: Vec<Rule>,
    pub hints: Hints,
    validations: Cell<usize>,
    plans: Cell<usize>,
}

impl Fake {
    pub fn new(members: &Json, rules: impl IntoIterator<Item = Rule>) -> Self {
        let (block, rules) = (schema(members), rules.into_iter().collect());
        Self {
            block,
            rules,
            hints: Hints { all_tags: "tags_all".into(), ..Hints::default() },
            validations: Cell::new(0),
            plans: Cell::new(0),
        }
    }

    pub async fn distill(&self, state: Json) -> Distilled {
        self.distill_with(&Distiller::default(), state).await.unwrap()
    }

    pub async fn distill_with(&self, distiller: &Distiller, state: Json) -> Result<Distilled, Error> {
        let object = Object { state: state.into(), ..Object::default() };
        distiller.distill(self, "widget", &self.block, &object, &self.hints).await
    }

    /// The validations and plans since this was last asked.
    pub fn take_calls(&self) -> (usize, usize) {
        (self.validations.take(), self.plans.take())
    }

    /// `at` is the block's path, with its final dot. `prior` is null in a create.
    fn plan_block(&self, block: &Block, at: &str, prior: &Value, proposed: &Value) -> Value {
        let attributes = block.attributes.iter().map(|(name, attribute)| {
            let planned = self.plan_argument(&format!("{at}{name}"), prior.get(name), proposed.get(name));
            let is_unknown = attribute.computed && planned.is_null() && prior.is_null();
            (name.clone(), if is_unknown { Value::Unknown } else { planned })
        });
        let blocks = block.blocks.iter().map(|(name, nested)| {
            let priors = items(prior.get(name)).iter().chain(std::iter::repeat(&Value::Null));
            let plan = |(item, prior)| self.plan_block(&nested.block, &format!("{at}{name}."), prior, item);
            (name.clone(), Value::List(items(proposed.get(name)).iter().zip(priors).map(plan).collect()))
        });
        Value::Map(attributes.chain(blocks).collect())
    }

    fn plan_argument(&self, path: &str, prior: &Value, proposed: &Value) -> Value {
        let parsed = |value: &Value| serde_json::from_str::<Json>(value.as_str()?).ok();
        let ruled = self.rules.iter().find_map(|rule| match rule {
            Rule::AlwaysPlans(name, value) if *name == path => Some(value.clone().into()),
            Rule::Default(name, value) if *name == path && proposed.is_null() => Some(value.clone().into()),
            Rule::ExcusesOmission(name) if *name == path && proposed.is_null() && !prior.is_null() => {
                Some(prior.clone())
            }
            Rule::ComparesAsJson(name) if *name == path && parsed(prior).is_some() => {
                (parsed(prior) == parsed(proposed)).then(|| prior.clone())
            }
            _ => None,
        });
        // SDKv2 does not tell a zero from an unset argument.
        ruled.unwrap_or_else(|| if proposed.is_null() && prior.is_zero() { prior } else { proposed }.clone())
    }
}

fn items(list: &Value) -> &[Value] {
    if let Value::List(items) = list { items } else { &[] }
}

fn error(name: &str, summary: &str, detail: String) -> Diagnostic {
    Diagnostic { severity: Severity::Error, path: vec![Step::Attribute(name.into())], summary: summary.into(), detail }
}

impl Planner for Fake {
    async fn validate(&self, _: &str, config: &Value) -> Result<Vec<Diagnostic>, Error> {
        self.validations.update(|count| count + 1);
        let is_set = |name: &str| !config.get(name).is_null();
        let mut errors = Vec::new();
        for rule in &self.rules {
            match rule {
                Rule::Conflict(one, other) if is_set(one) && is_set(other) => {
                    errors.extend([(one, other), (other, one)].map(|(argument, rival)| {
                        error(
                            argument,
                            "Conflicting configuration arguments",
                            format!("{argument:?}: conflicts with {rival}"),
                        )
                    }));
                }
                Rule::Together(one, other) if is_set(one) && !is_set(other) => {
                    let detail = format!("{one:?}: all of `{one},{other}` must be specified");
                    errors.push(error(one, "Missing required argument", detail));
                }
                Rule::Refuses(name, value) if config.get(name).to_json() == *value => {
                    errors.push(error(name, &format!("expected another {name}, got {value}"), String::new()));
                }
                _ => {}
            }
        }
        Ok(errors)
    }

    async fn plan(&self, _: &str, prior: Option<&Object>, proposed: &Value, _: &Value) -> Result<Plan, Error> {
        self.plans.update(|count| count + 1);
        if self.rules.iter().any(|rule| matches!(rule, Rule::Crashes)) {
            return Err(Error::Crashed { panic: "nil pointer".into() });
        }
        let planned = self.plan_block(&self.block, "", prior.map_or(&Value::Null, |prior| &prior.state), proposed);
        Ok(Plan { planned, requires_replace: Vec::new(), legacy_type_system: true })
    }
}

/// The values of a configuration that must be proven.
pub fn proven(distilled: &Distilled) -> Json {
    assert_eq!(distilled.unproven, None);
    Expr::Block(distilled.config.clone()).evaluate(&|_| Value::Null).to_json()
}

pub fn ignored(distilled: &Distilled) -> Json {
    json!(distilled.ignored.iter().flat_map(|group| &group.paths).collect::<Vec<_>>())
}
