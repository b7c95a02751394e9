//! The one place that names the clouds.

pub use unclick_aws::TerraformingFlags;
use unclick_scan::Registration;

/// The first is the default of the commands that need no cloud to be named.
pub const CLOUDS: &[Registration] =
    &[unclick_aws::REGISTRATION, unclick_kubernetes::REGISTRATION, unclick_openstack::REGISTRATION];
