//! An effect's own parameters, and the keys that they multiply.

use super::Scene;
use super::addresses::{Address, resolve};
use crate::Color;
use crate::settings::check::{SettingError, Step, require};
use crate::settings::keys::{Table, Value, ValueMut, locate, settings, switched_on};
use crate::settings::units::Unit;

settings! {
    /// A number or a colour that a game sets by its name, and that multiplies several keys.
    pub struct Parameter {
        /// What a game and `--set` call it.
        name: String = String::new(), key("Name", NONE);
        /// Multiplies the numbers among its keys, and the opacity of the colours.
        value: f32 = 1.0, key("Value", FACTOR);
        /// Multiplies the colours among its keys.
        color: Color = Color::WHITE, key("Colour", NONE);
        /// Each as `SYSTEM.TABLE.KEY`: a number, a vector, a curve or a colour that is on.
        keys: Vec<String> = Vec::new(), key("Drives", NONE);
    }
}

/// A key that parameters multiply.
pub(crate) struct DrivenKey {
    pub system: usize,
    pub path: Vec<Step>,
    /// As the scene has it.
    pub written: Value,
    pub parameters: Vec<usize>,
}

/// What a parameter is set to.
#[derive(Clone, Copy)]
pub(crate) struct Factor {
    pub value: f32,
    pub color: Color,
}

impl Parameter {
    pub(crate) fn factor(&self) -> Factor {
        Factor { value: self.value, color: self.color }
    }
}

impl DrivenKey {
    /// Gives the key, which is number `index` of its `holder`, its value under the parameters' factors.
    pub fn drive(&self, holder: &mut dyn Table, index: usize, factor: impl Fn(usize) -> Factor) {
        holder.field_mut(index).mix_in(&self.written, 1.0);
        let whole = self.parameters.iter().map(|&parameter| factor(parameter)).reduce(|first, second| Factor {
            value: first.value * second.value,
            color: first.color.times(second.color),
        });
        let unit = &holder.keys()[index].unit;
        switched_on(holder.get(index)).zip(whole).into_iter().for_each(|(slot, whole)| _ = whole.multiply(slot, unit));
    }
}

impl Factor {
    pub const NONE: Self = Self { value: 1.0, color: Color::WHITE };

    /// Returns whether the `slot` is of a kind that can be multiplied.
    pub fn multiply(self, slot: ValueMut<'_>, unit: &Unit) -> bool {
        let precise = |number: f64| unit.clamp(number * f64::from(self.value));
        let real = |number: &mut f32| *number = precise((*number).into()) as f32;
        let tint = Color { a: self.color.a * self.value, ..self.color };
        let color = |color: &mut Color| *color = color.times(tint).clamped();
        match slot {
            ValueMut::Real(number) => real(number),
            ValueMut::Precise(number) => *number = precise(*number),
            ValueMut::Count(count) => *count = precise((*count).into()).round() as u32,
            ValueMut::Numbers(numbers) => numbers.iter_mut().for_each(real),
            ValueMut::Curve(curve) => curve.keys.iter_mut().for_each(|key| real(&mut key.value)),
            ValueMut::VectorCurve(curve) => curve.keys.iter_mut().flat_map(|key| &mut key.value).for_each(real),
            ValueMut::Color(own) => color(own),
            ValueMut::Palette(colors) => colors.iter_mut().for_each(color),
            ValueMut::Gradient(gradient) => gradient.keys.iter_mut().for_each(|key| color(&mut key.value)),
            _ => return false,
        }
        true
    }
}

impl Scene {
    /// Each once.
    pub(crate) fn driven_keys(&self) -> Result<Vec<DrivenKey>, SettingError> {
        let mut all: Vec<DrivenKey> = Vec::new();
        for (index, Parameter { name, keys, .. }) in self.parameters.iter().enumerate() {
            let here = |fault: SettingError| fault.in_item("parameter", index);
            let is_taken = self.index_of(name).is_some() || self.parameters[..index].iter().any(|it| it.name == *name);
            require(!name.is_empty(), "name", "must not be empty").map_err(here)?;
            let cause = format_args!("is {name:?}, which a key of the scene or an earlier parameter is called too");
            require(!is_taken, "name", cause).map_err(here)?;
            for key in keys {
                let unusable = |cause: String| here(SettingError::new("keys", format!("names {key:?}, which {cause}")));
                let mut found = self.driven_key(key).map_err(unusable)?;
                match all.iter_mut().find(|known| (known.system, &known.path) == (found.system, &found.path)) {
                    Some(known) => known.parameters.push(index),
                    None => {
                        found.parameters.push(index);
                        all.push(found);
                    }
                }
            }
        }
        Ok(all)
    }

    fn driven_key(&self, key: &str) -> Result<DrivenKey, String> {
        let Address::System(system, rest) = self.address(key) else {
            let names: Vec<&str> = self.systems.iter().map(|system| system.name.as_str()).collect();
            let advice = crate::error::suggest(key.split('.').next().unwrap_or(key), &names);
            return Err(format!("does not begin with the name of a system; {advice}"));
        };
        let mut settings = self.systems[system].clone();
        let path = resolve(&mut settings, rest, false)?;
        let (holder, index) = locate(&mut settings, &path).expect("the path was just followed");
        let written = holder.field(index).to_value();
        let unit = &holder.keys()[index].unit;
        let slot = switched_on(holder.get(index)).ok_or("is off")?;
        if !is_tunable(&path) || !Factor::NONE.multiply(slot, unit) {
            return Err("is no number or colour of an emitter, a force, a look or a collider".into());
        }
        Ok(DrivenKey { system, path, written, parameters: Vec::new() })
    }

    /// The keys to offer a parameter: those that are driven or off their defaults, and the commonest.
    #[cfg(feature = "app")]
    pub(crate) fn drivable_keys(&self) -> Vec<String> {
        use crate::settings::check::dotted;
        use crate::settings::keys::KeyValues;
        let mut all = Vec::new();
        for system in &self.systems {
            let is_common =
                |_: &dyn Table, path: &[Step]| matches!(path, [_, Step::Key("color" | "size" | "intensity")]);
            let keys = KeyValues::differences_and(&Default::default(), system, is_common);
            all.extend(keys.paths().map(|path| format!("{}.{}", system.name, dotted(path))));
        }
        all.retain(|key| self.driven_key(key).is_ok());
        for key in self.parameters.iter().flat_map(|parameter| &parameter.keys) {
            all.extend((!all.contains(key)).then(|| key.clone()));
        }
        all
    }

    /// As it is played: with the `driven` keys multiplied.
    pub(crate) fn with_parameters_applied(&self, driven: &[DrivenKey]) -> Self {
        let mut played = self.clone();
        for key in driven {
            let (holder, index) =
                locate(&mut played.systems[key.system], &key.path).expect("it is a key of this scene");
            key.drive(holder, index, |parameter| self.parameters[parameter].factor());
        }
        played
    }
}

/// Whether a number at this `path` of a system can change without the scene's graph changing.
pub(crate) fn is_tunable(path: &[Step]) -> bool {
    path.len() > 1 && path[0] != Step::Key("change")
}
