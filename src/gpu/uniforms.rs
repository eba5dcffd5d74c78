//! A system's settings, as the compute shaders take them.

use crate::gl::Program;
use crate::limits;
use crate::particle_system::emitter::EmitterState;
use crate::particle_system::launch::{shape_rotation, spread_depth};
use crate::settings::{Color, Curve};
use crate::sim::Vec3;
use crate::sim::collision::{PrimitiveKind, SurfaceMaterial};
use crate::sim::spawn::clock::{SpawnBatches, SpawnTimes};
use crate::sim::substep::Substep;
use nalgebra::Matrix4;

/// Vectors for the waves of four octaves, and for as many vortices, attractors and colliders as there may be.
pub(super) const MOST_PARTS: usize = 2 * 24 + 8 * limits::PARTS;
/// A moving emitter's frame is sent for at most so many of a sub-step's batches, and interpolated for those between.
pub(super) const MOST_FRAMES: usize = 1024;

fn with(vector: impl Into<Vec3>, w: f32) -> [f32; 4] {
    vector.into().push(w).into()
}

/// Packs the fields and the colliders for `field.glsl` and `collide.glsl`, and returns where each kind ends.
pub(super) fn parts(out: &mut Vec<[f32; 4]>, substep: &Substep<'_>) -> [i32; 4] {
    let unit = |vector: [f32; 3]| Vec3::from(vector).normalize();
    out.clear();
    out.extend(substep.waves.iter().flat_map(|wave| [with(wave.number, wave.phase), with(wave.amplitude, 0.0)]));
    let waves = out.len();
    for vortex in substep.state.vortices() {
        out.extend([
            with(vortex.position, vortex.radius),
            with(unit(vortex.axis), 0.0),
            [vortex.strength, vortex.pull, vortex.lift, 0.0],
        ]);
    }
    let vortices = out.len();
    out.extend(
        substep.state.attractors().iter().flat_map(|it| [with(it.position, it.radius), [it.strength, 0.0, 0.0, 0.0]]),
    );
    let attractors = out.len();
    for collider in substep.colliders {
        let side = match collider.kind {
            PrimitiveKind::Plane => 0.0,
            PrimitiveKind::Sphere if collider.inside => -1.0,
            PrimitiveKind::Sphere => 1.0,
        };
        let SurfaceMaterial { response, restitution, friction } = collider.material;
        let material = [f32::from(response as u8), restitution, friction, 0.0];
        out.extend([with(collider.point, collider.radius), with(unit(collider.normal), side), material]);
    }
    [waves, vortices, attractors, out.len()].map(|end| end as i32)
}

/// Packs where the emitter is for the first `births` of `batches`, and returns how many frames there are to a batch.
pub(super) fn frames(out: &mut Vec<[f32; 4]>, batches: &SpawnBatches, births: u64, substep: &Substep<'_>) -> f32 {
    let batch_count = births.div_ceil(batches.release.into());
    let count = if substep.state.is_moving() { batch_count.min(MOST_FRAMES as u64) } else { 1 };
    let batches_per_frame = (batch_count - 1).max(1) as f64 / (count - 1).max(1) as f64;
    out.clear();
    for index in 0..count {
        let times = SpawnTimes { phase: batches.times.phase + index as f64 * batches_per_frame, ..batches.times };
        let frame = substep.state.frame(times.instant(batches.numbers.start));
        out.extend([with(frame.origin, 0.0), with(frame.velocity, 0.0)]);
        out.extend(frame.rotation.column_iter().map(|column| with(column, 0.0)));
    }
    (1.0 / batches_per_frame) as f32
}

/// For `motion.glsl`.
pub(super) fn motion<'a>(program: &'a mut Program, substep: &Substep<'_>, ends: [i32; 4]) -> &'a mut Program {
    let forces = substep.forces;
    program
        .set("u_now", substep.to as f64)
        .set("u_constant_acceleration", <[f32; 3]>::from(substep.constant_acceleration))
        .set("u_ends", ends);
    if let Some(curve) = &forces.speed_by_age {
        program.set("u_speed_keys", &keys(curve, |factor| *factor)[..]).set("u_speed_count", curve.keys.len() as i32);
    }
    program.set("u_drag", forces.drag).set("u_max_speed", forces.max_speed.unwrap_or(-1.0))
}

