//! The client: from a call to its merged reply.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::OnceCell;
use unclick_gate::{Call, Pacer, Replies, Reply};

use crate::access::Environment;
use crate::catalogue::{ALL, Catalogue};
use crate::credentials::Credentials;
use crate::discovery::{Discovery, Root};
use crate::paging::Pages;
use crate::read::Read;
use crate::retry::{Sender, is_throttled};
use crate::services::{OBJECT_STORE, Service};
use crate::session::Session;
use crate::settings::Settings;
use crate::transport::{Outgoing, Transport};
use crate::{Access, Error, Identity, LoginError, withheld};

pub(crate) const JSON: &str = "application/json";

/// Reads from any service in any region. Clones share the login, connections, rate limits and replies.
#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    identity: Identity,
    catalogue: Catalogue,
    /// None in a replay.
    session: Option<Session>,
    replies: Arc<Replies>,
    pacer: Arc<Pacer>,
    /// By `place`.
    roots: Mutex<HashMap<String, Arc<OnceCell<Root>>>>,
}

impl Client {
    /// Reads the settings and logs in, so that a missing login or an unknown region fails here and only once.
    pub async fn connect(access: Access) -> Result<Self, LoginError> {
        let (pacer, mut session) = (Arc::<Pacer>::default(), None);
        let log_in = Box::pin(async {
            let (opened, identity, catalogue) = open(&access, Arc::clone(&pacer)).await?;
            session = Some(opened);
            Ok::<_, LoginError>((identity, catalogue))
        });
        let (identity, catalogue) = access.replies.fact(&Call::new("the login", &Value::Null), log_in).await?;
        let shared = Shared { identity, catalogue, session, replies: access.replies, pacer, roots: Mutex::default() };
        Ok(Self(shared.into()))
    }

    /// Who is logged in, and to which project.
    pub fn identity(&self) -> &Identity {
        &self.0.identity
    }

    /// The regions of the run. A cloud without regions has one, whose name is empty.
    pub fn regions(&self) -> &[String] {
        &self.0.catalogue.regions
    }

    /// The URL that the catalogue or an override gives for a service, if there is one.
    pub fn endpoint(&self, service: &str, region: &str) -> Option<&str> {
        self.catalogue().url(service, self.catalogue().region(region)).ok()
    }

    /// The types of the cloud's other services, in which the project may have resources too.
    pub fn unread_services(&self) -> impl Iterator<Item = &str> {
        self.catalogue().unread.iter().map(String::as_str)
    }

    /// What the cloud has said so far.
    pub fn replies(&self) -> &Replies {
        &self.0.replies
    }

    /// Asks Keystone whether the login still works.
    pub async fn check_login(&self) -> Result<(), Error> {
        let check = Box::pin(async { self.session()?.check().await });
        self.replies().fact(&Call::new("whether the login works", &Value::Null), check).await
    }

    /// The microversion that a call gets unless it pins one, if the service has any.
    pub async fn microversion(&self, service: &str, region: &str) -> Result<Option<(u16, u16)>, Error> {
        let read = Read::of(service, self.catalogue().region(region), "/", &Value::Null)?;
        Ok(self.root(read.service, &read.region).await?.microversion.map(|version| (version.0, version.1)))
    }

    /// All pages of a read: the first, with the items of the others added.
    ///
    /// `service` is the official service type. `operation` is a path below the service's versioned root, whose
    /// `{holes}` are filled from `params`. The other parameters are the query, but for `_microversion`, which is the
    /// highest microversion to use. With `HEAD ` in front of the path, the reply's headers are given.
    /// With `_as_text`, the first page is given as a text.
    pub async fn read(&self, service: &str, region: &str, operation: &str, params: &Value) -> Result<Value, Error> {
        let mut read = Read::of(service, self.catalogue().region(region), operation, params)?;
        self.catalogue().check_is_own(service, &read.region)?;
        if read.service.microversions.is_some() {
            let highest = self.root(read.service, &read.region).await?.microversion;
            read.microversion = read.microversion.into_iter().chain(highest).min();
        }
        if service == OBJECT_STORE && !read.is_head {
            read.query.insert("format".to_owned(), vec!["json".to_owned()]);
        }
        let mut pages = Pages::default();
        loop {
            if let Some(reason) = withheld::reason(&read, false) {
                return Err(Error::other(format!(
                    "unclick refused {}, which {reason}",
                    crate::action(service, operation)
                )));
            }
            let reply = self.exchange(&read, None).await?;
            if !reply.is_success() {
                return Err(Error::of_reply(&reply));
            }
            if read.is_head {
                return Ok(reply.headers.into_iter().collect());
            }
            if params[crate::read::AS_TEXT] == true {
                return Ok(String::from_utf8_lossy(&reply.body).into());
            }
            match pages.add(&read, page_in(&reply, service)?, reply.body.len())? {
                Some(query) => read.query = query,
                None => return Ok(pages.finish(&read)),
            }
        }
    }

