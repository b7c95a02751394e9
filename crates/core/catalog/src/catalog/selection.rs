//! Resolves what the flags and the config file ask for, and finds the types that must be listed for it.

use std::collections::BTreeSet;

use anyhow::Result;
use unclick_console::{self as console, WrongUsage};
use unclick_model::selection::{Filter, Selection};
use unclick_scan::{Cloud, NamedFilter, Wanted};

use crate::{Catalog, Entry, NameError, Section};

impl<S: Section> Catalog<S> {
    /// Every name in the config file is checked here too, before anything is read.
    pub fn selection(&self, cloud: &dyn Cloud, wanted @ Wanted { filters, settings }: &Wanted) -> Result<Selection> {
        settings.by_type(cloud, &settings.ignored)?;
        let mut excludes = filters.excludes.clone();
        for name in wanted.excluded_by_config() {
            excludes.extend(settings.types(cloud, name)?);
        }
        let wrong = |error: NameError| WrongUsage(error.to_string());
        let (by_type, remarks) = self.select_types(&filters.resources, &excludes).map_err(wrong)?;
        remarks.iter().for_each(|remark| console::say(remark));
        let resolve = |NamedFilter { ty, path, values }: &NamedFilter| {
            let types = ty.as_ref().map(|name| self.types_filtered(name)).transpose()?;
            Ok(Filter { types: types.map(FromIterator::from_iter), path: path.clone(), values: values.clone() })
        };
        Ok(Selection {
            tags: filters.tags.clone(),
            seeds: filters.seeds.clone(),
            filters: filters.demands.iter().map(resolve).collect::<Result<_, _>>().map_err(wrong)?,
            excluded_names: settings.by_type(cloud, &settings.excluded_names)?,
            ..by_type
        })
    }

    /// Like `types_named`, for the config file. What is not covered yet is never written anyway.
    pub fn types_configured(&self, name: &str) -> Result<Vec<String>> {
        match self.types_named(name) {
            Err(NameError::Uncovered { .. }) => Ok(Vec::new()),
            found => Ok(found?),
        }
    }

    /// The types of the entries, and those that it takes to find and judge them.
    pub fn needed_for<'a>(&'a self, entries: impl Iterator<Item = &'a Entry<S>>) -> BTreeSet<&'a str> {
        let needed = entries.flat_map(|entry| self.rules().ties(&entry.ty).consults.iter().chain([&entry.ty]));
        needed.map(String::as_str).collect()
    }
}
