//! Every public item, as release ff4597b offers it. If this file has to change, so do users' programs.
//!
//! Most of it is checked by the compiler: each function is bound to its type, and each field to its.
#![allow(clippy::type_complexity, reason = "the types are what is pinned")]

use crate::support::gl::Host;
use crate::support::{Folder, assert_at, light};
use gnist::{
    Attractor, Blend, Camera, Change, Collider, ColliderKind, Color, Curve, Depth, DrawReport, Emitter, Error, Event,
    EventKind, Flash, Flipbook, Forces, Launch, Look, Mesh, Mode, Object, Order, Particle, ParticleSystem, Player,
    Pose, Precision, Renderer, Response, Result, Scene, Shape, ShapeKind, Sound, SoundKind, SystemSettings, Texture,
    TextureMode, Trigger, Turbulence, View, Vortex, Waypoint, glow,
};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;

type Triple = [f32; 3];
type Matrix = [[f32; 4]; 4];

macro_rules! fields {
    ($($owner:ty { $($field:ident: $type:ty),* $(,)? })*) => {
        $($(const _: fn(&mut $owner) -> &mut $type = |owner| &mut owner.$field;)*)*
    };
}

fields! {
    Scene {
        title: String, seed: u64, preview: f64, background: Color, precision: Precision, camera: Camera,
        objects: Vec<Object>, systems: Vec<SystemSettings>,
    }
    Camera { eye: Triple, target: Triple, fov: f32 }
    Object {
        name: String, position: Triple, velocity: Triple, rotation: Triple, spin: Triple, smooth: bool, repeat: bool,
        face_forward: bool, mesh: Option<Mesh>, size: f32, color: Color, path: Vec<Waypoint>,
    }
    Waypoint { at: f64, position: Triple, rotation: Triple }
    SystemSettings {
        name: String, capacity: u32, prewarm: f64, emitter: Emitter, forces: Forces, look: Look,
        colliders: Vec<Collider>, changes: Vec<Change>, flash: Option<Flash>, sound: Option<Sound>,
    }
    Emitter {
        position: Triple, release: u32, interval: Option<f64>, rate: Option<f64>, per_distance: Option<f64>, start: f64,
        duration: Option<f64>, life: f32, life_noise: f32, end_at_apex: bool, launch: Launch, angles: [f32; 2],
        angle_noise: [f32; 2], spread: f32, speed: f32, speed_noise: f32, velocity: Triple, velocity_noise: Triple,
        swirl: f32, twist: f32, twist_speed: f32, inherit_velocity: f32, tint: Color, owner: Option<String>,
        from: Vec<String>, on: Trigger, shape: Shape,
    }
    Shape {
        kind: ShapeKind, min: Triple, max: Triple, radius: f32, height: f32, points: Arc<[Triple]>, closed: bool,
        picture: Texture, surface: bool, even: bool, rotation: Triple,
    }
    Forces {
        gravity: Triple, wind: Triple, wind_on: bool, drag: f32, max_speed: Option<f32>, turbulence: Turbulence,
        vortices: Vec<Vortex>, attractors: Vec<Attractor>,
    }
    Turbulence { strength: f32, scale: f32, speed: f32, octaves: u32 }
    Vortex { position: Triple, axis: Triple, radius: f32, strength: f32, pull: f32, lift: f32 }
    Attractor { position: Triple, strength: f32, radius: f32 }
    Look {
        texture: Texture, texture_mode: TextureMode, blend: Blend, order: Order, color: Curve<Color>,
        color_noise: Triple, palette: Vec<Color>, inherit_color: bool, fade: f32, size: Curve<f32>,
        point_size: Option<Curve<f32>>, size_noise: f32, attenuation: Triple, max_point_size: Option<f32>,
        rotation: f32, rotation_noise: f32, spin: f32, spin_noise: f32, stretch: f32, mesh: Option<Mesh>,
        billboards: bool, flipbook: Option<Flipbook>,
    }
    Flipbook { columns: u32, rows: u32, frames: Option<u32>, fps: Option<f32>, random_start: bool }
    Collider {
        kind: ColliderKind, point: Triple, normal: Triple, radius: f32, inside: bool, response: Response,
        restitution: f32, friction: f32,
    }
    Change { at: f64, ramp: f64 }
    Flash { color: Color, duration: f32 }
    Sound { kind: SoundKind, volume: f32 }
    Color { r: f32, g: f32, b: f32, a: f32 }
    Pose { position: Triple, rotation: [f32; 4] }
    View { view: Matrix, projection: Matrix, depth: Depth }
    Event { kind: EventKind, system: usize, time: f64, id: u64, position: Triple, velocity: Triple }
    Particle {
        id: u64, age: f32, life: f32, position: Triple, velocity: Triple, size: f32, color: Color, rotation: f32,
        frame: u32,
    }
    DrawReport {
        sprites: usize, quads: usize, splats: usize, meshes: usize, promoted: usize, vertices: usize, runs: usize,
    }
}

