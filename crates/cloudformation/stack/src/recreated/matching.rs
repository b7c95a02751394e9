//! Finds a stack's deleted resources and the live ones that replace them, and asks where that is in doubt.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use unclick_aws::{Live, Survey, survey};
use unclick_cloudformation::Schema;
use unclick_template::{Resource, Scope, Template};

use super::similarity::Similarity;
use crate::change::Import;
use crate::remote::{Deployed, StackClient};
use crate::session::ask;

/// The most candidates that one question lists.
const MAX_CHOICES: usize = 9;

struct Matcher<'a> {
    remote: &'a StackClient<'a>,
    deployed: &'a Deployed,
    survey: &'a Survey,
    scope: Scope,
    imports: Vec<Import>,
}

impl StackClient<'_> {
    /// The replacements and their dependants, each after what it needs.
    pub(super) async fn match_replacements(
        &self,
        deployed: &Deployed,
        matches: &BTreeMap<String, String>,
    ) -> Result<Vec<Import>> {
        let (session, template) = (self.session, Template::of(&deployed.template)?);
        if let Some(unknown) = matches.keys().find(|name| !deployed.resources.contains_key(*name)) {
            bail!("--match names {unknown}, which {} does not have", self.name);
        }
        // One that was made again under its name looks whole to a new detection.
        let recorded = deployed.resources.iter().filter(|(_, resource)| resource.was_deleted).map(|(name, _)| name);
        let mut deleted: BTreeSet<String> = recorded.chain(matches.keys()).cloned().collect();
        let suspects: Vec<&str> = if session.consent.dry_run {
            deployed.resources.keys().map(String::as_str).collect()
        } else {
            deleted.extend(self.detect_drift(deployed).await?.deleted().map(str::to_owned));
            deleted.iter().map(String::as_str).collect()
        };
        let types = template.with_dependants(&suspects).into_iter().map(|resource| resource.ty).collect();
        let survey = survey(session.catalog, &session.account, self.region, Some(deployed.id()), &types).await?;
        if let Some(problem) = survey.problems.first() {
            bail!("cannot look for replacements: {}", problem.reason);
        }
        let mut matcher =
            Matcher { remote: self, deployed, survey: &survey, scope: survey.scope.clone(), imports: Vec::new() };
        for (name, owned) in &deployed.resources {
            survey.resources.iter().filter(|live| owned.is(live)).for_each(|live| live.bind(name, &mut matcher.scope));
        }
        if session.consent.dry_run {
            // Starting drift detection is a write, so a dry run goes by the listings.
            deleted.extend(deployed.resources.keys().filter(|name| matcher.is_gone(name)).cloned());
        }
        let mut dependants: Vec<&Resource> = Vec::new();
        for resource in
            template.in_order().into_iter().filter(|resource| deployed.resources.contains_key(resource.name))
        {
            let is_dependant = dependants.iter().any(|dependant| dependant.name == resource.name);
            if is_dependant || deleted.contains(resource.name) {
                let is_deleted = deleted.contains(resource.name) || matcher.is_gone(resource.name);
                matcher.take(resource, matches.get(resource.name), is_deleted, is_dependant).await?;
                let taken: Vec<&str> =
                    matcher.imports.iter().map(|import| import.logical_resource_id.as_str()).collect();
                dependants = template.with_dependants(&taken);
            }
        }
        if deleted.is_empty() {
            session.say(format!("{} has no deleted resource. One that was made again under its name needs nothing; --match imports it anew.", self.name));
        }
        ensure!(
            deleted.is_empty() || !matcher.imports.is_empty(),
            "no replacement was found; --match LOGICAL_ID=ID names one"
        );
        Ok(matcher.imports)
    }
}

impl<'a> Matcher<'a> {
    fn is_gone(&self, name: &str) -> bool {
        let owned = &self.deployed.resources[name];
        self.survey.covered.contains(&owned.ty) && !self.survey.seen.contains(&owned.physical_id)
    }

    fn similarity(&self, resource: &Resource, live: &Live) -> Similarity {
        Similarity::of(&self.deployed.template.properties(resource.name, &self.scope), live)
    }

