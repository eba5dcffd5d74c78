//! Refuses settings that the simulation could not run soundly, and says which key is at fault.

use super::keys::{KeyValues, Table, ValueMut, locate, table_at};
use super::units::{self, Unit};
use super::{Aspect, Color, Curve};
use crate::asset::{Mesh, bvh};
use crate::{Error, limits};
use std::fmt;

/// One step of the way from a table down to a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(&'static str),
    Index(usize),
}

/// The keys of `path`, with dots between them.
pub(crate) fn dotted(path: &[Step]) -> String {
    let keys = path.iter().filter_map(|step| if let Step::Key(key) = step { Some(*key) } else { None });
    keys.collect::<Vec<_>>().join(".")
}

/// A setting that is wrong, or gets a warning. The scene reader turns the path into a line and a column.
#[derive(Clone, Debug)]
pub(crate) struct SettingError {
    pub path: Vec<Step>,
    /// The rest of a sentence that starts with the key.
    pub cause: String,
    /// A key of the same table, and a value for it in TOML, that mend it. Without one, leaving the key out does.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "it is for the editor"))]
    pub remedy: Option<(&'static str, &'static str)>,
}

impl SettingError {
    pub fn new(key: &'static str, cause: impl ToString) -> Self {
        Self::here(cause).within(Step::Key(key))
    }

    pub fn here(cause: impl ToString) -> Self {
        Self { path: Vec::new(), cause: cause.to_string(), remedy: None }
    }

    pub fn within(mut self, step: Step) -> Self {
        self.path.insert(0, step);
        self
    }

    pub fn below(mut self, path: &[Step]) -> Self {
        self.path.splice(..0, path.iter().copied());
        self
    }

    pub fn under(self, table: &'static str) -> Self {
        self.within(Step::Key(table))
    }

    pub fn in_item(self, list: &'static str, index: usize) -> Self {
        self.within(Step::Index(index)).under(list)
    }

    /// The path as a dotted key.
    pub fn key(&self) -> String {
        dotted(&self.path)
    }
}

impl From<SettingError> for Error {
    fn from(fault: SettingError) -> Self {
        Self::setting(fault.key(), fault.cause)
    }
}

/// `Ok` if `holds`, and otherwise a fault at `key`.
pub(crate) fn require(holds: bool, key: &'static str, cause: impl fmt::Display) -> Result<(), SettingError> {
    if holds { Ok(()) } else { Err(SettingError::new(key, cause)) }
}

/// Checks that a list holds at most `limit` items.
pub(crate) fn at_most(count: usize, limit: usize, key: &'static str) -> Result<(), SettingError> {
    length(count, limit).map_err(|fault| fault.under(key))
}

/// Checks a `mesh` that particles hit or are born on, and that is stretched by `scale`.
pub(crate) fn surface(mesh: &Mesh, scale: [f32; 3]) -> Result<(), SettingError> {
    let count = mesh.vertices().len() / 3;
    let too_many = format_args!("has {count} triangles; the limit is {}", limits::TRIANGLES);
    require(count <= limits::TRIANGLES, "mesh", too_many)?;
    let has_area = bvh::triangles(mesh.vertices()).any(|corners| bvh::area(&corners) > 0.0);
    require(has_area, "mesh", "has no triangle with an area")?;
    let reach = f64::from(mesh.data.radius * scale.into_iter().fold(0.0, f32::max));
    let most = *units::LENGTH.allowed.end();
    require(reach <= most, "mesh", format_args!("reaches {} units from its origin; the limit is {most}", brief(reach)))
}

/// Checks a function's argument as if it were a key.
pub(crate) fn argument(name: &'static str, value: impl Into<f64>, unit: &Unit) -> Result<(), SettingError> {
    number(value.into(), unit).map_err(|fault| fault.under(name))
}

/// A factor that a game has worked out, brought within its range. It must be finite.
pub(crate) fn clamped(name: &'static str, value: f32, unit: &Unit) -> Result<f32, SettingError> {
    if !value.is_finite() {
        argument(name, value, unit)?;
    }
    Ok(unit.clamp(value.into()) as f32)
}

/// Checks every key of `table` and of the tables in it, and fills in the defaults that follow from other keys.
pub(crate) fn table(table: &mut dyn Table) -> Result<(), SettingError> {
    table.imply_defaults();
    for (index, key) in table.keys().iter().enumerate() {
        slot(table.get(index), &key.unit).map_err(|fault| fault.under(key.name))?;
    }
    table.check_rules()
}

/// Checks a `table` that was sound until these `values` were set in it: their ranges, and the tables that hold them.
pub(crate) fn keys(table: &mut dyn Table, values: &KeyValues) -> Result<(), SettingError> {
    for path in values.paths() {
        let Some((holder, index)) = locate(table, path) else { continue };
        let unit = &holder.keys()[index].unit;
        slot(holder.get(index), unit).map_err(|fault| fault.below(path))?;
    }
    for way in values.paths().flat_map(|path| (0..path.len()).rev().map(|depth| &path[..depth])) {
        table_at(table, way).map_or(Ok(()), |holder| holder.check_rules()).map_err(|fault| fault.below(way))?;
    }
    Ok(())
}

