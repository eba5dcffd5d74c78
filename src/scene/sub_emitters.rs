//! The sub-emitter graph: which systems are born of which, which objects own them, and how many may be alive.

use super::Scene;
use crate::error::suggest;
use crate::limits;
use crate::settings::check::{SettingError, require};
use crate::settings::{Emitter, Space, SystemSettings, Trigger};
use std::collections::HashMap;
use std::sync::Arc;

/// How a scene's systems and objects refer to each other, with names resolved to indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct SubEmitterGraph {
    /// For each system.
    pub parents: Vec<Vec<usize>>,
    /// For each system, before any of the `owner_changes`.
    pub owners: Vec<Option<usize>>,
    /// For each system, whether it is in local space: by its own `space`, or as a rider on parents that all are.
    pub is_local: Vec<bool>,
    /// In order of time.
    pub owner_changes: Vec<OwnerChange>,
    /// For each system, the objects that its `object` keys name: each as it is spelt there, and by its index.
    pub followed: Vec<Vec<(Arc<str>, usize)>>,
    /// For each system, the most that may be alive.
    pub capacities: Vec<f64>,
    /// For each system, about how many are alive at a time.
    pub alive: Vec<f64>,
    pub groups: Vec<SystemGroup>,
    pub has_children: bool,
    /// Every system, after its parents.
    pub order: Vec<usize>,
    /// For each system, how many generations lie above it.
    pub generations: Vec<usize>,
    /// The longest time, in seconds, from a birth to the death of its last descendant.
    pub memory: f64,
}

/// A timed change that hands an emitter to another object, or to none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnerChange {
    pub at: f64,
    pub system: usize,
    pub owner: Option<usize>,
}

/// Systems that are related as parents and children. No other system depends on them.
#[derive(Clone, Debug, Default)]
pub(crate) struct SystemGroup {
    /// Each after its parents.
    pub systems: Vec<usize>,
    /// As [`SubEmitterGraph::memory`], for these alone.
    pub memory: f64,
    /// About how many are alive at a time.
    pub alive: f64,
    /// Whether its births over any time can be counted without simulating them.
    pub is_countable: bool,
    /// Whether a pool may be full, so that who is born depends on all who came before.
    pub may_fill: bool,
}

struct Names<'a> {
    list: &'static str,
    all: Vec<&'a str>,
    index: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn new(list: &'static str, all: Vec<&'a str>) -> Result<Self, SettingError> {
        let mut index = HashMap::new();
        for (at, &name) in all.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            require(
                index.insert(name, at).is_none(),
                "name",
                format_args!("is {name:?}, which an earlier {list} is called too"),
            )
            .map_err(|fault| fault.in_item(list, at))?;
        }
        Ok(Self { list, all, index })
    }

    /// In another letter case too, if only one name fits.
    fn find(&self, name: &str, key: &'static str) -> Result<usize, SettingError> {
        let loosely = || {
            let mut alike = (0..self.all.len()).filter(|&at| self.all[at].to_lowercase() == name.to_lowercase());
            alike.next().filter(|_| alike.next().is_none())
        };
        self.index.get(name).copied().or_else(loosely).ok_or_else(|| {
            SettingError::new(key, format!("names {name:?}, which is no {}; {}", self.list, suggest(name, &self.all)))
        })
    }
}

/// The `objects` that a system's `object` keys name, each once.
fn followed_by(system: &SystemSettings, objects: &Names<'_>) -> Result<Vec<(Arc<str>, usize)>, SettingError> {
    let mut followed = Vec::new();
    for (path, name) in system.object_keys() {
        let index = objects.find(&name, "object").map_err(|fault| SettingError { path, ..fault })?;
        followed.push((name.into(), index));
    }
    followed.sort_unstable();
    followed.dedup();
    Ok(followed)
}

