//! What a picture needs of the target that its light is added up in.

use crate::settings::{Look, PostProcessing};
use crate::{Precision, Scene};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TargetNeeds {
    /// Whether only the sum may be rounded.
    pub is_precise: bool,
    /// Whether a particle may be brighter than 1.
    pub is_intense: bool,
    pub post_processing: PostProcessing,
}

impl TargetNeeds {
    pub fn of_look(look: &Look) -> Self {
        Self { is_intense: look.intensity > 1.0, ..Self::default() }
    }

    pub fn of_scene(scene: &Scene) -> Self {
        Self {
            is_precise: scene.precision == Precision::High,
            is_intense: scene.systems.iter().any(|system| Self::of_look(&system.look).is_intense),
            post_processing: PostProcessing { bloom: scene.bloom.clone(), tone_map: scene.tone_map },
        }
    }

    /// The first post-processing that is asked for holds for all.
    pub fn add(&mut self, other: &Self) {
        self.is_precise |= other.is_precise;
        self.is_intense |= other.is_intense;
        if !self.post_processing.is_on() {
            self.post_processing = other.post_processing.clone();
        }
    }

    /// Whether light above 1 matters: high dynamic range.
    pub fn is_hdr(&self) -> bool {
        self.is_intense || self.post_processing.is_on()
    }

    pub fn wants_floats(&self) -> bool {
        self.is_precise || self.is_hdr()
    }
}
