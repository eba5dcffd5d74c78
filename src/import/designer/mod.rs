//! Particle Designer's model of one emitter, which `.pex` and `.plist` files spell in two ways.

mod look;
mod properties;
mod xml;

use super::ranges::{UniformRange, real, tidy};
use super::{Context, FRAME};
use crate::{Facing, Forward, Orbit, Shape, ShapeKind, SystemSettings};
use properties::Properties;

pub(super) fn from_binary(bytes: &[u8], context: &mut Context<'_>) -> Result<Vec<SystemSettings>, String> {
    translate(Properties::from_binary(bytes)?, context)
}

pub(super) fn from_xml(text: &str, context: &mut Context<'_>) -> Result<Vec<SystemSettings>, String> {
    translate(xml::read(text)?, context)
}

/// Keys that say nothing about the particles: the editor's own, the emitter's place on its screen, and those that the
/// engines work out for themselves.
const IDLE_KEYS: [&str; 6] =
    ["sourcePositionX", "sourcePositionY", "configName", "blendAdditive", "absolutePosition", "positionType"];

/// Without one of these, little or nothing shows.
const NEEDED_KEYS: [&str; 3] = ["particleLifespan", "startParticleSize", "startColorAlpha"];

/// Among so few particles, a single birth shows.
const FEW: f64 = 16.0;

fn translate(mut file: Properties, context: &mut Context<'_>) -> Result<Vec<SystemSettings>, String> {
    if !file.has("maxParticles") {
        let is_atlas = file.has("frames") || file.has("images");
        let what = if is_atlas {
            "a sprite atlas"
        } else if file.is_pex {
            "XML"
        } else {
            "a property list"
        };
        return Err(format!("is {what}, not a particle effect: it has no `maxParticles`"));
    }
    for key in NEEDED_KEYS.into_iter().filter(|key| !file.has(key)) {
        context.warn(format_args!("it has no `{key}`, which is taken as 0"));
    }
    let mut system = SystemSettings { name: "particles".into(), ..SystemSettings::default() };
    set_births(&mut file, &mut system, context)?;
    // Particle Designer 2 says which way is up. A .pex that does not was made for Starling, whose y points down.
    let up = if file.is_pex && !file.has("yCoordFlipped") { -1.0 } else { 1.0 };
    if file.number("yCoordFlipped")? < 0.0 {
        context.warn("`yCoordFlipped` is -1, which engines read in different ways; y is taken to point up");
    }
    let mut gravity_mode = system.clone();
    set_gravity_mode(&mut file, up, &mut gravity_mode)?;
    system.forces.orbit = Some(orbit(&mut file, up)?);
    match file.number("emitterType")? {
        0.0 => system = gravity_mode,
        1.0 => {}
        other => return Err(format!("has the `emitterType` {other}; there are only 0 (gravity) and 1 (radial)")),
    }
    system.look = look::translate(&mut file, context)?;
    if file.number("rotationIsDir")? != 0.0 {
        context.warn("`rotationIsDir` turns a particle to its launch; here it goes on facing the way that it flies");
        system.look.facing = Facing::Velocity;
        system.look.forward = Some(Forward::X);
    }
    for key in file.unread().filter(|key| !IDLE_KEYS.iter().any(|idle| idle.eq_ignore_ascii_case(key))) {
        context.warn(format_args!("the key `{key}` is unknown, and is left out"));
    }
    Ok(vec![system])
}

