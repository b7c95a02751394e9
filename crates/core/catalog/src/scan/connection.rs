//! Lists one account, while its provider starts, and has what is selected read.

use anyhow::Result;
use async_trait::async_trait;
use unclick_model::selection::Selection;
use unclick_model::{Finding, Format, Ignored, Kind, Managed, ProviderBuild, Scan, Snapshot};
use unclick_scan::{Account, Connection, Depth, ScanOptions, read_listing};

use super::ProviderAccess;
use super::listing::AccountListing;
use super::reader::Reader;
use crate::{Asked, Caller, Catalog, Claims, Classified, Classifier, Entry, Lister, NoSection};

/// An account, and what is to be scanned in it.
pub(super) struct AccountScan<'a, A> {
    pub catalog: &'a Catalog<NoSection>,
    pub account: A,
    pub selection: Selection,
    pub with_secrets: bool,
}

impl<A: ProviderAccess> AccountScan<'_, A> {
    /// The entries of the types that the selection may take.
    fn visited<'a>(&'a self, selection: &'a Selection) -> impl Iterator<Item = &'a Entry<NoSection>> {
        self.catalog.entries.values().filter(|entry| selection.visits(self.catalog.rules(), &entry.ty, None))
    }

    /// For the types that the selection may take, and those that it takes to find and judge them.
    fn lister<'a>(&'a self, caller: &'a Caller<'a, A>, selection: &'a Selection) -> Lister<'a, A> {
        let (catalog, asked) = (self.catalog, Asked { secrets: self.with_secrets, types: &selection.named });
        let mut types = catalog.needed_for(self.visited(selection));
        types.retain(|ty| asked.unnamed(&catalog.entries[*ty]).is_none());
        Lister::new(&catalog.entries, caller, asked, types)
    }

    /// A note for each type that is not even listed, since few may list it and it is imported only when named.
    fn unnamed(&self, asked: Asked) -> impl Iterator<Item = Finding> {
        self.visited(&self.selection).filter_map(move |entry| {
            let reason = format!("{}; --resources {} looks for it", asked.unnamed(entry)?, entry.ty);
            Some(Finding { ty: Some(entry.ty.clone()), ..Finding::new(Kind::Skipped, reason) })
        })
    }

    /// To be denied the listing of secrets costs nothing if they would have been skipped.
    fn weigh(&self, finding: Finding) -> Finding {
        let entry = finding.ty.as_ref().and_then(|ty| self.catalog.entries.get(ty));
        if finding.kind != Kind::Denied || self.with_secrets || !entry.is_some_and(Entry::holds_secrets) {
            return finding;
        }
        let reason = format!("only --with-secrets would import it, and {}", finding.reason);
        Finding { kind: Kind::Skipped, reason, ..finding }
    }

    async fn list<'a>(&'a self, lister: &Lister<'a, A>) -> Result<Classified<'a, NoSection>> {
        let items = lister.list_all().await?;
        lister.caller.forget_replies();
        let mut classifier = Classifier::new(self.catalog, self.account.regions(), lister.asked, ());
        classifier.learn_from(&items);
        Ok(classifier.classify(items))
    }
}

#[async_trait(?Send)]
impl<A: ProviderAccess> Connection for AccountScan<'_, A> {
    fn account(&self) -> Account {
        self.account.describe()
    }

    async fn scan(&self, options: &ScanOptions<'_>) -> Result<Scan> {
        let Self { catalog, account, selection, .. } = self;
        let mut reader = None;
        if let Some(provider) = &options.provider {
            reader = Some(Reader::open(catalog, account, provider).await?);
        }
        let start = async {
            // With a focus, there is often nothing to read.
            let Some(reader) = reader.as_ref().filter(|_| options.focus.is_none()) else { return Ok(()) };
            reader.session_in(None).await.map(drop)
        };
        let caller = Caller::new(account);
        let lister = Lister { is_sample: options.depth == Depth::Sample, ..self.lister(&caller, selection) };
        let ((), Classified { wanted, outside, mut findings, .. }) = futures::try_join!(start, self.list(&lister))?;
        findings.extend(caller.take_findings().into_iter().map(|finding| self.weigh(finding)));
        findings.extend(self.unnamed(lister.asked));
        let unread = Some(account.unread_services().join(", ")).filter(|names| !names.is_empty());
        findings.extend(
            unread.map(|names| Finding::new(Kind::Uncovered, format!("these services were not looked at: {names}"))),
        );

        let Account { id, partition, .. } = account.describe();
        let build = options.provider.as_ref().map(|provider| {
            let (required, version) = (catalog.provider(), provider.binary.version.to_string());
            ProviderBuild { namespace: required.namespace, name: required.name, version }
        });
        let formats = build.iter().map(|_| Format::Terraform).collect();
        let empty = Snapshot::new(&id, &partition, account.regions().to_vec(), build.unwrap_or_default());
        let claims = (!options.managed.is_empty()).then(|| Claims::new(catalog, options.managed));
        let listing = AccountListing::plan(self, &lister, reader.as_ref(), claims.as_ref(), wanted).await?;
        Box::pin(read_listing(listing, Snapshot { formats, outside, findings, ..empty }, options)).await
    }

    async fn controlled(&self, objects: &[Managed]) -> Result<Vec<Vec<Ignored>>> {
        let claims = Claims::new(self.catalog, objects);
        let Some(selection) = claims.types_that_move() else { return Ok(vec![Vec::new(); objects.len()]) };
        let caller = Caller::new(&self.account);
        let listed = self.list(&self.lister(&caller, &selection)).await?;
        Ok(claims.moved(&listed.wanted, &self.account.describe().id))
    }
}
