//! An account's listed items, round by round.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use unclick_gate::Gate;
use unclick_model::{Finding, Format, Key, Schema, Sighting, Snapshot};
use unclick_scan::{Failure, Listing, Reading};

use super::connection::AccountScan;
use super::reader::Reader;
use super::{Item, ProviderAccess};
use crate::{Claims, Lister, NoSection, ReadPlan, Unmanaged, deleted_among, listed_tags, note_tags, sightings};

pub(super) struct AccountListing<'r, 'a, A: ProviderAccess> {
    scan: &'a AccountScan<'a, A>,
    lister: &'r Lister<'a, A>,
    /// None if the items are only listed.
    reader: Option<&'r Reader<'r, A>>,
    claims: Option<&'r Claims<'a, NoSection>>,
    read_plan: ReadPlan<'a, NoSection>,
    /// They name what is not read, since it is managed already.
    spared: Vec<Finding>,
}

impl<'r, 'a, A: ProviderAccess> AccountListing<'r, 'a, A> {
    /// Settles which of the items may be read.
    pub async fn plan(
        scan: &'a AccountScan<'a, A>,
        lister: &'r Lister<'a, A>,
        reader: Option<&'r Reader<'r, A>>,
        claims: Option<&'r Claims<'a, NoSection>>,
        items: Vec<Item<'a>>,
    ) -> Result<Self> {
        let (selection, rules) = (&scan.selection, scan.catalog.rules());
        let Unmanaged { to_read, findings: spared, .. } = match claims {
            None => Unmanaged { to_read: items, ..Unmanaged::default() },
            Some(claims) => claims.sort(items, &scan.account.describe().id, Format::Terraform, selection),
        };
        let known_tags = async |items: &[Item<'a>]| Ok(listed_tags(items, rules));
        let read_plan = ReadPlan::new(to_read, selection, rules, known_tags).await?;
        Ok(Self { scan, lister, reader, claims, read_plan, spared })
    }
}

impl<'a, A: ProviderAccess> Listing for AccountListing<'_, 'a, A> {
    type Item = Item<'a>;
    const AT_ONCE: usize = 16;

    async fn next(&mut self, so_far: &mut Snapshot) -> Result<Vec<Item<'a>>> {
        Ok(self.read_plan.next(so_far)?.to_read)
    }

    async fn sightings(&self, items: &[Item<'a>]) -> Result<Vec<Sighting>> {
        let rules = self.scan.catalog.rules();
        Ok(sightings(items, listed_tags(items, rules), rules))
    }

    async fn read(&self, item: &Item<'a>) -> Result<Option<Reading>, Failure> {
        let Some(reader) = self.reader else { return Ok(None) };
        let is_partial = self.lister.caller.lacked_a_detail_of(&item.key.ty);
        Ok(Some(Reading { is_partial, ..reader.read(item).await? }))
    }

    async fn schema(&self, key: &Key) -> Result<Option<Arc<Schema>>> {
        let Some(reader) = self.reader else { return Ok(None) };
        Ok(Some(reader.schema(key).await?))
    }

    fn gate(&self) -> Option<&Gate> {
        Some(&self.reader?.gate)
    }

    async fn check_login(&self) -> Result<Vec<Finding>> {
        self.scan.account.check_login().await.map(|()| Vec::new())
    }

    fn claims(&self) -> Option<&dyn unclick_scan::Claims> {
        Some(self.claims?)
    }

    fn narrow(&self, snapshot: &mut Snapshot) -> Result<()> {
        Ok(unclick_graph::select(std::slice::from_mut(snapshot), &self.scan.selection, self.scan.catalog.rules())?)
    }

    async fn deleted_among(&self, items: &[&Item<'a>]) -> Result<HashSet<Key>> {
        deleted_among(items, self.lister.entries, &self.scan.account, self.lister.asked).await
    }

    async fn conclude(&mut self, snapshot: &mut Snapshot, _: &[String]) -> Result<()> {
        let rules = self.scan.catalog.rules();
        snapshot.unselected.extend(self.read_plan.passed_over());
        let (whole, unreadable) = (std::mem::take(&mut self.read_plan.items), self.lister.unreadable.take());
        let known_tags = async |items: &[Item<'a>], _| Ok(listed_tags(items, rules));
        note_tags(&mut snapshot.findings, whole, unreadable, rules, known_tags).await?;
        snapshot.findings.append(&mut self.spared);
        Ok(())
    }
}
