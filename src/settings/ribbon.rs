//! A system's particles, joined into strips.

use super::keys::{Rules, settings};

settings! {
    /// Joins the particles into a strip, in order of birth. Trail children make one strip for each parent.
    pub struct Ribbon {
        /// Whether each release is a strip of its own, such as a beam.
        per_release: bool = false, NONE;
        /// Whether each strip goes on from its newest particle to its oldest, as a halo does.
        closed: bool = false, NONE;
        /// Whether it is a curve through its particles, rather than straight lines. One with `jitter` never is.
        smooth: bool = true, NONE;
        /// How far its middle strays from the particles on average, in random steps. Its ends stay.
        jitter: f32 = 0.0, LENGTH;
        /// The length after which the texture repeats. Without it, the texture is stretched over the whole strip.
        tile: Option<f32> = None, EXTENT;
        /// How many times its width the texture moves each second, from the newest particle to the oldest.
        scroll: f32 = 0.0, FREQUENCY;
    }
}

impl Ribbon {
    pub(crate) fn repeats_texture(&self) -> bool {
        self.tile.is_some() || self.scroll != 0.0
    }
}

impl Rules for Ribbon {}
