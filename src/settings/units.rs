//! The units that keys are measured in, with the values that each accepts.

use crate::limits;
use std::ops::RangeInclusive;

/// What a key's numbers mean.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "the name and the usual range are for the panel"))]
pub(crate) struct Unit {
    /// As the manual and the panel print it.
    pub name: &'static str,
    /// Anything else is refused. The bounds keep every sum and square in the simulation finite.
    pub allowed: RangeInclusive<f64>,
    /// What the panel's slider spans.
    pub usual: RangeInclusive<f64>,
    /// Whether one number may stand for every component.
    pub broadcasts: bool,
}

impl Unit {
    /// What is not finite stays as it is, to be refused.
    pub fn clamp(&self, value: f64) -> f64 {
        if value.is_finite() { value.clamp(*self.allowed.start(), *self.allowed.end()) } else { value }
    }
}

const fn unit(name: &'static str, allowed: RangeInclusive<f64>, usual: RangeInclusive<f64>) -> Unit {
    Unit { name, allowed, usual, broadcasts: false }
}

const fn noise(name: &'static str, usual: f64) -> Unit {
    Unit { name, allowed: 0.0..=BIG, usual: 0.0..=usual, broadcasts: true }
}

const BIG: f64 = 1e6;

pub const NONE: Unit = unit("", -BIG..=BIG, -1.0..=1.0);
pub const FINITE: Unit = unit("", f64::MIN..=f64::MAX, -1.0..=1.0);
pub const FRACTION: Unit = unit("", 0.0..=1.0, 0.0..=1.0);
pub const GREY: Unit = Unit { broadcasts: true, ..FRACTION };
pub const FACTOR: Unit = unit("", 0.0..=BIG, 0.0..=2.0);
pub const FACTOR_NOISE: Unit = noise("", 1.0);
/// What a game may multiply an instance's settings by, and its scale.
pub const GAIN: Unit = unit("", 0.0..=1e3, 0.0..=2.0);
pub const SCALE: Unit = unit("", 1e-3..=1e3, 0.1..=10.0);
pub const INTENSITY: Unit = unit("", 0.0..=1e4, 0.0..=10.0);
pub const PIVOT: Unit = unit("", -1e3..=1e3, -1.0..=1.0);
pub const TILES: Unit = Unit { broadcasts: true, ..unit("", -1e3..=1e3, 0.0..=8.0) };
pub const STRETCH: Unit = Unit { broadcasts: true, ..unit("", 0.0..=BIG, 0.0..=5.0) };
/// A stretch that can be undone.
pub const SOLID_STRETCH: Unit = Unit { broadcasts: true, ..unit("", 1e-4..=BIG, 0.1..=5.0) };
pub const TWEEN: Unit = unit("", -BIG..=BIG, -360.0..=360.0);
pub const TWEEN_NOISE: Unit = noise("", 180.0);
pub const PROGRESS: Unit = unit("", -1e3..=1e3, 0.0..=1.0);
pub const OCTAVES: Unit = unit("", 1.0..=4.0, 1.0..=4.0);
pub const CELLS: Unit = unit("cells", 1.0..=limits::CELLS as f64, 1.0..=64.0);
pub const PARTICLES: Unit = unit("particles", 0.0..=limits::PARTICLES as f64, 0.0..=1e6);
pub const RELEASE: Unit = unit("particles", 0.0..=limits::PARTICLES as f64, 0.0..=1000.0);

pub const TIME: Unit = unit("s", 0.0..=limits::TIME, 0.0..=30.0);
pub const SECONDS: Unit = unit("s", 0.0..=BIG, 0.0..=5.0);
pub const BRIEF: Unit = unit("s", 0.0..=3600.0, 0.0..=5.0);
pub const LIFE: Unit = unit("s", 1e-6..=BIG, 0.01..=10.0);
pub const PERIOD: Unit = unit("s", 0.01..=limits::TIME, 0.1..=10.0);
pub const INTERVAL: Unit = unit("s", 1e-9..=limits::TIME, 0.001..=5.0);
pub const RATE: Unit = unit("1/s", 0.0..=limits::BIRTH_RATE, 0.0..=10_000.0);
pub const PER_SECOND: Unit = unit("1/s", 0.0..=BIG, 0.0..=10.0);
pub const FREQUENCY: Unit = unit("1/s", -BIG..=BIG, -5.0..=5.0);
pub const FRAME_RATE: Unit = unit("1/s", 0.0..=BIG, 0.0..=60.0);

pub const PLACE: Unit = unit("units", -BIG..=BIG, -10.0..=10.0);
pub const ORIGIN: Unit = unit("units", -1e15..=1e15, -10.0..=10.0);
pub const LENGTH: Unit = unit("units", 0.0..=BIG, 0.0..=5.0);
pub const SHIFT: Unit = unit("units", -1e3..=1e3, -1.0..=1.0);
pub const EXTENT: Unit = unit("units", 1e-4..=BIG, 0.01..=10.0);
pub const HALF_SIZE: Unit = Unit { broadcasts: true, ..EXTENT };
pub const PER_UNIT: Unit = unit("1/unit", 0.0..=BIG, 0.0..=200.0);
pub const PIXELS: Unit = unit("pixels", 0.0..=BIG, 0.0..=200.0);
pub const VELOCITY: Unit = unit("units/s", -BIG..=BIG, -10.0..=10.0);
pub const SPEED: Unit = unit("units/s", 0.0..=BIG, 0.0..=20.0);
pub const SPEED_NOISE: Unit = noise("units/s", 5.0);
pub const ACCELERATION: Unit = unit("units/s²", -BIG..=BIG, -20.0..=20.0);
pub const ACCELERATION_NOISE: Unit = noise("units/s²", 20.0);
pub const GRAVITATION: Unit = unit("units³/s²", -BIG..=BIG, -50.0..=50.0);

pub const ANGLE: Unit = unit("degrees", -BIG..=BIG, -180.0..=180.0);
pub const ANGLE_NOISE: Unit = noise("degrees", 180.0);
pub const HALF_ANGLE: Unit = unit("degrees", 0.0..=180.0, 0.0..=180.0);
pub const FIELD_OF_VIEW: Unit = unit("degrees", 0.01..=179.0, 10.0..=120.0);
pub const SPIN: Unit = unit("degrees/s", -BIG..=BIG, -720.0..=720.0);
pub const SPIN_NOISE: Unit = noise("degrees/s", 720.0);

pub const SIDE: Unit = unit("pixels", 1.0..=limits::PICTURE_SIDE as f64, 16.0..=2048.0);
pub const SAMPLES: Unit = unit("", 1.0..=16.0, 1.0..=4.0);
pub const EXPORT_RATE: Unit = unit("1/s", 0.01..=10_000.0, 1.0..=60.0);
pub const EXPORT_LENGTH: Unit = unit("s", 0.001..=limits::EXPORT, 0.1..=20.0);
pub const TIME_EASE: Unit = unit("", 0.25..=4.0, 1.0..=3.0);
