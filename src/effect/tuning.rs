//! Sets one key of a living instance. A number or a colour is written in place, in the instance's own copy of that one
//! system's settings. Anything else is an [edit](super::edit).

use super::Instance;
use crate::scene::addresses::{Address, resolve};
use crate::scene::assets::Assets;
use crate::scene::parameters::{Factor, is_tunable};
use crate::settings::check::{self, SettingError, Step};
use crate::settings::keys::{KeyValues, Table, ValueMut, locate, switched_on, table_at};
use crate::{Error, Parameter, ParticleSystem, Result, Scene, SystemSettings, Value};
use std::sync::{Arc, OnceLock};

/// What an instance has been set to, apart from its systems' settings.
#[derive(Clone, Default)]
pub(super) struct Tuning {
    pub is_on: bool,
    /// For each parameter. Empty until one is set.
    factors: Vec<Factor>,
    /// The scene with all that has been set, once somebody asks for it.
    scene: OnceLock<Box<Scene>>,
}

impl Tuning {
    pub fn clear(&mut self) {
        self.is_on = false;
        self.factors.clear();
        self.scene.take();
    }

    fn note_change(&mut self) {
        self.is_on = true;
        self.scene.take();
    }
}

impl Instance {
    /// Sets any key while it runs, or one of its effect's [parameters](crate::Parameter). Other instances are left
    /// alone. Keys of the emitter apply to later births, and the others to the living too.
    ///
    /// ```
    /// use gnist::{Blend, Color, Effect, Instance, Value};
    ///
    /// let mut fire = Instance::new(&Effect::builtin("fire-small")?);
    /// fire.set("embers.look.color", Color::rgb(0.3, 0.6, 1.0))?.set("embers.emitter.rate", 80)?;
    /// fire.set("flames.forces.vortex.0.pull", 2.5)?.set("flames.look.blend", Blend::Alpha)?;
    /// fire.set("flames.look.size", Value::toml("[0.5, 0.1]"))?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// A key is named `SYSTEM.TABLE.KEY` or `OBJECT.KEY`, and one of the scene's own as in `bloom.strength`.
    ///
    /// A parameter is cheap to set in each frame. So is a number, a vector, a colour, a curve or a flag in a system's
    /// tables, if it is on and no parameter drives it. Any other key costs as much as an [`edit`](Self::edit).
    ///
    /// # Errors
    /// If there is no such key, or it cannot have this value. Nothing is changed then.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<&mut Self> {
        let value = value.into();
        let is_done = match self.effect.scene.address(key) {
            Address::Parameter(index) => return self.set_parameter(index, &value),
            Address::System(index, rest) => self.tune(index, rest, &value),
            Address::Object(..) | Address::Scene => false,
        };
        if !is_done {
            let mut scene = self.scene().clone();
            scene.assign(key, &value, &mut Assets::default())?;
            self.set_scene(scene)?;
        }
        Ok(self)
    }

    /// Returns false if it takes more than that, or is a mistake.
    fn tune(&mut self, index: usize, key: &str, value: &Value) -> bool {
        let system = &mut self.systems[index];
        self.tuning.note_change();
        let Ok(path) = resolve(&mut Arc::make_mut(&mut system.state.compiled).settings, key, false) else {
            return false;
        };
        let is_driven = self.effect.driven.iter().any(|driven| driven.system == index && driven.path == path);
        let write = |holder: &mut dyn Table, index: usize| {
            let key = &holder.keys()[index];
            let is_permitted = holder.permits(index);
            let slot = switched_on(holder.get(index)).filter(|slot| is_permitted && is_plain(slot));
            let written = slot.is_some_and(|slot| value.write(slot, key, &mut Assets::default()).is_ok());
            holder.given_mut().set(index, true);
            written
        };
        // The first wind brings its drag, and the instance decides who sees the level.
        let is_first_wind = path.last() == Some(&Step::Key("wind")) && system.settings().forces.drag == 0.0;
        let reaches_further = is_first_wind || path.last() == Some(&Step::Key("collides"));
        is_tunable(&path) && !is_driven && !reaches_further && system.tune(&path, &self.effect.scene, write).is_ok()
    }

    fn set_parameter(&mut self, index: usize, value: &Value) -> Result<&mut Self> {
        let mut parameter = Parameter::default();
        let before = self.factor(index);
        (parameter.value, parameter.color) = (before.value, before.color);
        let key = parameter.index_of(value.parameter_key()).expect("a parameter has this key");
        let declared = &parameter.keys()[key];
        let refused = |cause: String| Error::setting(&self.effect.scene.parameters[index].name, cause);
        value.write(parameter.get(key), declared, &mut Assets::default()).map_err(refused)?;
        check::slot(parameter.get(key), &declared.unit).map_err(|fault| refused(fault.cause))?;
        if let Err(fault) = self.drive_keys(index, parameter.factor()) {
            self.drive_keys(index, before)?;
            return Err(fault.into());
        }
        Ok(self)
    }

    fn factor(&self, parameter: usize) -> Factor {
        self.tuning.factors.get(parameter).copied().unwrap_or_else(|| self.effect.scene.parameters[parameter].factor())
    }

    fn drive_keys(&mut self, parameter: usize, factor: Factor) -> Result<(), SettingError> {
        let Self { effect, systems, tuning, .. } = self;
        tuning.note_change();
        if tuning.factors.is_empty() {
            tuning.factors.extend(effect.scene.parameters.iter().map(Parameter::factor));
        }
        tuning.factors[parameter] = factor;
        effect.driven.iter().filter(|key| key.parameters.contains(&parameter)).try_for_each(|key| {
            systems[key.system].tune(&key.path, &effect.scene, |holder, index| {
                key.drive(holder, index, |parameter| tuning.factors[parameter]);
                true
            })
        })
    }

    /// The scene that it runs, with all that has been [set](Self::set) or [edited](Self::edit).
    pub fn scene(&self) -> &Scene {
        if self.tuning.is_on { self.tuning.scene.get_or_init(|| self.tuned_scene().into()) } else { &self.effect.scene }
    }

    fn tuned_scene(&self) -> Scene {
        let mut scene = self.effect.scene.clone();
        scene.systems = self.systems.iter().map(|system| system.settings().clone()).collect();
        for key in &self.effect.driven {
            let located = locate(&mut scene.systems[key.system], &key.path);
            located.into_iter().for_each(|(holder, index)| holder.field_mut(index).mix_in(&key.written, 1.0));
        }
        for (parameter, factor) in scene.parameters.iter_mut().zip(&self.tuning.factors) {
            (parameter.value, parameter.color) = (factor.value, factor.color);
        }
        scene
    }

    /// Takes back all that has been set in place.
    pub(super) fn untune(&mut self) {
        if self.tuning.is_on {
            for (system, shared) in self.systems.iter_mut().zip(&self.effect.systems) {
                system.state.replace(shared.clone());
            }
            self.tuning.clear();
        }
    }
}

