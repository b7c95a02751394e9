//! Starts the AWS provider as the same identity, in the same account, as our own client.

use serde_json::json;
use unclick_distill::{Launch, Session};
use unclick_model::{Body, Expr};

use crate::{Account, Error, ProviderOptions};

const ACCEPT_NEW_REGIONS: &str = "skip_region_validation";

/// Also returns the arguments that the generated provider block needs.
pub(crate) async fn start(account: &Account, options: &ProviderOptions) -> Result<(Session, Body), Error> {
    // While it looks for credentials the provider, unlike the AWS CLI, does not read these by itself.
    let endpoint = |own: &str| [own, "AWS_ENDPOINT_URL"].iter().find_map(|name| std::env::var(name).ok());
    let start = |accept_new_regions: bool| {
        let config = json!({
            "region": account.home(),
            "profile": account.profile,
            // It finds its own credentials, which must reach the same account.
            "allowed_account_ids": [account.id],
            "endpoints": [{"sso": endpoint("AWS_ENDPOINT_URL_SSO"), "sts": endpoint("AWS_ENDPOINT_URL_STS")}],
            ACCEPT_NEW_REGIONS: accept_new_regions,
        });
        let (binary, cache_dir) = (options.binary.clone(), options.cache_dir.clone());
        Session::start(Launch { binary, cache_dir, config: config.into() })
    };
    match start(false).await {
        Err(error) if error.to_string().contains("invalid AWS Region") => {
            Ok((start(true).await?, [(ACCEPT_NEW_REGIONS.to_owned(), Expr::Bool(true))].into()))
        }
        started => Ok((started?, Body::new())),
    }
}
