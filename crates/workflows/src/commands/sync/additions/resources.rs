//! Writes the new resources that are wanted, and accounts for each.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use unclick_changes::{Change, Kind, Resolution};
use unclick_edit::{Editor, NewCode, NewResource};
use unclick_graph::{Host, Options};
use unclick_model::program::{Module, Source};
use unclick_model::{Address, Expr, Format, Key, Root, Scan};
use unclick_scan::Cloud;

use super::{Connected, Request};
use crate::commands::sync::project::facts;
use crate::existing::new_resources;
use crate::packages::{Package, Packages};

const HAS_SECRET: &str =
    "It has a secret, which is in a variable. Git does not get its value, so set that wherever you apply.";
const NO_PLACE: &str = "No file of the project can take its block.";

pub(super) struct NewResources {
    cloud: &'static dyn Cloud,
    all: Vec<NewResource>,
    support: Module,
    providers: BTreeMap<String, String>,
    taken: BTreeSet<Address>,
    /// By path, the names of the downloads.
    files: BTreeMap<String, String>,
    packages: Packages,
    /// The address that each gets if all are written. It keeps that name if others are not.
    addresses: OnceCell<Vec<Address>>,
}

impl NewResources {
    /// Also returns a change for each that is unproven. Those are not written.
    pub fn new(
        connected: &Connected,
        Scan { snapshot, secrets }: &Scan,
        host: Host,
        relatives: HashMap<Key, Vec<Address>>,
        packages: Packages,
    ) -> Result<(Option<Self>, Vec<Change>)> {
        let taken = new_resources::taken(&host);
        let (cloud, options) = (connected.cloud(), Options { host: Some(host), ..Options::default() });
        let mut program = unclick_graph::build(snapshot, Some(secrets), cloud.rules(Format::Terraform), &options)?;
        let mut all = new_resources::of_program(&program, relatives);
        let by_key: HashMap<&Key, _> = snapshot.resources.iter().map(|resource| (&resource.key, resource)).collect();
        for new in &mut all {
            new.attributes = by_key
                .get(&new.import.key)
                .map(|it| new_resources::attributes(it, secrets))
                .transpose()?
                .unwrap_or_default();
        }
        let unproven = all.extract_if(.., |new| new.block.unproven.is_some()).map(|new| Change {
            reason: new.block.unproven.as_ref().map(|reason| format!("It is not written, because {reason}.")),
            ..change(&new, &new.import.to, Resolution::Unproven, cloud)
        });
        let (unproven, providers) = (unproven.collect(), connected.host.provider_blocks(&program));
        let support = program.roots.pop().map(|root| root.module).unwrap_or_default();
        let own =
            Self { cloud, all, support, providers, taken, files: program.files, packages, addresses: OnceCell::new() };
        Ok(((!own.all.is_empty()).then_some(own), unproven))
    }

    fn add(&self, editor: &mut Editor, resources: Vec<&NewResource>) -> Option<Vec<Address>> {
        let (support, providers, rules) = (&self.support, &self.providers, self.cloud.rules(Format::Terraform));
        editor.add(&NewCode { resources, support, providers, taken: &self.taken, rules })
    }

    pub fn write(&self, editor: &mut Editor, request: &Request) -> Vec<Change> {
        for variable in &self.support.variables {
            if let Source::Secret(Some(value)) = &variable.source {
                editor.add_secret(&variable.name, value);
            }
        }
        let addresses = self.addresses.get_or_init(|| {
            let flat = || self.all.iter().map(|new| new.import.to.clone()).collect();
            self.add(&mut editor.clone(), self.all.iter().collect()).unwrap_or_else(flat)
        });
        let mut is_taken: Vec<bool> =
            addresses.iter().map(|address| (request.is_named)(address) && (request.is_kept)(address)).collect();
        let mut changes = Vec::new();
        let places: HashMap<Root, usize> = self.all.iter().map(|new| new.import.to.reference().root).zip(0..).collect();
        let lacking = |at: usize, is_taken: &[bool]| {
            let block = &self.all[at].block;
            let mut used = Vec::new();
            for value in block.body.values().chain(block.depends_on.iter().flat_map(|wait| &wait.on)) {
                value.visit(&mut |part| used.extend(part.root().and_then(|root| places.get(root))));
            }
            used.into_iter().copied().find(|other: &usize| !is_taken[*other])
        };
        while let Some((at, other)) =
            (0..is_taken.len()).filter(|at| is_taken[*at]).find_map(|at| Some((at, lacking(at, &is_taken)?)))
        {
            is_taken[at] = false;
            let reason = Some(format!("It needs {}, which is not written.", addresses[other]));
            changes.push(Change { reason, ..change(&self.all[at], &addresses[at], Resolution::Unproven, self.cloud) });
        }

        let (taken, planned): (Vec<_>, Vec<_>) = self
            .all
            .iter()
            .zip(addresses)
            .zip(is_taken)
            .filter_map(|(both, is_taken)| is_taken.then_some(both))
            .unzip();
        if taken.is_empty() {
            return changes;
        }
        let Some(written) = self.add(editor, taken.clone()) else {
            let refused = |(new, address)| Change {
                reason: Some(NO_PLACE.to_owned()),
                ..change(new, address, Resolution::NotEditable, self.cloud)
            };
            return changes.into_iter().chain(taken.into_iter().zip(planned).map(refused)).collect();
        };
        facts::add_identifiers(editor, written.iter().zip(taken.iter().map(|new| &new.attributes)), &[self.cloud]);
        // The proof drops a resource by the address that it is told.
        for (new, (address, planned)) in taken.into_iter().zip(written.iter().zip(planned)) {
            changes.push(Change {
                place: (request.place)(editor.place(address, &[])),
                reason: self.has_secret(new).then(|| HAS_SECRET.to_owned()),
                ..change(new, planned, Resolution::Written, self.cloud)
            });
        }
        changes
    }

    fn has_secret(&self, new: &NewResource) -> bool {
        let secrets = self.support.variables.iter().filter(|variable| matches!(variable.source, Source::Secret(_)));
        let roots: Vec<Root> = secrets.map(|variable| Root::Variable(variable.name.clone())).collect();
        new.block.body.values().any(|value| value.any(&|part| part.root().is_some_and(|root| roots.contains(root))))
    }

    pub fn packages(&self, written: &[&Key]) -> Vec<(String, Package)> {
        let mut paths = Vec::new();
        for value in
            self.all.iter().filter(|new| written.contains(&&new.import.key)).flat_map(|new| new.block.body.values())
        {
            value.visit(&mut |part| paths.extend(if let Expr::File(path) = part { Some(path) } else { None }));
        }
        paths
            .into_iter()
            .filter_map(|path| Some((path.clone(), self.packages.find(self.files.get(path)?).ok()?)))
            .collect()
    }
}

fn change(new: &NewResource, address: &Address, result: Resolution, cloud: &dyn Cloud) -> Change {
    Change {
        resource: Some(new.import.key.clone()),
        names: facts::names(&new.attributes, &new.block.ty, cloud.rules(Format::Terraform)),
        ..Change::new(address.to_string(), Kind::Added, result)
    }
}
