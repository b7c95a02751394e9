//! What is live of each resource of a stack: by the catalogue, or else by the Cloud Control API.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value as Json, json};
use unclick_aws::{Attachment, Catalog, Inspection, StackResourceId, StackTemplate};
use unclick_aws_api::ErrorKind;
use unclick_changes::{Change, Kind, Resolution};
use unclick_cloudformation::{Node, Schema};
use unclick_model::Key;
use unclick_template_sync::{Account, Code, Live, Seen, Site, texts};

use super::parts::Host;
use crate::drift::{INERT, concealer_of, unmentioned};
use crate::own_resources::OwnResources;
use crate::remote::{Deployed, NESTED_STACK, StackClient, StackResource, elements, text};

/// The live side of a stack.
pub(super) struct Reading<'a> {
    catalog: &'a Catalog,
    region: &'a str,
    deployed: &'a Deployed,
    inspection: &'a Inspection,
    own: OwnResources<'a>,
    pub seen: BTreeMap<String, Seen>,
    /// By logical id, the lists that were put together from its parts.
    lists: BTreeMap<String, BTreeSet<String>>,
    /// What was added by hand, and has to be imported.
    pub unadopted: Vec<(Change, Site)>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
}

/// What the Cloud Control API says of a resource.
enum Answer {
    Found(Json),
    NotFound,
    Denied,
    None,
}

impl<'a> Reading<'a> {
    pub async fn of(
        remote: &StackClient<'a>,
        deployed: &'a Deployed,
        inspection: &'a Inspection,
        template: &StackTemplate,
        code: &Code,
        is_selected: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let (catalog, region) = (remote.session.catalog, remote.region);
        let own = OwnResources::of(catalog, deployed, &deployed.template, inspection)?;
        let problems: BTreeSet<String> = inspection.problems.iter().map(|problem| problem.reason.clone()).collect();
        let (seen, lists, unadopted, notes) = Default::default();
        let problems = problems.into_iter().collect();
        let mut reading = Self { catalog, region, deployed, inspection, own, seen, lists, unadopted, problems, notes };
        let mut unread = Vec::new();
        for (name, resource) in deployed.resources.iter().filter(|(_, resource)| !INERT.contains(&resource.ty.as_str()))
        {
            let host = Host::new(catalog, inspection, &reading.holder(name), template, code);
            let current = host.current();
            if is_selected(name) {
                let listed = current.as_ref().map(|current| &current.listed);
                let left = host.attached.iter().filter(|one| listed.is_none_or(|listed| !listed.contains(&one.key)));
                left.for_each(|attachment| reading.add_unadopted(name, attachment));
            }
            if let Some(mut current) = current {
                host.live.inspect(|live| {
                    reading.keep_own_choices(name, live, &host.declared, &mut current.live, &current.lists)
                });
                reading.lists.insert(name.clone(), current.lists);
                reading.seen.insert(name.clone(), Seen::Live(current.live));
            } else if resource.ty == NESTED_STACK {
                let note =
                    format!("{name} is a nested stack: sync it on its own, with --stack {}", resource.physical_id);
                reading.notes.extend(is_selected(name).then_some(note));
            } else {
                let answer = remote.ask_cloud_control(resource).await;
                unread.extend((!reading.settle(name, resource, answer, is_selected(name))).then_some(name.as_str()));
            }
        }
        if !unread.is_empty() {
            reading.notes.push(format!("Not compared, since they cannot be read: {}", unread.join(", ")));
        }
        Ok(reading)
    }

    fn holder(&self, name: &str) -> StackResourceId {
        StackResourceId { stack_id: self.deployed.id().to_owned(), logical_id: name.to_owned() }
    }