impl SubEmitterGraph {
    pub fn of(scene: &Scene) -> Result<Self, SettingError> {
        let systems = Names::new("system", scene.systems.iter().map(|system| system.name.as_str()).collect())?;
        let objects = Names::new("object", scene.objects.iter().map(|object| object.name.as_str()).collect())?;
        let followed = scene.camera.follow.as_ref().map(|name| objects.find(name, "follow"));
        followed.transpose().map_err(|fault| fault.under("camera"))?;
        let mut graph = Self::default();
        for (index, SystemSettings { emitter, .. }) in scene.systems.iter().enumerate() {
            let here = |fault: SettingError| fault.under("emitter").in_item("system", index);
            let mut parents: Vec<usize> =
                emitter.from.iter().map(|name| systems.find(name, "from")).collect::<Result<_, _>>().map_err(here)?;
            parents.sort_unstable();
            parents.dedup();
            graph.parents.push(parents);
            graph
                .owners
                .push(emitter.owner.as_ref().map(|name| objects.find(name, "owner")).transpose().map_err(here)?);
        }
        for (system, settings) in scene.systems.iter().enumerate() {
            graph.followed.push(followed_by(settings, &objects).map_err(|fault| fault.in_item("system", system))?);
            for (index, change) in settings.changes.iter().enumerate() {
                let Some(name) = change.owner() else { continue };
                let here =
                    |fault: SettingError| fault.under("emitter").in_item("change", index).in_item("system", system);
                let owner = name.as_ref().map(|name| objects.find(name, "owner")).transpose().map_err(here)?;
                graph.owner_changes.push(OwnerChange { at: change.at, system, owner });
            }
        }
        graph.owner_changes.sort_by(|a, b| a.at.total_cmp(&b.at));
        graph.has_children = graph.parents.iter().any(|parents| !parents.is_empty());
        graph.sort(scene)?;
        graph.inherit_owners(scene);
        graph.weigh(scene)?;
        Ok(graph)
    }

    /// A child in local space that names no owner rides on the one that its ancestors start with.
    fn inherit_owners(&mut self, scene: &Scene) {
        let mut inherited = self.owners.clone();
        self.is_local = vec![false; self.owners.len()];
        for &index in &self.order {
            inherited[index] =
                inherited[index].or_else(|| self.parents[index].iter().find_map(|&parent| inherited[parent]));
            self.is_local[index] = match scene.systems[index].space {
                Space::World => false,
                Space::Local => true,
                Space::Parent => self.parents[index].iter().all(|&parent| self.is_local[parent]),
            };
            if self.is_local[index] {
                self.owners[index] = inherited[index];
            }
        }
    }

    /// For each system, the number of its group. The numbers have no gaps.
    fn find_groups(&self) -> Vec<usize> {
        let mut leaders: Vec<usize> = (0..self.parents.len()).collect();
        let leader = |leaders: &[usize], system: usize| {
            std::iter::successors(Some(system), |&at| Some(leaders[at]).filter(|&next| next != at))
                .last()
                .unwrap_or(system)
        };
        for (child, parents) in self.parents.iter().enumerate() {
            for &parent in parents {
                let [first, second] = [child, parent].map(|system| leader(&leaders, system));
                leaders[first.max(second)] = first.min(second);
            }
        }
        let mut numbers = HashMap::new();
        let mut number = |system: usize| {
            let next = numbers.len();
            *numbers.entry(leader(&leaders, system)).or_insert(next)
        };
        (0..self.parents.len()).map(&mut number).collect()
    }

    fn sort(&mut self, scene: &Scene) -> Result<(), SettingError> {
        let count = self.parents.len();
        let mut is_placed = vec![false; count];
        self.generations = vec![0; count];
        while self.order.len() < count {
            let placed = self.order.len();
            for index in 0..count {
                if !is_placed[index] && self.parents[index].iter().all(|&parent| is_placed[parent]) {
                    is_placed[index] = true;
                    self.order.push(index);
                    self.generations[index] =
                        self.parents[index].iter().map(|&parent| self.generations[parent] + 1).max().unwrap_or(0);
                }
            }
            if self.order.len() == placed {
                // Whoever is left descends from a circle. Going from parent to parent for long enough ends in it.
                let waiting = |mut among: &mut dyn Iterator<Item = usize>| {
                    (&mut among).find(|&index| !is_placed[index]).unwrap_or(0)
                };
                let up = |index: usize| waiting(&mut self.parents[index].iter().copied());
                let start = (0..count).fold(waiting(&mut (0..count)), |index, _| up(index));
                let circle = std::iter::successors(Some(start), |&index| Some(up(index)).filter(|&next| next != start));
                let names: Vec<_> =
                    circle.chain([start]).map(|index| format!("{:?}", scene.systems[index].name)).collect();
                let cause = format!(
                    "makes a system its own ancestor, so its children would never end: {}",
                    names.join(" from ")
                );
                return Err(SettingError::new("from", cause).under("emitter").in_item("system", start));
            }
        }
        Ok(())
    }

