//! All of the game's particle code.

use crate::level::{Level, Ship};
use gnist::{Collider, ColliderKind, Color, Effect, Handle, Pose, Result, Spawn, View, World};
use std::time::SystemTime;

/// This effect is read from its file, and again whenever that is saved.
const IMPACT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game/impact.toml");
const BUDGET: usize = 6000;

pub struct Particles {
    pub world: World,
    impact: Effect,
    impact_saved: Option<SystemTime>,
    exhaust: Handle,
    missiles: Handle,
    beam: Handle,
}

impl Particles {
    pub fn new(level: &Level) -> Result<Self> {
        let mut world = World::new();
        world.set_budget(BUDGET).add_collider(Collider::default())?; // the ground, at y = 0

        let crate_mesh = Effect::from_bytes(include_bytes!("crate.toml"))?;
        for it in &level.crates {
            let mut solid = Collider::default();
            (solid.kind, solid.point, solid.size) = (ColliderKind::Box, it.position, [it.half_size; 3]);
            world.add_collider(solid)?;
            world.spawn(&crate_mesh, Spawn::at(Pose::at(it.position)).scale(it.half_size))?;
        }
        let torch = Effect::from_bytes(include_bytes!("torch.toml"))?;
        for sconce in &level.sconces {
            let [red, green, blue] = sconce.color;
            world.spawn(&torch, Spawn::at(Pose::at(sconce.position)).tint(Color::rgb(red, green, blue)))?;
        }

        let mut spawn = |file: &[u8], pose: Pose| world.spawn(&Effect::from_bytes(file)?, Spawn::at(pose).important());
        let exhaust = spawn(include_bytes!("ship.toml"), pose_of(&level.ship))?;
        let missiles = spawn(include_bytes!("missile.toml"), Pose::at(level.launcher))?;
        let beam = spawn(include_bytes!("beam.toml"), Pose::at(level.tower))?;
        world.get_mut(missiles)?.set("team_color", Color::rgb(1.0, 0.4, 0.2))?;
        Ok(Self { world, impact: Effect::open(IMPACT)?, impact_saved: last_saved(IMPACT), exhaust, missiles, beam })
    }

    pub fn update(&mut self, level: &Level, view: View, dt: f64) -> Result<()> {
        self.reload();
        let Self { world, impact, .. } = self;
        for hit in &level.hits {
            let spawn = Spawn::at(Pose::at(hit.position).facing(hit.normal)).scale(hit.force);
            let handle = world.spawn(impact, spawn)?;
            world.drive(handle, |impact| impact.set_time_scale(hit.time_scale))?;
        }
        let ship = pose_of(&level.ship);
        world.drive(self.exhaust, |exhaust| match level.ship.has_teleported {
            true => exhaust.jump_to(ship)?.release("warp", 300),
            false => exhaust.move_to(ship)?.set_rate(level.ship.throttle),
        })?;
        for weapon in [self.missiles, self.beam] {
            world.drive(weapon, |weapon| weapon.move_object("target", weapon.local_pose(ship)?))?;
        }
        world.drive(self.beam, |beam| beam.set("power", level.ship.throttle))?;
        world.set_views(&[view])?.update(dt)
    }

    /// A file with a mistake in it leaves the effect as it was.
    fn reload(&mut self) {
        if std::mem::replace(&mut self.impact_saved, last_saved(IMPACT)) != self.impact_saved {
            match Effect::open(IMPACT) {
                Ok(new) => self.world.replace(&std::mem::replace(&mut self.impact, new.clone()), &new),
                Err(error) => eprintln!("{error}"),
            }
        }
    }
}

fn last_saved(file: &str) -> Option<SystemTime> {
    std::fs::metadata(file).ok()?.modified().ok()
}

fn pose_of(ship: &Ship) -> Pose {
    Pose::at(ship.position).with_angles([0.0, ship.heading, 0.0])
}
