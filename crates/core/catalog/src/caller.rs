//! Makes the calls that catalogue entries describe, and keeps what went wrong.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use jmespath::{Rcvar, Variable};
use serde_json::{Value as Json, json};
use tokio::sync::OnceCell;
use unclick_model::{Finding, Kind};
use unclick_scan::Failure;

use crate::query::{from_json, text, with};
use crate::{About, Api, Call, Fetch, Item};

type Reply<A> = Result<Rcvar, <A as Api>::Refusal>;
/// By region, the actions that listings called there.
pub type AskedActions = BTreeMap<String, BTreeSet<String>>;

/// Calls one account.
pub struct Caller<'a, A: Api> {
    pub account: &'a A,
    /// The members that every item has alike.
    surroundings: Vec<(&'static str, Rcvar)>,
    shared: RefCell<HashMap<String, Rc<OnceCell<Reply<A>>>>>,
    pub findings: RefCell<Vec<Finding>>,
    /// The types of which some item lacks a detail.
    incomplete: RefCell<HashSet<String>>,
    asked: RefCell<AskedActions>,
}

impl<'a, A: Api> Caller<'a, A> {
    /// One that has no findings yet.
    pub fn new(account: &'a A) -> Self {
        Self {
            account,
            surroundings: account.surroundings(),
            shared: RefCell::default(),
            findings: RefCell::default(),
            incomplete: RefCell::default(),
            asked: RefCell::default(),
        }
    }

    /// `item` with the members that say where it is. Without a region, that is the home one.
    pub fn place(&self, item: &Rcvar, region: Option<&str>, parent: Option<&Rcvar>) -> Rcvar {
        let region = region.unwrap_or(self.account.home());
        let place = self.surroundings.iter().cloned().chain([("_region", text(region))]);
        with(item, place.chain(parent.map(|parent| ("_parent", parent.clone()))))
    }

    /// What `fetch` finds for `subject`; null if its condition fails or the service says that there is none.
    pub async fn fetch(
        &self,
        fetch: &Fetch,
        subject: &Rcvar,
        region: Option<&str>,
        about: About,
    ) -> Result<Rcvar, Failure<A::Error>> {
        let nothing = || Rcvar::new(Variable::Null);
        if !fetch.condition.as_ref().map_or(Ok(true), |condition| condition.holds(subject))? {
            return Ok(nothing());
        }
        let reply = match &fetch.call {
            None => subject.clone(),
            Some(call) => {
                let params = fetch.with.as_ref().map_or(Ok(json!({})), |params| params.fill(subject))?;
                let about = if fetch.shared { About::Region } else { about };
                let region = fetch.served_in.as_deref().or(region).unwrap_or(self.account.home());
                match self.call(call, region, &params, about).await {
                    Ok(reply) => reply,
                    Err(error) => return A::failure(error, fetch, call, about).map_or_else(|| Ok(nothing()), Err),
                }
            }
        };
        Ok(fetch.items.as_ref().map_or(Ok(reply.clone()), |items| items.find(&reply))?)
    }

    /// An operation that the region lacks costs only its detail.
    pub async fn add_details(
        &self,
        details: &[Fetch],
        item: &mut Item<'_, A::Section>,
    ) -> Result<(), Failure<A::Error>> {
        for detail in details {
            match self.fetch(detail, &item.subject, item.key.region.as_deref(), About::Item).await {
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

    async fn call(&self, call: &Call, region: &str, params: &Json, about: About) -> Reply<A> {
        let send = async || self.account.send(call, region, params).await.map(from_json);
        if about == About::Item {
            return send().await;
        }
        self.note_asked(region, A::action(call));
        let cell = self
            .shared
            .borrow_mut()
            .entry(format!("{} {} {region} {params}", call.service, call.operation))
            .or_default()
            .clone();
        cell.get_or_init(send).await.clone()
    }

    /// Counts an action among those that listings called in the region.
    pub fn note_asked(&self, region: &str, action: String) {
        self.asked.borrow_mut().entry(region.to_owned()).or_default().insert(action);
    }

    /// Records a failure that the scan survives, after `describe` has said what it was about.
    pub fn record_failure<T>(
        &self,
        result: Result<T, Failure<A::Error>>,
        describe: impl FnOnce(Finding) -> Finding,
    ) -> Result<Option<T>, A::Error> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Fatal(error)) => Err(error),
            Err(Failure::Finding(finding)) => {
                self.findings.borrow_mut().push(describe(*finding));
                Ok(None)
            }
        }
    }

    /// Takes the actions that listings have called so far.
    pub fn take_asked(&self) -> AskedActions {
        self.asked.take()
    }

    /// Whether some item of the type lacks a detail that its region does not offer.
    pub fn lacked_a_detail_of(&self, ty: &str) -> bool {
        self.incomplete.borrow().contains(ty)
    }

    /// Frees the replies that several entries share.
    pub fn forget_replies(&self) {
        self.shared.take();
    }

    /// What has gone wrong since this was last asked.
    pub fn take_findings(&self) -> Vec<Finding> {
        self.findings.take()
    }
}
