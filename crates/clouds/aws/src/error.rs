//! What ends a scan. Anything less is a finding.

/// A failure that ends a scan. Anything less is a `Finding`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the catalogue is faulty: {0}")]
    Catalog(String),
    #[error("no region is set: pass --regions, or set AWS_REGION or the profile's region")]
    NoRegion,
    #[error("{0:?} is not the name of a region, such as eu-west-1")]
    BadRegion(String),
    #[error("{0} and {1} are in different partitions, and so in different accounts: scan them one at a time")]
    MixedPartitions(String, String),
    #[error(transparent)]
    Aws(#[from] unclick_aws_api::Error),
    #[error("cannot use {region}: {cause}")]
    Region { region: String, cause: unclick_aws_api::Error },
    #[error(transparent)]
    Provider(#[from] unclick_plugin::Error),
    #[error("--regions all needs ec2:DescribeRegions, which failed: {0}")]
    AllRegions(unclick_aws_api::Error),
    #[error("{0:?} is not an S3 URL such as s3://BUCKET/KEY or s3://BUCKET/PREFIX/")]
    BadStateUrl(String),
    #[error("{0:.80}... is too long for an IAM policy")]
    TooLongForPolicy(String),
    #[error("cannot read {url}: {reason}")]
    State { url: String, reason: String },
    #[error("cannot store a resource: {0}")]
    Store(#[from] unclick_model::FormatError),
    #[error("cannot listen on the loopback address, where the provider must reach unclick: {0}")]
    Gate(std::io::Error),
    #[error("cannot save a downloaded file: {0}")]
    Save(#[from] std::io::Error),
}

impl From<unclick_catalog::CatalogError> for Error {
    fn from(error: unclick_catalog::CatalogError) -> Self {
        Self::Catalog(error.0)
    }
}
