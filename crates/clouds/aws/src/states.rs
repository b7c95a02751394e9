//! Fetches the state files that an `s3://` URL stands for.

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use unclick_aws_api::ErrorKind;

use crate::{Account, Error};

pub(crate) const SCHEME: &str = "s3://";
pub(crate) const ENDING: &str = ".tfstate";
const AT_ONCE: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    pub bucket: &'a str,
    pub key: &'a str,
}

impl<'a> Location<'a> {
    pub fn parse(url: &'a str) -> Result<Self, Error> {
        split(url).map(|(bucket, key)| Self { bucket, key }).ok_or_else(|| Error::BadStateUrl(url.to_owned()))
    }

    pub fn is_prefix(self) -> bool {
        self.key.is_empty() || self.key.ends_with('/')
    }
}

impl Account {
    /// The object at `s3://bucket/key`, or every `.tfstate` under `s3://bucket` or `s3://bucket/prefix/`, each with
    /// its URL, in the order of their keys. `limit` is the most bytes that one may have.
    pub async fn read_states(&self, url: &str, limit: u64) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let location @ Location { bucket, key } = Location::parse(url)?;
        let keys = if location.is_prefix() { self.state_keys(url, bucket, key).await? } else { vec![key.to_owned()] };
        let read = async |key: String| {
            let url = format!("{SCHEME}{bucket}/{key}");
            match self.client.object(self.home(), bucket, &key, limit).await {
                Ok(content) => Ok((url, content)),
                Err(cause) => Err(unread(&url, "s3:GetObject", &cause)),
            }
        };
        stream::iter(keys).map(read).buffered(AT_ONCE).try_collect().await
    }

    async fn state_keys(&self, url: &str, bucket: &str, prefix: &str) -> Result<Vec<String>, Error> {
        let params = json!({"Bucket": bucket, "Prefix": prefix});
        let listing = self.client.call("s3", self.home(), "ListObjectsV2", &params).await;
        let listing = listing.map_err(|cause| unread(url, "s3:ListBucket", &cause))?;
        let all = listing["Contents"].as_array().into_iter().flatten().filter_map(|object| object["Key"].as_str());
        let keys: Vec<String> = all.filter(|key| key.ends_with(ENDING)).map(str::to_owned).collect();
        if keys.is_empty() {
            let reason = format!("s3:ListBucket finds no key there that ends in {ENDING}");
            return Err(Error::State { url: url.to_owned(), reason });
        }
        Ok(keys)
    }
}

/// The bucket, and the key or prefix as it stands: the AWS CLI decodes nothing in such a URL either.
fn split(url: &str) -> Option<(&str, &str)> {
    let rest = url.strip_prefix(SCHEME)?;
    let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
    let is_name = bucket.starts_with(|first: char| first.is_ascii_alphanumeric())
        && bucket.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_'));
    is_name.then_some((bucket, key))
}

fn unread(url: &str, action: &str, cause: &unclick_aws_api::Error) -> Error {
    let reason = match (cause.kind, cause.code.as_deref()) {
        // AWS's own words tell a missing kms:Decrypt or s3:ListBucket from a missing s3:GetObject.
        (ErrorKind::Denied, _) => format!("{action} is denied ({cause})"),
        (_, Some("NoSuchBucket")) => format!("{action} finds no such bucket"),
        (_, Some("NoSuchKey")) => format!("{action} finds no such key; for the states under a prefix, end it with /"),
        _ => format!("{action} failed: {cause}"),
    };
    Error::State { url: url.to_owned(), reason }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_a_bucket_and_a_literal_key() {
        assert_eq!(split("s3://states"), Some(("states", "")));
        assert_eq!(split("s3://my.states/env:/a b/%41?x"), Some(("my.states", "env:/a b/%41?x")));
        for bad in ["s3://", "s3:///key", "s3://../key", "s3://a b/key", "s3://user@host/key", "https://states/key"] {
            assert_eq!(split(bad), None, "{bad}");
        }
    }

    #[test]
    fn a_failure_names_the_url_and_the_action() {
        let said = |kind, code: &str| {
            let cause = unclick_aws_api::Error { kind, code: Some(code.into()), message: String::new() };
            unread("s3://b/k", "s3:GetObject", &cause).to_string()
        };
        assert_eq!(
            said(ErrorKind::Denied, "AccessDenied"),
            "cannot read s3://b/k: s3:GetObject is denied (AccessDenied)"
        );
        assert!(said(ErrorKind::Service, "NoSuchBucket").ends_with("s3:GetObject finds no such bucket"));
        assert!(said(ErrorKind::Service, "NoSuchKey").contains("s3:GetObject finds no such key"));
    }
}
