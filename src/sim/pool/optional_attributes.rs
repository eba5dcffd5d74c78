//! What a particle remembers only if its system needs it. Other pools have no column for it.

use super::Pool;
use crate::settings::SystemSettings;
use crate::sim::simd::{self, Column};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OptionalAttributes {
    /// Which of a ribbon's strips it is part of. For a rider, that is the key of its parent.
    pub strip: u64,
    /// Where the emitter was at its birth.
    pub origin: [f32; 3],
    /// The last velocity that it had, so that what stops keeps its heading. In a ribbon, the look's axis as the emitter
    /// was turned at its birth.
    pub direction: [f32; 3],
}

/// For a pool whose particles were born before an edit made them need any.
pub(crate) static NO_OPTIONAL_ATTRIBUTES: Column<OptionalAttributes> =
    [OptionalAttributes { strip: 0, origin: [0.0; 3], direction: [0.0; 3] }; simd::BLOCK];

impl SystemSettings {
    pub(crate) fn is_radial(&self) -> bool {
        self.most_of_stages(|_, forces| forces.is_radial().into()) > 0.0
    }

    pub(crate) fn needs_optional_attributes(&self) -> bool {
        self.is_radial() || self.look.keeps_heading() || self.look.ribbon.is_some() || self.rides()
    }
}

impl Pool {
    pub fn optional_attributes(&self, block: usize) -> &Column<OptionalAttributes> {
        self.optional_attributes.get(block).unwrap_or(&NO_OPTIONAL_ATTRIBUTES)
    }

    /// Notes the velocity of each that moves, before a sub-step in which it may be stopped.
    pub(crate) fn note_headings(&mut self) {
        for ((optional_attributes, motions), header) in
            self.optional_attributes.iter_mut().zip(&self.motions).zip(&self.headers)
        {
            header.alive.for_each(|lane| {
                let velocity = simd::get(&motions.velocity, lane);
                if velocity.norm_squared() > STILL * STILL {
                    optional_attributes[lane].direction = velocity.into();
                }
            });
        }
    }
}

/// A slower velocity is rounding, and has no direction.
pub(crate) const STILL: f32 = 1e-6;
