//! What the tests share: scenes from a few lines, a folder to run the program in, a context, and a display.

pub mod display;
pub mod effects;
pub mod folder;
pub mod gl;
pub mod heap;
pub mod strict;
mod widgets;

pub use folder::Folder;

use gnist::{Handle, Particle, Player, Scene, World};
use image::RgbaImage;
use nalgebra::Vector3;

/// A scene's text, from the keys of its first system and whatever follows them.
pub fn text(system: &str) -> String {
    format!("format = 2\n[[system]]\n{system}\n")
}

pub fn player(system: &str) -> Player {
    Player::new(Scene::parse(&text(system), "test.toml").unwrap()).unwrap()
}

pub fn effect(system: &str) -> gnist::Effect {
    gnist::Effect::new(Scene::parse(&text(system), "test.toml").unwrap()).unwrap()
}

/// Plays on for `seconds`, in equal steps of about 1/`fps`.
pub fn play(player: &mut Player, seconds: f64, fps: f64) {
    let steps = (seconds * fps).round().max(1.0);
    (0..steps as u64).for_each(|_| player.update(seconds / steps).unwrap());
}

pub fn run(world: &mut World, seconds: f64) {
    (0..(seconds * 60.0).round() as u32).for_each(|_| world.update(1.0 / 60.0).unwrap());
}

pub fn particles(world: &World, handle: Handle, system: usize) -> Vec<Particle> {
    world.get(handle).unwrap().particles(system).collect()
}

/// The particles of the scene's last system.
pub fn last(player: &Player) -> Vec<Particle> {
    player.particles(player.scene().systems.len() - 1).collect()
}

pub fn after(system: &str, seconds: f64, fps: f64) -> Vec<Particle> {
    let mut player = player(system);
    play(&mut player, seconds, fps);
    last(&player)
}

/// Like `zip`, but both sides must be equally long, and not empty.
#[track_caller]
pub fn pairs<A, B>(
    first: impl IntoIterator<Item = A>,
    second: impl IntoIterator<Item = B>,
) -> impl Iterator<Item = (A, B)> {
    let first = Vec::from_iter(first);
    let second = Vec::from_iter(second);
    assert!(!first.is_empty() && first.len() == second.len(), "{} items against {}", first.len(), second.len());
    first.into_iter().zip(second)
}

pub fn vector(numbers: [f32; 3]) -> Vector3<f64> {
    Vector3::from(numbers).cast()
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(found: [f32; 3], expected: [f64; 3], tolerance: f64) {
    let gap = (vector(found) - Vector3::from(expected)).norm();
    assert!(gap <= tolerance, "{found:?} is not within {tolerance} of {expected:?}");
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "{words:?} are not all in: {text}");
}

/// Holds `values` to be uniform on `least..=most`, by Kolmogorov's test at a level of about 10⁻⁵.
#[track_caller]
pub fn assert_uniform(values: impl IntoIterator<Item = f64>, least: f64, most: f64) {
    let mut shares: Vec<f64> = values.into_iter().map(|value| (value - least) / (most - least)).collect();
    shares.sort_by(f64::total_cmp);
    let count = shares.len() as f64;
    let gap = shares.iter().enumerate().map(|(rank, share)| (share - rank as f64 / count).abs()).fold(0.0, f64::max);
    assert!(count >= 1000.0 && gap < 2.5 / count.sqrt(), "{count} values are {gap} from uniform");
    assert!(shares[0] > -1e-3 && shares[shares.len() - 1] < 1.001, "some lie outside {least}..{most}");
}

/// Over the pixels that are not black in either.
pub fn psnr(first: &RgbaImage, second: &RgbaImage) -> f64 {
    let covered = first.pixels().zip(second.pixels()).filter(|(a, b)| a.0[..3] != [0; 3] || b.0[..3] != [0; 3]);
    let squares: Vec<f64> =
        covered.flat_map(|(a, b)| [0, 1, 2].map(|i| f64::from(a[i].abs_diff(b[i])).powi(2))).collect();
    assert!(!squares.is_empty(), "both pictures are black");
    10.0 * (255.0 * 255.0 * squares.len() as f64 / squares.iter().sum::<f64>()).log10()
}

pub fn light(picture: &RgbaImage) -> f64 {
    picture.pixels().flat_map(|pixel| &pixel.0[..3]).map(|&channel| f64::from(channel)).sum()
}

/// The left, top, width and height of what is not black.
pub fn bounds(picture: &RgbaImage) -> [u32; 4] {
    let lit = || picture.enumerate_pixels().filter(|(.., pixel)| pixel.0[..3] != [0; 3]);
    let (left, top) = (lit().map(|it| it.0).min().expect("all is black"), lit().map(|it| it.1).min().unwrap());
    [left, top, lit().map(|it| it.0).max().unwrap() + 1 - left, lit().map(|it| it.1).max().unwrap() + 1 - top]
}

/// Whether the whole run has Mesa held to OpenGL 3.3 core. What needs more must then be refused with a reason.
pub fn is_held_to_3_3() -> bool {
    std::env::var("MESA_GL_VERSION_OVERRIDE").is_ok_and(|version| version == "3.3")
}
