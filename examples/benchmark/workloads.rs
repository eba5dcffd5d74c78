//! The scenes that are timed.

pub const MILLION: usize = 1_000_000;
pub const STORM_IN_THE_AIR: &str = include_str!("scenes/storm.toml");
pub const SHELLS: &str = include_str!("scenes/shells.toml");
pub const TORCH: &str = include_str!("scenes/torch.toml");
pub const TRAILS: &str = include_str!("scenes/trail.toml");
pub const SMOKE: &str = include_str!("scenes/smoke.toml");

/// The built-in `fountain`, with `count` alive.
pub fn fountain(count: usize) -> String {
    fountain_in(count, count + count / 5)
}

pub fn fountain_in(count: usize, capacity: usize) -> String {
    let scene = include_str!("../../src/scene/builtin/fountain.toml");
    scene.replace("120_000", &capacity.to_string()).replace("40_000", &(count * 2 / 5).to_string())
}

/// The storm, over a ground with these keys.
pub fn storm(ground: &str) -> String {
    format!("{STORM_IN_THE_AIR}\n[[system.collider]]\n{ground}\n")
}

pub fn turbulent_storm() -> String {
    format!("{STORM_IN_THE_AIR}turbulence.strength = 2\n")
}
