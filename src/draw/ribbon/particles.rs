//! Evaluates each particle of a pool as a joint, and puts them in the order of their strips.

use super::joint::Joint;
use crate::draw::evaluate::{EvaluatedBlock, PoolView};
use crate::draw::material::PointSize;
use crate::draw::vertex::pack_share;
use crate::draw::view::ViewConstants;
use crate::particle_system::lists::Slot;
use crate::sim::Vec3;
use crate::sim::pool::strips::KeyMap;
use crate::sim::simd::{self, BLOCK, Column, Mask};
use crate::sim::time::Nanos;
use crate::{Facing, Look, Ribbon};
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub strip: u64,
    pub slot: Slot,
    /// While they are sorted: its strip's number, in the order in which strips are met.
    number: u32,
}

#[derive(Clone)]
struct JointBlock {
    joints: Column<Joint>,
    drawn: Mask,
}

/// The particles of one pool.
#[derive(Clone, Default)]
pub(super) struct StripParticles {
    blocks: Vec<JointBlock>,
    /// Strip by strip, and within each from old to new.
    members: Vec<Member>,
    /// Where each strip starts among the members, and where the last ends.
    starts: Vec<usize>,

    /// Room to sort in.
    sorted: Vec<Member>,
    numbers: KeyMap<u32>,
    keys: Vec<(u64, u32)>,
    places: Vec<u32>,
}

impl StripParticles {
    pub fn joint(&self, slot: Slot) -> &Joint {
        &self.blocks[slot.block()].joints[slot.lane()]
    }

