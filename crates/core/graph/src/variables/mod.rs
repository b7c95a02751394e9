//! Makes variables of secrets, of what cannot be read, and of what lies outside the code.

pub(crate) mod declare;
pub(crate) mod hidden;
pub(crate) mod outsiders;
