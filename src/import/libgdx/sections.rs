//! Reads a `.p` file: for each emitter a name, and then lines of `key: value` under `- Section -`.

use crate::import::one_line;
use crate::import::ranges::{Graph, GraphPoint, Scaled, UniformRange, thin};
use crate::limits;
use std::collections::BTreeMap;

/// The most points that are read of one curve. Each is a click in libGDX's editor.
const MOST_POINTS: usize = 256;

/// The title in a line such as `- Life Offset -`.
fn title(line: &str) -> Option<&str> {
    line.trim().strip_prefix("- ")?.strip_suffix(" -").map(str::trim)
}

fn starts_emitter(line: &str) -> bool {
    title(line).is_some_and(|title| title.eq_ignore_ascii_case("delay"))
}

pub(in crate::import) fn is_effect(text: &str) -> bool {
    text.trim_start().lines().filter(|line| !line.trim().is_empty()).take(2).any(starts_emitter)
}

#[derive(Default)]
pub(super) struct Section<'a> {
    title: &'a str,
    /// Without the blank ones.
    pub lines: Vec<&'a str>,
}

pub(super) struct EmitterText<'a> {
    pub name: &'a str,
    /// By their titles in lower case.
    sections: BTreeMap<String, Section<'a>>,
    /// Whether a curve has had more points than gnist's may.
    pub is_thinned: bool,
    /// Whether lines that start no emitter follow its pictures, after a gap.
    has_stray_end: bool,
}

pub(super) fn read(text: &str) -> Result<Vec<EmitterText<'_>>, String> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let mut emitters: Vec<EmitterText<'_>> = Vec::new();
    let mut current = String::new();
    for (index, &line) in lines.iter().enumerate() {
        if starts_emitter(line) {
            let name = index.checked_sub(1).map_or("", |before| lines[before]);
            emitters.push(EmitterText { name, sections: BTreeMap::new(), is_thinned: false, has_stray_end: false });
            if emitters.len() > limits::IMPORTED_PARTS {
                return Err(format!("has more than the limit of {} emitters", limits::IMPORTED_PARTS));
            }
        }
        let Some(emitter) = emitters.last_mut() else { continue };
        let is_next_name = lines.get(index + 1).is_some_and(|next| starts_emitter(next));
        if let Some(title) = title(line).filter(|_| !is_next_name) {
            current = title.to_lowercase();
            emitter.sections.insert(current.clone(), Section { title, lines: Vec::new() });
        } else if !line.is_empty() && !is_next_name {
            let has_pictures = current.starts_with("image path")
                && emitter.sections.get(&current).is_some_and(|it| !it.lines.is_empty());
            emitter.has_stray_end |= has_pictures && lines[index - 1].is_empty();
            emitter.sections.entry(current.clone()).or_default().lines.extend((!emitter.has_stray_end).then_some(line));
        }
    }
    Ok(emitters)
}

impl<'a> EmitterText<'a> {
    pub fn optional(&mut self, title: &str) -> Option<Section<'a>> {
        self.sections.remove(&title.to_lowercase())
    }

    pub fn required(&mut self, title: &str) -> Result<Section<'a>, String> {
        self.optional(title).ok_or_else(|| format!("it has no `- {title} -`, and may be cut short"))
    }

    /// The section, unless it is missing or switched off.
    pub fn active(&mut self, title: &str) -> Option<Section<'a>> {
        self.optional(title).filter(|section| section.get("active").is_none() || section.flag("active"))
    }

    pub fn scaled(&mut self, section: &Section<'_>) -> Result<Scaled, String> {
        let values = section.list("scaling")?;
        let mut graph = section.graph(values.into_iter())?;
        if graph.0.len() > limits::KEYS {
            self.is_thinned = true;
            let kept = thin(graph.0.iter().map(|point| point.at).collect(), &[&graph]);
            graph = Graph(kept.into_iter().map(|at| GraphPoint { at, value: graph.at(at) }).collect());
        }
        Ok(Scaled {
            low: section.range("low")?,
            high: section.range("high")?,
            is_relative: section.flag("relative"),
            graph,
        })
    }

    pub fn required_scaled(&mut self, title: &str) -> Result<Scaled, String> {
        let section = self.required(title)?;
        self.scaled(&section)
    }

    /// A value that is switched off is 0.
    pub fn active_scaled(&mut self, title: &str) -> Result<Scaled, String> {
        self.active(title).map_or(Ok(Scaled::constant(UniformRange::default())), |section| self.scaled(&section))
    }

    /// Whether the file ends before this emitter's pictures, or with the name of another emitter.
    pub fn seems_cut_short(&self) -> bool {
        self.has_stray_end || !self.sections.keys().any(|title| title.starts_with("image path"))
    }

    pub fn unread(&self) -> impl Iterator<Item = &str> {
        self.sections.values().map(|section| section.title)
    }
}

impl Section<'_> {
    pub fn get(&self, key: &str) -> Option<&str> {
        let entries = self.lines.iter().take(8 * MOST_POINTS).filter_map(|line| line.split_once(':'));
        entries.into_iter().find(|(known, _)| known.trim().eq_ignore_ascii_case(key)).map(|(_, value)| value.trim())
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.get(key).is_some_and(|value| value.eq_ignore_ascii_case(word))
    }

    pub fn flag(&self, key: &str) -> bool {
        self.is(key, "true")
    }

    pub fn number(&self, key: &str) -> Result<f64, String> {
        let title = self.title;
        let text = self.get(key).ok_or_else(|| format!("its `- {title} -` has no `{key}`"))?;
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("`{key}` under `- {title} -` is {:?}, which is not a number", one_line(text, 40)))
    }

    /// `lowMin` and `lowMax`, or the same for `high`.
    pub fn range(&self, name: &str) -> Result<UniformRange, String> {
        Ok(UniformRange::between(self.number(&format!("{name}Min"))?, self.number(&format!("{name}Max"))?))
    }

    pub fn list(&self, name: &str) -> Result<Vec<f64>, String> {
        let count = self.number(&format!("{name}Count"))? as usize;
        let most = MOST_POINTS * if name == "colors" { 3 } else { 1 };
        if !(1..=most).contains(&count) {
            return Err(format!("`{name}Count` under `- {} -` is {count}; it must be from 1 to {most}", self.title));
        }
        (0..count).map(|index| self.number(&format!("{name}{index}"))).collect()
    }

    /// The `values` at the times of its timeline. The first is at 0, whatever it says, and none goes back.
    pub fn graph(&self, values: impl Iterator<Item = f64>) -> Result<Graph, String> {
        let mut latest = 0.0;
        let point = |(index, (at, value)): (usize, (f64, f64))| {
            latest = if index == 0 { 0.0 } else { at.clamp(latest, 1.0) };
            GraphPoint { at: latest, value }
        };
        let graph = Graph(self.list("timeline")?.into_iter().zip(values).enumerate().map(point).collect());
        if graph.0.is_empty() { Err(format!("its `- {} -` has too few values", self.title)) } else { Ok(graph) }
    }
}
