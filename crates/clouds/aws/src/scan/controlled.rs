//! Finds the arguments of managed resources that a controller moves, by the `moved` of their entries.

use std::collections::BTreeSet;

use unclick_model::selection::Selection;
use unclick_model::{Ignored, Managed, Step};

use super::AccountScan;
use crate::Error;
use crate::catalog::Entry;
use crate::discover::{Caller, Discoverer, Discovery};
use crate::managed::Claims;
use crate::query::{from_json, with};

impl AccountScan<'_> {
    /// Lists only the types that can have such arguments, and those whose marks tell.
    pub(super) async fn moved_arguments(&self, objects: &[Managed]) -> Result<Vec<Vec<Ignored>>, Error> {
        let (claims, mut found) = (Claims::new(self.catalog, objects), vec![Vec::new(); objects.len()]);
        let may_move = |entry: &&Entry| entry.settings.iter().any(|settings| settings.moved.is_some());
        let entries = (0..objects.len()).filter_map(|object| claims.entry_of(object)).filter(may_move);
        let named: BTreeSet<String> = entries.map(|entry| entry.ty.clone()).collect();
        if named.is_empty() {
            return Ok(found);
        }
        let selection = Selection { types: Some(named.clone()), named, ..Selection::default() };
        let (caller, discovery) = (Caller::new(&self.account), Discovery::of_stacks(&[], &selection, &[]));
        let discovery = Discovery { cloudformation: false, ..discovery };
        let (_, listed, _) = Discoverer::start(self.catalog, &caller, discovery, None).await?;
        for item in &listed.wanted {
            let Some(object) = claims.holder_of(item, &self.account.id) else { continue };
            let subject = with(&item.subject, [("_state", from_json(objects[object].attributes.clone()))]);
            let settings = item.entry.settings.iter().filter(|settings| settings.moved.is_some());
            let applying =
                settings.filter(|settings| settings.when.as_ref().is_none_or(|when| when.holds(&subject) == Ok(true)));
            found[object].extend(applying.flat_map(|settings| &settings.moved).map(|moved| Ignored {
                paths: moved.arguments.iter().map(|dotted| Step::path(dotted)).collect(),
                because: moved.because.clone(),
            }));
        }
        Ok(found)
    }
}
