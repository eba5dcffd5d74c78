//! A system's particles, joined into strips.

use super::keys::{Condition, condition, settings};

settings! {
    /// Joins the particles into a strip, in order of birth. Trail children make one strip for each parent.
    pub struct Ribbon {
        /// Whether each release is a strip of its own, such as a beam.
        per_release: bool = false, key("One per release", NONE);
        /// Whether each strip goes on from its newest particle to its oldest, as a halo does.
        closed: bool = false, key("Closed", NONE);
        /// Whether it is a curve through its particles, rather than straight lines.
        smooth: bool = true, key("Smooth", NONE).when(&[NO_JITTER]);
        /// How far its middle strays from the particles on average, in random steps. Its ends stay.
        jitter: f32 = 0.0, key("Jitter", LENGTH);
        /// The length after which the texture repeats. Without it, the texture is stretched over the whole strip.
        tile: Option<f32> = None, key("Tile length", EXTENT);
        /// How many times its width the texture moves each second, from the newest particle to the oldest.
        scroll: f32 = 0.0, key("Scroll", FREQUENCY);
    }
}

const NO_JITTER: Condition = condition!(Ignored, "without `jitter`", |ribbon: &Ribbon| ribbon.jitter == 0.0);

impl Ribbon {
    pub(crate) fn repeats_texture(&self) -> bool {
        self.tile.is_some() || self.scroll != 0.0
    }
}