    /// Follows the generations, for how long they last and how many they may come to.
    fn weigh(&mut self, scene: &Scene) -> Result<(), SettingError> {
        #[derive(Clone, Copy, Default)]
        struct Load {
            alive: f64,
            /// The longest.
            life: f64,
            /// From a birth among its ancestors to the death of one of its own.
            span: f64,
            may_fill: bool,
            /// Births a second, over time.
            flow: f64,
        }
        let mut loads = vec![Load::default(); self.order.len()];
        let mut total = 0.0;
        self.capacities = vec![0.0; self.order.len()];
        let group_of = self.find_groups();
        self.groups = vec![
            SystemGroup { is_countable: true, ..SystemGroup::default() };
            group_of.iter().max().map_or(0, |last| last + 1)
        ];
        for &index in &self.order {
            let system = &scene.systems[index];
            let own_life = system.most(Emitter::longest_life);
            let parents = self.parents[index].iter().map(|&parent| loads[parent]);
            let parents_life = parents.clone().map(|parent| parent.life).fold(0.0, f64::max);
            let life = if system.rides() { own_life.min(parents_life) } else { own_life };
            let own_flow =
                system.most(|emitter| emitter.period().map_or(0.0, |period| f64::from(emitter.release) / period));
            let release = system.most(|emitter| f64::from(emitter.release));
            let (alive, flow) = match (system.emitter.has_parents(), system.emitter.on) {
                (false, _) => (system.predicted(), own_flow),
                (true, Trigger::Trail) => {
                    let living: f64 = parents.clone().map(|parent| parent.alive).sum();
                    (living * system.predicted_within(life), living * own_flow)
                }
                (true, _) => {
                    let flow = release * parents.clone().map(|parent| parent.flow).sum::<f64>();
                    ((release * parents.clone().map(|parent| parent.alive).sum::<f64>()).max(flow * life), flow)
                }
            };
            let here = |fault: SettingError| fault.in_item("system", index);
            let cause = format_args!("multiplies to {flow:.0} births a second; the limit is {}", limits::BIRTH_RATE);
            require(flow <= limits::BIRTH_RATE * 1.000_001, "emitter", cause).map_err(here)?;
            self.capacities[index] = system.capacity_for(alive);
            let may_fill = alive > self.capacities[index];
            let alive = alive.min(self.capacities[index]);
            total += alive;
            let cause =
                format_args!("lets the scene have {total:.0} particles alive; the limit is {}", limits::PARTICLES);
            require(total <= f64::from(limits::PARTICLES), "capacity", cause).map_err(here)?;
            // One child's batch for each parent, whenever that is born or dies.
            let emitter = &system.emitter;
            let is_one_for_each = matches!(emitter.on, Trigger::Birth | Trigger::Death)
                && (emitter.start == 0.0 && emitter.duration.is_none() && system.changes.is_empty())
                && system.repeat.is_none()
                && parents.clone().all(|parent| !parent.may_fill);
            let is_timed = system.emitters().all(|emitter| emitter.per_distance.is_none() && emitter.keep_alive == 0)
                && system.repeat.is_none();
            let span = life + parents.map(|parent| parent.span).fold(0.0, f64::max);
            let flow = flow.min(alive / f64::from(emitter.life).max(1e-3));
            loads[index] = Load { alive, life, span, may_fill, flow };

            let group = &mut self.groups[group_of[index]];
            group.systems.push(index);
            group.alive += alive;
            group.may_fill |= may_fill;
            group.is_countable &= if emitter.has_parents() { is_one_for_each } else { is_timed };
            group.memory =
                group.memory.max(span + system.flash.as_ref().map_or(0.0, |flash| f64::from(flash.duration)));
            self.memory = self.memory.max(group.memory);
        }
        self.alive = loads.iter().map(|load| load.alive).collect();
        Ok(())
    }
}