macro_rules! functions {
    ($($type:ty = $($function:expr),+;)*) => { $($(const _: $type = $function;)+)* };
}

type Setter<T> = fn(&mut ParticleSystem, T) -> Result<&mut ParticleSystem>;

functions! {
    fn() -> ParticleSystem = ParticleSystem::new, ParticleSystem::default;
    fn(SystemSettings) -> Result<ParticleSystem> = ParticleSystem::with_settings;
    fn(&ParticleSystem) -> &SystemSettings = ParticleSystem::settings;
    Setter<fn(&mut SystemSettings)> = ParticleSystem::edit;
    Setter<u32> = ParticleSystem::set_max_count, ParticleSystem::set_release_number;
    Setter<f64> = ParticleSystem::set_release_interval;
    Setter<f32> =
        ParticleSystem::set_life, ParticleSystem::set_fade, ParticleSystem::set_point_size, ParticleSystem::set_drag;
    Setter<Triple> =
        ParticleSystem::set_position, ParticleSystem::set_box_corner, ParticleSystem::set_velocity,
        ParticleSystem::set_gravity, ParticleSystem::set_wind;
    Setter<bool> = ParticleSystem::set_wind_on;
    Setter<Color> = ParticleSystem::set_tint;
    Setter<Texture> = ParticleSystem::set_texture;
    Setter<Pose> = ParticleSystem::link;
    fn(&mut ParticleSystem, f32, f32) -> Result<&mut ParticleSystem> = ParticleSystem::set_size;
    fn(&mut ParticleSystem, Color, Color) -> Result<&mut ParticleSystem> = ParticleSystem::set_color;
    fn(&mut ParticleSystem, f32, f32, f32) -> Result<&mut ParticleSystem> = ParticleSystem::set_launch;
    fn(&mut ParticleSystem, u64) -> &mut ParticleSystem = ParticleSystem::set_seed;
    fn(&mut ParticleSystem, EventKind) -> &mut ParticleSystem = ParticleSystem::listen;
    fn(&mut ParticleSystem) -> &mut ParticleSystem = ParticleSystem::unlink;
    fn(&mut ParticleSystem, u32) = ParticleSystem::release;
    fn(&mut ParticleSystem, f64) -> Result<()> = ParticleSystem::update, ParticleSystem::seek;
    fn(&mut ParticleSystem) =
        ParticleSystem::init, ParticleSystem::pause, ParticleSystem::stop, ParticleSystem::resume,
        ParticleSystem::clear, ParticleSystem::restart;
    fn(&ParticleSystem) -> f64 = ParticleSystem::time;
    fn(&ParticleSystem) -> usize = ParticleSystem::active_count, ParticleSystem::free_count;
    fn(&ParticleSystem) -> Vec<Particle> = |system| system.particles().collect();
    fn(&ParticleSystem) -> Vec<Event> = |system| system.events().collect();

    fn(Scene) -> Result<Player> = Player::new;
    fn(&Player) -> &Scene = |player| player.scene();
    fn(&mut Player, fn(&mut Scene)) -> Result<&mut Player> = Player::edit;
    for<'a> fn(&'a mut Player, &str, Pose) -> Result<&'a mut Player> = Player::move_object;
    for<'a> fn(&'a mut Player, &Renderer) -> Result<&'a mut Player> = Player::use_gpu;
    fn(&mut Player, f64) -> Result<()> = Player::update, Player::seek;
    fn(&mut Player) = Player::pause, Player::stop, Player::resume, Player::clear, Player::restart;
    fn(&mut Player, EventKind) -> &mut Player = Player::listen;
    fn(&Player) -> f64 = |player| player.time();
    fn(&Player) -> usize = |player| player.active_count();
    fn(&Player) -> bool = |player| player.is_finished();
    fn(&Player) -> &[Event] = |player| player.events();
    fn(&Player) -> Color = Player::background;
    fn(&Player, usize) -> Option<&'static str> = Player::cpu_reason;
    fn(&Player, usize) -> Vec<Particle> = |player, system| player.particles(system).collect();
    fn(&Player, &mut Renderer, &View) -> Result<DrawReport> = |player, renderer, view| player.draw(renderer, view);

    fn(Arc<glow::Context>) -> Result<Renderer> = Renderer::new;
    fn(&mut Renderer, Mode) -> Result<&mut Renderer> = Renderer::set_mode;
    fn(&Renderer) -> Mode = Renderer::mode;
    fn(&mut Renderer, &ParticleSystem, &View) -> Result<DrawReport> = Renderer::draw;
    fn(Matrix, Matrix) -> View = View::new;
    fn(&Camera, f32) -> View = View::from_camera;

    fn(PathBuf) -> Result<Scene> = Scene::open;
    fn(&str, String) -> Result<Scene> = Scene::parse;
    fn(&str) -> Result<Scene> = Scene::builtin;
    fn() -> Vec<&'static str> = || Scene::builtin_names().collect();
    fn(&Scene) -> &[Error] = Scene::warnings;
    fn(&mut SystemSettings, f64, f64, fn(&mut Emitter, &mut Forces)) = SystemSettings::add_change;
    fn(ShapeKind) -> Shape = Shape::new;

    fn(&str) -> Result<Texture> = Texture::builtin;
    fn(PathBuf) -> Result<Texture> = Texture::open;
    fn(u32, u32, Vec<u8>) -> Result<Texture> = Texture::from_rgba;
    fn(&Texture) -> [u32; 2] = Texture::size;
    fn(&Texture, TextureMode) -> Vec<u8> = Texture::to_rgba;
    fn(&str) -> Result<Mesh> = Mesh::builtin;
    fn(PathBuf) -> Result<Mesh> = Mesh::open;

    fn(f32) -> Curve<f32> = Curve::constant;
    fn(Vec<Color>) -> Curve<Color> = Curve::even;
    fn(Curve<String>, f32, String) -> Curve<String> = Curve::with_key;
    fn(&str) -> Result<Color, Error> = str::parse;
    fn([f32; 4]) -> Color = Color::from;
    fn(Color) -> [f32; 4] = Color::into;
    fn(Pose, Triple) -> Pose = Pose::with_angles;

    Color = Color::WHITE, Color::BLACK, Color::rgb(0.0, 0.0, 0.0), Color::rgba(0.0, 0.0, 0.0, 0.0);
    Pose = Pose::at([0.0; 3]).with_quaternion([0.0, 0.0, 0.0, 1.0]);
    [Depth; 3] = [Depth::Less, Depth::Greater, Depth::Off];
    fn() -> std::process::ExitCode = gnist::app::main;
}

