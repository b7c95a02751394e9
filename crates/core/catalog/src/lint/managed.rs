//! The `managed` part of an entry: what it asks of objects against the provider's schemas, and of items against the API.

use unclick_model::Block;
use unclick_plugin::Provider;

use super::Lint;
use super::arguments::is_own_argument;
use super::static_type::StaticType;
use crate::{Form, Section};

const FORMS: &str = "managed.forms";

impl<S: Section> Lint<'_, S> {
    pub(super) fn managed_items(&mut self, item: &StaticType) {
        let entry = self.entry;
        let managed = &entry.managed;
        let is_inner = entry.cloudformation.is_only() || managed.only.is_none() && managed.apart.is_none();
        self.require(is_inner, "managed", "`only` and `apart` are for what Terraform has within its parent");
        managed.only.iter().for_each(|only| drop(self.query("managed.only", only, item)));
        managed.apart.iter().for_each(|id| self.text("managed.apart", id, item));

        // A snapshot for CloudFormation has the properties in place of the reply.
        let properties = self.cloud.properties(entry);
        let properties = || properties.iter().copied();
        let subject = item.with(properties().map(|name| (name, StaticType::Any)).chain([("_id", StaticType::Scalar)]));
        managed.known_as.iter().for_each(|name| self.text("managed.known_as", name, &subject));
        managed.within.iter().for_each(|set| self.text("managed.within", set, &subject));
        if let Some(members) = &managed.members {
            let exists = properties().any(|name| name == members.property);
            self.require(exists, "managed.members", format!("there is no property {}", members.property));
        }
    }

    pub(super) fn managed_objects(&mut self, provider: Option<&Provider>) {
        let (catalog, entry) = (self.catalog, self.entry);
        let managed = &entry.managed;
        for alias in &managed.aliases {
            let fault = format!("{alias} has an entry of its own");
            self.require(!catalog.entries.contains_key(alias), "managed.forms", fault);
        }
        for form in &managed.forms {
            self.entries(FORMS, &form.unless);
            self.require(form.unless.is_empty() || !form.argument.is_empty(), FORMS, "`unless` needs `argument`");
            let is_plain = form.each.is_none() && form.argument.is_empty() && form.takes.is_empty();
            self.require(!form.whole || is_plain, FORMS, "`whole` goes only with `id`");
        }
        let Some(provider) = provider else { return };
        for fault in managed.aliases.iter().filter_map(|alias| provider.schema(alias).err()) {
            self.fault("managed.forms", fault);
        }
        // An unknown type is another check's fault.
        let Ok(schema) = provider.schema(&entry.ty) else { return };
        managed.id.iter().for_each(|id| self.text("managed.id", id, &StaticType::of_type(&schema.block.ty())));
        managed
            .members
            .iter()
            .for_each(|members| self.own_argument("managed.members", &schema.block, &members.argument));
        for form in &managed.forms {
            form.takes.iter().for_each(|name| self.dispensable(&entry.ty, &schema.block, name));
            for ty in form.types.iter() {
                match provider.schema(ty) {
                    Ok(schema) => self.form(form, ty, &schema.block),
                    Err(error) => self.fault(FORMS, error),
                }
            }
        }
    }

    fn form(&mut self, form: &Form, ty: &str, block: &Block) {
        let object = StaticType::of_type(&block.ty());
        form.argument.iter().for_each(|name| self.dispensable(ty, block, name));
        form.all_of.iter().for_each(|set| self.text(FORMS, set, &object));
        let listed = match &form.each {
            Some(each) => Some(self.query(FORMS, each, &object)),
            None => form.argument.iter().find_map(|name| object.member(name)),
        };
        match &form.id {
            Some(id) => self.text(FORMS, id, &object.with(listed.map(|listed| ("_each", listed.as_list())))),
            None => self.require(object.member("id").is_some(), FORMS, format!("{ty} has no id")),
        }
    }

    /// An argument that manages nothing while it is not set. A schema does not tell that of a block.
    fn dispensable(&mut self, ty: &str, block: &Block, name: &str) {
        self.require(is_own_argument(block, name), FORMS, format!("{ty} has no argument {name}"));
        let is_compared = block.attributes.get(name).is_some_and(|attribute| !attribute.computed);
        self.require(!is_compared, FORMS, format!("{ty} compares {name} even if it is not set"));
    }
}
