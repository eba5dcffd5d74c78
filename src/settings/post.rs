//! What is done to the light of all particles together.

use super::keys::{choice, settings};

settings! {
    /// A glow around what is bright.
    pub struct Bloom {
        /// How much of the light above the threshold is added as a halo.
        strength: f32 = 1.0, key("Strength", INTENSITY);
        /// The brightness above which light has a halo.
        threshold: f32 = 0.6, key("Threshold", FACTOR);
        /// How far the halo reaches, as a share of the picture's height.
        radius: f32 = 0.12, key("Radius", FRACTION);
    }
}

choice! {
    /// What becomes of light that is brighter than a picture can hold.
    pub enum ToneMap {
        /// Each of red, green and blue is cut off at 1.
        None = "none",
        /// It rolls off towards white. Light under 0.7 stays as it is.
        Filmic = "filmic",
    }
}

/// What is done to the light of one draw's particles, before it is laid over the target. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PostProcessing {
    /// A glow around what is bright.
    pub bloom: Option<Bloom>,
    /// What becomes of light above 1.
    pub tone_map: ToneMap,
}

impl PostProcessing {
    pub(crate) fn is_on(&self) -> bool {
        *self != Self::default()
    }
}
