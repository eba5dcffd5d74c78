//! What a draw did, and where it did something else than it was asked to.

use super::Mode;
use super::route::Route;
use crate::Mesh;

/// What one draw sent to OpenGL. A system on the GPU counts, a few frames late, wholly as its mode's kind.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DrawReport {
    /// Particles drawn as point sprites.
    pub sprites: usize,
    /// Particles drawn as quads.
    pub quads: usize,
    /// Particles added up as splats.
    pub splats: usize,
    /// Particles and objects drawn as solids.
    pub meshes: usize,
    /// Those of the quads that were too wide for the driver's sprites.
    pub promoted: usize,
    /// The vertices of all of them.
    pub vertices: usize,
    /// Runs of particles, each drawn by one call.
    pub runs: usize,
    /// Particles of a world that were outside the view, and not sent.
    pub culled: usize,
    pub(crate) left_out: usize,
    fallbacks: Fallbacks,
}

/// A list that needs no allocation. It has room for each kind of fallback once.
#[derive(Clone, PartialEq)]
struct Fallbacks {
    room: [Fallback; 31],
    count: u8,
}

impl Default for Fallbacks {
    fn default() -> Self {
        Self { room: [Fallback::Meshes; _], count: 0 }
    }
}

impl std::ops::Deref for Fallbacks {
    type Target = [Fallback];

    fn deref(&self) -> &[Fallback] {
        &self.room[..self.count.into()]
    }
}

impl std::fmt::Debug for Fallbacks {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self[..].fmt(formatter)
    }
}

/// A way in which a draw departed from the mode or the precision that was asked for. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fallback {
    /// Mesh particles were drawn as meshes.
    Meshes,
    /// Stretched particles were drawn as quads.
    Stretched,
    /// Sprites that were too wide for the driver were drawn as quads.
    TooWide,
    /// Particles that turn or change frame were quads, in the fixed pipeline.
    FixedPoints,
    /// Particles that do not add light were sprites, and not splats.
    AlphaSplats,
    /// The target is too large for splats, so they were sprites.
    SplatTarget,
    /// Light was added up in 8 bits, though high precision was asked for.
    LowPrecision,
    /// Particles with a nearest filter were drawn as quads.
    Nearest,
    /// Splats have no intensity and no light above 1, so they were sprites.
    IntenseSplats,
    /// Bloom and the tone map were left out, since light was added up in 8 bits.
    NoPostProcessing,
    /// The fixed pipeline left out a part of a material.
    FixedMaterial,
    /// The fixed pipeline left out particles that multiply, subtract or distort.
    FixedMultiply,
    /// What a point cannot show was drawn as quads.
    Polygons,
    /// Splats show only a colour times a texture, so particles with more of a material were sprites.
    ShadedSplats,
    /// The fixed pipeline did not smooth the edges of meshes.
    JaggedMeshes,
    /// The driver cannot draw to floats, so particles that subtract or distort were left out.
    NoBackdrop,
}

impl std::fmt::Display for Fallback {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Meshes => "meshes are drawn as meshes in every mode",
            Self::Stretched => "stretched particles are drawn as quads in every mode",
            Self::TooWide => "sprites that are too wide for the driver are drawn as quads",
            Self::FixedPoints => "the fixed pipeline's points cannot turn or change frame, so such particles are quads",
            Self::AlphaSplats => "splats only add light, so particles with another blend are sprites",
            Self::SplatTarget => "the picture is too large for splats, so they are sprites",
            Self::LowPrecision => "drawn in 8 bits, though the scene needs high precision",
            Self::Nearest => "particles with a nearest filter are drawn as quads in every mode",
            Self::IntenseSplats => "splats have no intensity and no light above 1, so they are sprites",
            Self::NoPostProcessing => "bloom and the tone map are left out, since they need floats",
            Self::FixedMaterial => {
                "the fixed pipeline leaves out any intensity, lighting, soft edge, dissolve, mask, ramp, tiling, scrolling, blending of frames, snapping, or ribbon's even taper"
            }
            Self::ShadedSplats => "splats are not lit, fogged, soft, masked, ramped or tiled, and blend no frames, so such particles are sprites",
            Self::JaggedMeshes => "the fixed pipeline does not smooth the edges of meshes",
            Self::NoBackdrop => "the driver cannot draw to floats, so particles that subtract or distort are left out",
            Self::Polygons => "what a point cannot show is drawn as quads in every mode",
            Self::FixedMultiply => "the fixed pipeline leaves out particles that multiply, subtract or distort",
        })
    }
}

impl DrawReport {
    /// Each fallback that the draw took, once.
    pub fn fallbacks(&self) -> &[Fallback] {
        &self.fallbacks
    }

    /// How many particles were drawn as the kind that `mode` asks for.
    pub fn drawn_as(&self, mode: Mode) -> usize {
        match mode {
            Mode::Sprite => self.sprites,
            Mode::Quad => self.quads,
            Mode::Splat => self.splats,
        }
    }

    /// Those of the fallbacks that change the picture.
    #[cfg(feature = "app")]
    pub(crate) fn omissions(&self) -> impl Iterator<Item = Fallback> {
        use Fallback::{FixedMaterial, FixedMultiply, JaggedMeshes, LowPrecision, NoBackdrop, NoPostProcessing};
        self.fallbacks.iter().copied().filter(|it| {
            matches!(it, LowPrecision | NoPostProcessing | FixedMaterial | FixedMultiply | JaggedMeshes | NoBackdrop)
        })
    }

    pub(super) fn note(&mut self, fallback: Fallback) {
        if !self.fallbacks.contains(&fallback) {
            self.fallbacks.room[usize::from(self.fallbacks.count)] = fallback;
            self.fallbacks.count += 1;
        }
    }

    /// Counts one run of `particles`, which would have taken the `main` route had they been narrow.
    pub(super) fn count(&mut self, route: Route, main: Route, particles: usize) {
        match route {
            Route::Splat => self.splats += particles,
            Route::Sprite => self.sprites += particles,
            Route::Quad => self.quads += particles,
        }
        if route == Route::Quad && main != Route::Quad {
            self.promoted += particles;
            self.note(Fallback::TooWide);
        }
        self.vertices += particles * if route == Route::Quad { 4 } else { 1 };
        self.runs += 1;
    }

    pub(super) fn count_meshes(&mut self, count: usize, mesh: &Mesh) {
        self.meshes += count;
        self.vertices += count * mesh.data.corners.len();
        self.runs += 1;
    }
}