/// Whether no other key's meaning depends on a value of this kind.
fn is_plain(slot: &ValueMut<'_>) -> bool {
    use ValueMut::*;
    matches!(slot, Real(_) | Precise(_) | Count(_) | Flag(_) | Numbers(_) | Color(_))
        || matches!(slot, Palette(_) | Gradient(_) | Curve(_) | VectorCurve(_))
}

impl ParticleSystem {
    /// Has `write` change the key at `path`, which it is given by its table and its index. If that fails, or leaves the
    /// settings unsound, the key gets its value back.
    fn tune(
        &mut self,
        path: &[Step],
        scene: &Scene,
        write: impl FnOnce(&mut dyn Table, usize) -> bool,
    ) -> Result<(), SettingError> {
        let compiled = Arc::make_mut(&mut self.state.compiled);
        let settings = &mut compiled.settings;
        let (holder, index) = locate(settings, path).expect("the path was resolved in these settings");
        let (before, given) = (holder.field(index).to_value(), holder.given());
        let key = &holder.keys()[index];
        let checked = check::require(write(holder, index), key.name, "cannot be set in place")
            .and_then(|()| check::slot(holder.get(index), &key.unit).map_err(|fault| fault.below(path)))
            .and_then(|()| holder.check())
            .and_then(|()| check_outer_tables(settings, path));
        if checked.is_err() {
            let (holder, index) = locate(settings, path).expect("it was found before");
            holder.field_mut(index).mix_in(&before, 1.0);
            *holder.given_mut() = given;
            return checked;
        }
        compiled.follow(path, &scene.light);
        match path[0] {
            Step::Key("emitter" | "forces") => {
                self.state.follow_settings(|settings| KeyValues::only(&mut settings.animated(), path))
            }
            Step::Key("look") => {}
            _ => self.state.environment.invalidate(),
        }
        Ok(())
    }
}

/// Those around the one that holds the key at `path`. A system's own rules concern numbers only in timed changes.
fn check_outer_tables(settings: &mut SystemSettings, path: &[Step]) -> Result<(), SettingError> {
    let outermost = usize::from(settings.changes.is_empty());
    (outermost..path.len() - 1).try_for_each(|depth| table_at(settings, &path[..depth]).map_or(Ok(()), |it| it.check()))
}
