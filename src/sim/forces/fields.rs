//! Accelerations that depend on the place: turbulence, vortices and attractors. `shaders/field.glsl` is the twin.

use super::add_field;
use crate::particle_system::emitter::EmitterState;
use crate::settings::{Attractor, Turbulence, Vortex};
use crate::sim::Vec3;
use crate::sim::random::{Salt, fraction};
use crate::sim::simd::{self, Columns, add_scaled, dot, scale};
use crate::sim::time::{Nanos, seconds};
use nalgebra::{Isometry3, Point3};
use rand::Rng;

const WAVES_PER_OCTAVE: usize = 6;
/// So many are summed in one pass over a block, which keeps the processor busy while each sine waits for its last step.
const WAVES_PER_PASS: usize = WAVES_PER_OCTAVE / 2;

/// One term of the turbulence: `amplitude · sin(2π·(number · p + phase))`. The amplitude is at right angles to the
/// wave number, which makes the term the curl of another such wave. So the sum has no divergence.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wave {
    pub number: Vec3,
    pub amplitude: Vec3,
    pub phase: f32,
}

/// Replaces `waves` with the turbulence at the instant `now`. With a `period`, it repeats.
pub(crate) fn make_waves(waves: &mut Vec<Wave>, of: &Turbulence, salt: Salt, now: Nanos, period: Option<Nanos>) {
    waves.clear();
    if of.strength == 0.0 {
        return;
    }
    let mut stream = salt.rng(u64::MAX).stream();
    let mut random = || fraction(stream.next_u32());
    // The mean square of a sine is a half, and each octave has a quarter of the power of the one before.
    let power: f32 = (0..of.octaves).map(|octave| 0.5 * WAVES_PER_OCTAVE as f32 / (1 << (2 * octave)) as f32).sum();
    for octave in 0..of.octaves {
        let fineness = (1 << octave) as f32;
        let twist = random();
        for index in 0..WAVES_PER_OCTAVE {
            // Directions on a spiral over half a sphere, so that no axis is favoured.
            let y = (index as f32 + random()) / WAVES_PER_OCTAVE as f32;
            let direction = crate::sim::spawn::shape::on_sphere(y, twist + index as f32 * 0.618_034);
            let mut frequency = f64::from(of.speed * (0.5 + random())) / std::f64::consts::TAU;
            if let Some(period) = period.map(seconds).filter(|_| frequency > 0.0) {
                frequency = (frequency * period).round().max(1.0) / period;
            }
            let sense = if index % 2 == 0 { 1.0 } else { -1.0 };
            waves.push(Wave {
                number: direction * (fineness * (0.4 + 0.25 * random()) / of.scale),
                amplitude: crate::sim::spawn::shape::tilt(direction, 0.0, random())
                    * (of.strength / power.sqrt() / fineness),
                phase: random() + (sense * frequency * seconds(now)).fract() as f32,
            });
        }
    }
}

/// The vortices and the attractors, each where its `object` has taken it.
#[derive(Clone, Default)]
pub(crate) struct PlacedFields {
    vortices: Vec<Vortex>,
    attractors: Vec<Attractor>,
}

impl EmitterState {
    /// Puts the fields where their objects are at an instant.
    pub fn place_fields(&mut self, at: Nanos) {
        let mut placed = std::mem::take(&mut self.placed_fields);
        let pose = |object: &Option<String>| {
            object.as_ref().map_or_else(Isometry3::identity, |name| self.object_pose(name, at).cast::<f32>())
        };
        placed.vortices.clear();
        placed.vortices.extend(self.forces().vortices.iter().map(|vortex| {
            let pose = pose(&vortex.object);
            let position = (pose * Point3::from(vortex.position)).into();
            Vortex { object: None, position, axis: (pose * Vec3::from(vortex.axis)).into(), ..*vortex }
        }));
        placed.attractors.clear();
        placed.attractors.extend(self.forces().attractors.iter().map(|attractor| {
            let position = (pose(&attractor.object) * Point3::from(attractor.position)).into();
            Attractor { object: None, position, ..*attractor }
        }));
        self.placed_fields = placed;
    }

    /// As they are half way through the last sub-step.
    #[inline(always)]
    pub fn vortices(&self) -> &[Vortex] {
        if self.followed.is_empty() { &self.forces().vortices } else { &self.placed_fields.vortices }
    }

    /// As they are half way through the last sub-step.
    #[inline(always)]
    pub fn attractors(&self) -> &[Attractor] {
        if self.followed.is_empty() { &self.forces().attractors } else { &self.placed_fields.attractors }
    }
}

#[inline(always)]
pub(super) fn add_turbulence(waves: &[Wave], places: &Columns, count: usize, out: &mut Columns) {
    let mut turns: Columns = [[0.0; simd::BLOCK]; WAVES_PER_PASS];
    for waves in waves.as_chunks::<WAVES_PER_PASS>().0 {
        // Two short loops overlap their steps better than one long one.
        for (turns, wave) in turns.iter_mut().zip(*waves) {
            for (lane, turns) in turns[..count].iter_mut().enumerate() {
                let whole = dot(wave.number, simd::get(places, lane)) + wave.phase;
                *turns = whole - whole.round_ties_even();
            }
        }
        let [first, second, third] = waves.map(|wave| scale(wave.amplitude, SINE_SCALE));
        add_field(
            &turns,
            count,
            out,
            #[inline(always)]
            |turns| {
                let sum = add_scaled(scale(first, unscaled_sine(turns.x)), second, unscaled_sine(turns.y));
                add_scaled(sum, third, unscaled_sine(turns.z))
            },
        );
    }
}

