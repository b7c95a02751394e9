//! Tells which account and region each object is in.

use std::collections::{BTreeSet, HashMap};

use regex::Regex;
use serde::Deserialize;
use unclick_model::Managed;

use crate::{Catalog, Section};

/// Where an object of a state shows its account and its region, besides the region argument.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceRules {
    /// A regular expression for an account's id.
    account: String,
    account_attributes: Vec<String>,
    /// A regular expression for a locator, with the groups `account` and `region`.
    in_locator: Option<String>,
    /// One for an import block's id that names a region, with the groups `id` and `region`.
    in_import_id: Option<String>,
}

impl PlaceRules {
    /// Its regular expressions, for the lint.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &String> {
        [&self.account].into_iter().chain(&self.in_locator).chain(&self.in_import_id)
    }
}

/// What an object says of itself, or what the objects of one provider configuration say together.
#[derive(Default)]
struct Place<'a> {
    accounts: BTreeSet<&'a str>,
    regions: BTreeSet<&'a str>,
}

/// An object of the catalogue's provider.
struct Located<'a> {
    id: Option<&'a str>,
    /// Its own, and not one that it borrows.
    locator: Option<&'a str>,
    place: Place<'a>,
    /// The number of its provider configuration.
    provider: usize,
}

pub(super) struct Places<'a> {
    objects: Vec<Option<Located<'a>>>,
    providers: Vec<Place<'a>>,
}

pub(super) fn attribute<'a>(object: &'a Managed, name: &str) -> Option<&'a str> {
    object.attributes.get(name)?.as_str().filter(|text| !text.is_empty())
}

/// Whether it is only an import block so far.
pub(super) fn is_pending(object: &Managed) -> bool {
    object.attributes.as_object().is_some_and(|members| members.keys().eq(["id"]))
}

/// What a named group of the pattern finds in the text, unless that is nothing.
fn group<'t>(pattern: Option<&Regex>, text: Option<&'t str>, name: &str) -> Option<&'t str> {
    Some(pattern?.captures(text?)?.name(name)?.as_str()).filter(|found| !found.is_empty())
}

impl<'a> Places<'a> {
    pub fn new<S: Section>(catalog: &Catalog<S>, objects: &'a [Managed]) -> Self {
        let (rules, code, prefix) = (&catalog.general.places, catalog.rules(), catalog.type_prefix());
        let [account, in_locator, in_import_id] =
            [&Some(format!("^(?:{})$", rules.account)), &rules.in_locator, &rules.in_import_id]
                .map(|pattern| Regex::new(pattern.as_ref()?).ok());
        let is_account = |text: &&str| account.as_ref().is_some_and(|pattern| pattern.is_match(text));
        let (mut numbers, mut providers) = (HashMap::new(), Vec::<Place>::new());
        let locate = |object: &'a Managed| {
            object.address.ty.starts_with(&prefix).then_some(())?;
            let (entry, stated_id) = (catalog.entries.get(&object.address.ty), attribute(object, "id"));
            let in_id = |name| group(in_import_id.as_ref(), stated_id.filter(|_| is_pending(object)), name);
            let id = in_id("id").or(stated_id);
            // The id of a type that the catalogue does not know may be the locator of anything.
            let locator = code.dialect.locator_attribute().and_then(|name| attribute(object, name));
            let locator = locator
                .or(id.filter(|_| entry.is_some()))
                .filter(|text| code.dialect.is_locator(text) && !entry.is_some_and(|entry| entry.managed.borrows_arn));
            let in_locator = |name| group(in_locator.as_ref(), locator, name);
            let stated_accounts = rules.account_attributes.iter().filter_map(|name| attribute(object, name));
            let account = in_locator("account").into_iter().chain(stated_accounts).find(is_account);
            let region = in_locator("region").or(attribute(object, &code.region_argument)).or(in_id("region"));
            let provider = *numbers.entry((&object.source, &object.provider)).or_insert_with(|| {
                providers.push(Place::default());
                providers.len() - 1
            });
            providers[provider].accounts.extend(account);
            // One that chooses its region says nothing of the provider's.
            let chooses = object.written.as_ref().is_some_and(|set| set.contains(&code.region_argument));
            providers[provider].regions.extend(region.filter(|_| !chooses && in_id("region").is_none()));
            let place = Place { accounts: account.into_iter().collect(), regions: region.into_iter().collect() };
            Some(Located { id, locator, place, provider })
        };
        Self { objects: objects.iter().map(locate).collect(), providers }
    }

    pub fn is_in_cloud(&self, object: usize) -> bool {
        self.objects.get(object).is_some_and(Option::is_some)
    }

    /// Without the region that an import block may put in it.
    pub fn id(&self, object: usize) -> Option<&'a str> {
        self.objects[object].as_ref()?.id
    }

    pub fn locator(&self, object: usize) -> Option<&'a str> {
        self.objects[object].as_ref()?.locator
    }

    pub fn accounts(&self) -> impl Iterator<Item = &'a str> {
        self.providers.iter().flat_map(|place| place.accounts.iter().copied())
    }

    /// Empty if it could be in any.
    fn possible(&self, object: usize, of: for<'p> fn(&'p Place<'a>) -> &'p BTreeSet<&'a str>) -> &BTreeSet<&'a str> {
        static ANY: BTreeSet<&str> = BTreeSet::new();
        match &self.objects[object] {
            Some(Located { place, provider, .. }) if of(place).is_empty() => of(&self.providers[*provider]),
            Some(located) => of(&located.place),
            None => &ANY,
        }
    }

    /// What is not given is not compared.
    pub fn may_be_in(&self, object: usize, account: Option<&str>, region: Option<&str>) -> bool {
        let fits = |possible: &BTreeSet<&str>, wanted: Option<&str>| {
            possible.is_empty() || wanted.is_none_or(|wanted| possible.contains(wanted))
        };
        self.is_in_cloud(object)
            && fits(self.possible(object, |place| &place.accounts), account)
            && fits(self.possible(object, |place| &place.regions), region)
    }

    pub fn account(&self, object: usize) -> Option<&'a str> {
        only(self.possible(object, |place| &place.accounts))
    }

    pub fn region(&self, object: usize) -> Option<&'a str> {
        only(self.possible(object, |place| &place.regions))
    }

    pub fn own_region(&self, object: usize) -> Option<&'a str> {
        only(&self.objects[object].as_ref()?.place.regions)
    }
}

fn only<'a>(possible: &BTreeSet<&'a str>) -> Option<&'a str> {
    possible.first().copied().filter(|_| possible.len() == 1)
}
