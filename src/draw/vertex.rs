//! Packs a pool's blocks into vertices. `shaders/vertex.glsl` and `packed.glsl` read them.

use super::lens::Lens;
use super::orient;
use crate::ParticleSystem;
use crate::gl::{Attribute, Format};
use crate::settings::Look;
use crate::sim::Vec3;
use crate::sim::appearance::{Looks, Wearers};
use crate::sim::lanes::{self, BLOCK, Column, Columns, Mask, padded, vectorised};
use crate::sim::pool::Motions;
use rayon::prelude::*;
use std::ops::Range;

/// Blocks for one thread to pack at a time.
pub(crate) const SHARE: usize = 64;

/// One particle. It is sent without `detail` unless its look needs that.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: [f32; 3],
    /// Nothing is drawn for 0.
    pub size: f32,
    /// A whole float, since millions of faint particles need it.
    pub opacity: f32,
    /// Ten bits each of red, green and blue.
    pub color: u32,
    /// The angle in radians, the frame, and the stretch in world units; for a solid, roll, yaw and pitch.
    pub detail: [f32; 3],
}

impl Vertex {
    pub fn rgb(&self) -> [f32; 3] {
        [0, 10, 20].map(|shift| (self.color >> shift & 1023) as f32 / 1023.0)
    }

    pub fn words(&self) -> &[u32; 9] {
        bytemuck::cast_ref(self)
    }
}

#[inline(always)]
pub(crate) fn pack_color([r, g, b]: [f32; 3]) -> u32 {
    // Adding 2²³ rounds to a whole number in the lowest bits, which vectorises better than a cast.
    let bits = |channel: f32| (channel * 1023.0 + 8_388_608.0).to_bits() & 1023;
    bits(r) | bits(g) << 10 | bits(b) << 20
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub is_detailed: bool,
}

impl Layout {
    pub fn of(look: &Look) -> Self {
        Self { is_detailed: !look.is_plain() }
    }

    pub fn words(self) -> usize {
        if self.is_detailed { 9 } else { 6 }
    }

    pub fn bytes(self) -> usize {
        4 * self.words()
    }

    pub fn attributes(self) -> &'static [Attribute] {
        const ALL: [Attribute; 4] = [
            Attribute { location: 0, format: Format::Floats(4), offset: 0 },
            Attribute { location: 1, format: Format::Floats(1), offset: 16 },
            Attribute { location: 2, format: Format::PackedColor, offset: 20 },
            Attribute { location: 3, format: Format::Floats(3), offset: 24 },
        ];
        &ALL[..3 + usize::from(self.is_detailed)]
    }
}

/// The paths that a particle can take, from the narrowest particles to the widest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Route {
    #[default]
    LeftOut,
    Splat,
    Sprite,
    Quad,
}

/// Which widths, in pixels, take which path. A path that is not in use has −∞.
#[derive(Clone, Copy)]
pub(crate) struct Routes {
    pub narrowest: f32,
    pub widest_splat: f32,
    pub widest_sprite: f32,
}

impl Routes {
    pub const NONE: f32 = f32::NEG_INFINITY;

    /// The path that the narrowest particles take.
    pub fn main(&self) -> Route {
        self.by_width(0.0)
    }

    pub fn of(&self, width: f32) -> Route {
        if self.narrowest > 0.0 && width < self.narrowest { Route::LeftOut } else { self.by_width(width.max(0.0)) }
    }

    fn by_width(&self, width: f32) -> Route {
        match width {
            _ if width <= self.widest_splat => Route::Splat,
            _ if width <= self.widest_sprite => Route::Sprite,
            _ => Route::Quad,
        }
    }

    /// The widths that surely take the main path.
    fn main_widths(&self) -> Range<f32> {
        let widest = [self.widest_splat, self.widest_sprite].into_iter().find(|&widest| widest >= 0.0);
        (if self.narrowest > 0.0 { self.narrowest } else { f32::MIN })..widest.unwrap_or(f32::INFINITY)
    }
}

/// The particles that did not take the main path.
#[derive(Default)]
pub(crate) struct Spill {
    pub sprites: Vec<u32>,
    pub quads: Vec<u32>,
    pub count: usize,
    pub left_out: usize,
}

pub(crate) struct Packer<'a> {
    pub system: &'a ParticleSystem,
    pub lens: &'a Lens,
    pub layout: Layout,
    pub routes: Routes,
}

/// One block, as it appears.
pub(crate) struct Dressed {
    motions: Motions,
    looks: Looks<BLOCK>,
    color: Column<u32>,
    detail: Columns,
    pub width: Column,
}

impl Dressed {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            motions: bytemuck::Zeroable::zeroed(),
            looks: Looks::new(),
            color: [0; BLOCK],
            detail: [[0.0; BLOCK]; 3],
            width: [0.0; BLOCK],
        }
    }

    #[inline(always)]
    pub fn vertex(&self, lane: usize) -> Vertex {
        let triple = |columns: &Columns| [columns[0][lane], columns[1][lane], columns[2][lane]];
        let (size, opacity) = (self.looks.size[lane], self.looks.color[3][lane]);
        Vertex {
            position: triple(&self.motions.position),
            size,
            opacity,
            color: self.color[lane],
            detail: triple(&self.detail),
        }
    }
}

