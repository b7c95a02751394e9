//! Finds the resources that a template declares within another, such as a group's rules or a role's policies.

use std::collections::{BTreeMap, HashMap, HashSet};

use jmespath::Rcvar;
use serde_json::Value as Json;
use unclick_model::Key;
use unclick_template::{UNKNOWN, fits};

use super::{Owner, Place, Stacks, is_seen_from};
use crate::Error;
use crate::catalog::TemplateForm;
use crate::discover::Item;
use crate::query::{from_json, text, to_json, with};

/// One name that a resource of a stack declares.
pub(crate) struct Declared {
    pub by: Place,
    pub name: String,
    /// What the template says of it.
    pub properties: Json,
    /// The query for the list that it stands in, and its element there.
    pub element: Option<(String, Json)>,
    /// Its type in the catalogue.
    pub ty: String,
    /// The live resource that it stands for.
    pub found: Option<Key>,
}

struct Claim<'f> {
    declared: Declared,
    form: &'f TemplateForm,
    /// Whether it stands for a list that is not known.
    is_vague: bool,
}

impl Stacks<'_> {
    /// `items` are all those of one type, and may be none.
    pub(super) async fn match_forms(&self, ty: &str, items: &[&Item<'_>]) -> Result<(), Error> {
        let Some(declaration_rules) = self.catalog.parts.get(ty) else { return Ok(()) };
        let own = &self.catalog.entries[ty].cloudformation;
        let name = |item: &Item| match &declaration_rules.known_as {
            Some(template) => template.fill_text(&with(&item.subject, [("_any", text(""))])).ok(),
            None => Some(item.key.id.clone()),
        };
        let free = items.iter().filter(|item| self.owner(&item.key).is_none());
        let mut by_name: HashMap<String, Vec<&Item>> = HashMap::new();
        for (item, name) in free.filter_map(|item| Some((*item, name(item)?))) {
            by_name.entry(name.to_ascii_lowercase()).or_default().push(item);
        }
        let regions: HashSet<Option<&str>> =
            by_name.values().flatten().map(|item| item.key.region.as_deref()).collect();
        let mut claims: BTreeMap<(bool, bool, &str, String), Vec<Claim>> = BTreeMap::new();
        for form in &declaration_rules.forms {
            for place in form.types.iter().flat_map(|ty| self.of_type(ty)) {
                let is_known = self.member(place).ty == own.ty && !own.inline && self.is_listed(place);
                let has_items =
                    regions.contains(&None) || regions.contains(&Some(self.all[place.stack].region.as_str()));
                if is_known || !has_items && !self.is_in_focus(place.stack) {
                    continue;
                }
                for claim in self.claims(ty, form, place).await? {
                    // Names that are known come first, since one with unknown parts could take their resources.
                    let (name, region) = (&claim.declared.name, self.all[place.stack].region.as_str());
                    claims.entry((form.default, name.contains(UNKNOWN), region, name.clone())).or_default().push(claim);
                }
            }
        }
        let mut served: Option<HashSet<&Key>> = None;
        for ((is_default, has_unknown, region, name), alike) in claims {
            let mut found: Vec<&Item> = if has_unknown {
                by_name
                    .iter()
                    .filter(|(live_name, _)| fits(&name, live_name))
                    .flat_map(|(_, items)| items.clone())
                    .collect()
            } else {
                by_name.get(&name.to_ascii_lowercase()).cloned().unwrap_or_default()
            };
            found.retain(|item| is_seen_from(item, region));
            if has_unknown {
                found.retain(|item| self.holder(&item.key).is_none());
            }
            if is_default {
                let owned = || {
                    items.iter().filter(|item| self.holder(&item.key).is_some()).flat_map(|item| &item.parent).collect()
                };
                let served = served.get_or_insert_with(owned);
                found.retain(|item| item.parent.as_ref().is_none_or(|parent| !served.contains(parent)));
            }
            found.sort_by_key(|item| &item.key);
            self.assign(alike, &found, has_unknown);
        }
        Ok(())
    }

    /// The claims are all to one name, which these items go by.
    fn assign(&self, claims: Vec<Claim>, items: &[&Item], has_unknown: bool) {
        let is_open = |claim: &Claim| claim.form.all || claim.form.default;
        let is_vague = claims.iter().any(|claim| claim.is_vague);
        let is_clear = !is_vague && (!has_unknown || items.len() <= claims.len() || claims.iter().any(is_open));
        for (item, claim) in items.iter().zip(claims.iter().cycle()) {
            let place = claim.declared.by;
            self.set_owner(&item.key, if is_clear { Owner::Declares(place) } else { Owner::MayDeclare(place) });
        }
        let exact = claims.into_iter().enumerate().filter(|(_, claim)| is_clear && !is_open(claim));
        let kept = exact.filter(|(_, claim)| self.is_in_focus(claim.declared.by.stack)).map(|(at, claim)| {
            let item = items.get(if has_unknown { at } else { 0 });
            Declared { found: item.map(|item| item.key.clone()), ..claim.declared }
        });
        self.declared.borrow_mut().extend(kept);
    }

    async fn claims<'f>(&self, ty: &str, form: &'f TemplateForm, by: Place) -> Result<Vec<Claim<'f>>, Error> {
        let Some(template) = self.template(by.stack).await? else { return Ok(Vec::new()) };
        let member = self.member(by);
        let properties = template.document.properties(&member.logical_id, &template.scope);
        let id = self.listed.borrow().get(&by).map_or(&member.physical_id, |item| &item.key.id).clone();
        let around = [("_id", text(&id)), ("_physical_id", text(&member.physical_id)), ("_any", text(UNKNOWN))];
        let subject = with(&from_json(properties.clone()), around);
        let claim = |subject: &Rcvar, properties: Json, element| {
            let name = form.id.fill_text(subject).ok();
            let is_vague = name.is_none();
            let name = name.unwrap_or_else(|| [UNKNOWN, &id, UNKNOWN].concat());
            Claim {
                declared: Declared { by, name, properties, element, ty: ty.to_owned(), found: None },
                form,
                is_vague,
            }
        };
        let Some(each) = &form.each else { return Ok(vec![claim(&subject, properties, None)]) };
        let values = each.find_all(&subject).unwrap_or_default().into_iter().filter(|value| value.is_truthy());
        let of_value = |value: Rcvar| {
            let members = value.as_object().into_iter().flatten().map(|(name, member)| (name.as_str(), member.clone()));
            let subject = with(&subject, members.chain([("_each", value.clone())]));
            let element = Some((each.source.clone(), to_json(&value)));
            claim(&subject, if value.is_object() { to_json(&value) } else { properties.clone() }, element)
        };
        Ok(values.map(of_value).collect())
    }
}