    /// For a resource that the catalogue's listings do not show. False if that leaves nothing to say of it.
    fn settle(&mut self, name: &str, resource: &StackResource, answer: Answer, is_selected: bool) -> bool {
        let (missing, is_whole) =
            (self.inspection.missing.get(&self.holder(name)), self.inspection.problems.is_empty());
        let problem = match (answer, missing) {
            (Answer::Found(properties), _) => {
                self.seen.insert(name.to_owned(), Seen::Live(self.uncatalogued(&resource.ty, properties)));
                return true;
            }
            (answer, missing)
                if missing.is_some_and(|is_sure| is_whole && (*is_sure || resource.was_deleted))
                    || resource.was_deleted && matches!(answer, Answer::NotFound) =>
            {
                self.seen.insert(name.to_owned(), Seen::Deleted);
                return true;
            }
            (_, Some(_)) if !is_whole => {
                format!("{name} was not found, and is not taken for deleted, since a call failed")
            }
            (Answer::NotFound, _) | (_, Some(_)) => format!(
                "{name} was not found, which does not prove that it is deleted: run `unclick stack drift {}`, and sync again",
                text(&self.deployed.description["StackName"])
            ),
            (Answer::Denied, None) => {
                format!("{name} was not compared, since cloudformation:GetResource is denied for {}", resource.ty)
            }
            (Answer::None, None) => return !is_selected,
        };
        self.problems.extend(is_selected.then_some(problem));
        true
    }

    /// Its defaults are not known, so of what the template does not mention only its tags count.
    fn uncatalogued(&self, ty: &str, properties: Json) -> Live {
        let concealer = concealer_of([properties.clone()]);
        let secrets =
            texts(&properties).into_iter().filter(|text| concealer.scrub(text) != *text).map(str::to_owned).collect();
        let tags =
            Schema::of(ty).and_then(Schema::tag_property).and_then(|(name, _)| Some((name, properties.get(name)?)));
        let mut chosen = tags.map_or_else(|| json!({}), |(name, tags)| json!({name: tags}));
        self.drop_given_tags(ty, &mut chosen);
        Live { properties, chosen, secrets, moved: Vec::new() }
    }

    /// Leaves among its chosen settings only what `stack drift` would report: nothing that the stack itself gave it.
    fn keep_own_choices(
        &self,
        name: &str,
        read: &unclick_aws::Live,
        declared: &Json,
        live: &mut Live,
        lists: &BTreeSet<String>,
    ) {
        let reported = unmentioned::settings(name, read, declared, self.deployed);
        let is_reported =
            |property: &str| reported.iter().any(|setting| setting.path.split('.').next() == Some(property));
        if let Some(chosen) = live.chosen.as_object_mut() {
            chosen.retain(|property, _| {
                declared.get(property).is_some() || lists.contains(property) || is_reported(property)
            });
        }
        self.drop_given_tags(&read.ty, &mut live.chosen);
    }

    fn drop_given_tags(&self, ty: &str, chosen: &mut Json) {
        let Some((name, _)) = Schema::of(ty).and_then(Schema::tag_property) else { return };
        let of_stack = elements(&self.deployed.description["Tags"]);
        let is_own = |key: &str| !key.starts_with("aws:") && !of_stack.iter().any(|tag| tag["Key"] == key);
        match chosen.get_mut(name) {
            Some(Json::Array(pairs)) => pairs.retain(|pair| is_own(text(&pair["Key"]))),
            Some(Json::Object(tags)) => tags.retain(|key, _| is_own(key)),
            _ => {}
        }
        if tags(ty, chosen).is_empty() {
            chosen.as_object_mut().map(|members| members.remove(name));
        }
    }

    fn add_unadopted(&mut self, name: &str, Attachment { key, ty, id, is_doubtful }: &Attachment) {
        let stack = text(&self.deployed.description["StackName"]);
        if *is_doubtful {
            return self
                .problems
                .push(format!("whether {name} declares {id} is not known, since one of its values is not"));
        }
        if !Schema::of(ty).is_some_and(Schema::is_importable) {
            return self.notes.push(format!("{name} has {ty} {id}, which no stack can import and a deployment leaves"));
        }
        // A filter takes a comma for the start of another, and a shell would read the others.
        let is_plain = !key.id.contains([',', '\'', '"', '$', '`', '\\', '!']);
        let filter = if is_plain { format!(" --filter \"{}='{}'\"", key.ty, key.id) } else { String::new() };
        let reason = format!(
            "A deployment would make a second one, so it has to be imported: run `unclick import aws --format \
             cloudformation --regions {} --resources {}{filter} --out added`, then `unclick stack adopt added --stack \
             {stack}`.",
            self.region, key.ty
        );
        let change = Change {
            resource: Some(key.clone()),
            setting: Some(ty.clone()),
            cloud: Some(id.as_str().into()),
            reason: Some(reason),
            ..Change::new(name, Kind::Added, Resolution::NotEditable)
        };
        self.unadopted.push((change, Site::Template(vec!["Resources".to_owned(), name.to_owned()])));
    }

