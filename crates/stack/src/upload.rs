//! Puts templates and packages in the user's bucket, under the hash of their content, so that nothing is overwritten.

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use sha2::{Digest, Sha256};
use unclick_aws_api::StackWriter;

use crate::remote::{Remote, text};

pub(crate) fn key_of(content: &[u8], extension: &str) -> String {
    let hash: Vec<String> = Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("unclick/{}.{extension}", hash.concat())
}

impl<'a> Remote<'a> {
    /// The one in the stack's region. `need` says what for.
    pub async fn bucket(&self, need: &str) -> Result<&'a str> {
        ensure!(!self.session.buckets.is_empty(), "{} {need}: give --bucket, in {}", self.name, self.region);
        for bucket in self.session.buckets {
            let reply = self
                .session
                .account
                .client()
                .call("s3", self.region, "GetBucketLocation", &json!({"Bucket": bucket}))
                .await;
            let reply = reply.with_context(|| format!("s3:GetBucketLocation failed for {bucket}"))?;
            let region = match text(&reply["LocationConstraint"]) {
                "" => "us-east-1",
                "EU" => "eu-west-1",
                region => region,
            };
            if region == self.region {
                return Ok(bucket);
            }
        }
        bail!("{} {need}, and no --bucket is in {}", self.name, self.region)
    }

    /// Returns the object's URL.
    pub async fn upload(&self, bucket: &str, content: Vec<u8>, extension: &str) -> Result<String> {
        let key = key_of(&content, extension);
        self.session.say(format!("Uploading s3://{bucket}/{key}"));
        let uploaded = StackWriter::new(self.session.account.client()).upload(self.region, bucket, &key, content).await;
        uploaded.with_context(|| format!("s3:PutObject failed for {bucket}"))
    }
}