#[inline(always)]
pub(super) fn add_vortex(vortex: &Vortex, places: &Columns, count: usize, out: &mut Columns) {
    let axis = Vec3::from(vortex.axis);
    // The loop would wait for a square root and a division, which the usual axis does not need.
    let axis = if dot(axis, axis) == 1.0 { axis } else { axis.normalize() };
    // Only the lift needs a square root.
    if vortex.lift == 0.0 {
        add_field(
            places,
            count,
            out,
            #[inline(always)]
            |place| whirl::<false>(vortex, axis, place),
        );
    } else {
        add_field(
            places,
            count,
            out,
            #[inline(always)]
            |place| whirl::<true>(vortex, axis, place),
        );
    }
}

#[inline(always)]
pub(super) fn add_attractor(attractor: &Attractor, places: &Columns, count: usize, out: &mut Columns) {
    add_field(
        places,
        count,
        out,
        #[inline(always)]
        |place| attract(attractor, place),
    );
}

const SINE_SCALE: f32 = -12.271_261;

/// Times [`SINE_SCALE`], the sine of at most half a turn either way, to 1e-6. It is the odd polynomial of degree 11 with the
/// least largest error, as a product of its factors, which takes the fewest multiplications.
#[inline(always)]
fn unscaled_sine(turns: f32) -> f32 {
    let square = turns * turns;
    let factor = |middle: f32, least: f32| (square - middle) * (square - middle) + least;
    turns * (square - 0.249_999_99) * (factor(0.623_389_54, 1.832_567_7) * factor(0.930_549_4, 0.056_153_048))
}

#[inline(always)]
fn offset(place: Vec3, [x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(place.x - x, place.y - y, place.z - z)
}

#[inline(always)]
fn whirl<const LIFTS: bool>(vortex: &Vortex, axis: Vec3, place: Vec3) -> Vec3 {
    let from_centre = offset(place, vortex.position);
    let out = add_scaled(from_centre, axis, -dot(from_centre, axis));
    let around =
        Vec3::new(axis.y * out.z - axis.z * out.y, axis.z * out.x - axis.x * out.z, axis.x * out.y - axis.y * out.x);
    let square = dot(out, out);
    let level = add_scaled(scale(around, vortex.strength), out, -vortex.pull);
    let sum = if LIFTS { add_scaled(level, axis, vortex.lift * square.sqrt()) } else { level };
    scale(sum, 2.0 * vortex.radius / (square + vortex.radius * vortex.radius))
}

#[inline(always)]
fn attract(attractor: &Attractor, place: Vec3) -> Vec3 {
    let away = offset(place, attractor.position);
    let square = dot(away, away) + attractor.radius * attractor.radius;
    scale(away, -attractor.strength / (square * square.sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::simd::BLOCK;

    fn turbulence_at(place: Vec3) -> Vec3 {
        let turbulence = Turbulence { strength: 3.0, octaves: 3, ..Turbulence::default() };
        let mut waves = Vec::new();
        make_waves(&mut waves, &turbulence, Salt::new(5, "field"), 1_234_567_890, None);
        let mut places = [[0.0; BLOCK]; 3];
        let mut out = [[0.0; BLOCK]; 3];
        simd::set(&mut places, 0, place);
        add_turbulence(&waves, &places, 1, &mut out);
        simd::get(&out, 0)
    }

    #[test]
    fn the_sine_matches_the_standard_librarys() {
        for turns in (-5000..=5000).map(|step| step as f32 / 1e4) {
            let exact = (f64::from(turns) * std::f64::consts::TAU).sin();
            assert!((f64::from(SINE_SCALE * unscaled_sine(turns)) - exact).abs() < 1e-6, "{turns}");
        }
    }

    #[test]
    fn turbulence_has_no_divergence_and_its_strength_is_its_root_mean_square() {
        let mut stream = Salt::new(0, "places").rng(0).stream();
        let mut divergence = 0.0;
        let mut shear = 0.0;
        let mut square = 0.0;
        for _ in 0..4000 {
            let place = Vec3::from_fn(|_, _| fraction(stream.next_u32()) * 20.0 - 10.0);
            let slopes = [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| {
                (turbulence_at(place + axis * 0.004) - turbulence_at(place - axis * 0.004)).dot(&axis) / 0.008
            });
            divergence += slopes.iter().sum::<f32>().abs();
            shear += slopes.map(f32::abs).iter().sum::<f32>();
            square += turbulence_at(place).norm_squared() / 4000.0;
        }
        assert!(divergence < 0.002 * shear, "{divergence} against {shear}");
        assert!((square.sqrt() - 3.0).abs() < 0.1, "{}", square.sqrt());
    }
}
