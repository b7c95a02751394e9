//! Makes a snapshot's CloudFormation resource of one listed item, from the service's replies alone.

use std::collections::BTreeMap;

use jmespath::Rcvar;
use serde_json::{Map, Value as Json};
use unclick_cloudformation::{IF_BUILT, Projection, ProjectionRules, Schema, TAGS, project};
use unclick_distill::unmask;
use unclick_model::{Body, Expr, Finding, Kind, Pattern, Resource, Stored, Value};
use unclick_scan::Reading;
use unclick_secrets::{Concealer, Hints};

use crate::catalog::{CloudFormation, Properties};
use crate::discover::{Caller, Item, attributes};
use crate::downloads::Downloads;
use crate::failure::Failure;
use crate::query::{Query, TAG_MEMBERS, from_json, tags, to_json};
use crate::{Catalog, Error};

/// None if it would only restate a default.
pub(crate) async fn read(
    catalog: &Catalog,
    caller: &Caller<'_>,
    downloads: &Downloads<'_>,
    item: &Item<'_>,
) -> Result<Option<Reading>, Failure> {
    let mut item = item.clone();
    let Some(mut draft) = Draft::fetch(catalog, caller, &mut item, View::Template).await? else { return Ok(None) };
    for download in draft.settings.iter().filter_map(|settings| settings.download.as_ref()) {
        let file = downloads.save(caller, download, &item).await?;
        draft.properties.insert(download.argument.to_string(), Expr::File(file));
    }
    for property in draft.properties.values_mut() {
        unmask(property, false);
    }
    let required = draft.schema.properties().required();
    let is_missing = |name: &&str| !item.entry.cloudformation.inline && !draft.properties.contains_key(*name);
    if let Some(missing) = required.into_iter().find(is_missing) {
        return Err(format!("the replies give no {missing}, which CloudFormation requires").into());
    }
    draft.store(&item).map(Some).map_err(Failure::Fatal)
}

/// Which of a resource's settings its properties hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    /// Those that a template should have.
    Template,
    /// Those that someone must have chosen.
    Chosen,
    /// All, with the defaults.
    Whole,
}

/// A resource before its secrets are taken out.
pub(crate) struct Draft<'a> {
    pub ty: &'a str,
    pub schema: Schema,
    settings: Vec<&'a Properties>,
    pub properties: Body,
    /// What `Ref` returns as `id`, its `arn`, and what `Fn::GetAtt` returns.
    pub values: BTreeMap<String, String>,
    facts: Body,
    pub notes: Vec<String>,
}

impl<'a> Draft<'a> {
    /// Adds to the item the details that only this format needs.
    pub async fn fetch(
        catalog: &Catalog,
        caller: &Caller<'_>,
        item: &mut Item<'a>,
        view: View,
    ) -> Result<Option<Self>, Failure> {
        caller.add_details(&item.entry.cloudformation.details, item).await?;
        Self::of(catalog, item, view)
    }