/// For `birth.comp` and `shape.glsl`.
pub(super) fn launch(program: &mut Program, batches: &SpawnBatches, substep: &Substep<'_>) {
    let emitter = substep.emitter;
    let shape = &substep.emitter.shape;
    let Color { r, g, b, .. } = substep.emitter.tint;
    let tint = [b, g, r].into_iter().fold(0, |bits, channel| bits << 10 | (channel * 1023.0).round() as u32);
    program
        .set("u_salt", substep.state.salt.0)
        .set("u_anchor", batches.times.anchor as f64)
        .set("u_first_batch", batches.numbers.start as f64 + batches.times.phase)
        .set("u_interval", batches.times.interval)
        .set("u_first_id", batches.first_id)
        .set("u_release", batches.release)
        .set("u_launch", emitter.launch as u32)
        .set("u_tint", tint)
        .set("u_life", [emitter.life, emitter.life_noise])
        .set("u_speed", [emitter.speed, emitter.speed_noise])
        .set("u_angles", emitter.angles)
        .set("u_angle_noise", emitter.angle_noise)
        .set("u_velocity", emitter.velocity)
        .set("u_velocity_noise", emitter.velocity_noise)
        .set("u_spread_depth", spread_depth(emitter))
        .set("u_swirl", emitter.swirl)
        .set("u_shape_rotation", shape_rotation(shape))
        .set("u_shape_scale", shape.scale)
        .set("u_kind", shape.kind as u32)
        .set("u_pieces", substep.state.shape_table.pieces.len().max(1) as u32)
        .set("u_min", shape.min)
        .set("u_max", shape.max)
        .set("u_radius", shape.radius)
        .set("u_height", shape.height)
        .set("u_closed", shape.closed)
        .set("u_surface", shape.surface)
        .set("u_even", shape.even);
}

fn keys<T>(curve: &Curve<T>, value: impl Fn(&T) -> f32) -> Vec<[f32; 4]> {
    curve.keys.iter().map(|key| [key.at, f32::from(key.ease as u8), value(&key.value), 0.0]).collect()
}

/// For `look.glsl`.
pub(crate) fn look(program: &mut Program, state: &EmitterState) {
    let look = &state.settings().look;
    let colors: Vec<[f32; 4]> = look.color.keys.iter().map(|key| key.value.into()).collect();
    let palette: Vec<[f32; 4]> = look.palette.iter().map(|&color| color.into()).collect();
    let spin = look.spin_by_age.as_ref().map(|curve| keys(curve, |factor| *factor)).unwrap_or_default();
    let book = look
        .flipbook
        .as_ref()
        .map(|book| [book.frame_count() as f32, book.fps.unwrap_or(-1.0), book.random_start.into()]);
    program
        .set("u_salt", state.salt.0)
        .set("u_now", state.now() as f64)
        .set("u_color_keys", &keys(&look.color, |_| 0.0)[..])
        .set("u_size_keys", &keys(look.sizes(), |size| *size)[..])
        .set("u_colors", &colors[..])
        .set("u_palette", &palette[..])
        .set("u_color_count", colors.len() as i32)
        .set("u_size_count", look.sizes().keys.len() as i32)
        .set("u_palette_count", look.palette.len() as i32)
        .set("u_color_noise", look.color_noise)
        .set("u_size_noise", look.size_noise)
        .set("u_color_end_noise", look.color_end_noise.unwrap_or([-1.0; 3]))
        .set("u_size_end_noise", look.size_end_noise.unwrap_or(-1.0))
        .set("u_flicker", [look.flicker, look.flicker_rate])
        .set("u_spin_keys", &spin[..])
        .set("u_spin_count", spin.len() as i32)
        .set("u_fade", look.fade)
        .set("u_turning", [look.rotation, look.rotation_noise, look.spin, look.spin_noise])
        .set("u_flipbook", book.unwrap_or([1.0, -1.0, 0.0]))
        .set(
            "u_local_to_world",
            state
                .simulation_to_world()
                .map_or(Matrix4::identity(), |transform| transform.cast::<f32>().to_homogeneous()),
        )
        .set("u_stretch", look.stretch);
}
