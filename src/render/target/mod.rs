//! The target that a pass draws into.

pub(super) mod bloom;
pub(super) mod depth;
