//! Tells which account and region each object is in.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;
use unclick_model::Managed;

use crate::Catalog;

/// What an object says of itself, or what the objects of one provider configuration say together.
#[derive(Default)]
struct Place<'a> {
    accounts: BTreeSet<&'a str>,
    regions: BTreeSet<&'a str>,
}

pub(super) struct Places<'a> {
    /// For each object that is AWS's, its own place and its provider configuration.
    objects: Vec<Option<(Place<'a>, usize)>>,
    providers: Vec<Place<'a>>,
}

pub(super) fn attribute<'a>(object: &'a Managed, name: &str) -> Option<&'a str> {
    object.attributes.get(name)?.as_str().filter(|text| !text.is_empty())
}

/// Whether it is only an import block so far.
pub(super) fn is_pending(object: &Managed) -> bool {
    object.attributes.as_object().is_some_and(|members| members.keys().eq(["id"]))
}

/// Its `id`, and the region that an import block may put after it. A user's name can hold an `@` too.
pub(super) fn id_and_region(object: &Managed) -> (Option<&str>, Option<&str>) {
    static REGION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^[a-z]{2,4}(-[a-z]+)+-\d+$").ok());
    let is_region = |text| REGION.as_ref().is_some_and(|region| region.is_match(text));
    match attribute(object, "id").map(|id| (id, id.rsplit_once('@'))) {
        Some((_, Some((id, region)))) if is_pending(object) && is_region(region) => (Some(id), Some(region)),
        other => (other.map(|(id, _)| id), None),
    }
}

pub(super) fn own_arn<'a>(catalog: &Catalog, object: &'a Managed) -> Option<&'a str> {
    let entry = catalog.entries.get(&object.address.ty);
    // The id of a type that the catalogue does not know may be the ARN of anything.
    let id = || id_and_region(object).0.filter(|_| entry.is_some());
    let arn = attribute(object, "arn").or_else(id);
    arn.filter(|arn| arn.starts_with("arn:") && !entry.is_some_and(|entry| entry.managed.borrows_arn))
}

fn place<'a>(catalog: &Catalog, object: &'a Managed) -> Place<'a> {
    let field = |at| own_arn(catalog, object)?.split(':').nth(at).filter(|field| !field.is_empty());
    let is_account = |text: &&str| text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit());
    let account = field(4).filter(is_account).or(attribute(object, "owner_id").filter(is_account));
    let region = field(3).or(attribute(object, &catalog.rules().region_argument)).or(id_and_region(object).1);
    Place { accounts: account.into_iter().collect(), regions: region.into_iter().collect() }
}

impl<'a> Places<'a> {
    pub fn new(catalog: &Catalog, objects: &'a [Managed]) -> Self {
        let prefix = format!("{}_", catalog.provider().name);
        let mut numbers = HashMap::new();
        let mut providers: Vec<Place> = Vec::new();
        let locate = |object: &'a Managed| {
            let own_place = object.address.ty.starts_with(&prefix).then(|| place(catalog, object))?;
            let number = *numbers.entry((&object.source, &object.provider)).or_insert_with(|| {
                providers.push(Place::default());
                providers.len() - 1
            });
            providers[number].accounts.extend(&own_place.accounts);
            // One that chooses its region says nothing of the provider's.
            let chooses = object.written.as_ref().is_some_and(|set| set.contains(&catalog.rules().region_argument));
            if !chooses && id_and_region(object).1.is_none() {
                providers[number].regions.extend(&own_place.regions);
            }
            Some((own_place, number))
        };
        Self { objects: objects.iter().map(locate).collect(), providers }
    }

    pub fn is_aws(&self, object: usize) -> bool {
        self.objects.get(object).is_some_and(Option::is_some)
    }

    pub fn accounts(&self) -> impl Iterator<Item = &'a str> {
        self.providers.iter().flat_map(|place| place.accounts.iter().copied())
    }

    /// Empty if it could be in any.
    fn possible(&self, object: usize, of: for<'p> fn(&'p Place<'a>) -> &'p BTreeSet<&'a str>) -> &BTreeSet<&'a str> {
        static ANY: BTreeSet<&str> = BTreeSet::new();
        match &self.objects[object] {
            Some((own_place, provider)) if of(own_place).is_empty() => of(&self.providers[*provider]),
            Some((own_place, _)) => of(own_place),
            None => &ANY,
        }
    }

    /// What is not given is not compared.
    pub fn may_be_in(&self, object: usize, account: Option<&str>, region: Option<&str>) -> bool {
        let fits = |possible: &BTreeSet<&str>, wanted: Option<&str>| {
            possible.is_empty() || wanted.is_none_or(|wanted| possible.contains(wanted))
        };
        self.is_aws(object)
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
        only(&self.objects[object].as_ref()?.0.regions)
    }
}

fn only<'a>(possible: &BTreeSet<&'a str>) -> Option<&'a str> {
    possible.first().copied().filter(|_| possible.len() == 1)
}
