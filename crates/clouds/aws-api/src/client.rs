//! The client: from a call to its merged reply.

use std::fs::File;
use std::sync::Arc;

use serde_json::Value;
use unclick_gate::{Call, MaxRate, Pacer, Preparation, Replies};

use crate::access::Access;
use crate::connection::Connection;
use crate::error::Error;
use crate::model::Target;
use crate::paging::{Pages, ask_for_pages};
use crate::reply::{self, Forms, Reply, exact};
use crate::request::{self, Parts};
use crate::table::Paginator;
use crate::{cbor, limits};

/// Makes read calls to any service in any region. Clones share connections, credentials, rate limits and replies.
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    reuses_replies: bool,
}

struct Shared {
    /// None in a replay.
    connection: Option<Connection>,
    default_region: Option<String>,
    replies: Arc<Replies>,
    pacer: Arc<Pacer>,
    max_rate: MaxRate,
}

impl Client {
    /// Reads the AWS CLI's settings and gets credentials, so that a missing login fails here and only once.
    ///
    /// `region` overrides the configured one, also for assuming roles.
    pub async fn load(access: &Access, region: Option<&str>) -> Result<Client, Error> {
        let (replies, pacer) = (access.replies.clone().unwrap_or_default(), Arc::default());
        let mut connection = None;
        let log_in = async {
            Ok::<_, Error>(connection.insert(Connection::open(access, region, Arc::clone(&pacer)).await?).region())
        };
        let default_region = replies.fact(&Call::new("the usual region", &Value::Null), log_in).await?;
        let shared = Shared { connection, default_region, replies, pacer, max_rate: access.max_rate };
        Ok(Self { shared: shared.into(), reuses_replies: access.replies.is_some() })
    }

    /// The region from the flags, the environment or the profile, if any names one.
    pub fn default_region(&self) -> Option<&str> {
        self.shared.default_region.as_deref()
    }

    /// The same client for calls that are repeated on purpose, and so must reach AWS.
    pub fn anew(&self) -> Self {
        Self { reuses_replies: false, ..self.clone() }
    }

    /// What AWS has said so far.
    pub fn replies(&self) -> &Replies {
        &self.shared.replies
    }

    /// The calls a second that most of a service's operations get in one region.
    pub fn usual_rate(&self, service: &str) -> f64 {
        limits::usual_rate(service, self.shared.max_rate)
    }

    /// All pages of a read operation: the first page, with the results of the others added and its tokens removed.
    ///
    /// `service` is botocore's name for it (`ec2`, `elbv2`, `logs`), and `params` is a JSON object.
    /// Both ways, members have the model's names, timestamps are RFC 3339 text and blobs are base64.
    pub async fn call(&self, service: &str, region: &str, operation: &str, params: &Value) -> Result<Value, Error> {
        Ok(self.list(service, region, operation, params, false).await?.converted)
    }

    /// Like `call`, and gives the exact form too if that is wanted.
    pub async fn list(
        &self,
        service: &str,
        region: &str,
        operation: &str,
        params: &Value,
        wants_exact: bool,
    ) -> Result<Forms, Error> {
        let (target, one_page) = (read_operation(service, operation)?, Paginator::default());
        let paginator = target.operation.paginator.as_ref().unwrap_or(&one_page);
        let mut params = request::check(target, params)?;
        let (mut converted, mut exact) = (Pages::new(paginator), wants_exact.then(|| Pages::new(paginator)));
        ask_for_pages(paginator, &mut params);
        loop {
            let page = reply::parse_forms(target, &self.page(target, region, &params).await?, exact.is_some())?;
            exact = exact.zip(page.exact).and_then(|(mut all, page)| all.add(page, &mut Value::Null).ok().map(|_| all));
            if !converted.add(page.converted, &mut params)? {
                return Ok(Forms { converted: converted.finish(), exact: exact.map(Pages::finish) });
            }
        }
    }

    /// Only the first page of a read operation, for a listing that starts with the newest.
    pub async fn first_page(
        &self,
        service: &str,
        region: &str,
        operation: &str,
        params: &Value,
    ) -> Result<Value, Error> {
        let target = read_operation(service, operation)?;
        reply::parse(target, &self.page(target, region, &request::check(target, params)?).await?)
    }

    /// One page that goes into neither the cache nor a recording, for replies that may hold any secret.
    pub async fn unrecorded_page(
        &self,
        service: &str,
        region: &str,
        operation: &str,
        params: &Value,
    ) -> Result<Value, Error> {
        let target = read_operation(service, operation)?;
        let params = request::check(target, params)?;
        let parts = Parts::of(target, &params)?;
        reply::parse(target, &Box::pin(self.connection()?.exchange(target, region, &params, &parts)).await?)
    }

    /// Has the call with just these parameters answered with `reply`, which is made of parts of `Forms::exact`.
    pub fn offer(
        &self,
        service: &str,
        region: &str,
        operation: &str,
        params: &Value,
        reply: &Value,
    ) -> Result<(), Error> {
        let target = read_operation(service, operation)?;
        let params = request::check(target, params)?;
        self.replies()
            .offer(Parts::of(target, &params)?.identity(target, region, &params), exact::write(target, reply));
        if target.service.speaks_cbor {
            self.replies()
                .offer(cbor::request(target, &params).identity(target, region, &params), cbor::reply(target, reply));
        }
        Ok(())
    }

    /// Has `preparation` run before the call with just these parameters is made.
    pub fn offer_later(
        &self,
        service: &str,
        region: &str,
        operation: &str,
        params: &Value,
        preparation: Preparation,
    ) -> Result<(), Error> {
        let target = read_operation(service, operation)?;
        let params = request::check(target, params)?;
        self.replies().offer_later(Parts::of(target, &params)?.identity(target, region, &params), preparation);
        Ok(())
    }

    /// Whether it would use what is offered.
    pub fn takes_offers(&self) -> bool {
        self.reuses_replies && self.replies().takes_offers()
    }

    /// Streams a presigned URL to a file, refusing more than `limit` bytes. Errors never show the URL's query.
    pub async fn download(&self, url: &str, to: &File, limit: u64) -> Result<(), Error> {
        self.connection()?.download(url, to, limit).await
    }

    pub(crate) fn connection(&self) -> Result<&Connection, Error> {
        self.shared.connection.as_ref().ok_or_else(|| Error::protocol("a recording holds no states or other files"))
    }

    pub(crate) fn pacer(&self) -> &Pacer {
        &self.shared.pacer
    }

    pub(crate) async fn page(&self, target: Target, region: &str, params: &Value) -> Result<Reply, Error> {
        self.exchange(target, region, params, &Parts::of(target, params)?).await
    }

    /// Every call comes by here, ours and the provider's. An error that AWS replies with is a reply like any other.
    pub(crate) async fn exchange(
        &self,
        target: Target,
        region: &str,
        params: &Value,
        parts: &Parts,
    ) -> Result<Reply, Error> {
        let call = parts.identity(target, region, params);
        let fetch = Box::pin(async { self.connection()?.exchange(target, region, params, parts).await });
        if self.reuses_replies {
            self.replies().get(&call, fetch).await
        } else {
            self.replies().get_anew(&call, fetch).await
        }
    }
}

pub(crate) fn read_operation(service: &str, operation: &str) -> Result<Target, Error> {
    Target::find(service, operation)
        .ok_or_else(|| Error::protocol(format!("{service} has no read operation {operation}")))
}
