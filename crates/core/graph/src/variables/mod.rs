//! Makes variables of secrets, of what cannot be read, and of what lies outside the code.

pub(crate) mod declare;
pub(crate) mod external;
pub(crate) mod hidden;
