//! CloudFormation's quotas.

/// The most resources in one stack.
pub const RESOURCES: usize = 500;
/// The most resources that one change set can import.
pub const PER_IMPORT: usize = 200;
/// The most parameters in one template, and likewise outputs and mappings.
pub const PARAMETERS: usize = 200;
/// The size of the largest template, which has to come from S3.
pub const BYTES: usize = 1_000_000;
/// The size of the largest template that a request can carry. A larger one has to come from S3.
pub const INLINE_BYTES: usize = 51_200;
