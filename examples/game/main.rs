//! A small game with a level of boxes, homing missiles, a beam, slow motion, a budget and hot reload.
//! `particles.rs` is all that gnist needs.
//!
//! `cargo run --release --example game [FRAMES]`.
#![allow(unsafe_code)]

#[path = "../embed/host.rs"]
mod host;
mod level;
mod particles;

use gnist::glow::{self, HasContext};
use gnist::{Renderer, View};
use level::Level;
use nalgebra::{Matrix4, Point3, Vector3};
use particles::Particles;
use std::sync::Arc;

/// After a longer frame, the game slows down instead.
const LONGEST_STEP: f64 = 0.1;

struct Game {
    gl: Arc<glow::Context>,
    renderer: Renderer,
    level: Level,
    particles: Particles,
}

impl host::Game for Game {
    fn new(gl: Arc<glow::Context>) -> host::Outcome<Self> {
        let level = Level::new();
        Ok(Self { particles: Particles::new(&level)?, level, renderer: Renderer::new(gl.clone())?, gl })
    }

    fn frame(&mut self, dt: f64, [width, height]: [i32; 2]) -> host::Outcome<String> {
        let dt = dt.min(LONGEST_STEP);
        self.level.update(dt);
        let view = Matrix4::look_at_rh(&Point3::new(0.0, 14.0, 31.0), &Point3::new(0.0, 1.0, 0.0), &Vector3::y());
        let projection = Matrix4::new_perspective(width as f32 / height as f32, 0.8, 0.5, 200.0);
        let view = View::new(view.into(), projection.into());
        self.particles.update(&self.level, view, dt)?;

        unsafe {
            self.gl.clear_color(0.02, 0.025, 0.045, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
        let world = &self.particles.world;
        let report = world.draw(&mut self.renderer, &view)?;
        Ok(format!(
            "{} particles of {} instances in {} draw calls",
            world.active_count(),
            world.instance_count(),
            report.runs
        ))
    }
}

fn main() -> host::Outcome<()> {
    host::run::<Game>(std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?)
}
