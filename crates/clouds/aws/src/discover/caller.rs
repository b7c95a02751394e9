//! Makes the calls that catalogue entries describe, and keeps what went wrong.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use jmespath::{Rcvar, Variable};
use serde_json::{Value as Json, json};
use tokio::sync::OnceCell;
use unclick_model::{Finding, Kind};

use super::Item;
use crate::catalog::{Call, Fetch};
use crate::failure::{Failure, of_call, of_fetch};
use crate::lost_regions::{self, Asked};
use crate::query::{from_json, text, with};
use crate::{Account, Error};

type Reply = Result<Rcvar, unclick_aws_api::Error>;

/// What a call is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum About {
    /// A whole region. Several entries may share the reply.
    Region,
    /// Something that was just listed.
    Item,
}

pub(crate) struct Caller<'a> {
    pub account: &'a Account,
    /// The members that every item has alike.
    surroundings: [(&'static str, Rcvar); 4],
    shared: RefCell<HashMap<String, Rc<OnceCell<Reply>>>>,
    findings: RefCell<Vec<Finding>>,
    /// The types of which some item lacks a detail.
    incomplete: RefCell<HashSet<String>>,
    asked: RefCell<Asked>,
}

impl<'a> Caller<'a> {
    pub fn new(account: &'a Account) -> Self {
        Self {
            account,
            surroundings: [
                ("_account", text(&account.id)),
                ("_partition", text(&account.partition.id)),
                ("_dns_suffix", text(&account.partition.dns_suffix)),
                ("_scanned", from_json(json!(account.regions))),
            ],
            shared: RefCell::default(),
            findings: RefCell::default(),
            incomplete: RefCell::default(),
            asked: RefCell::default(),
        }
    }

    /// `item` with the members that say where it is.
    pub fn place(&self, item: &Rcvar, region: &str, parent: Option<&Rcvar>) -> Rcvar {
        let place = self.surroundings.iter().cloned().chain([("_region", text(region))]);
        with(item, place.chain(parent.map(|parent| ("_parent", parent.clone()))))
    }

    /// What `fetch` finds for `subject`; null if its condition fails or the service says that there is none.
    pub async fn fetch(&self, fetch: &Fetch, subject: &Rcvar, region: &str, about: About) -> Result<Rcvar, Failure> {
        let nothing = || Rcvar::new(Variable::Null);
        if !fetch.condition.as_ref().map_or(Ok(true), |condition| condition.holds(subject))? {
            return Ok(nothing());
        }
        let reply = match &fetch.call {
            None => subject.clone(),
            Some(call) => {
                let params = fetch.with.as_ref().map_or(Ok(json!({})), |params| params.fill(subject))?;
                let about = if fetch.shared { About::Region } else { about };
                match self.call(call, fetch.served_in.as_deref().unwrap_or(region), &params, about).await {
                    Ok(reply) => reply,
                    Err(error) => return of_fetch(error, fetch, call, about).map_or_else(|| Ok(nothing()), Err),
                }
            }
        };
        Ok(fetch.items.as_ref().map_or(Ok(reply.clone()), |items| items.find(&reply))?)
    }

    /// An operation that the region lacks costs only its detail.
    pub async fn add_details(&self, details: &[Fetch], item: &mut Item<'_>) -> Result<(), Failure> {
        let region = item.key.region.as_deref().unwrap_or(self.account.home());
        for detail in details {
            match self.fetch(detail, &item.subject, region, About::Item).await {
                Ok(found) => item.subject = with(&item.subject, [(detail.member.as_str(), found)]),
                Err(Failure::Finding(finding)) if finding.kind == Kind::Unavailable => {
                    self.incomplete.borrow_mut().insert(item.key.ty.clone());
                    let (ty, region) = (Some(item.key.ty.clone()), item.key.region.clone());
                    self.findings.borrow_mut().push(Finding { ty, region, ..*finding });
                }
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    }

    async fn call(&self, call: &Call, region: &str, params: &Json, about: About) -> Reply {
        let send = async || self.account.call(&call.service, region, &call.operation, params).await.map(from_json);
        if about == About::Item {
            return send().await;
        }
        self.asked.borrow_mut().entry(region.to_owned()).or_default().insert(call.action());
        let cell = self
            .shared
            .borrow_mut()
            .entry(format!("{} {} {region} {params}", call.service, call.operation))
            .or_default()
            .clone();
        cell.get_or_init(send).await.clone()
    }

    /// A call that no entry describes.
    pub async fn ask(&self, service: &str, operation: &str, region: &str, params: Json) -> Result<Json, Failure> {
        let action = unclick_aws_api::iam_action(service, operation);
        self.asked.borrow_mut().entry(region.to_owned()).or_default().insert(action.clone());
        self.account.call(service, region, operation, &params).await.map_err(|error| of_call(error, action, false))
    }

    /// Like `ask`, for a listing that the scan can do without. `loss` says what its failure costs.
    pub async fn try_ask(
        &self,
        service: &str,
        operation: &str,
        region: &str,
        loss: &str,
    ) -> Result<Option<Json>, Error> {
        self.record_failure(self.ask(service, operation, region, json!({})).await, |finding| Finding {
            kind: Kind::Unavailable,
            region: Some(region.to_owned()),
            reason: format!("{}, so {loss}", finding.reason),
            ..finding
        })
    }

    /// Records a failure that the scan survives, after `describe` has said what it was about.
    pub fn record_failure<T>(
        &self,
        result: Result<T, Failure>,
        describe: impl FnOnce(Finding) -> Finding,
    ) -> Result<Option<T>, Error> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Fatal(error)) => Err(error),
            Err(Failure::Finding(finding)) => {
                self.findings.borrow_mut().push(describe(*finding));
                Ok(None)
            }
        }
    }

    /// Leaves one finding for each region that is lost as a whole. Fails if none answers.
    pub async fn fold_lost_regions(&self) -> Result<(), Error> {
        // With the network gone, every service would seem to lack an endpoint.
        let has_doubt =
            self.findings.borrow().iter().any(|finding| matches!(finding.kind, Kind::Unavailable | Kind::Unreadable));
        let down = if has_doubt { self.account.regions_down().await? } else { Vec::new() };
        let down = down.into_iter().chain(self.account.left_out.clone()).collect();
        let mut asked = self.asked.take();
        asked.retain(|region, _| self.account.regions.contains(region));
        lost_regions::fold(&mut self.findings.borrow_mut(), &asked, down);
        Ok(())
    }

    pub fn lacked_a_detail_of(&self, ty: &str) -> bool {
        self.incomplete.borrow().contains(ty)
    }

    pub fn forget_replies(&self) {
        self.shared.take();
    }

    pub fn take_findings(&self) -> Vec<Finding> {
        self.findings.take()
    }
}
