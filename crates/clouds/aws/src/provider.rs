//! Starts the AWS provider as the same identity, in the same account, as our own client.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value as Json, json};
use tokio::sync::OnceCell;
use unclick_aws_api::ROLE_SESSION_NAME;
use unclick_distill::{Launch, Session};
use unclick_model::rules::Rules;
use unclick_model::{Body, Expr, Key};
use unclick_scan::ProviderOptions;

use crate::provider_calls::ProviderCalls;
use crate::provider_failure::has_expired;
use crate::restated_files::RestatedFiles;
use crate::{Account, Error};

/// By itself it would go on for most of an hour. After these, the read starts again at the pace that is left.
const MAX_ATTEMPTS: u32 = 4;
const ACCEPT_NEW_REGIONS: &str = "skip_region_validation";

/// Whether a configuration of the provider has the project's `default_tags`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tagging {
    Usual,
    Exempt,
}

type Slot = Rc<OnceCell<Rc<Session>>>;

/// A process for each configuration of the provider, started when it is first needed.
pub(crate) struct Providers<'a> {
    account: &'a Account,
    rules: &'a Rules,
    pub options: &'a ProviderOptions,
    /// Without it, each region needs a configuration of its own.
    pub has_region_argument: bool,
    pub calls: ProviderCalls,
    sessions: RefCell<HashMap<(String, Tagging), Slot>>,
    accepts_new_regions: Cell<bool>,
    config_files: Option<RestatedFiles>,
}

impl<'a> Providers<'a> {
    pub async fn start(account: &'a Account, rules: &'a Rules, options: &'a ProviderOptions) -> Result<Self, Error> {
        let providers = Self {
            account,
            rules,
            options,
            has_region_argument: rules.has_region_argument(&options.binary.version.to_string()),
            calls: ProviderCalls::new(&account.client),
            sessions: RefCell::default(),
            accepts_new_regions: Cell::new(false),
            config_files: RestatedFiles::write(&account.client).map_err(Error::ConfigCopy)?,
        };
        providers.home_session().await?;
        Ok(providers)
    }

    /// The session that reads a resource, and the id under which it finds it.
    pub async fn session_for(&self, key: &Key, tagging: Tagging) -> Result<(Rc<Session>, String), Error> {
        let region = key.region.as_deref().filter(|_| !self.has_region_argument).unwrap_or(self.account.home());
        Ok((self.session_in(region, tagging).await?, self.rules.import_id(key, region)))
    }

    pub async fn home_session(&self) -> Result<Rc<Session>, Error> {
        self.session_in(self.account.home(), Tagging::Usual).await
    }

    /// What the generated provider blocks need besides their regions.
    pub fn arguments(&self) -> Body {
        self.accepts_new_regions.get().then(|| (ACCEPT_NEW_REGIONS.to_owned(), Expr::Bool(true))).into_iter().collect()
    }

    async fn session_in(&self, region: &str, tagging: Tagging) -> Result<Rc<Session>, Error> {
        let slot = self.sessions.borrow_mut().entry((region.to_owned(), tagging)).or_default().clone();
        slot.get_or_try_init(async || self.launch(region, tagging).await.map(Rc::new)).await.cloned()
    }

    async fn launch(&self, region: &str, tagging: Tagging) -> Result<Session, Error> {
        let start = |accept_new_regions: bool| {
            let mut config = self.config(region, tagging);
            config[ACCEPT_NEW_REGIONS] = accept_new_regions.into();
            let (binary, cache_dir) = (self.options.binary.clone(), self.options.cache_dir.clone());
            let (patience, listener) = (self.options.patience, self.calls.listener());
            Session::start(Launch {
                binary,
                cache_dir,
                config: config.into(),
                patience,
                env: self.config_files.iter().flat_map(|files| files.variables.clone()).collect(),
                listener: Some(listener),
                is_stale: has_expired,
            })
        };
        match self.calls.retrying(async || start(false).await).await {
            Err(error) if error.to_string().contains("invalid AWS Region") => {
                self.accepts_new_regions.set(true);
                Ok(self.calls.retrying(async || start(true).await).await?)
            }
            started => Ok(started?),
        }
    }

    fn config(&self, region: &str, tagging: Tagging) -> Json {
        let (access, tags) = (&self.account.access, &self.options.tags);
        // While it looks for credentials the provider, unlike the AWS CLI, does not read these by itself.
        let endpoint = |variable: &str| [variable, "AWS_ENDPOINT_URL"].iter().find_map(|name| std::env::var(name).ok());
        let mut config = json!({
            "region": region,
            "profile": access.profile,
            // Despite its name it counts attempts, and takes 0 for unset.
            "max_retries": self.account.client.backoff().max_attempts.unwrap_or(MAX_ATTEMPTS).clamp(1, MAX_ATTEMPTS),
            // It finds its own credentials, which must reach the same account.
            "allowed_account_ids": [self.account.id],
            "endpoints": [{"sso": endpoint("AWS_ENDPOINT_URL_SSO"), "sts": endpoint("AWS_ENDPOINT_URL_STS")}],
        });
        if let Some(role) = &access.role {
            config["assume_role"] = json!([{"role_arn": role, "session_name": ROLE_SESSION_NAME}]);
        }
        if tagging == Tagging::Usual && !tags.defaults.is_empty() {
            config["default_tags"] = json!([{"tags": tags.defaults}]);
        }
        if !tags.ignored_keys.is_empty() || !tags.ignored_prefixes.is_empty() {
            config["ignore_tags"] = json!([{"keys": tags.ignored_keys, "key_prefixes": tags.ignored_prefixes}]);
        }
        config
    }
}
