//! libGDX's 2D effects. Each emitter becomes a system.

mod births;
mod look;
mod sections;

pub(super) use sections::is_effect;

use super::ranges::{Scaled, UniformRange, real};
use super::{Context, one_line};
use crate::{Launch, Space, SystemSettings, limits};
use sections::EmitterText;

pub(super) fn translate(text: &str, context: &mut Context<'_>) -> Result<Vec<SystemSettings>, String> {
    let mut systems: Vec<SystemSettings> = Vec::new();
    for mut emitter in sections::read(text)? {
        let own = if emitter.name.is_empty() { "emitter".into() } else { one_line(emitter.name, 60) };
        let is_free = |name: &String| systems.iter().all(|system| system.name.to_lowercase() != name.to_lowercase());
        let mut names = std::iter::once(own.clone()).chain((2..).map(|number| format!("{own}-{number}")));
        let name = names.find(is_free).unwrap_or_default();
        let earlier = std::mem::take(&mut context.warnings);
        let system = system(&mut emitter, name.clone(), context);
        let own = std::mem::replace(&mut context.warnings, earlier);
        own.iter().for_each(|warning| context.warn(format_args!("the emitter {name:?}: {warning}")));
        systems.push(system.map_err(|cause| format!("the emitter {name:?}: {cause}"))?);
    }
    Ok(systems)
}

fn system(text: &mut EmitterText<'_>, name: String, context: &mut Context<'_>) -> Result<SystemSettings, String> {
    let mut system = SystemSettings { name, ..SystemSettings::default() };
    let births = births::Births::read(text)?;
    let options = text.required("Options")?;
    if text.seems_cut_short() {
        context.warn("the file seems to be cut short in it or just after it");
    }
    let flight = Flight::read(text)?;
    flight.set(births.is_on_edge(), &mut system, context);
    system.look = look::translate(text, &options, &flight, context)?;
    if options.flag("attached") {
        system.space = Space::Local;
    }
    // Last, since a timed change starts from the whole emitter.
    births.set(options.flag("continuous"), &mut system, context);
    if text.is_thinned {
        context.warn(format_args!("a curve is thinned to {} points", limits::KEYS));
    }
    text.unread().for_each(|title| context.warn(format_args!("the section `{title}` is unknown, and is left out")));
    Ok(system)
}

/// Wind and gravity are velocities. They act only while Velocity is switched on.
struct Flight {
    speed: Scaled,
    angle: Scaled,
    wind: Scaled,
    gravity: Scaled,
}

impl Flight {
    fn read(text: &mut EmitterText<'_>) -> Result<Self, String> {
        let still = Scaled::constant(UniformRange::default());
        let velocity = text.active("Velocity").map(|section| text.scaled(&section)).transpose()?;
        let angle = text.active_scaled("Angle")?;
        let drift = [text.active_scaled("Wind")?, text.active_scaled("Gravity")?];
        let [wind, gravity] = if velocity.is_some() { drift } else { [still.clone(), still.clone()] };
        Ok(Self { speed: velocity.unwrap_or(still), angle, wind, gravity })
    }

    fn drifts(&self) -> bool {
        [&self.wind, &self.gravity].iter().any(|drift| drift.as_uniform() != Some(UniformRange::default()))
    }

    fn set(&self, is_on_edge: bool, system: &mut SystemSettings, context: &mut Context<'_>) {
        let SystemSettings { emitter, forces, .. } = system;
        let speed = self.speed.as_uniform();
        // On an ellipse's edge, a particle whose angle has no curve flies outward.
        if is_on_edge && self.angle.graph.0.len() == 1 {
            emitter.launch = Launch::Outward;
            let heights = self.speed.graph.0.iter().map(|point| self.speed.at_height(point.value));
            let fastest = heights.max_by(|a, b| a.mean.abs().total_cmp(&b.mean.abs())).unwrap_or_default();
            emitter.speed = real(fastest.mean);
            emitter.speed_noise = real(fastest.noise);
            if speed.is_none() && fastest.mean != 0.0 {
                let share = |height| (self.speed.at_height(height).mean / fastest.mean).max(0.0);
                forces.speed_by_age = Some(self.speed.graph.curve(share));
                context.warn("outward from an edge, its Velocity is approximated by `speed_by_age`, which slows Wind and Gravity too");
            }
        } else if let (Some(speed), Some(angle)) = (speed, self.angle.as_uniform()) {
            if speed != UniformRange::default() {
                emitter.angles = [real((angle.mean + 90.0).rem_euclid(360.0)), 0.0];
                emitter.angle_noise = [real(angle.noise), 0.0];
                emitter.speed = real(speed.mean);
                emitter.speed_noise = real(speed.noise);
            }
        } else {
            forces.steering.speed = Some(self.speed.tween());
            forces.steering.angle = Some(self.angle.tween());
        }
        let drifts = [(&self.wind, &mut forces.steering.x), (&self.gravity, &mut forces.steering.y)];
        for (axis, (drift, steering)) in drifts.into_iter().enumerate() {
            match drift.as_uniform() {
                Some(velocity) => {
                    emitter.velocity[axis] = real(velocity.mean);
                    emitter.velocity_noise[axis] = real(velocity.noise);
                }
                None => *steering = Some(drift.tween()),
            }
        }
    }
}
