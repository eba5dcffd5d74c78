//! A system's checked settings, and what follows from them. All instances share it, until one sets a key of its own.

use super::spawn::shape_table::ShapeTable;
use super::time::{Nanos, nanos};
use crate::settings::check::Step;
use crate::settings::{ColliderKind, Emitter, Space, SystemSettings};
use crate::{Light, Material, limits};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct CompiledSystem {
    pub settings: SystemSettings,
    /// The timed changes, in order of time.
    pub timeline: Vec<TimedChange>,
    /// For the emitter's first shape.
    pub shape_table: ShapeTable,
    /// In seconds, under any of the changes.
    pub longest_life: f64,
    /// How many are alive at most, as its settings predict.
    pub predicted: f64,
    /// The most that may be alive.
    pub capacity: usize,
    /// The time after which its own emitter releases nothing; infinite if it goes on for ever.
    pub last_release: f64,
    pub material: Arc<Material>,
    /// Their product is the most that one particle can change a pixel by.
    pub look_peak: f32,
    pub emitter_peak: f32,
    /// Whether its particles have [`OptionalAttributes`](crate::sim::pool::optional_attributes::OptionalAttributes).
    pub has_optional_attributes: bool,
    /// Whether it is simulated in local space. One that rides on its parents is, if they all are.
    pub is_local: bool,
}

/// When one of the settings' changes acts.
#[derive(Clone)]
pub(crate) struct TimedChange {
    pub index: usize,
    pub start: Nanos,
    pub end: Nanos,
}

impl CompiledSystem {
    /// One that is no part of a scene.
    pub fn alone(settings: SystemSettings, known: Option<&ShapeTable>) -> Self {
        let capacity = settings.capacity_for(settings.predicted());
        Self::new(settings, capacity, &Light::default(), known.into_iter())
    }

    /// `settings` must have been checked. One of the `known` outlines is shared, if it is the one that is needed.
    pub fn new<'a>(
        settings: SystemSettings,
        capacity: f64,
        light: &Light,
        mut known: impl Iterator<Item = &'a ShapeTable>,
    ) -> Self {
        let shape = &settings.emitter.shape;
        let mut shape_table = ShapeTable::default();
        if !shape_table.suits(shape) {
            shape_table = known.find(|shape_table| shape_table.suits(shape)).cloned().unwrap_or_default();
            shape_table.follow(shape);
        }
        // Now, so that the first step does not stall.
        for collider in settings.colliders.iter().filter(|collider| collider.kind == ColliderKind::Mesh) {
            collider.mesh.data.index();
        }
        let timed = |index: usize| {
            let change = &settings.changes[index];
            TimedChange { index, start: nanos(change.at), end: nanos(change.at + change.ramp) }
        };
        let timeline = settings.change_order().into_iter().map(timed).collect();
        let longest_life = settings.most(Emitter::longest_life);
        Self {
            timeline,
            shape_table,
            longest_life,
            predicted: settings.predicted(),
            capacity: capacity.min(limits::PARTICLES.into()) as usize,
            last_release: settings.last_release(),
            material: Arc::new(Material::of(&settings.look, light)),
            look_peak: settings.look.peak(),
            emitter_peak: settings.emitter_peak(),
            has_optional_attributes: settings.needs_optional_attributes(),
            is_local: settings.space == Space::Local,
            settings,
        }
    }

    /// Works out again what follows from the key at `path`, which has a new value of the same kind.
    pub fn follow(&mut self, path: &[Step], light: &Light) {
        let settings = &self.settings;
        self.emitter_peak = settings.emitter_peak();
        self.has_optional_attributes = settings.needs_optional_attributes();
        match path {
            [Step::Key("emitter"), ..] => {
                self.shape_table.follow(&settings.emitter.shape);
                self.longest_life = settings.most(Emitter::longest_life);
                self.predicted = settings.predicted();
                self.last_release = settings.last_release();
                if 1.25 * self.predicted > self.capacity as f64 {
                    self.capacity = settings.capacity_for(self.predicted).min(limits::PARTICLES.into()) as usize;
                }
            }
            // These two go with each particle.
            [Step::Key("look"), Step::Key("color" | "size")] => self.look_peak = settings.look.peak(),
            [Step::Key("look"), ..] => {
                self.look_peak = settings.look.peak();
                self.material = Arc::new(Material::of(&settings.look, light));
            }
            _ => {}
        }
    }
}
