//! Plans a root module that is initialised already, and gives the plan as data.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use unclick_model::{Address, Block, Value};

use crate::diagnostics::Diagnostic;
use crate::plan::{Change, read};
use crate::secrets::Secrets;
use crate::tool::{Runner, Step};
use crate::{Error, Recorded, Tool, schemas};

/// How a root module is planned.
pub struct Planner<'a> {
    pub tool: &'a Tool,
    pub folder: &'a Path,
    pub var_files: &'a [PathBuf],
    /// The texts that no message may quote.
    pub secrets: Vec<String>,
}

/// A finished `plan`.
pub struct Planned<'a> {
    runner: Runner<'a>,
    secrets: Secrets,
    pub errors: Vec<PlanError>,
    /// Whether an apply would do anything to a resource.
    pub has_changes: bool,
}

/// An error that a plan reported.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlanError {
    pub address: Option<Address>,
    /// Its file and line.
    pub place: Option<String>,
    pub message: String,
    /// The target of an import block, if the error is that its object does not exist.
    pub lost_import: Option<Address>,
}

/// What a plan knows of the resources, the data sources and the root module's variables.
#[derive(Default)]
pub struct PlanData {
    pub resources: BTreeMap<Address, PlannedResource>,
    pub data: Vec<(Address, Value)>,
    pub variables: BTreeMap<String, Value>,
}

/// One managed resource, three ways. A side that lacks it is null.
pub struct PlannedResource {
    /// Its provider's source address.
    pub provider: String,
    pub action: Action,
    /// None if the plan imports it.
    pub state: Option<Value>,
    pub cloud: Value,
    pub code: Value,
    /// The shape of the attributes, with `true` where the cloud's or the code's is sensitive.
    pub sensitive: [Json; 2],
}

/// What an apply would do in the cloud.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// It may still import the resource, forget it, or record a value in the state.
    Nothing,
    Create,
    Update,
    Replace,
    Delete,
}

#[derive(Deserialize)]
struct Shown<'a> {
    #[serde(rename = "format_version")]
    _version: String,
    #[serde(default, borrow)]
    resource_changes: Vec<Instance<'a>>,
    #[serde(default, borrow)]
    resource_drift: Vec<Instance<'a>>,
    #[serde(default)]
    variables: BTreeMap<String, Given>,
    #[serde(default, borrow)]
    prior_state: PriorState<'a>,
}

#[derive(Deserialize)]
struct Given {
    #[serde(default)]
    value: Value,
}

#[derive(Default, Deserialize)]
struct PriorState<'a> {
    #[serde(default, borrow)]
    values: StateValues<'a>,
}

#[derive(Default, Deserialize)]
struct StateValues<'a> {
    #[serde(default, borrow)]
    root_module: StateModule<'a>,
}

#[derive(Default, Deserialize)]
struct StateModule<'a> {
    #[serde(default, borrow)]
    resources: Vec<StateResource<'a>>,
    #[serde(default, borrow)]
    child_modules: Vec<StateModule<'a>>,
}

#[derive(Deserialize)]
struct StateResource<'a> {
    address: String,
    mode: String,
    #[serde(rename = "type")]
    ty: String,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Instance<'a> {
    address: String,
    mode: String,
    #[serde(default)]
    provider_name: String,
    deposed: Option<String>,
    #[serde(borrow)]
    change: Change<'a>,
}

impl<'a> Planner<'a> {
    /// Without `refreshes`, it compares the code with the state alone.
    pub async fn plan(&self, refreshes: bool) -> Result<Planned<'a>, Error> {
        let (runner, secrets) = (Runner::new(self.tool, self.folder, &|_| ())?, Secrets::of(self.secrets.clone()));
        let files = self.var_files.iter().map(|path| format!("-var-file={}", path.display()));
        let flags: Vec<String> = files.chain((!refreshes).then(|| "-refresh=false".to_owned())).collect();
        let planned = runner.run_with(Step::Plan, &flags).await?;
        let errors: BTreeSet<_> =
            Diagnostic::of_plan(&planned.stdout).map(|diagnostic| diagnostic.as_error(&secrets)).collect();
        if errors.is_empty() {
            planned.succeeded(&secrets)?;
        }
        let is_change = |line: &[u8]| {
            serde_json::from_slice::<Json>(line)
                .is_ok_and(|message| message["type"] == "planned_change" && message["change"]["action"] != "read")
        };
        let has_changes = planned.stdout.split(|byte| *byte == b'\n').any(is_change);
        Ok(Planned { runner, secrets, errors: errors.into_iter().collect(), has_changes })
    }

    /// What the providers print of their schemas.
    pub async fn schemas(&self) -> Result<Schemas, Error> {
        let printed = Runner::new(self.tool, self.folder, &|_| ())?.run(Step::Schemas).await?;
        printed.succeeded(&Secrets::of(self.secrets.clone()))?;
        Ok(Schemas(schemas::by_type(&printed.stdout).map_err(|error| printed.unreadable(&error))?))
    }
}