    pub fn strips(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn strip(&self, index: usize) -> &[Member] {
        &self.members[self.starts[index]..self.starts[index + 1]]
    }

    /// Starts to load a strip's joints, if there is such a strip. They lie among those of all the others.
    pub fn prefetch(&self, index: usize) {
        if index < self.strips() {
            self.strip(index).iter().for_each(|member| simd::prefetch(self.joint(member.slot)));
        }
    }

    /// Takes the particles of another `pool`.
    pub fn gather(&mut self, pool: PoolView<'_>, ribbon: &Ribbon, camera: &ViewConstants, room: &mut EvaluatedBlock) {
        let span = pool.pool.lists.span();
        if self.blocks.len() < span {
            self.blocks.resize(span, JointBlock { joints: [Joint::default(); BLOCK], drawn: Mask::default() });
        }
        let blocks = &mut self.blocks[..span];
        if super::cost(pool).is_worth_sharing() {
            let evaluate = |room: &mut _, (block, out): (usize, &mut JointBlock)| out.fill(pool, block, camera, room);
            blocks.par_iter_mut().enumerate().for_each_init(EvaluatedBlock::new, evaluate);
        } else {
            blocks.iter_mut().enumerate().for_each(|(block, out)| out.fill(pool, block, camera, room));
        }

        let PoolView { state, pool } = pool;
        let drawn = pool.lists.walk().filter(|slot| blocks[slot.block()].drawn.contains(slot.lane()));
        let strip = |slot: Slot| pool.optional_attributes(slot.block())[slot.lane()].strip;
        let oldest = pool.lists.walk().next().map_or(0, strip);
        self.members.clear();
        drawn.for_each(|slot| self.members.push(Member { strip: oldest, slot, number: 0 }));
        // An emitter's own strips follow each other. Mostly there is one, and then two keys are enough to read.
        let has_one_key =
            !state.emitter().has_parents() && self.members.last().is_none_or(|it| strip(it.slot) == oldest);
        if !has_one_key {
            self.members.iter_mut().for_each(|member| member.strip = strip(member.slot));
            if !self.members.is_sorted_by_key(|member| member.strip) {
                self.sort();
            }
        }

        let may_break = ribbon.per_release || pool.strip_ends.has_dropped_since(Nanos::MIN);
        let is_broken = |older: Slot, newer: Slot| {
            (ribbon.per_release && pool.birth(older).at != pool.birth(newer).at)
                || pool.lacks_birth_between(state, older, newer)
        };
        self.starts.clear();
        self.starts.push(0);
        if may_break || !has_one_key {
            for (index, [older, newer]) in self.members.array_windows().enumerate() {
                if older.strip != newer.strip || (may_break && is_broken(older.slot, newer.slot)) {
                    self.starts.push(index + 1);
                }
            }
        }
        self.starts.extend((!self.members.is_empty()).then_some(self.members.len()));
    }

    /// A counting sort, which keeps each strip's members in their order.
    fn sort(&mut self) {
        let Self { members, sorted, numbers, keys, places, .. } = self;
        numbers.clear();
        keys.clear();
        places.clear();
        for member in members.iter_mut() {
            member.number = *numbers.entry(member.strip).or_insert_with(|| {
                keys.push((member.strip, places.len() as u32));
                places.push(0);
                places.len() as u32 - 1
            });
            places[member.number as usize] += 1;
        }
        keys.sort_unstable();
        // Each strip's count becomes the place of its next member.
        let mut start = 0;
        for &(_, number) in keys.iter() {
            start += std::mem::replace(&mut places[number as usize], start);
        }
        sorted.resize(members.len(), members[0]);
        for member in members.iter() {
            let place = &mut places[member.number as usize];
            sorted[*place as usize] = *member;
            *place += 1;
        }
        std::mem::swap(members, sorted);
    }
}

impl JointBlock {
    fn fill(&mut self, pool: PoolView<'_>, block: usize, camera: &ViewConstants, evaluated: &mut EvaluatedBlock) {
        let look = &pool.state.settings().look;
        self.drawn = pool.evaluate(block, camera, evaluated);
        let EvaluatedBlock { motions, looks, color, .. } = &*evaluated;
        let joints = &mut self.joints[..self.drawn.end()];
        let has_frames = look.flipbook.is_some();
        for (lane, joint) in joints.iter_mut().enumerate() {
            *joint = Joint {
                position: simd::get(&motions.position, lane).into(),
                size: looks.size[lane],
                across: [0.0; 3],
                along: 0.0,
                color: color[lane],
                frame: if has_frames { looks.frame[lane] } else { 0.0 },
                span: Joint::WHOLE_WIDTH,
                opacity: pack_share(looks.color[3][lane]),
                dissolved: 0,
                age: looks.age[lane],
                intensity: 1.0,
            };
        }
        let changes = look.dissolve.is_some() || look.is_scaled() || look.has_changing_intensity();
        if changes || look.point_size.is_some() || look.facing == Facing::Axis {
            let details = Details::of(pool, camera);
            let attributes = pool.pool.optional_attributes(block);
            self.drawn.for_each(|lane| {
                details.add(&mut joints[lane], attributes[lane].direction.into(), looks.share[lane]);
            });
        }
    }
}

/// The parts of a joint that only some looks have.
pub(super) struct Details<'a> {
    look: &'a Look,
    camera: &'a ViewConstants,
    pub to_world: nalgebra::Similarity3<f32>,
}

impl<'a> Details<'a> {
    pub fn of(pool: PoolView<'a>, camera: &'a ViewConstants) -> Self {
        let to_world = pool.state.simulation_to_world().unwrap_or_else(nalgebra::Similarity3::identity).cast();
        Self { look: &pool.state.settings().look, camera, to_world }
    }

    /// For a joint at this `share` of its life, whose size is still the look's own.
    pub fn add(&self, joint: &mut Joint, stored_axis: Vec3, share: f32) {
        joint.size = self.camera.half_width(PointSize::of(self.look), joint.place(), joint.size);
        if self.look.is_scaled() {
            joint.size *= self.look.scale.at(share)[0];
        }
        if self.look.has_changing_intensity() {
            joint.intensity = self.look.intensity.at(share) / self.look.intensity.most().max(f32::MIN_POSITIVE);
        }
        if let Some(dissolve) = &self.look.dissolve {
            joint.dissolved = pack_share(dissolve.amount.at(share).clamp(0.0, 1.0));
        }
        if self.look.facing == Facing::Axis {
            joint.across = (self.to_world * stored_axis).try_normalize(0.0).unwrap_or(Vec3::y()).into();
        }
    }
}
