//! The scenes that are timed.

pub const MILLION: usize = 1_000_000;
pub const STORM_IN_THE_AIR: &str = include_str!("scenes/storm.toml");
pub const SHELLS: &str = include_str!("scenes/shells.toml");
pub const TORCH: &str = include_str!("scenes/torch.toml");
pub const TRAILS: &str = include_str!("scenes/trail.toml");
pub const RIBBONS: &str = include_str!("scenes/ribbons.toml");
pub const SMOKE: &str = include_str!("scenes/smoke.toml");

/// The built-in `fountain`, with `count` alive.
pub fn fountain(count: usize) -> String {
    fountain_in(count, count + count / 5)
}

pub fn fountain_in(count: usize, capacity: usize) -> String {
    let scene = include_str!("../../src/scene/builtin/fountain.toml");
    scene.replace("120_000", &capacity.to_string()).replace("40_000", &(count * 2 / 5).to_string())
}

/// One torch with `count` alive, and with these keys added to its look.
pub fn torch(count: usize, look: &str) -> String {
    let scene = TORCH.replace("capacity = 120", &format!("capacity = {}", count + count / 5));
    scene.replace("rate = 40", &format!("rate = {}", count * 2 / 5)) + look
}

/// The storm, over a ground with these keys.
pub fn storm(ground: &str) -> String {
    format!("{STORM_IN_THE_AIR}\n[[system.collider]]\n{ground}\n")
}

pub fn turbulent_storm() -> String {
    format!("{STORM_IN_THE_AIR}turbulence.strength = 2\n")
}
