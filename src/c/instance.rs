//! Driving one instance.

use super::world::{gnist_pose, gnist_world};
use super::{chosen, guarded, required, succeeds, text};
use crate::{Instance, Result, SystemId, Value};
use std::ffi::c_char;

/// A factor on the whole effect.
pub const GNIST_FACTOR_SCALE: u32 = 0;
/// On how many particles are released.
pub const GNIST_FACTOR_RATE: u32 = 1;
/// On their speed at birth.
pub const GNIST_FACTOR_SPEED: u32 = 2;
/// On their size.
pub const GNIST_FACTOR_SIZE: u32 = 3;
/// On their opacity.
pub const GNIST_FACTOR_OPACITY: u32 = 4;
/// On how fast its clock runs.
pub const GNIST_FACTOR_TIME: u32 = 5;

/// Halts its clock.
pub const GNIST_PAUSE: u32 = 0;
/// Ends a pause.
pub const GNIST_RESUME: u32 = 1;
/// Releases no more particles. It ends once they have died.
pub const GNIST_STOP: u32 = 2;
/// Releases particles again.
pub const GNIST_START: u32 = 3;
/// Begins again from time 0.
pub const GNIST_RESTART: u32 = 4;
/// Releases one batch from each of its systems now.
pub const GNIST_BURST: u32 = 5;

/// A live particle, as it is now.
#[repr(C)]
pub struct gnist_particle {
    /// Its birth number in its system.
    pub id: u64,
    /// In the world.
    pub position: [f32; 3],
    /// In units a second.
    pub velocity: [f32; 3],
    /// Seconds since its birth.
    pub age: f32,
    /// Half its width.
    pub size: f32,
    /// Red, green, blue and opacity.
    pub color: [f32; 4],
    /// What it gives off, for a lamp: its colour times its opacity and its intensity.
    pub light: [f32; 3],
}

fn drive(
    world: Option<&mut gnist_world>,
    instance: u64,
    change: impl FnOnce(&mut Instance) -> Result<&mut Instance>,
) -> bool {
    succeeds(|| {
        let world = &mut required(world, "world")?.0;
        change(world.get_mut(world.numbered(instance)?)?).map(drop)
    })
}

/// Whether the instance is still there.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_instance_exists(world: Option<&gnist_world>, instance: u64) -> bool {
    succeeds(|| required(world, "world")?.0.numbered(instance).map(drop))
}

/// Ends it at once, with its particles.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_instance_remove(world: Option<&mut gnist_world>, instance: u64) -> bool {
    guarded(|| {
        let world = &mut required(world, "world")?.0;
        Ok(world.remove(world.numbered(instance)?))
    })
}

/// Sets any key of a scene file, or one of the effect's parameters. The value is written as in the file:
/// `gnist_instance_set(world, torch, "flame.look.color", "'#40a0ff'")`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_instance_set(
    world: Option<&mut gnist_world>,
    instance: u64,
    key: *const c_char,
    value: *const c_char,
) -> bool {
    drive(world, instance, |it| unsafe { it.set(text(key, "key")?, Value::toml(text(value, "value")?)) })
}

/// Sets one of the `GNIST_FACTOR_` factors. Each begins as 1.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_instance_set_factor(
    world: Option<&mut gnist_world>,
    instance: u64,
    factor: u32,
    value: f32,
) -> bool {
    drive(world, instance, |it| chosen(&Instance::FACTORS, factor, "factor")?.1(it, value))
}

/// Multiplies its colours.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_instance_set_tint(
    world: Option<&mut gnist_world>,
    instance: u64,
    red: f32,
    green: f32,
    blue: f32,
    opacity: f32,
) -> bool {
    drive(world, instance, |it| it.set_tint([red, green, blue, opacity].into()))
}

/// Does `GNIST_PAUSE`, `GNIST_RESUME`, `GNIST_STOP`, `GNIST_START`, `GNIST_RESTART` or `GNIST_BURST`.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_instance_control(world: Option<&mut gnist_world>, instance: u64, command: u32) -> bool {
    drive(world, instance, |it| chosen(&Instance::COMMANDS, command, "command")?.1(it))
}

/// Has it reach `pose` by the end of the next update, and leave particles along the way unless it `jumps`.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_instance_move(
    world: Option<&mut gnist_world>,
    instance: u64,
    pose: Option<&gnist_pose>,
    jumps: bool,
) -> bool {
    drive(world, instance, |it| {
        let pose = (*required(pose, "pose")?).into();
        if jumps { it.jump_to(pose) } else { it.move_to(pose) }
    })
}

/// The same for its object called `name`, such as a beam's target. The pose is in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_instance_move_object(
    world: Option<&mut gnist_world>,
    instance: u64,
    name: *const c_char,
    pose: Option<&gnist_pose>,
    jumps: bool,
) -> bool {
    drive(world, instance, |it| {
        let (name, pose) = (unsafe { text(name, "name") }?, it.local_pose((*required(pose, "pose")?).into())?);
        if jumps { it.jump_object(name, pose) } else { it.move_object(name, pose) }
    })
}

/// Writes the particles of its `system`, as many as there is `room` for. Returns how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_instance_particles(
    world: Option<&gnist_world>,
    instance: u64,
    system: *const c_char,
    particles: *mut gnist_particle,
    room: usize,
) -> usize {
    guarded(|| {
        let world = &required(world, "world")?.0;
        let instance = world.get(world.numbered(instance)?)?;
        let system = unsafe { text(system, "system") }?.index_in(instance.scene())?;
        required((room == 0 || !particles.is_null()).then_some(()), "particles")?;
        let mut count = 0;
        for it in instance.particles(system) {
            let crate::Particle { id, position, velocity, age, size, .. } = it;
            if count < room {
                let particle =
                    gnist_particle { id, position, velocity, age, size, color: it.color.into(), light: it.light() };
                unsafe { particles.add(count).write(particle) };
            }
            count += 1;
        }
        Ok(count)
    })
}
