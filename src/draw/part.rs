//! What a draw list is filled from: a world, an instance or a lone system, as parts that can be found again by number.
//!
//! So a list keeps numbers in place of references, and can keep its memory from frame to frame.

use super::batcher::Batcher;
use super::evaluate::PoolView;
use super::needs::TargetNeeds;
use super::vertex::Vertex;
use super::view::ViewConstants;
use crate::{Bounds, ParticleSystem, Precision};

pub(crate) trait Drawable: Sync {
    /// Gives `batcher` each instance.
    fn add_to(&self, batcher: &mut Batcher<'_>);

    /// One of the parts that it has given.
    fn part(&self, id: PartId) -> Part<'_>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PartId {
    /// Its instance's slot in the world.
    pub instance: u32,
    /// Among that instance's objects, and then its systems.
    pub index: u32,
}

/// One system or object of an instance.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Particles(PoolView<'a>),
    /// A system whose particles only the renderer can reach.
    OnGpu,
    /// With how far its mesh reaches at a size of 1.
    Object(Vertex, f32),
}

impl<'a> Part<'a> {
    pub fn pool(self) -> Option<PoolView<'a>> {
        if let Self::Particles(particles) = self { Some(particles) } else { None }
    }

    /// None if it is empty, or is on the GPU.
    pub fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Particles(particles) => particles.bounds(),
            Self::OnGpu => None,
            Self::Object(vertex, reach) => Some(Bounds::around(vertex.position, vertex.size * reach)),
        }
    }

    /// The least and the most view z that the middle of one of its particles may have.
    pub(super) fn view_zs(&self, camera: &ViewConstants) -> [f32; 2] {
        let middles = match self {
            Self::Particles(particles) => Bounds::of_middles(particles.pool, particles.state),
            Self::OnGpu => return [f32::NEG_INFINITY, f32::INFINITY],
            Self::Object(vertex, _) => Bounds::around(vertex.position, 0.0),
        };
        let depths = middles.corners().map(|corner| camera.view_z(corner));
        [depths.into_iter().fold(f32::INFINITY, f32::min), depths.into_iter().fold(f32::NEG_INFINITY, f32::max)]
    }

    pub(super) fn least_opacity(&self) -> f32 {
        match self {
            Self::Particles(particles) => particles.state.least_opacity(),
            Self::OnGpu => 0.0,
            Self::Object(vertex, _) => vertex.opacity,
        }
    }
}

impl Drawable for ParticleSystem {
    fn add_to(&self, batcher: &mut Batcher<'_>) {
        let id = PartId { instance: 0, index: 0 };
        let parts = std::iter::once((id, &*self.state.compiled.material, self.part(id)));
        batcher.add(0, 0, &TargetNeeds::of_system(self.settings()), Precision::Auto, parts);
    }

    fn part(&self, _: PartId) -> Part<'_> {
        Part::Particles(self.view())
    }
}
