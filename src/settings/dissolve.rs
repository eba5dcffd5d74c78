//! A particle that is eaten away, rather than faded.

use super::keys::settings;
use super::{Color, Curve};
use crate::asset::Texture;

settings! {
    /// Eats a particle away by a mask, from its darkest parts to its brightest.
    pub struct Dissolve {
        /// A picture, whose brightness says how long each part lasts.
        mask: Texture = Texture::named("noise"), key("Mask", NONE);
        /// How much is gone, over the life.
        amount: Curve<f32> = Curve::even([0.0, 1.0]), key("Amount", FRACTION);
        /// The range of brightness over which the edge fades.
        softness: f32 = 0.1, key("Softness", FRACTION);
        /// The colour that the edge takes, in place of the particle's, as far as it is opaque.
        edge_color: Color = Color::rgba(0.0, 0.0, 0.0, 0.0), key("Edge colour", NONE);
    }
}