    fn of_type(&self, ty: &str) -> impl Iterator<Item = &'a Live> {
        self.survey.resources.iter().filter(move |live| live.ty == ty)
    }

    async fn take(
        &mut self,
        resource: &Resource<'_>,
        given: Option<&String>,
        is_deleted: bool,
        is_dependant: bool,
    ) -> Result<()> {
        let Resource { name, ty, .. } = *resource;
        let role = if is_dependant { "depends on what was made again" } else { "is deleted" };
        let schema = Schema::of(ty).filter(|schema| schema.is_importable());
        let Some(schema) = schema else {
            ensure!(!is_dependant && given.is_none(), "{name} {role}, and its type {ty} cannot be imported");
            self.remote.session.say(format!("{name} is deleted, and stays so: its type {ty} cannot be imported"));
            return Ok(());
        };
        let id = given.or((!is_deleted).then_some(&self.deployed.resources[name].physical_id));
        let live = match id {
            Some(id) => self.of_type(ty).find(|live| live.ids.contains(id) || live.arn.as_ref() == Some(id)),
            None => self.choose(resource).await?,
        };
        let identifier = match (live, id) {
            (Some(live), _) => live.identifier.clone(),
            (None, Some(id)) => {
                ensure!(
                    !self.survey.covered.contains(ty) || self.survey.seen.contains(id),
                    "there is no {ty} {id} for {name} that is free to import"
                );
                let (keys, parts): (Vec<&str>, Vec<&str>) = (schema.identifier().collect(), id.split('|').collect());
                let parts = if keys.len() == 1 { vec![id.as_str()] } else { parts };
                ensure!(
                    keys.len() == parts.len(),
                    "{name} {role}; give its identifier as --match '{name}={}'",
                    keys.join("|")
                );
                keys.into_iter().zip(parts).map(|(key, part)| (key.to_owned(), part.to_owned())).collect()
            }
            (None, None) => {
                ensure!(
                    !is_dependant,
                    "{name} {role}, and is itself deleted with no replacement: make it again, or name one with --match"
                );
                self.remote.session.say(format!("{name} is deleted, and stays so: no replacement was found"));
                return Ok(());
            }
        };
        if let Some(live) = live {
            let similarity = self.similarity(resource, live);
            ensure!(
                !is_deleted || !similarity.is_impossible,
                "{} cannot be {name}: it differs in {}, so an update would replace it",
                live.ids[0],
                listed(&similarity)
            );
            live.bind(name, &mut self.scope);
        }
        let import = Import {
            resource_type: ty.to_owned(),
            logical_resource_id: name.to_owned(),
            resource_identifier: identifier,
        };
        let relation = if is_deleted { "is replaced by" } else { "depends on that, and is imported again:" };
        self.remote.session.say(format!("{name} {relation} {}", import.id()));
        self.imports.push(import);
        Ok(())
    }

    async fn choose(&self, resource: &Resource<'_>) -> Result<Option<&'a Live>> {
        let (session, name) = (self.remote.session, resource.name);
        let is_free = |live: &&Live| {
            !self
                .imports
                .iter()
                .any(|import| import.resource_type == live.ty && import.resource_identifier == live.identifier)
                && !self.deployed.resources.iter().any(|(other, owned)| other != name && owned.is(live))
        };
        let judged = self.of_type(resource.ty).filter(is_free).map(|live| (live, self.similarity(resource, live)));
        let mut choices: Vec<(&Live, Similarity)> =
            judged.filter(|(_, similarity)| !similarity.is_impossible).collect();
        choices.sort_by_key(|(_, similarity)| (similarity.differences.len(), std::cmp::Reverse(similarity.agreements)));
        let is_sure =
            |(_, similarity): &(&Live, Similarity)| similarity.differences.is_empty() && similarity.agreements > 0;
        match &choices[..] {
            [] => return Ok(None),
            [best, others @ ..] if is_sure(best) && !others.iter().any(is_sure) => return Ok(Some(best.0)),
            _ => choices.truncate(MAX_CHOICES),
        }
        session.say(format!("Which replaces {name} ({})?", resource.ty));
        for ((live, similarity), number) in choices.iter().zip(1..) {
            let remark = if similarity.differences.is_empty() {
                String::new()
            } else {
                format!(", which differs in {}", listed(similarity))
            };
            session.say(format!("  {number}  {}{remark}", live.ids[0]));
        }
        let answer = if session.consent.yes { None } else { ask("Its number, or 0 for none: ").await };
        let answer =
            answer.with_context(|| format!("the replacement of {name} is in doubt: name it with --match {name}=ID"))?;
        let number = answer.trim().parse::<usize>().ok().filter(|number| *number <= choices.len());
        let number = number.with_context(|| format!("{:?} is not one of the numbers", answer.trim()))?;
        Ok(number.checked_sub(1).map(|at| choices[at].0))
    }
}

fn listed(similarity: &Similarity) -> String {
    similarity.differences.iter().map(String::as_str).collect::<Vec<_>>().join(", ")
}
