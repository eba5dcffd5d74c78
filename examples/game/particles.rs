//! All of the game's particle code.

use crate::level::{Level, Ship};
use gnist::{Collider, Color, DrawReport, Effect, Handle, Pose, Renderer, Result, Spawn, View, World};

pub struct Particles {
    world: World,
    impact: Effect,
    exhaust: Handle,
}

impl Particles {
    pub fn new(level: &Level) -> Result<Self> {
        let impact = Effect::from_bytes(include_bytes!("impact.toml"))?;
        let torch = Effect::from_bytes(include_bytes!("torch.toml"))?;
        let engine = Effect::from_bytes(include_bytes!("ship.toml"))?;

        let mut world = World::new();
        world.set_colliders([Collider::default()])?; // the ground, at y = 0
        for sconce in &level.sconces {
            let [red, green, blue] = sconce.color;
            world.spawn(&torch, Spawn::at(Pose::at(sconce.position)).tint(Color::rgb(red, green, blue)))?;
        }
        let exhaust = world.spawn(&engine, pose_of(&level.ship))?;
        Ok(Self { world, impact, exhaust })
    }

    pub fn update(&mut self, level: &Level, dt: f64) -> Result<()> {
        for hit in &level.hits {
            self.world.spawn(&self.impact, Spawn::at(Pose::at(hit.position).facing(hit.normal)).scale(hit.force))?;
        }
        let exhaust = self.world.get_mut(self.exhaust)?;
        exhaust.set_rate(level.ship.throttle)?;
        if level.ship.has_teleported {
            exhaust.jump_to(pose_of(&level.ship))?.release("warp", 300)?;
        } else {
            exhaust.move_to(pose_of(&level.ship))?;
        }
        self.world.update(dt)
    }

    pub fn draw(&self, renderer: &mut Renderer, view: &View) -> Result<DrawReport> {
        self.world.draw(renderer, view)
    }

    pub fn instance_count(&self) -> usize {
        self.world.instance_count()
    }
}

fn pose_of(ship: &Ship) -> Pose {
    Pose::at(ship.position).with_angles([0.0, ship.heading, 0.0])
}
