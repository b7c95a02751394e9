//! Puts templates and packages in the user's bucket, under the hash of their content, so that nothing is overwritten.

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use unclick_aws_api::StackWriter;
use unclick_cloudformation::limits;

use crate::remote::{StackClient, text};

impl<'a> StackClient<'a> {
    /// The one in the stack's region. `need` says what for.
    pub async fn bucket(&self, need: &str) -> Result<&'a str> {
        ensure!(!self.session.consent.buckets.is_empty(), "{} {need}: give --bucket, in {}", self.name, self.region);
        for bucket in &self.session.consent.buckets {
            let reply = self.client().call("s3", self.region, "GetBucketLocation", &json!({"Bucket": bucket})).await;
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

    /// None if a template of this size can go in the request itself.
    pub async fn template_bucket(&self, bytes: usize) -> Result<Option<&'a str>> {
        if bytes <= limits::INLINE_BYTES {
            return Ok(None);
        }
        self.bucket("has a template that is too large to send").await.map(Some)
    }

    /// Fails before any write if a later step would lack a bucket for the template.
    pub async fn ensure_sendable(&self, template_bytes: usize) -> Result<()> {
        // The final template is a little longer, by its revision number.
        const MARGIN: usize = 200;
        self.template_bucket(template_bytes + MARGIN).await.map(drop)
    }

    /// Returns the object's URL.
    pub async fn upload(&self, bucket: &str, key: &str, content: Vec<u8>) -> Result<String> {
        self.session.say(format!("Uploading s3://{bucket}/{key}"));
        let uploaded = StackWriter::new(self.client()).upload(self.region, bucket, key, content).await;
        uploaded.with_context(|| format!("s3:PutObject failed for {bucket}"))
    }
}