    pub fn of(catalog: &Catalog, item: &Item<'a>, view: View) -> Result<Option<Self>, Failure> {
        let (cloudformation, subject) = (&item.entry.cloudformation, &item.subject);
        let mut settings = Vec::new();
        for candidate in cloudformation.settings.iter().filter(|group| !group.drift_only || view == View::Chosen) {
            settings.extend(candidate.when.as_ref().map_or(Ok(true), |when| when.holds(subject))?.then_some(candidate));
        }
        if settings.iter().any(|settings| settings.implied) {
            return Ok(None);
        }
        if let Some(lacks) = settings.iter().find_map(|settings| settings.lacks.as_ref()) {
            return Err(Finding::new(Kind::Inexpressible, lacks.fill_text(subject)?).into());
        }
        let ty = settings.iter().find_map(|settings| settings.ty.as_ref()).unwrap_or(&cloudformation.ty);
        if ty.is_empty() {
            return Err(Finding::new(Kind::Inexpressible, "its entry names no CloudFormation type").into());
        }
        let schema = Schema::of(ty).ok_or_else(|| Failure::Fatal(Error::Catalog(format!("{ty} has no schema"))))?;
        let values = values(item)?;
        let mut shaping = shaping(catalog, cloudformation, &settings, subject)?;
        shaping.keeps_defaults = view == View::Whole;
        let known = values.values().chain([&item.key.id]).cloned();
        shaping.own_values = known.chain(subject.get_field("_account").as_string().cloned()).collect();

        let (reply, tags) = reply(cloudformation, item);
        let Projection { mut properties, mut unplaced } = project(schema, reply, &shaping);
        if !tags.is_empty() {
            let has_place = schema.tag_property().is_some() || shaping.used.contains("Tags");
            unplaced.extend((!has_place).then(|| "Tags".to_owned()));
            properties.insert(TAGS.into(), Expr::Map(tags));
        }
        let if_built = settings.iter().flat_map(|group| group.if_built.clone()).filter(|_| view == View::Template);
        let if_built: Body = if_built.map(|(name, value)| (name, Expr::from(&Value::from(value)))).collect();
        properties.extend((!if_built.is_empty()).then(|| (IF_BUILT.to_owned(), Expr::Block(if_built))));
        let notes = settings.iter().filter_map(|settings| settings.note.as_ref());
        let mut notes: Vec<String> = notes.map(|note| note.fill_text(subject)).collect::<Result<_, _>>()?;
        notes.extend(unplaced.iter().map(|path| format!("{path} is left out, because {ty} has no property for it")));
        let fact = |(name, query): (&String, &Query)| {
            Ok((name.clone(), Expr::from(&Value::from(to_json(&query.find(subject)?)))))
        };
        let facts = cloudformation.facts.iter().map(fact).collect::<Result<_, String>>()?;
        Ok(Some(Self { ty, schema, settings, properties, values, facts, notes }))
    }

    /// The keys by which an import finds it. One that does not apply, such as a record's set, is left out.
    pub fn identifier(&self, item: &Item) -> Body {
        let keys: Vec<&str> = self.schema.identifier().collect();
        let value = |key: &str| {
            if let Some(given) = item.entry.cloudformation.identifier.get(key) {
                return item.text_of(given);
            }
            let written = || self.properties.get(key)?.as_text().map(str::to_owned);
            self.values.get(if keys.len() == 1 { "id" } else { key }).cloned().or_else(written)
        };
        keys.iter().filter_map(|key| Some(((*key).to_owned(), Expr::Text(value(key)?)))).collect()
    }

    /// None if its type can have none.
    pub fn tags(&self) -> Option<Expr> {
        self.properties.get(TAGS).cloned().or_else(|| self.schema.tag_property().map(|_| Expr::Map(Body::new())))
    }

    /// What the cases that apply to it leave out. None if one has a note, which tells only in words of what is missing.
    pub fn omitted(&self) -> Option<Vec<Pattern>> {
        let is_noted = self.settings.iter().any(|settings| settings.note.is_some());
        (!is_noted).then(|| self.settings.iter().flat_map(|settings| settings.ignore.clone()).collect())
    }

    pub fn conceal(&mut self) -> Concealer {
        let secret: Vec<_> = self.settings.iter().flat_map(|settings| &settings.secret).cloned().collect();
        let mut concealer = Concealer::default();
        concealer.conceal_properties(&mut self.properties, Hints { secret: &secret, ..Hints::default() });
        concealer
    }

    fn store(mut self, item: &Item) -> Result<Reading, Error> {
        let identifier = Expr::Map(self.identifier(item));
        let concealer = self.conceal();
        let mut state = self.facts;
        state.extend(self.properties.get(TAGS).map(|tags| (TAGS.to_owned(), tags.clone())));
        self.values.iter().for_each(|(dotted, value)| nest(&mut state, dotted, value));
        let resource = Resource {
            parent: item.parent.clone(),
            written_as: (!item.entry.cloudformation.inline).then(|| self.ty.to_owned()),
            identity: Stored::new(&identifier)?,
            ..Resource::new(item.key.clone(), &self.properties, &Expr::Map(state))?
        };
        let findings = self.notes.iter().map(|note| Finding::new(Kind::Inexpressible, note).about(&item.key)).collect();
        Ok(Reading { locator: self.values.remove("arn"), ..Reading::new(resource, concealer.into_values(), findings) })
    }
}

