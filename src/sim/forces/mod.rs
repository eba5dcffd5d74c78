//! What accelerates particles.

pub(crate) mod fields;
pub(crate) mod radial;
pub(crate) mod velocity_over_life;
