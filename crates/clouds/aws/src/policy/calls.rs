//! Every call that a scan may make, itself or through the provider.

use unclick_aws_api::is_withheld;
use unclick_catalog::{Readable, WiderCall, goes_by_tags};
use unclick_model::Format;
use unclick_model::selection::Selection;
use unclick_scan::PolicyRequest;

use crate::account::ALL;
use crate::authors::LOOKUP;
use crate::catalog::{Call, Entry};
use crate::discover::{Asked, Scope};
use crate::{Catalog, bulk};

pub(super) struct Needed<'a> {
    pub service: &'a str,
    pub operation: &'a str,
    /// Whether it is made for something that only `--with-secrets` imports.
    pub reveals: bool,
}

impl<'a> From<&'a Call> for Needed<'a> {
    fn from(call: &'a Call) -> Self {
        Self { service: &call.service, operation: &call.operation, reveals: false }
    }
}

pub(super) fn of_scan<'a>(catalog: &'a Catalog, selection: &Selection, request: &PolicyRequest) -> Vec<Needed<'a>> {
    let is_for = |format| request.format.is_none_or(|wanted| wanted == format);
    let scope = Scope::new(catalog, selection, is_for(Format::CloudFormation));
    let readable = Readable::new(selection, catalog.rules());
    let asked = Asked { secrets: request.with_secrets, types: &selection.named };
    let is_read = |entry: &&Entry| readable.has(&entry.ty, None) && asked.unnamed(entry).is_none();
    let read: Vec<&Entry> = catalog.entries.values().filter(is_read).collect();

    let asks_for_tags = goes_by_tags(selection) && read.iter().any(|entry| entry.arn.is_some());
    let general = [
        // It is also all that the provider calls when it is configured.
        ("sts", "GetCallerIdentity", true),
        ("ec2", "DescribeRegions", scope.lists_regions() || request.regions.iter().any(|region| region == ALL)),
        ("cloudformation", "ListStacks", true),
        ("cloudformation", "ListStackResources", true),
        // They show what a stack declares within its resources.
        ("cloudformation", "GetTemplate", true),
        ("cloudformation", "DescribeStacks", true),
        ("cloudformation", "ListExports", is_for(Format::CloudFormation)),
        ("resourcegroupstaggingapi", "GetResources", selection.is_everything() || asks_for_tags),
        (LOOKUP.0, LOOKUP.1, request.for_sync),
        ("cloudformation", "ListImports", request.for_sync && is_for(Format::CloudFormation)),
        ("cloudcontrol", "GetResource", request.for_sync && is_for(Format::CloudFormation)),
    ];
    let made = general.into_iter().filter(|(.., is_made)| *is_made);
    let mut calls: Vec<Needed> =
        made.map(|(service, operation, _)| Needed { service, operation, reveals: false }).collect();
    for entry in scope.listed.iter().filter_map(|ty| catalog.entries.get(*ty)) {
        let fetches = entry.list.each_of.as_deref().into_iter().chain([&entry.list]).chain(&entry.details);
        calls.extend(fetches.flat_map(|fetch| &fetch.call).map(Needed::from));
    }
    for entry in read {
        if is_for(Format::Terraform) {
            calls.extend(for_terraform(entry, request.with_secrets));
        }
        if is_for(Format::CloudFormation) {
            calls.extend(for_cloudformation(entry));
        }
    }
    let is_replaced = |wider: &&WiderCall| {
        calls.iter().any(|call| wider.instead_of.contains_key(&format!("{}:{}", call.service, call.operation)))
    };
    let wider_calls = bulk::rules()
        .into_iter()
        .flat_map(|rules| &rules.wider_calls)
        .filter(|wider| wider.at_most.is_some() || selection.is_by_type());
    let wider_calls: Vec<&WiderCall> = wider_calls.filter(is_replaced).collect();
    calls.extend(wider_calls.into_iter().map(|wider| Needed::from(&wider.call)));
    calls
}

fn for_terraform(entry: &Entry, with_secrets: bool) -> impl Iterator<Item = Needed<'_>> {
    let reveals = with_secrets && entry.holds_secrets();
    let reads = entry.reads.iter().filter(move |call| reveals || !is_withheld(&call.service, &call.operation));
    let downloads = entry.settings.iter().filter_map(|settings| settings.download.as_ref()?.url.call.as_ref());
    reads.map(move |call| Needed { reveals, ..call.into() }).chain(downloads.map(Needed::from))
}

fn for_cloudformation(entry: &Entry) -> impl Iterator<Item = Needed<'_>> {
    let cloudformation = &entry.cloudformation;
    let downloads = cloudformation.settings.iter().filter_map(|settings| Some(&settings.download.as_ref()?.url));
    cloudformation.details.iter().chain(downloads).flat_map(|fetch| &fetch.call).map(Needed::from)
}
