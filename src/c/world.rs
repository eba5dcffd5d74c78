//! Worlds, and spawning in them.

use super::effect::gnist_effect;
use super::{boxed, free, guarded, required, succeeds};
use crate::{Pose, Spawn, World};

/// All the effects that are playing in a game. It needs no OpenGL until it is drawn.
pub struct gnist_world(pub(super) World);

/// A place and a turn.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct gnist_pose {
    /// In the world.
    pub position: [f32; 3],
    /// A quaternion: x, y, z and w. All zeros is no turn.
    pub rotation: [f32; 4],
}

impl From<gnist_pose> for Pose {
    fn from(gnist_pose { position, rotation }: gnist_pose) -> Self {
        if rotation == [0.0; 4] { Self::at(position) } else { Self::at(position).with_quaternion(rotation) }
    }
}

/// How an instance starts. What is left at zero has its default.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct gnist_spawn {
    /// Where it starts.
    pub pose: gnist_pose,
    /// Of the whole effect. 0 stands for 1.
    pub scale: f32,
    /// Red, green, blue and opacity, which multiply its colours. All zeros stands for white.
    pub tint: [f32; 4],
    /// It is drawn over the instances in lower layers.
    pub layer: i32,
    /// Chooses its random numbers. With 0, each instance has its own.
    pub seed: u64,
    /// A number of yours, which its events give back.
    pub tag: u64,
    /// Whether the world's budget and quality spare it.
    pub is_important: bool,
    /// Whether it stays after it has finished, until it is removed.
    pub is_kept: bool,
}

impl From<gnist_spawn> for Spawn {
    fn from(given: gnist_spawn) -> Self {
        let spawn = Self::at(given.pose.into()).layer(given.layer).tag(given.tag);
        let spawn = if given.scale == 0.0 { spawn } else { spawn.scale(given.scale) };
        let spawn = if given.tint == [0.0; 4] { spawn } else { spawn.tint(given.tint.into()) };
        let spawn = if given.seed == 0 { spawn } else { spawn.seed(given.seed) };
        let spawn = if given.is_important { spawn.important() } else { spawn };
        if given.is_kept { spawn.keep() } else { spawn }
    }
}

/// An empty world.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_new() -> Option<Box<gnist_world>> {
    boxed(|| Ok(gnist_world(World::new())))
}

/// Ends all its instances. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_free(world: Option<Box<gnist_world>>) {
    free(world);
}

/// Starts an instance, and returns its handle. It ends by itself once it has finished. `spawn` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_spawn(
    world: Option<&mut gnist_world>,
    effect: Option<&gnist_effect>,
    spawn: Option<&gnist_spawn>,
) -> u64 {
    guarded(|| {
        let spawn = spawn.copied().unwrap_or_default();
        Ok(required(world, "world")?.0.spawn(&required(effect, "effect")?.0, spawn)?.number())
    })
}

/// Plays on for so many seconds. The particles are the same at any frame rate.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_update(world: Option<&mut gnist_world>, seconds: f64) -> bool {
    succeeds(|| required(world, "world")?.0.update(seconds))
}

/// How many particles are alive, in all instances that are awake.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_active_count(world: Option<&gnist_world>) -> usize {
    guarded(|| Ok(required(world, "world")?.0.active_count()))
}

/// How many instances there are.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_instance_count(world: Option<&gnist_world>) -> usize {
    guarded(|| Ok(required(world, "world")?.0.instance_count()))
}

/// Ends every instance at once.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_clear(world: Option<&mut gnist_world>) -> bool {
    succeeds(|| required(world, "world").map(|world| world.0.clear()))
}

/// Thins all effects evenly, so that at most `most_alive` particles live. With 0 there is no such limit. Each effect
/// releases at most the share `quality` of its particles, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_set_budget(world: Option<&mut gnist_world>, most_alive: usize, quality: f32) -> bool {
    succeeds(|| {
        required(world, "world")?.0.set_quality(quality)?.set_budget((most_alive > 0).then_some(most_alive));
        Ok(())
    })
}

/// Hot reload: each instance of `old_effect` goes on as one of `new_effect`, with its particles.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_replace(
    world: Option<&mut gnist_world>,
    old_effect: Option<&gnist_effect>,
    new_effect: Option<&gnist_effect>,
) -> bool {
    succeeds(|| {
        let (old, new) = (required(old_effect, "old_effect")?, required(new_effect, "new_effect")?);
        required(world, "world").map(|world| world.0.replace(&old.0, &new.0))
    })
}

/// Makes this place the new origin, of instances, living particles and colliders.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_shift_origin(world: Option<&mut gnist_world>, x: f64, y: f64, z: f64) -> bool {
    succeeds(|| required(world, "world")?.0.shift_origin([x, y, z]).map(drop))
}
