//! gnist inside someone else's program: its own context, matrices and depth buffer.
//!
//! Sparks fall from a torch that the game moves, bounce on the floor, and are hidden by the game's pillar.
//! `host.rs` stands for the game's engine, and knows nothing of gnist. `cargo run --example embed [FRAMES]`.
#![allow(unsafe_code)]

mod host;

use gnist::glow::{self, HasContext};
use gnist::{Collider, Color, EventKind, ParticleSystem, Pose, Renderer, View};
use nalgebra::{Matrix4, Point3, Vector3};
use std::sync::Arc;

struct Game {
    gl: Arc<glow::Context>,
    renderer: Renderer,
    sparks: ParticleSystem,
    bounces: usize,
}

impl host::Game for Game {
    fn new(gl: Arc<glow::Context>) -> host::Outcome<Self> {
        let mut sparks = ParticleSystem::new();
        sparks.set_color(Color::rgb(1.0, 0.8, 0.4), Color::rgba(1.0, 0.2, 0.0, 0.0))?.set_size(0.06, 0.03)?;
        sparks.set_life(2.0)?.set_gravity([0.0, -9.8, 0.0])?.edit(|system| {
            system.emitter.rate = Some(1500.0);
            system.emitter.speed = 3.0;
            system.emitter.spread = 35.0;
            system.colliders.push(Collider::default()); // the plane y = 0
        })?;
        sparks.listen(EventKind::Collision);
        Ok(Self { renderer: Renderer::new(gl.clone())?, gl, sparks, bounces: 0 })
    }

    fn frame(&mut self, dt: f64, [width, height]: [i32; 2]) -> host::Outcome<String> {
        let (sin, cos) = (1.5 * self.sparks.time() as f32).sin_cos();
        self.sparks.link(Pose::at([2.0 * cos, 1.5, 2.0 * sin]))?.update(dt)?;
        self.bounces += self.sparks.events().count();

        let view = Matrix4::look_at_rh(&Point3::new(0.0, 3.0, 8.0), &Point3::new(0.0, 1.0, 0.0), &Vector3::y());
        let projection = Matrix4::new_perspective(width as f32 / height as f32, 0.8, 0.1, 100.0);
        let pillar_depth = 0.5 + 0.5 * (projection * view).transform_point(&Point3::origin()).z;
        self.fill([0, 0, width, height], 0.04, 1.0);
        self.fill([width * 9 / 20, 0, width / 10, height], 0.25, pillar_depth);

        self.renderer.draw(&self.sparks, &View::new(view.into(), projection.into()))?;
        Ok(format!("{} bounces", self.bounces))
    }
}

impl Game {
    /// The game's own drawing: a grey rectangle at one depth.
    fn fill(&self, [x, y, width, height]: [i32; 4], grey: f32, depth: f32) {
        unsafe {
            self.gl.enable(glow::SCISSOR_TEST);
            self.gl.scissor(x, y, width, height);
            self.gl.clear_color(grey, grey, grey, 1.0);
            self.gl.clear_depth_f64(depth.into());
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            self.gl.disable(glow::SCISSOR_TEST);
        }
    }
}

fn main() -> host::Outcome<()> {
    host::run::<Game>(std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?)
}
