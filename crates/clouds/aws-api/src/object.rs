//! Reads an S3 object as bytes, up to a limit.

use bytes::Bytes;
use serde_json::json;

use crate::client::{Answer, Client, read_operation};
use crate::endpoint::Endpoint;
use crate::error::Error;
use crate::reply;
use crate::retry::Failure;

impl Client {
    /// Reads an S3 object of at most `limit` bytes. The bucket may be in another region than `region`.
    pub async fn object(&self, region: &str, bucket: &str, key: &str, limit: u64) -> Result<Vec<u8>, Error> {
        let (target, params) = (read_operation("s3", "GetObject")?, json!({"Bucket": bucket, "Key": key}));
        let ask = async |region: &str| {
            let (endpoint, request) = self.prepare(target, region, &params)?;
            self.retrying(target, &endpoint, || self.attempt_object(&endpoint, request.clone(), limit)).await
        };
        match ask(region).await? {
            Answer::Moved { region, .. } => ask(&region).await?.into_page(),
            answer @ Answer::Page(_) => answer.into_page(),
        }
    }

    async fn attempt_object(
        &self,
        endpoint: &Endpoint,
        request: http::Request<Bytes>,
        limit: u64,
    ) -> Result<Answer<Vec<u8>>, Failure> {
        let mut incoming = self.open(endpoint, request).await?;
        if incoming.head.status != http::StatusCode::OK {
            let reply = incoming.read_all().await?;
            return self.handle_error_reply(endpoint, &reply, reply::failure(&reply)).await;
        }
        let too_large = || Error::protocol(format!("it is larger than {limit} bytes")).into();
        let announced = incoming.head.headers.get(http::header::CONTENT_LENGTH);
        if announced.and_then(|length| length.to_str().ok()?.parse::<u64>().ok()).is_some_and(|length| length > limit) {
            return Err(too_large());
        }
        let mut content = Vec::new();
        while let Some(chunk) = incoming.chunk().await? {
            if (content.len() + chunk.len()) as u64 > limit {
                return Err(too_large());
            }
            content.extend_from_slice(&chunk);
        }
        Ok(Answer::Page(content))
    }
}
