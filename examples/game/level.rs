//! The game itself, which knows nothing of particles: a ring of sconces, crates under fire, and a ship that teleports
//! from two weapons.

use std::f32::consts::{FRAC_PI_2, TAU};

const SCONCES: usize = 50;
const CRATES: usize = 24;
const HITS_A_SECOND: f64 = 120.0;
const SECONDS_BETWEEN_TELEPORTS: f64 = 3.0;

pub struct Sconce {
    pub position: [f32; 3],
    pub color: [f32; 3],
}

pub struct Crate {
    pub position: [f32; 3],
    pub half_size: f32,
}

pub struct Hit {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub force: f32,
    /// Hits to the left of the middle play in slow motion.
    pub time_scale: f32,
}

#[derive(Default)]
pub struct Ship {
    pub position: [f32; 3],
    /// Degrees about y.
    pub heading: f32,
    pub throttle: f32,
    /// In the last update.
    pub has_teleported: bool,
}

pub struct Level {
    pub sconces: Vec<Sconce>,
    pub crates: Vec<Crate>,
    /// Where missiles start, and where the beam does.
    pub launcher: [f32; 3],
    pub tower: [f32; 3],
    /// Those of the last update.
    pub hits: Vec<Hit>,
    pub ship: Ship,
    time: f64,
}

impl Level {
    pub fn new() -> Self {
        let sconce = |number: usize| {
            let angle = number as f32 / SCONCES as f32 * TAU;
            let color = [0.0, 1.0, 2.0].map(|third| 0.6 + 0.4 * (angle + third * TAU / 3.0).cos());
            Sconce { position: [15.0 * angle.cos(), 0.5, 15.0 * angle.sin()], color }
        };
        // A sunflower's spiral, on which they get smaller outward.
        let crate_at = |number: usize| {
            let (angle, radius) = (number as f32 * 2.4, 2.1 * (number as f32).sqrt());
            let half_size = 1.3 - 0.03 * number as f32;
            Crate { position: [radius * angle.cos(), half_size, radius * angle.sin()], half_size }
        };
        let mut level = Self {
            sconces: (0..SCONCES).map(sconce).collect(),
            crates: (0..CRATES).map(crate_at).collect(),
            launcher: [-12.0, 0.5, 5.0],
            tower: [0.0, 2.7, 0.0],
            hits: Vec::new(),
            ship: Ship::default(),
            time: 0.0,
        };
        level.update(0.0);
        level
    }

    pub fn update(&mut self, dt: f64) {
        let times = [self.time, self.time + dt];
        self.time += dt;
        let [first, end] = times.map(|time| (time * HITS_A_SECOND) as u64);
        self.hits = (first..end).map(|number| hit(number, &self.crates[number as usize % CRATES])).collect();

        let [teleports_before, teleports] = times.map(|time| (time / SECONDS_BETWEEN_TELEPORTS).floor());
        let angle = (0.7 * self.time + 2.4 * teleports) as f32;
        self.ship = Ship {
            position: [11.0 * angle.cos(), 6.0, 11.0 * angle.sin()],
            heading: -(angle + FRAC_PI_2).to_degrees(),
            throttle: 1.0 + 0.5 * (2.0 * self.time as f32).sin(),
            has_teleported: teleports > teleports_before,
        };
    }
}

/// Multiples of irrational numbers spread the hits evenly over the top of the `target`.
fn hit(number: u64, target: &Crate) -> Hit {
    let [x, z, force] = [0.618_034, 0.414_214, 0.732_051].map(|step| (number as f64 * step).fract() as f32 * 2.0 - 1.0);
    let offset = [x, 1.01, z];
    let position = std::array::from_fn(|axis| target.position[axis] + offset[axis] * target.half_size);
    let time_scale = if target.position[0] < 0.0 { 0.25 } else { 1.0 };
    Hit { position, normal: [x, 1.0, z], force: 1.0 + 0.4 * force, time_scale }
}
