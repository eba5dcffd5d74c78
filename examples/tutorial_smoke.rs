//! Tutorial B's smoke, set up through its setters.

use gnist::{ParticleSystem, Texture};

fn main() -> gnist::Result<()> {
    let mut smoke = ParticleSystem::new();
    smoke.set_max_count(1500)?;
    smoke.set_release_number(5)?;
    smoke.set_release_interval(0.01)?;
    smoke.set_life(2.5)?;
    smoke.set_fade(0.8)?;
    smoke.set_point_size(30.0)?;
    smoke.set_position([0.0, -2.0, 0.0])?;
    smoke.set_box_corner([1.0, -2.0, 1.0])?;
    smoke.set_velocity([0.0, 1.0, 0.0])?;
    smoke.set_gravity([0.0, 1.0, 0.0])?;
    smoke.set_wind([0.6, 0.0, 0.0])?;
    smoke.set_wind_on(true)?;
    smoke.set_texture(Texture::builtin("haze")?)?;
    smoke.init();

    for _ in 0..8 {
        smoke.update(0.501)?;
        println!("{:.1} s: {} active, {} free", smoke.time(), smoke.active_count(), smoke.free_count());
    }
    Ok(())
}
