//! How a block says where its resource is, if that is not where the default provider configuration would look.

use std::collections::BTreeMap;

use unclick_model::program::{Alias, PROVIDER};
use unclick_model::rules::Rules;
use unclick_model::{Body, Expr, Key, Root, Snapshot};

use crate::Options;
use crate::load::words::{Namespace, words};

pub(crate) struct Placement<'a> {
    pub rules: &'a Rules,
    snapshot: &'a Snapshot,
    /// The region of the default provider configuration.
    pub home: &'a str,
    pub has_region_argument: bool,
    provider_name: &'a str,
    names: Namespace,
    aliases: BTreeMap<Alias, String>,
    /// The host's, which need no new block.
    usable: Option<&'a BTreeMap<Alias, String>>,
}

impl<'a> Placement<'a> {
    /// Takes the default region and provider name from the host module, or else from the snapshot.
    pub fn new(rules: &'a Rules, snapshot: &'a Snapshot, options: &'a Options) -> Self {
        let host = options.host.as_ref();
        let own_name = host.map(|host| &host.provider_name).filter(|name| !name.is_empty());
        Self {
            rules,
            snapshot,
            home: host.map(|host| &host.region).or(snapshot.regions.first()).map_or("", String::as_str),
            has_region_argument: rules.has_region_argument(&snapshot.provider.version),
            provider_name: own_name.unwrap_or(&snapshot.provider.name),
            names: Namespace::of(host.into_iter().flat_map(|host| host.aliases.iter().cloned())),
            aliases: BTreeMap::new(),
            usable: host.map(|host| &host.usable_aliases),
        }
    }

    /// The alias of the configuration that the resource needs, if the default one will not do.
    pub fn alias(&mut self, key: &Key) -> Option<String> {
        let alias = Alias {
            region: key.region.clone().filter(|region| region != self.home && !self.has_region_argument),
            lacks_default_tags: self.snapshot.provider_tags.exempt.contains(key),
        };
        if let Some(name) = self.usable.and_then(|usable| usable.get(&alias)).filter(|_| alias != Alias::default()) {
            return Some(name.clone());
        }
        let name = |alias: &Alias| {
            let mut parts: Vec<String> = alias.region.iter().flat_map(|region| words(region)).collect();
            parts.extend(alias.lacks_default_tags.then(|| "no_default_tags".to_owned()));
            // An operator may call a region anything.
            if !parts.first().is_some_and(|first| first.starts_with(char::is_alphabetic)) {
                parts.insert(0, "region".to_owned());
            }
            self.names.claim(&parts.join("_"))
        };
        (alias != Alias::default()).then(|| self.aliases.entry(alias).or_insert_with_key(name).clone())
    }

    /// The arguments that place the resource, or a data source for it.
    pub fn arguments(&mut self, key: &Key) -> Body {
        let region = key.region.as_ref().filter(|region| *region != self.home && self.has_region_argument);
        let name = self.provider_name.to_owned();
        let provider = match self.alias(key) {
            Some(label) => Some(Root::Resource { ty: name, label }),
            // Terraform takes a type's first word for the provider's name.
            None => (name != self.snapshot.provider.name).then_some(Root::Iterator(name)),
        };
        let region = region.map(|region| (self.rules.region_argument.clone(), Expr::text(region)));
        region.into_iter().chain(provider.map(|root| (PROVIDER.to_owned(), root.whole()))).collect()
    }

    /// The resource's import id, with its region where the provider needs that.
    pub fn import_id(&self, key: &Key) -> String {
        if self.has_region_argument { self.rules.import_id(key, self.home) } else { key.id.clone() }
    }

    /// The further provider configurations that were needed, by alias.
    pub fn into_aliases(self) -> BTreeMap<String, Alias> {
        self.aliases.into_iter().map(|(alias, name)| (name, alias)).collect()
    }
}
