//! CloudFormation's quotas.

pub const RESOURCES: usize = 500;
pub const PER_IMPORT: usize = 200;
/// Likewise of outputs, and of mappings.
pub const PARAMETERS: usize = 200;
pub const BYTES: usize = 1_000_000;
/// A larger template has to come from S3.
pub const INLINE_BYTES: usize = 51_200;