    /// Whether it would use what is offered.
    pub fn takes_offers(&self) -> bool {
        self.replies().takes_offers()
    }

    /// Has the GET with just these parameters answered with `reply`, which a listing held.
    ///
    /// The reply must be as the service gives it for the `_microversion` in `params`, or else for its lowest.
    pub fn offer(&self, service: &str, region: &str, operation: &str, params: &Value, reply: &Value) {
        match Read::of(service, self.catalogue().region(region), operation, params) {
            Ok(read) if read.is_head => {}
            Ok(read) => self.replies().offer(read.call(), Reply::new(200, JSON, reply.to_string())),
            Err(error) => tracing::info!("a listing's answer is not used: {error}"),
        }
    }

    pub(crate) fn catalogue(&self) -> &Catalogue {
        &self.0.catalogue
    }

    pub(crate) fn pacer(&self) -> &Pacer {
        &self.0.pacer
    }

    /// Every read comes by here, ours and the provider's. An error that the service replies with is a reply too.
    pub(crate) async fn exchange(&self, read: &Read, user_agent: Option<&str>) -> Result<Reply, Error> {
        let fetch = Box::pin(async {
            let mut request = read.outgoing(&self.root(read.service, &read.region).await?.url);
            if let Some(agent) = user_agent {
                request = request.with_header("user-agent", agent);
            }
            self.send(read.service, &read.region, &request).await
        });
        self.replies().get(&read.call(), fetch).await
    }

    async fn send(&self, service: &Service, region: &str, request: &Outgoing) -> Result<Reply, Error> {
        let mut reply = self.session()?.send(&place(service, region), request).await?;
        reply.is_transient |= reply.status == 401 || is_throttled(&reply);
        if let Some(recording) = self.replies().recording() {
            // Swift shows its owner the keys that sign temporary URLs and sync containers.
            let is_key = |name: &str| name.contains("-temp-url-key") || name == "x-container-sync-key";
            let keys: BTreeMap<_, _> = reply.headers.iter().filter(|(name, _)| is_key(name)).cloned().collect();
            recording.note_secrets(&keys);
        }
        Ok(reply)
    }

    async fn root(&self, service: &'static Service, region: &str) -> Result<Root, Error> {
        let cell = Arc::clone(self.0.roots.lock().entry(place(service, region)).or_default());
        cell.get_or_try_init(|| Box::pin(self.discover(service, region))).await.cloned()
    }

    async fn discover(&self, service: &'static Service, region: &str) -> Result<Root, Error> {
        let discovery = Discovery::new(service, self.catalogue().url(service.name, region)?);
        let project_id = &self.identity().project_id;
        for (number, url) in discovery.documents().into_iter().enumerate() {
            let call = Call::new(&format!("{}: its versions", service.name), &json!({"region": region, "try": number}));
            let request = Outgoing { is_quick: true, ..Outgoing::get(url) };
            let reply = self.replies().get_anew(&call, self.send(service, region, &request)).await?;
            if reply.status != 401
                && let Some(root) = discovery.root_from(&reply, project_id)?
            {
                return Ok(root);
            }
        }
        Ok(discovery.usual_root(project_id))
    }

    fn session(&self) -> Result<&Session, Error> {
        self.0.session.as_ref().ok_or_else(|| Error::other("a replay has no cloud"))
    }
}

async fn open(access: &Access, pacer: Arc<Pacer>) -> Result<(Session, Identity, Catalogue), LoginError> {
    let environment = Environment::of(access);
    let settings = Settings::load(access, &environment)?;
    let asked = access.regions.first().map(String::as_str).filter(|region| *region != ALL);
    let values = settings.in_region(asked.or(settings.region()).unwrap_or_default());
    let credentials = Credentials::of(&values)?;
    let sender = Sender::new(Transport::new(&values, &environment, access.timeout)?, pacer, access);
    let (session, identity, listed) = Session::open(sender, credentials).await?;
    let catalogue = Catalogue::new(&listed, &settings, &identity, &access.regions)?;
    Ok((session, Identity { cloud: settings.cloud, ..identity }, catalogue))
}

/// One service in one region, which has its own rate limit and can be down by itself.
fn place(service: &Service, region: &str) -> String {
    format!("{} {region}", service.name)
}

fn page_in(reply: &Reply, service: &str) -> Result<Value, Error> {
    if reply.status == 204 {
        return Ok(if service == OBJECT_STORE { json!([]) } else { json!({}) });
    }
    serde_json::from_slice(&reply.body).map_err(|error| Error::other(format!("the reply is not JSON: {error}")))
}