    pub fn is_deleted(&self, name: &str) -> bool {
        matches!(self.seen.get(name), Some(Seen::Deleted))
    }

    /// With the live resource, and the names by which CloudTrail may know it.
    pub fn identified(&self, mut change: Change) -> Change {
        let Some(resource) = self.deployed.resources.get(&change.address) else { return change };
        let (live, id) = (self.inspection.resources.get(&self.holder(&change.address)), &resource.physical_id);
        let own = change.resource.as_ref().map(|key| key.id.clone());
        change.names = own.into_iter().chain(self.ids(&change.address).map(str::to_owned)).collect();
        change.names.extend(live.and_then(|live| Some(live.properties[live.name.as_ref()?].as_str()?.to_owned())));
        let mut known = BTreeSet::new();
        change.names.retain(|name| !name.is_empty() && known.insert(name.clone()));
        let key = || self.catalog.key_of(&resource.ty, self.region, id);
        let fallback = || Key { ty: resource.ty.clone(), region: Some(self.region.to_owned()), id: id.clone() };
        change.resource =
            change.resource.or(live.map(|live| live.key.clone())).or_else(key).or_else(|| Some(fallback()));
        change
    }

    fn ids(&self, name: &str) -> impl Iterator<Item = &str> {
        let live = self.inspection.resources.get(&self.holder(name));
        let own = self.deployed.resources.get(name).map(|resource| &resource.physical_id);
        own.into_iter().chain(live.into_iter().flat_map(|live| live.ids.iter().chain(&live.arn))).map(String::as_str)
    }
}

impl Account for Reading<'_> {
    fn reads(&self, resource: &str, path: &[String]) -> bool {
        let is_listed = self.lists.get(resource).zip(path.first()).is_some_and(|(lists, name)| lists.contains(name));
        let live =
            self.inspection.resources.get(&self.holder(resource)).filter(|_| self.inspection.problems.is_empty());
        is_listed || live.is_some_and(|live| live.would_show(self.catalog, path))
    }

    fn reference(&self, ty: &str, path: &[String], text: &str) -> Option<Node> {
        self.own.as_reference(text, &self.catalog.linked_types(ty, path))
    }

    fn holds_secret(&self, text: &str) -> bool {
        concealer_of([json!({"Value": text})]).scrub(&self.inspection.secrets.scrub(text)) != text
    }

    fn are_one_resource(&self, one: &str, other: &str) -> bool {
        let has = |live: &unclick_aws::Live, id: &str| live.ids.iter().chain(&live.arn).any(|own| own == id);
        self.inspection.resources.values().any(|live| has(live, one) && has(live, other))
    }
}

impl StackClient<'_> {
    async fn ask_cloud_control(&self, StackResource { ty, physical_id, .. }: &StackResource) -> Answer {
        if !Schema::of(ty).is_some_and(Schema::is_importable) {
            return Answer::None;
        }
        let request = json!({"TypeName": ty, "Identifier": physical_id});
        match self.client().call("cloudcontrol", self.region, "GetResource", &request).await {
            Ok(reply) => {
                let properties = serde_json::from_str(text(&reply["ResourceDescription"]["Properties"])).ok();
                properties.filter(Json::is_object).map_or(Answer::None, Answer::Found)
            }
            Err(error) if error.code.as_deref() == Some("ResourceNotFoundException") => Answer::NotFound,
            Err(error) if error.kind == ErrorKind::Denied => Answer::Denied,
            Err(_) => Answer::None,
        }
    }
}

/// The keys and values of a resource's tags.
pub(super) fn tags(ty: &str, properties: &Json) -> Vec<(String, String)> {
    let tags = Schema::of(ty).and_then(Schema::tag_property).map_or(&Json::Null, |(name, _)| &properties[name]);
    let pairs = elements(tags).iter().map(|pair| (text(&pair["Key"]), &pair["Value"]));
    let members = tags.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value));
    pairs.chain(members).map(|(key, value)| (key.to_owned(), text(value).to_owned())).collect()
}