pub(crate) fn slot(value: ValueMut<'_>, unit: &Unit) -> Result<(), SettingError> {
    match value {
        ValueMut::Real(value) => numbers(&[*value], unit),
        ValueMut::Precise(value) => number(*value, unit),
        ValueMut::Count(value) => number(f64::from(*value), unit),
        ValueMut::Numbers(values) => numbers(values, unit),
        ValueMut::Points(points) => length(points.len(), limits::POINTS).and(numbers(points.as_flattened(), unit)),
        ValueMut::Color(value) => color(value),
        ValueMut::Palette(colors) => length(colors.len(), limits::KEYS).and(colors.iter().try_for_each(color)),
        ValueMut::Gradient(gradient) => curve(gradient, color),
        ValueMut::Curve(sizes) => curve(sizes, |size| numbers(&[*size], unit)),
        ValueMut::VectorCurve(vectors) => curve(vectors, |vector| numbers(vector, unit)),
        ValueMut::Aspect(Aspect::Ratio(ratio)) => numbers(&[*ratio], unit),
        ValueMut::Aspect(Aspect::Texture) => Ok(()),
        ValueMut::Optional(optional) => optional.value().map_or(Ok(()), |value| slot(value, unit)),
        ValueMut::Table(inner) => table(inner),
        ValueMut::List(list) => {
            length(list.count(), limits::LIST)?;
            (0..list.count()).try_for_each(|i| table(list.item(i)).map_err(|fault| fault.within(Step::Index(i))))
        }
        ValueMut::Seed(_) | ValueMut::Flag(_) | ValueMut::Text(_) | ValueMut::Names(_) => Ok(()),
        ValueMut::Texture(_) | ValueMut::Mesh(_) | ValueMut::Choice(_) => Ok(()),
    }
}

fn number(value: f64, unit: &Unit) -> Result<(), SettingError> {
    let least = *unit.allowed.start();
    let most = *unit.allowed.end();
    let cause = match value {
        _ if !value.is_finite() => format!("must be a finite number, not {value}"),
        _ if value < 0.0 && least == 0.0 => format!("must not be negative, but is {}", brief(value)),
        _ if value <= 0.0 && least > 0.0 => format!("must be more than 0, but is {}", brief(value)),
        _ if value < least => format!("must be at least {least}, but is {}", brief(value)),
        _ if value > most => format!("must be at most {most}, but is {}", brief(value)),
        _ => return Ok(()),
    };
    Err(SettingError::here(cause))
}

fn brief(value: f64) -> String {
    let is_widened = value.fract() != 0.0 && f64::from(value as f32) == value;
    let value = if is_widened { as_typed(value as f32) } else { value };
    if value == 0.0 || (1e-9..1e12).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

fn numbers(values: &[f32], unit: &Unit) -> Result<(), SettingError> {
    let allowed = *unit.allowed.start() as f32..=*unit.allowed.end() as f32;
    let wrong = values.iter().find(|value| !allowed.contains(value));
    wrong.map_or(Ok(()), |value| number(as_typed(*value), unit))
}

/// The decimal number that `value` was typed as: 0.1, not 0.10000000149.
pub(crate) fn as_typed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::from(value))
}

fn color(color: &Color) -> Result<(), SettingError> {
    let hint = |fault: SettingError| SettingError::here(format!("{} (channels run from 0 to 1)", fault.cause));
    numbers(&<[f32; 4]>::from(*color), &units::FRACTION).map_err(hint)
}

fn length(count: usize, limit: usize) -> Result<(), SettingError> {
    if count <= limit { Ok(()) } else { Err(SettingError::here(format!("has {count} items; the limit is {limit}"))) }
}

fn curve<T>(curve: &Curve<T>, check: impl Fn(&T) -> Result<(), SettingError>) -> Result<(), SettingError> {
    length(curve.keys.len(), limits::KEYS)?;
    if curve.keys.is_empty() {
        return Err(SettingError::here("needs at least one value"));
    }
    if !curve.keys.iter().all(|key| (0.0..=1.0).contains(&key.at)) || !curve.keys.is_sorted_by(|a, b| a.at <= b.at) {
        return Err(SettingError::here("needs keys whose `at` rises within 0..1, as a share of the life"));
    }
    if !curve.keys.iter().all(|key| 0.0 <= key.part[0] && key.part[0] < key.part[1] && key.part[1] <= 1.0) {
        return Err(SettingError::here("needs keys whose `part` rises within 0..1"));
    }
    curve.keys.iter().try_for_each(|key| check(&key.value))
}