fn nest(members: &mut Body, dotted: &str, value: &str) {
    match dotted.split_once('.') {
        None => drop(members.insert(dotted.to_owned(), Expr::text(value))),
        Some((first, rest)) => {
            if let Expr::Map(inner) = members.entry(first.to_owned()).or_insert(Expr::Map(Body::new())) {
                nest(inner, rest, value);
            }
        }
    }
}

fn values(item: &Item) -> Result<BTreeMap<String, String>, String> {
    let (cloudformation, subject) = (&item.entry.cloudformation, &item.subject);
    if cloudformation.inline {
        return Ok(BTreeMap::new());
    }
    let mut values: BTreeMap<String, String> = attributes(item).collect();
    let id = cloudformation.reference.as_ref().map_or(Ok(item.key.id.clone()), |id| id.fill_text(subject))?;
    let arn = item.arn().or_else(|| values.get("Arn").cloned()).or_else(|| id.starts_with("arn:").then(|| id.clone()));
    values.extend(arn.map(|arn| ("arn".to_owned(), arn)));
    values.insert("id".to_owned(), id);
    Ok(values)
}

/// What AWS said of the item, and apart from that its tags.
fn reply(cloudformation: &CloudFormation, item: &Item) -> (Map<String, Json>, Body) {
    let members = item.own_members().filter(|(name, _)| {
        !name.starts_with('_') && (cloudformation.takes.is_empty() || cloudformation.takes.contains(name))
    });
    let mut reply: Map<String, Json> = members.map(|(name, member)| (name.clone(), to_json(member))).collect();
    for name in &cloudformation.lift {
        if let Some(Json::Object(inner)) = reply.remove(name) {
            reply.extend(inner);
        }
    }
    let tagged = TAG_MEMBERS.iter().filter_map(|name| Some(((*name).to_owned(), reply.remove(*name)?))).collect();
    let chosen = tags(&from_json(Json::Object(tagged))).into_iter().filter(|(key, _)| !key.starts_with("aws:"));
    (reply, chosen.map(|(key, value)| (key, Expr::from(&Value::String(value)))).collect())
}

fn shaping(
    catalog: &Catalog,
    cloudformation: &CloudFormation,
    settings: &[&Properties],
    subject: &Rcvar,
) -> Result<ProjectionRules, String> {
    let general = &catalog.general;
    let mut shaping = ProjectionRules {
        under: cloudformation.under.clone(),
        irrelevant: general.cloudformation.irrelevant.clone(),
        unordered: [&general.cloudformation.unordered[..], &general.unordered_json].concat(),
        ordered: general.cloudformation.ordered.clone(),
        ..ProjectionRules::default()
    };
    for settings in settings {
        shaping.rename.extend(settings.rename.clone());
        for (path, query) in &settings.set {
            shaping.set.push((path.clone(), to_json(&query.find(subject)?)));
            shaping.used.extend(query.words().map(str::to_owned));
        }
        for (path, value) in &settings.defaults {
            shaping.defaults.push((path.clone(), value.fill(subject)?));
        }
        shaping.pairs.extend(settings.pairs.clone());
        shaping.ignore.extend_from_slice(&settings.ignore);
        shaping.off.extend_from_slice(&settings.off);
        shaping.keep.extend_from_slice(&settings.keep);
        shaping.unreadable.extend_from_slice(&settings.unreadable);
        shaping.base64.extend_from_slice(&settings.base64);
        shaping.decoded.extend_from_slice(&settings.decoded);
    }
    Ok(shaping)
}