fn set_births(file: &mut Properties, system: &mut SystemSettings, context: &mut Context<'_>) -> Result<(), String> {
    let count = file.number("maxParticles")?.max(0.0).floor();
    let life = file.uniform("particleLifespan", "particleLifespanVariance")?;
    let duration = if file.has("duration") { file.number("duration")? } else { -1.0 };
    // Only Cocos Creator writes it, and that obeys it.
    let stated_rate = file.number("emissionRate")?;
    // The engines look at the clock only after a frame's births.
    let frames = (duration >= 0.0).then(|| (duration / FRAME + 1e-6).floor() + 1.0);
    let emitter = &mut system.emitter;
    system.capacity = count as u32;
    emitter.life = real(life.mean).max(1e-6);
    emitter.life_noise = real(life.noise);
    if count == 0.0 || life.mean < 0.0 || life.mean + life.noise == 0.0 {
        context.warn("it has no particles: its `maxParticles` or its life is 0 or less");
        emitter.release = 0;
    } else if life.mean == 0.0 && stated_rate <= 0.0 && frames == Some(1.0) {
        emitter.release = system.capacity;
    } else if life.mean == 0.0 && stated_rate <= 0.0 {
        // The rate is infinite, so every free slot is filled in every frame.
        emitter.release = 0;
        emitter.keep_alive = system.capacity;
        emitter.duration = frames.map(|frames| tidy((frames - 0.5) * FRAME));
    } else {
        let interval = if stated_rate > 0.0 { 1.0 / stated_rate } else { life.mean / count };
        emitter.rate = Some(tidy(1.0 / interval));
        // A birth that is due just as a frame ends waits for the next.
        emitter.start = tidy(interval * 1.001);
        if count <= FEW && life.noise > 0.0 && frames.is_none_or(|frames| frames * FRAME > life.mean) {
            context.warn("its pool is small and its lives vary, so it is often full; Cocos then puts a birth off, and gnist drops it");
        }
        if let Some(frames) = frames {
            // A newborn is at once a whole frame old, which is half a frame too much on average. That shows in a burst.
            let early = if interval < FRAME { FRAME / 2.0 } else { 0.0 };
            system.prewarm = tidy(early);
            emitter.duration = Some(tidy((frames * FRAME - early - emitter.start).max(0.0)));
        }
    }
    Ok(())
}

fn set_gravity_mode(file: &mut Properties, up: f64, system: &mut SystemSettings) -> Result<(), String> {
    let SystemSettings { emitter, forces, .. } = system;
    let angle = file.uniform("angle", "angleVariance")?.times(up);
    let speed = file.uniform("speed", "speedVariance")?;
    emitter.angles = [real((angle.mean + 90.0).rem_euclid(360.0)), 0.0];
    emitter.angle_noise = [real(angle.noise), 0.0];
    emitter.speed = real(speed.mean);
    emitter.speed_noise = real(speed.noise);
    let [x, y] = [file.number("sourcePositionVarianceX")?, file.number("sourcePositionVarianceY")?].map(f64::abs);
    if [x, y] != [0.0; 2] {
        emitter.shape =
            Shape { min: [-x, -y, 0.0].map(real), max: [x, y, 0.0].map(real), ..Shape::new(ShapeKind::Box) };
    }
    forces.gravity = [file.number("gravityX")?, up * file.number("gravityY")?, 0.0].map(real);
    let radial = file.uniform("radialAcceleration", "radialAccelVariance")?;
    let tangential = file.uniform("tangentialAcceleration", "tangentialAccelVariance")?.times(up);
    forces.radial = real(radial.mean);
    forces.radial_noise = real(radial.noise);
    forces.tangential = real(tangential.mean);
    forces.tangential_noise = real(tangential.noise);
    Ok(())
}

fn orbit(file: &mut Properties, up: f64) -> Result<Orbit, String> {
    let first = file.uniform("maxRadius", "maxRadiusVariance")?;
    let last = file.uniform("minRadius", "minRadiusVariance")?;
    let keeps_radius = last.mean == -1.0;
    let last = if keeps_radius { UniformRange::default() } else { last };
    let angle = file.uniform("angle", "angleVariance")?.times(up);
    let speed = file.uniform("rotatePerSecond", "rotatePerSecondVariance")?.times(up);
    Ok(Orbit {
        radius: real(first.mean),
        radius_noise: real(first.noise),
        end_radius: (!keeps_radius).then(|| real(last.mean)),
        end_radius_noise: real(last.noise),
        // A particle lies on the side opposite its angle.
        angle: real((angle.mean + 180.0).rem_euclid(360.0)),
        angle_noise: real(angle.noise),
        speed: real(speed.mean),
        speed_noise: real(speed.noise),
        ..Orbit::default()
    })
}