const fn is_shared<T: Debug + Send + Sync + Unpin + 'static>() {}
const fn is_data<T: Clone + Debug + PartialEq + Send + Sync + Unpin + 'static>() {}
const fn is_settings<T: Clone + Debug + Default + PartialEq + Send + Sync + Unpin + 'static>() {}
const fn is_copied<T: Copy + Debug + PartialEq + Send + Sync + 'static>() {}
const fn is_cloned<T: Clone>() {}
const fn is_key<T: Copy + Debug + Eq + Hash + Ord>() {}
const fn is_choice<T: Copy + Debug + Default + Eq>() {}
const fn is_error<T: std::error::Error>() {}

macro_rules! traits {
    ($($check:ident: $($type:ty),+;)*) => { $($(const _: () = $check::<$type>();)+)* };
}

traits! {
    is_shared: ParticleSystem, Player, Renderer;
    is_cloned: ParticleSystem;
    is_data: Error;
    is_error: Error;
    is_settings:
        Scene, Camera, Object, Waypoint, SystemSettings, Emitter, Shape, Forces, Turbulence, Vortex, Attractor, Look,
        Flipbook, Collider, Change, Flash, Sound, Texture, Mesh, Curve<f32>, DrawReport;
    is_copied: Color, Pose, View, Event, Particle;
    is_key: EventKind;
    is_choice: Depth;
}

