//! The game itself, which knows nothing of particles: a ring of sconces, a dome under fire, and a ship that teleports.

use std::f32::consts::{FRAC_PI_2, TAU};

const SCONCES: usize = 50;
/// An impact lasts about 1.4 seconds, so there are 300 at a time.
const HITS_A_SECOND: f64 = 212.0;
const DOME_RADIUS: f32 = 6.0;
const SECONDS_BETWEEN_TELEPORTS: f64 = 3.0;

pub struct Sconce {
    pub position: [f32; 3],
    pub color: [f32; 3],
}

pub struct Hit {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub force: f32,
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
        let mut level =
            Self { sconces: (0..SCONCES).map(sconce).collect(), hits: Vec::new(), ship: Ship::default(), time: 0.0 };
        level.update(0.0);
        level
    }

    pub fn update(&mut self, dt: f64) {
        let times = [self.time, self.time + dt];
        self.time += dt;
        let [first, end] = times.map(|time| (time * HITS_A_SECOND) as u64);
        self.hits = (first..end).map(hit).collect();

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

/// Multiples of irrational numbers spread the hits evenly over the dome.
fn hit(number: u64) -> Hit {
    let [height, turns, force] = [0.618_034, 0.414_214, 0.732_051].map(|step| (number as f64 * step).fract() as f32);
    let width = (1.0 - height * height).sqrt();
    let normal = [width * (turns * TAU).cos(), height, width * (turns * TAU).sin()];
    Hit { position: normal.map(|component| component * DOME_RADIUS), normal, force: 0.5 + force }
}