impl Packer<'_> {
    /// How many are alive in `blocks`.
    pub fn count(&self, blocks: Range<usize>) -> usize {
        vectorised(
            #[inline(always)]
            || self.system.pool.census[blocks].iter().map(|census| census.alive.count()).sum(),
        )
    }

    /// Writes a vertex for each particle of `blocks`, in the order of memory. One that takes another path than the
    /// main one gets the size 0 here, and is returned.
    pub fn pack(&self, blocks: Range<usize>, mut out: &mut [u32]) -> Vec<Spill> {
        let mut shares = Vec::new();
        for first in blocks.clone().step_by(SHARE) {
            let share = first..blocks.end.min(first + SHARE);
            let words = self.count(share.clone()) * self.layout.words();
            shares.push((share, out.split_off_mut(..words).expect("the caller counted the same blocks")));
        }
        let pack = |(share, out): (Range<usize>, &mut [u32])| match self.layout.is_detailed {
            true => vectorised(
                #[inline(always)]
                || self.pack_share::<9>(share, out),
            ),
            false => vectorised(
                #[inline(always)]
                || self.pack_share::<6>(share, out),
            ),
        };
        if shares.len() < 4 {
            shares.into_iter().map(pack).collect()
        } else {
            shares.into_par_iter().map(pack).collect()
        }
    }

    #[inline(always)]
    fn pack_share<const WORDS: usize>(&self, blocks: Range<usize>, out: &mut [u32]) -> Spill {
        let (mut spill, mut dressed, mut out) =
            (Spill::default(), Dressed::new(), out.as_chunks_mut::<WORDS>().0.iter_mut());
        let widths = self.routes.main_widths();
        for block in blocks {
            let alive = self.dress(block, &mut dressed);
            let strays = Mask::of(&dressed.width, |width| width < widths.start || width > widths.end).and(alive);
            strays.for_each(|lane| {
                let words = &dressed.vertex(lane).words()[..WORDS].to_owned();
                match self.routes.of(dressed.width[lane]) {
                    Route::LeftOut => spill.left_out += 1,
                    Route::Splat | Route::Sprite => spill.sprites.extend(words),
                    Route::Quad => spill.quads.extend(words),
                }
                (dressed.looks.size[lane], spill.count) = (0.0, spill.count + 1);
            });
            alive.for_each(
                #[inline(always)]
                |lane| {
                    if let Some(out) = out.next() {
                        out.copy_from_slice(&dressed.vertex(lane).words()[..WORDS]);
                    }
                },
            );
        }
        spill
    }

    /// Works out how `block` appears, and returns who is alive in it.
    #[inline(always)]
    pub fn dress(&self, block: usize, dressed: &mut Dressed) -> Mask {
        let ParticleSystem { source, pool, .. } = self.system;
        let (alive, lives, look) = (pool.census[block].alive, &pool.lives[block], &source.settings().look);
        let (Dressed { motions, looks, color, detail, width }, count) = (dressed, padded(alive.end()));
        *motions = pool.motions[block];
        pool.coast.carry(motions, &pool.census[block]);
        looks.fill(
            source,
            source.now(),
            Wearers { death: &lives.death, life: &lives.life, id: &lives.id, tint: pool.tints.get(block) },
            count,
        );
        for lane in 0..count {
            color[lane] = pack_color([looks.color[0][lane], looks.color[1][lane], looks.color[2][lane]]);
            width[lane] = self.lens.width(look, lanes::get(&motions.position, lane), looks.size[lane]);
        }
        if self.layout.is_detailed {
            for lane in 0..count {
                let turns = looks.rotation[lane] / 360.0;
                let angle = (turns - turns.floor()) * std::f32::consts::TAU;
                lanes::set(detail, lane, Vec3::new(angle, looks.frame[lane], 0.0));
            }
        }
        if look.stretch > 0.0 || look.mesh.is_some() {
            alive.for_each(|lane| {
                let (place, velocity) = (lanes::get(&motions.position, lane), lanes::get(&motions.velocity, lane));
                let oriented = self.orient(look, place, velocity, lanes::get(detail, lane));
                lanes::set(detail, lane, oriented.into());
            });
        }
        alive
    }

    /// The detail of a particle that points the way it flies.
    fn orient(&self, look: &Look, place: Vec3, velocity: Vec3, detail: Vec3) -> [f32; 3] {
        let (angle, frame) = (detail.x, detail.y);
        if look.mesh.is_none() {
            let [x, y] = self.lens.across(place, velocity * look.stretch);
            let length = x.hypot(y);
            return if length > 1e-9 { [angle + (-x).atan2(y), frame, length] } else { [angle, frame, 0.0] };
        }
        let attitude = orient::heading(velocity, angle);
        if look.billboards { orient::nearest_picture(attitude, place, self.lens) } else { attitude }
    }
}