#[track_caller]
fn assert_words<T: Copy + Debug + Default + Display + Eq + Hash>(choices: &[T], words: &str) {
    assert_eq!(choices[0], T::default());
    assert_eq!(choices.iter().map(T::to_string).collect::<Vec<_>>().join(" "), words);
}

#[test]
fn choices_keep_their_words_and_their_defaults() {
    use ShapeKind::{Box, Cone, Disc, Line, Mask, Outline, Point, Ring, Sphere};
    assert_words(
        &[Point, Line, Box, Sphere, Disc, Ring, Cone, Outline, Mask],
        "point line box sphere disc ring cone outline mask",
    );
    assert_words(
        &[Trigger::Death, Trigger::Birth, Trigger::Apex, Trigger::Collision, Trigger::Trail],
        "death birth apex collision trail",
    );
    assert_words(&[Launch::Angles, Launch::Outward, Launch::Burst], "angles outward burst");
    assert_words(&[Blend::Add, Blend::Alpha], "add alpha");
    assert_words(&[Order::Depth, Order::Birth], "depth birth");
    assert_words(&[TextureMode::Auto, TextureMode::Mask, TextureMode::Color], "auto mask color");
    assert_words(&[ColliderKind::Plane, ColliderKind::Sphere], "plane sphere");
    assert_words(&[Response::Bounce, Response::Stick, Response::Die], "bounce stick die");
    assert_words(&[SoundKind::Bang, SoundKind::Launch, SoundKind::Crackle], "bang launch crackle");
    assert_words(&[Precision::Auto, Precision::Normal, Precision::High], "auto normal high");
    assert_words(&[Mode::Sprite, Mode::Quad, Mode::Splat], "sprite quad splat");
    assert!([EventKind::Burst, EventKind::Birth, EventKind::Apex, EventKind::Collision, EventKind::Death].is_sorted());
}

#[test]
fn errors_keep_their_kinds_and_their_fields() {
    let describe = |error: Error| match error {
        Error::Scene { file, line, column, cause, .. } => format!("scene {file} {line} {column} {}", cause.is_empty()),
        Error::Setting { key, cause, .. } => format!("setting {key} {}", cause.is_empty()),
        Error::File { path, cause, .. } => format!("file {} {}", path.display(), cause.is_empty()),
        Error::OpenGl { cause, .. } => cause,
        _ => unreachable!(),
    };
    assert_eq!(describe(Scene::parse("format = 1\nsed = 1", "a.toml").unwrap_err()), "scene a.toml 2 1 false");
    assert_eq!(describe(ParticleSystem::new().set_life(-1.0).unwrap_err()), "setting emitter.life false");
    assert_eq!(describe(Texture::open("none.png").unwrap_err()), "file none.png false");
}

#[test]
fn a_program_that_was_written_against_the_release_runs() -> Result<()> {
    let folder = Folder::with("emitter = { owner = 'o', rate = 10, life = 9 }\n[[object]]\nname = 'o'");
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone())?;
    let mut player = Player::new(Scene::open(folder.path("s.toml"))?)?;
    player.listen(EventKind::Birth).move_object("o", Pose::at([1.0, 0.0, 0.0]))?;
    player.edit(|scene| scene.systems[0].add_change(0.25, 0.0, |emitter, _| emitter.velocity = [0.0, 2.0, 0.0]))?;
    player.update(0.55)?;
    assert_eq!((player.events().len(), player.active_count()), (6, 6));
    assert_at(player.particles(0).nth(2).unwrap().position, [1.0, 0.0, 0.0], 1e-5);
    assert_at(player.particles(0).nth(3).unwrap().position, [1.0, 0.5, 0.0], 1e-5);

    let view = View::from_camera(&player.scene().camera, 1.0);
    assert_eq!(player.draw(&mut renderer, &view)?.sprites, 6);
    let mut system = ParticleSystem::with_settings(SystemSettings::default())?;
    system.set_release_number(0)?.release(4);
    assert_eq!(renderer.set_mode(Mode::Quad)?.draw(&system, &view)?.quads, 4);
    assert!(light(&host.picture()) > 0.0);
    Ok(())
}
