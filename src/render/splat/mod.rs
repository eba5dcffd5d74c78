//! Small additive particles, added up in an integer picture that is then laid over the target.

mod compute;

pub(super) use compute::{Splats, WIDEST, picture_bytes};