/// The schema of each resource type, as text until it is needed.
#[derive(Default)]
pub struct Schemas(BTreeMap<String, Box<RawValue>>);

impl Schemas {
    /// None for a type that no provider has.
    pub fn of(&self, ty: &str) -> Option<Block> {
        Some(schemas::block(&serde_json::from_str::<Json>(self.0.get(ty)?.get()).ok()?["block"]))
    }
}

impl Planned<'_> {
    /// Reads the plan, which must have no errors.
    pub async fn data(&self, recorded: &Recorded) -> Result<PlanData, Error> {
        let shown = self.runner.run(Step::Show).await?;
        shown.succeeded(&self.secrets)?;
        serde_json::from_slice(&shown.stdout)
            .and_then(|plan| data_of(plan, recorded))
            .map_err(|error| shown.unreadable(&error))
    }
}

fn data_of(plan: Shown, recorded: &Recorded) -> serde_json::Result<PlanData> {
    let is_managed = |instance: &&Instance| instance.mode == "managed" && instance.deposed.is_none();
    let drifted: BTreeMap<_, _> =
        plan.resource_drift.iter().filter(is_managed).map(|drift| (&drift.address, drift.change.before)).collect();
    let mut data = PlanData {
        variables: plan.variables.into_iter().map(|(name, given)| (name, given.value)).collect(),
        ..PlanData::default()
    };
    for Instance { address: spelt, provider_name, change, .. } in plan.resource_changes.iter().filter(is_managed) {
        let Ok(address) = spelt.parse::<Address>() else { continue };
        let action = match change.actions.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["create"] => Action::Create,
            ["delete"] => Action::Delete,
            [_, _] => Action::Replace,
            ["update"] if !change.only_records(recorded.get(&address.ty).map_or(&[], Vec::as_slice))? => Action::Update,
            _ => Action::Nothing,
        };
        let state = drifted.get(spelt).copied().unwrap_or(change.before);
        let resource = PlannedResource {
            provider: provider_name.clone(),
            action,
            state: change.importing.is_none().then(|| read(state).map(Value::from)).transpose()?,
            cloud: read(change.before)?.into(),
            code: with_unknowns(read(change.after)?, &read(change.after_unknown)?),
            sensitive: [read(change.before_sensitive)?, read(change.after_sensitive)?],
        };
        data.resources.insert(address, resource);
    }
    let mut modules = vec![plan.prior_state.values.root_module];
    while let Some(module) = modules.pop() {
        for StateResource { address, ty, values, .. } in
            module.resources.into_iter().filter(|resource| resource.mode == "data")
        {
            let address = address.replacen(&format!("data.{ty}."), &format!("{ty}."), 1).parse::<Address>();
            data.data.extend(address.ok().zip(Some(read(values)?.into())));
        }
        modules.extend(module.child_modules);
    }
    Ok(data)
}

/// A plan leaves out of `value` what is not known yet, and marks it in `unknown`.
fn with_unknowns(value: Json, unknown: &Json) -> Value {
    match value {
        _ if *unknown == true => Value::Unknown,
        Json::Array(items) => {
            Value::List(items.into_iter().enumerate().map(|(at, item)| with_unknowns(item, &unknown[at])).collect())
        }
        Json::Object(mut members) => {
            for (name, _) in unknown.as_object().into_iter().flatten() {
                members.entry(name).or_insert(Json::Null);
            }
            Value::Map(
                members
                    .into_iter()
                    .map(|(name, member)| (name.clone(), with_unknowns(member, &unknown[&name])))
                    .collect(),
            )
        }
        scalar => scalar.into(),
    }
}
