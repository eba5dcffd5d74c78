//! Effects, and what runs them.
//!
//! An [`Effect`] is a checked scene that never changes. An [`Instance`] is the one thing that runs it. A [`World`] holds
//! many instances, and a [`Player`] is one instance with what a world ignores: the camera, the background and flashes.

pub(crate) mod cues;
pub(crate) mod demand;
mod draw;
mod edit;
mod fast_forward;
mod gpu;
mod instance;
mod placing;
mod playback;
mod player;
mod reach;
mod sharing;
mod spawn;
mod tuning;
mod world;

pub use instance::Instance;
pub use playback::State;
pub use player::Player;
pub use spawn::Spawn;
pub use world::{ColliderHandle, Handle, World, WorldEvent};

use crate::draw::needs::TargetNeeds;
use crate::scene::parameters::DrivenKey;
use crate::scene::sub_emitters::SubEmitterGraph;
use crate::settings::check;
use crate::sim::compiled::CompiledSystem;
use crate::{Loader, Material, Object, Result, Scene};
use demand::Saving;
use std::path::Path;
use std::sync::Arc;

/// How many of the systems before it a system looks among, for an outline that it can share.
const SHAPE_TABLE_SEARCH: usize = 16;

/// A checked [`Scene`] with its textures and meshes, for a [`World`] to spawn instances of.
///
/// It never changes, and clones share it. To vary it, edit a copy of its [`scene`](Self::scene) and make a new one.
#[derive(Clone)]
pub struct Effect(pub(crate) Arc<CompiledScene>);

pub(crate) struct CompiledScene {
    pub scene: Scene,
    pub graph: SubEmitterGraph,
    pub systems: Vec<Arc<CompiledSystem>>,
    pub objects: Vec<Arc<Object>>,
    pub object_materials: Vec<Material>,
    /// `systems` has these multiplied by their parameters.
    pub driven: Vec<DrivenKey>,
    pub needs: TargetNeeds,
    /// For each system.
    pub savings: Vec<Saving>,
}

impl Effect {
    /// An effect of a scene that was read or built.
    ///
    /// # Errors
    /// If a setting is out of range, or names a system or an object that the scene lacks.
    pub fn new(scene: Scene) -> Result<Self> {
        Self::compile(scene, &[])
    }

    /// Reads a scene file, and the textures and meshes that it names.
    ///
    /// # Errors
    /// As [`Scene::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Scene::open(path)?)
    }

    /// Reads the scene called `name`, and the textures and meshes that it names, through `loader`. It opens no file.
    ///
    /// ```
    /// let pack = |name: &str| match name {
    ///     "fx/hit.toml" => Ok(b"format = 2\n[[system]]\nemitter.release = 40".to_vec()),
    ///     _ => Err(std::io::ErrorKind::NotFound.into()),
    /// };
    /// let hit = gnist::Effect::load("fx/hit.toml", &pack)?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Scene::load`].
    pub fn load(name: &str, loader: &impl Loader) -> Result<Self> {
        Self::new(Scene::load(name, loader)?)
    }

    /// Reads a scene file's bytes, as `include_bytes!` gives them. It can name only built-in textures and meshes.
    ///
    /// # Errors
    /// With the line and column of the first mistake, or of a file that it names.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const NAME: &str = "effect";
        Self::load(NAME, &|name: &str| match name {
            NAME => Ok(bytes.to_vec()),
            _ => Err(std::io::Error::other("an effect that names files needs a loader, through `Effect::load`")),
        })
    }

    /// One of the scenes that come with gnist.
    ///
    /// # Errors
    /// As [`Scene::builtin`].
    pub fn builtin(name: &str) -> Result<Self> {
        Self::new(Scene::builtin(name)?)
    }

    /// Its settings.
    pub fn scene(&self) -> &Scene {
        &self.0.scene
    }

    /// It shares what it can with the `earlier` systems of the scene that it replaces.
    pub(crate) fn compile(mut scene: Scene, earlier: &[Arc<CompiledSystem>]) -> Result<Self> {
        check::table(&mut scene)?;
        let driven = scene.driven_keys()?;
        let mut multiplied = (!driven.is_empty()).then(|| scene.with_parameters_applied(&driven));
        multiplied.iter_mut().try_for_each(|scene| check::table(scene))?;
        let played = multiplied.as_ref().unwrap_or(&scene);

        let graph = SubEmitterGraph::of(played)?;
        let mut systems: Vec<Arc<CompiledSystem>> = Vec::with_capacity(played.systems.len());
        for (index, settings) in played.systems.iter().enumerate() {
            let known = earlier.get(index).into_iter().chain(systems.iter().rev().take(SHAPE_TABLE_SEARCH));
            let known = known.map(|system| &system.shape_table);
            let system = CompiledSystem::new(settings.clone(), graph.capacities[index], &scene.light, known);
            systems.push(Arc::new(CompiledSystem { is_local: graph.is_local[index], ..system }));
        }
        let objects = scene.objects.iter().cloned().map(Arc::new).collect();
        let object_materials = scene.objects.iter().map(|object| Material::of_object(object, &scene.light)).collect();
        let needs = TargetNeeds::of_scene(played);
        let savings = Saving::of(&played.systems, &graph);
        Ok(Self(Arc::new(CompiledScene { scene, graph, systems, objects, object_materials, driven, needs, savings })))
    }
}

/// Two effects are equal if one is a clone of the other.
impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Effect {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Effect").field(&self.scene().title).finish()
    }
}
