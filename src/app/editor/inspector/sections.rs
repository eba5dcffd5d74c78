//! Shows a layer's keys in the sections that artists know, whichever of the file's tables they are in.

use super::form::{Form, is_common};
use crate::SystemSettings;
use crate::app::editor::document::paths::{under, value_at};
use crate::app::editor::document::rewrite::KeyEdit;
use crate::scene::literal;
use crate::settings::check::Step;
use crate::settings::keys::{Key, Section, Table, table_at};
use egui::collapsing_header::CollapsingState;
use egui::{CollapsingHeader, Frame, Id, Label, Sense, Ui};

/// A key within the layer, and its value in TOML.
type Starter = (&'static [&'static str], &'static str);

/// Each with its title, and with what switching it on does. One without that has no switch.
const SECTIONS: [(Section, &str, Option<Starter>); 9] = [
    (Section::Emission, "Emission", None),
    (Section::Shape, "Shape", Some((&["emitter", "shape", "kind"], r#""sphere""#))),
    (Section::Motion, "Motion", Some((&["emitter", "speed"], "2.0"))),
    (Section::Color, "Colour", Some((&["look", "color"], r##"["#ffffff", "#ffffff00"]"##))),
    (Section::Size, "Size", Some((&["look", "size"], "[0.1, 0.3]"))),
    (Section::Rotation, "Rotation", Some((&["look", "rotation_noise"], "180.0"))),
    (Section::Material, "Material", Some((&["look", "blend"], r#""alpha""#))),
    (Section::Collision, "Collision", Some((&["collider"], "[{}]"))),
    (Section::Events, "Changes and events", None),
];

/// One of a layer's keys.
struct Member {
    section: Section,
    /// From the layer to its table.
    table: Vec<Step>,
    index: usize,
    key: &'static Key,
    /// Whether it is shown without "more".
    is_first: bool,
    is_default: bool,
}

/// The keys of `table`, with those of the tables that have no place of their own in a section.
fn members(table: &mut dyn Table, way: &[Step], outer: Section, all: &mut Vec<Member>) {
    for (index, key) in table.keys().iter().enumerate() {
        let section = key.section.unwrap_or(outer);
        let is_flat = ["emitter", "forces", "look", "shape"].contains(&key.name);
        match table_at(table, &[Step::Key(key.name)]).filter(|_| is_flat) {
            Some(inner) => members(inner, &under(way, &[key.name]), section, all),
            None => {
                let is_first = is_common(key) || way.last() == Some(&Step::Key("shape"));
                all.push(Member {
                    section,
                    table: way.into(),
                    index,
                    key,
                    is_first,
                    is_default: table.is_default(key.name),
                });
            }
        }
    }
}

impl Form<'_> {
    /// The form's path leads to the `system`.
    pub fn layer(&mut self, ui: &mut Ui, system: &mut SystemSettings) {
        let mut all = Vec::new();
        members(system, &[], Section::Emission, &mut all);
        // A shape's own keys come before its place.
        all.sort_by_key(|it| (it.table.len() < 2).then_some(it.key.prominence));
        let of = |section: Section| all.iter().filter(move |it| it.section == section);
        let head = self.shown(system, of(Section::Head), false);
        self.members(ui, system, &head);
        self.problems(ui);
        for (section, title, starter) in SECTIONS {
            let own: Vec<&Member> = of(section).collect();
            let shown = self.shown(system, own.iter().copied(), self.search.is_for(title));
            if shown.is_empty() {
                continue;
            }
            let is_on = own.iter().any(|it| !it.is_default);
            let id = Id::unique((title, self.search.is_empty(), is_on));
            let is_essential = matches!(section, Section::Emission | Section::Motion | Section::Color | Section::Size);
            let is_open = is_on || is_essential || !self.search.is_empty();
            let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, is_open);
            Frame::new().fill(ui.visuals().widgets.inactive.bg_fill).corner_radius(3.0).inner_margin(2.0).show(
                ui,
                |ui| {
                    ui.set_width(ui.available_width());
                    // An empty switch would have the bar's own colour.
                    ui.visuals_mut().widgets.inactive.bg_fill = ui.visuals().extreme_bg_color;
                    ui.horizontal(|ui| {
                        state.show_toggle_button(ui, egui::collapsing_header::paint_default_icon);
                        if let Some(starter) = starter
                            && ui.checkbox(&mut { is_on }, "").accessible_name(format!("{title} switch")).clicked()
                        {
                            self.switch(ui, system, &own, starter);
                        }
                        let paths: Vec<_> = own.iter().map(|it| self.path_of(it)).collect();
                        let label = Label::new(self.flagged(ui, title.into(), &paths).strong().size(14.0));
                        if ui.add(label.selectable(false).sense(Sense::CLICK)).clicked() {
                            state.toggle(ui);
                        }
                    });
                },
            );
            state.show_body_unindented(ui, |ui| self.section_body(ui, system, title, shown));
        }
    }

    fn path_of(&self, member: &Member) -> Vec<Step> {
        under(&[&self.path[..], &member.table].concat(), &[member.key.name])
    }

    fn shown<'m>(
        &self,
        system: &mut SystemSettings,
        all: impl Iterator<Item = &'m Member>,
        is_found: bool,
    ) -> Vec<&'m Member> {
        let shows = |member: &&Member| {
            let path = [&self.path[..], &member.table].concat();
            table_at(system, &member.table).is_some_and(|table| self.shows(table, &path, member.index, is_found))
        };
        all.filter(shows).collect()
    }

    fn section_body(&mut self, ui: &mut Ui, system: &mut SystemSettings, title: &str, shown: Vec<&Member>) {
        let (first, more): (Vec<&Member>, Vec<&Member>) =
            shown.into_iter().partition(|it| it.is_first || !it.is_default || !self.search.is_empty());
        self.members(ui, system, &first);
        if !more.is_empty() {
            let header = CollapsingHeader::new("more").id_salt((title, "more"));
            let body = header.show_unindented(ui, |ui| self.members(ui, system, &more));
            body.header_response.accessible_name(format!("more of {title}"));
        }
    }

    fn members(&mut self, ui: &mut Ui, system: &mut SystemSettings, members: &[&Member]) {
        let depth = self.path.len();
        for member in members {
            self.path.extend(&member.table);
            table_at(system, &member.table).into_iter().for_each(|table| self.entry(ui, table, member.index));
            self.path.truncate(depth);
        }
    }

    /// Off gives all of a section's keys their defaults. On brings back what they were, or else the `starter`.
    fn switch(&mut self, ui: &Ui, system: &mut SystemSettings, members: &[&Member], (keys, value): Starter) {
        let memory = Id::unique((&self.document.origin, system.seeding_name(), keys));
        let is_copy = self.document.written.has(&under(&self.path, &["like"]));
        let mut before = Vec::new();
        for member in members.iter().filter(|it| !it.is_default) {
            let (way, path) = (under(&member.table, &[member.key.name]), self.path_of(member));
            before.extend(value_at(system, &way).map(|value| (way.clone(), literal::brief(value))));
            table_at(system, &member.table).into_iter().for_each(|table| table.reset(member.key.name));
            // A key that is left out would be taken from the layer that this one is like.
            let default = value_at(system, &way).filter(|_| is_copy).map(literal::of);
            self.push(default.map_or_else(|| KeyEdit::remove(path.clone()), |value| KeyEdit::set(path.clone(), value)));
        }
        if !before.is_empty() {
            return ui.data_mut(|data| _ = data.insert_temp(memory, before));
        }
        let restored =
            ui.data(|data| data.get_temp(memory)).unwrap_or_else(|| vec![(under(&[], keys), value.to_owned())]);
        for (way, value) in restored {
            self.push(KeyEdit::set([&self.path[..], &way].concat(), value));
        }
    }
}
