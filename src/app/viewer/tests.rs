//! These drive the whole interface with no window, by the names of its widgets.

use super::layout::show;
use crate::Scene;
use crate::app::context::Headless;
use crate::app::editor::tests::paused_editor;
use crate::app::editor::{Action, Editor};
use crate::app::viewer::widget_log::widgets;
use egui::Rect;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Vec2, vec2};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::path::Path;

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

struct UiDriver {
    editor: Editor,
    egui: Context,
    /// The widgets of the last frame, and whether each takes clicks or drags.
    widgets: Vec<(String, Rect, bool)>,
    modifiers: Modifiers,
    _context: Headless,
}

impl UiDriver {
    fn new(origin: &Path) -> Self {
        let context = Headless::new().unwrap();
        let mut driver = Self {
            editor: paused_editor(&context, origin),
            egui: Context::default(),
            widgets: Vec::new(),
            modifiers: Modifiers::NONE,
            _context: context,
        };
        driver.egui.enable_accesskit();
        driver.egui.all_styles_mut(|style| style.animation_time = 0.0);
        driver.editor.shows_panel = true;
        driver.play([]);
        driver
    }

    /// A frame for each event, and two more for the layout to settle.
    fn play(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().map(Some).chain([None, None]).for_each(|event| self.frame(event));
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(2000.0, 3600.0))),
            predicted_dt: 0.2,
            events: [Event::ModifiersChanged(self.modifiers)].into_iter().chain(events).collect(),
            ..RawInput::default()
        };
        let mut output = self.egui.run_ui(input, |ui| _ = show(ui, &mut self.editor));
        output.textures_delta.clear();
        let tree = output.platform_output.accesskit_update.unwrap();
        self.widgets = widgets(&tree).map(|it| (it.name.to_owned(), it.rect, it.is_control)).collect();
        self.widgets.sort_by_key(|(name, rect, _)| (name.clone(), rect.top() as i32, rect.left() as i32));
    }

    #[track_caller]
    fn place(&self, name: &str) -> Pos2 {
        let found = self.widgets.iter().find(|(own, _, is_control)| own == name && *is_control);
        found.unwrap_or_else(|| panic!("there is no {name:?}")).1.center()
    }

    #[track_caller]
    fn rect(&self, name: &str) -> Rect {
        self.widgets.iter().find(|(own, ..)| own == name).unwrap_or_else(|| panic!("there is no {name:?}")).1
    }

    /// At these shares of its width and its height.
    #[track_caller]
    fn click_at(&mut self, name: &str, at: Vec2, times: usize) {
        let pos = self.rect(name).lerp_inside(at);
        self.egui.options_mut(|options| options.input_options.max_double_click_delay = 0.5);
        self.play([]);
        self.play(
            [Event::PointerMoved(pos)]
                .into_iter()
                .chain([true, false].repeat(times).into_iter().map(|pressed| button(pos, pressed))),
        );
    }

    fn request(&mut self, action: Action) {
        self.editor.request(action);
        self.play([]);
    }

    fn names(&self) -> Vec<&str> {
        self.scene().systems.iter().map(|system| system.name.as_str()).collect()
    }

    fn says(&self, words: &str) -> bool {
        self.widgets.iter().any(|(name, ..)| name.contains(words))
    }

    fn press(&mut self, from: Pos2, pull: Vec2) {
        let moves = (pull != Vec2::ZERO).then(|| [0.5, 1.0].map(|share| Event::PointerMoved(from + pull * share)));
        let held = [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves.into_iter().flatten());
        self.play(held.chain([button(from + pull, false)]));
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.press(self.place(name), Vec2::ZERO);
    }

    #[track_caller]
    fn drag(&mut self, name: &str, pull: Vec2) {
        self.press(self.place(name), pull);
    }

    fn type_in(&mut self, text: &str) {
        let enter = |pressed| Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.play([Event::Text(text.into()), enter(true), enter(false)]);
    }

    #[track_caller]
    fn enter(&mut self, name: &str, text: &str) {
        self.click(name);
        self.type_in(text);
    }

    fn scene(&self) -> &Scene {
        self.editor.document.scene()
    }
}

const FILE: &str = "# Mine.\r\nformat = 2\nobject = [{ name = 'ship', velocity = [1, 0, 0] }]\r\n\n[[system]]  # first\r\n\
                    name = 'shell'\nemitter = { rate = 100, duration = 1, life = 2.123456, life_noise = 0.00004 }\n\
                    look.size = 0.2  # small\r\ncollider = [{}]\n\n[[system.change]]\nat = 0.5\nemitter.speed = 2\n\n\
                    [[system]]\r\nlike = 'shell'\n\n[[system]]\nemitter.from = 'shell'";

fn on_file() -> (tempfile::TempDir, UiDriver) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.toml"), FILE).unwrap();
    let driver = UiDriver::new(&folder.path().join("s.toml"));
    (folder, driver)
}

#[test]
fn to_look_at_a_number_changes_nothing_and_a_wrong_one_is_refused_at_its_field() {
    let (_folder, mut driver) = on_file();
    ["emitter.life", "emitter.life_noise", "view"].iter().for_each(|name| driver.click(name));
    assert!(!driver.editor.document.is_modified());
    driver.enter("emitter.life", "-1");
    assert!(driver.says("Not changed: `emitter.life` must be more than 0") && !driver.editor.document.is_modified());
}

#[test]
fn a_colour_is_typed_as_hex_and_a_switch_keeps_its_rivals_comment() {
    let (_folder, mut driver) = on_file();
    driver.enter("look.color", "f80");
    assert_eq!(driver.scene().systems[0].look.color.keys[0].value.to_bytes(), [255, 136, 0, 255]);
    driver.enter("search", "point size");
    driver.click("look.point_size switch");
    let text = driver.editor.document.text();
    assert!(driver.scene().systems[0].look.point_size.is_some() && text.contains("# small"), "{text}");
}

#[test]
fn a_key_at_a_third_keeps_its_time_until_another_is_typed() {
    let (_folder, mut driver) = on_file();
    ["Add layer", "Fireball", "look.color key 2", "look.color 2 at", "look.color key 2"]
        .iter()
        .for_each(|it| driver.click(it));
    let time = |driver: &UiDriver| driver.scene().systems[3].look.color.keys[1].at;
    assert_eq!(time(&driver), 1.0 / 3.0);
    driver.enter("look.color 2 at", "0.25");
    assert_eq!(time(&driver), 0.25);
}

#[test]
fn a_section_is_switched_off_and_on_and_gets_its_values_back() {
    let (_folder, mut driver) = on_file();
    assert!(["Emission", "Shape", "Motion", "Colour", "Size", "Rotation", "Material"].iter().all(|it| driver.says(it)));
    ["Size switch", "Shape switch"].iter().for_each(|name| driver.click(name));
    let own =
        |driver: &UiDriver| (driver.scene().systems[0].look.size.at(0.0), driver.scene().systems[0].emitter.shape.kind);
    assert_eq!(own(&driver), (0.1, crate::ShapeKind::Sphere));
    ["Size switch", "Shape switch"].iter().for_each(|name| driver.click(name));
    assert_eq!(own(&driver), (0.2, crate::ShapeKind::Point));
}

#[test]
fn the_search_knows_the_trades_words() {
    let (_folder, mut driver) = on_file();
    for (word, widget) in [
        ("additive", "look.blend"),
        ("emission", "emitter.rate switch"),
        ("erosion", "look.dissolve switch"),
        ("sprite sheet", "look.flipbook switch"),
        ("sub-emitter", "emitter.from"),
        ("random", "emitter.life_noise"),
        ("trail", "look.ribbon switch"),
    ] {
        driver.enter("search", word);
        driver.place(widget);
        assert!(!driver.says("look.soft"), "{word}");
        driver.click("end the search");
    }
}

#[test]
fn a_warning_has_a_button_that_mends_it() {
    let (_folder, mut driver) = on_file();
    let idle = "format = 2\n[[system]]\nlook = { order = 'depth', distortion = 0.3 }";
    driver.editor.document.replace_text(idle.into());
    driver.play([]);
    assert_eq!(driver.scene().warnings().len(), 2);
    driver.click("mend look.distortion");
    driver.click("more of Material");
    driver.click("mend look.order");
    assert_eq!(driver.scene().warnings(), []);
}

#[test]
fn a_key_is_added_to_an_eased_curve_without_a_kink_and_delete_removes_it_and_not_its_layer() {
    let (_folder, mut driver) = on_file();
    ["Add layer", "Smoke"].iter().for_each(|name| driver.click(name));
    driver.click_at("look.size", vec2(0.4, 0.9), 2);
    let size = |driver: &UiDriver| driver.scene().systems[3].look.size.clone();
    assert_eq!(size(&driver).keys.len(), 3);
    for at in [0.1_f32, 0.3, 0.5, 0.8] {
        assert!((size(&driver).at(at) - (1.1 - 0.6 * (1.0 - at).powi(3))).abs() < 1e-4, "{at}");
    }
    driver.request(Action::Delete);
    assert_eq!(size(&driver), crate::Curve::even([0.5, 1.1]).eased(crate::Ease::Out));
    ["look.size shape", "swell"].iter().for_each(|name| driver.click(name));
    assert_eq!([0.0, 0.25, 0.5].map(|at| size(&driver).at(at)), [0.0, 0.55, 1.1]);
    driver.request(Action::Delete);
    assert_eq!(driver.names().len(), 3);
}

#[test]
fn opacity_has_keys_of_its_own() {
    let (_folder, mut driver) = on_file();
    driver.editor.document.replace_text("format = 2\n[[system]]\nlook.color = ['#ff0000', '#0000ff']".into());
    driver.play([]);
    driver.click_at("look.color opacity", vec2(0.2, 0.7), 2);
    driver.enter("look.color opacity 2", "0.2");
    driver.click("look.color key 2");
    driver.enter("look.color 2", "00ff00");
    let colors = driver.scene().systems[0].look.color.keys.iter().map(|key| key.value.to_bytes());
    assert_eq!(colors.collect::<Vec<_>>(), [[255, 0, 0, 255], [204, 51, 0, 51], [0, 255, 0, 255]]);
    assert!(!driver.says("look.color key 3"));
}

#[test]
fn one_control_recolours_a_layer_and_one_number_scales_or_speeds_up_the_effect() {
    let (_folder, mut driver) = on_file();
    driver.enter("look.color", "ff000080");
    driver.click_at("overall hue", vec2(2.0 / 3.0, 0.5), 1);
    assert_eq!(driver.scene().systems[0].look.color.keys[0].value.to_bytes(), [0, 0, 255, 128]);
    assert_eq!(driver.scene().systems[2].look.color.keys[0].value, crate::Color::WHITE);
    driver.click("Scene");
    driver.enter("overall scale", "3");
    driver.enter("overall speed", "2");
    let shell = &driver.scene().systems[0];
    assert_eq!(
        (shell.look.size.at(0.0), shell.emitter.rate, driver.scene().objects[0].velocity[0]),
        (0.6, Some(200.0), 6.0)
    );
}

#[test]
fn several_layers_are_dragged_copied_and_removed_each_in_one_step() {
    let (_folder, mut driver) = on_file();
    driver.modifiers = Modifiers::COMMAND;
    driver.click("layer system-2");
    driver.modifiers = Modifiers::NONE;
    driver.drag("layer shell", vec2(0.0, 52.0));
    assert_eq!(driver.names(), ["system-3", "shell", "system-2"]);
    driver.click("Copy");
    let copied = driver.editor.copied.take().unwrap();
    driver.request(Action::Paste(copied));
    assert_eq!(driver.names()[3..], ["shell-2", "system-4"]);
    driver.request(Action::Delete);
    assert_eq!(driver.names().len(), 3);
    ["Undo"; 3].iter().for_each(|name| driver.click(name));
    assert!(!driver.editor.document.is_modified());
}

#[test]
fn the_timeline_zooms_and_an_objects_keyframe_and_a_boxs_side_are_dragged() {
    let (_folder, mut driver) = on_file();
    let path = "path = [{ at = 0 }, { at = 0.5, position = [0, 3, 0] }, { at = 9, position = [0, -3, 0] }]";
    let text = format!("format = 2\nobject = [{{ name = 'o', {path} }}]\n[[system]]\ncollider = [{{ kind = 'box' }}]");
    driver.editor.document.replace_text(text);
    driver.request(Action::Seek(0.0));
    let half_second = |driver: &UiDriver| driver.place("keyframe 2 of o").x - driver.place("keyframe 1 of o").x;
    let before = half_second(&driver);
    ["zoom in"; 2].iter().for_each(|name| driver.click(name));
    assert!((half_second(&driver) / before - 4.0).abs() < 0.01 && !driver.says("keyframe 3 of o"));
    driver.drag("keyframe 2 of o", vec2(half_second(&driver), 0.0));
    assert!((driver.scene().objects[0].path[1].at - 1.0).abs() < 0.005);

    let per_unit = driver.rect("view").height() / (20.0 * 22.5_f32.to_radians().tan());
    driver.drag("handle collider 1 size x", vec2(per_unit, 0.0));
    assert_eq!(driver.scene().systems[0].colliders[0].size, [2.0, 1.0, 1.0]);
}

#[test]
fn presets_and_scenes_have_pictures_and_the_users_own_come_last() {
    let (_folder, mut driver) = on_file();
    for (button, last) in [("Add child", "Burst at its death"), ("Scenes", "s.toml")] {
        driver.request(Action::Cancel);
        driver.click("view");
        driver.click(button);
        while driver.editor.thumbnails.is_busy() {
            driver.play([]);
        }
        assert!(driver.says(&format!("picture of {last}")));
    }
    let tops = ["Tutorial C: fireworks", "Game effects", "picture of Campfire", "Your own", "s.toml"]
        .map(|it| driver.rect(it).top());
    assert!(tops.is_sorted(), "{tops:?}");
}

#[test]
fn the_exports_frame_shows_the_crop() {
    let (_folder, mut driver) = on_file();
    driver.editor.document.replace_text(
        "format = 2\n[[system]]\nemitter.position = [0, 1, 0]\nlook = { texture = 'square', size = 0.5 }".into(),
    );
    driver.click("Export");
    let (view, frame) = (driver.rect("view"), driver.rect("export frame"));
    let per_unit = view.width() / (20.0 * 22.5_f32.to_radians().tan());
    assert!(
        frame.center().distance(view.center() - vec2(0.0, per_unit)) < 3.0
            && (frame.width() / per_unit - 1.0).abs() < 0.1
    );
}

#[test]
fn an_export_starts_with_its_bursts_unless_it_loops_and_then_names_those_that_it_misses() {
    let (_folder, mut driver) = on_file();
    driver.click("Export");
    for (life, start, is_missed) in [(1, "--time 3 ", true), (4, "--time 0 ", false)] {
        let systems = format!("[{{ emitter.rate = 9 }}, {{ name = 'flash', emitter.life = {life} }}]");
        driver.editor.document.replace_text(format!("format = 2\nsystem = {systems}"));
        driver.play([]);
        assert!(driver.says(start) && driver.says("these layers are over: flash") == is_missed, "{life}");
    }
}

#[test]
fn the_button_that_exports_again_does_not_widen_the_panel() {
    let (folder, driver) = on_file();
    let width = driver.rect("search").width();
    drop(driver);
    std::fs::write(folder.path().join("s.toml"), "format = 2\nexport.file = 's.png'\n[[system]]").unwrap();
    let driver = UiDriver::new(&folder.path().join("s.toml"));
    assert!(driver.rect("search").width() == width && driver.rect("Re-export").right() < width);
}

#[test]
fn a_tap_within_one_frame_moves_the_playhead() {
    let (_folder, mut driver) = on_file();
    let pos = driver.place("change 1 of shell").x;
    let pos = Pos2::new(pos, driver.place("ruler").y);
    driver.play([Event::PointerMoved(pos)]);
    driver.frame([true, false].map(|pressed| button(pos, pressed)));
    assert!((driver.editor.playback.time() - 0.5).abs() < 0.01);
}

#[test]
fn escape_in_a_drag_keeps_the_key_selected_so_that_delete_spares_the_layer() {
    let (_folder, mut driver) = on_file();
    ["Add layer", "Fireball"].iter().for_each(|name| driver.click(name));
    let (pos, before) = (driver.place("look.color key 2"), driver.scene().systems[3].look.color.clone());
    driver.play([Event::PointerMoved(pos), button(pos, true), Event::PointerMoved(pos + vec2(20.0, 0.0))]);
    assert_ne!(driver.scene().systems[3].look.color, before);
    driver.egui.stop_dragging();
    driver.request(Action::Cancel);
    driver.play([button(pos, false)]);
    assert_eq!(driver.scene().systems[3].look.color, before);
    driver.request(Action::Delete);
    assert_ne!(driver.scene().systems[3].look.color, before);
}

#[test]
fn a_framed_column_is_in_view_to_its_top() {
    let (_folder, mut driver) = on_file();
    let look = "{ mesh = 'cylinder', facing = 'axis', size = 1, scale = [1, 8, 1] }";
    driver.editor.document.replace_text(format!("format = 2\n[[system]]\nlook = {look}"));
    driver.request(Action::Seek(0.1));
    driver.editor.playback.tick().unwrap();
    driver.request(Action::FrameSelection);
    let camera = &driver.editor.playback.camera;
    assert!(camera.target[1] + camera.distance() * 22.5_f32.to_radians().tan() >= 8.0, "{camera:?}");
}

#[test]
fn a_grid_of_frames_brings_its_flipbook_and_a_curve_is_scaled_whole() {
    let (_folder, mut driver) = on_file();
    ["Add layer", "Smoke", "look.size More"].iter().for_each(|name| driver.click(name));
    let sizes: Vec<f32> = driver.scene().systems[3].look.size.keys.iter().map(|key| key.value).collect();
    assert_eq!(sizes, [0.625, 1.38]);
    for (texture, grid) in [("puffs", Some([4, 4])), ("coin", Some([6, 1])), ("twinkle", Some([5, 1])), ("dot", None)] {
        ["look.texture", &format!("texture {texture}")].iter().for_each(|name| driver.click(name));
        let look = &driver.scene().systems[3].look;
        assert_eq!(look.flipbook.as_ref().map(|flipbook| [flipbook.columns, flipbook.rows]), grid);
        let ([width, height], [columns, rows]) = (look.texture.size(), grid.unwrap_or([1, 1]));
        assert_eq!(width / columns, height / rows, "the frames of {texture} are square");
    }
}

#[test]
fn a_childs_colour_says_when_its_parents_tints_it() {
    let (_folder, mut driver) = on_file();
    ["Add child", "Ribbon"].iter().for_each(|name| driver.click(name));
    driver.enter("look.color", "28f");
    assert!(driver.says("The parent's colour tints this"));
    driver.click("look.inherit_color");
    assert!(!driver.says("The parent's colour tints this"));
}

#[test]
fn a_time_can_be_typed_while_the_scene_plays() {
    let (_folder, mut driver) = on_file();
    driver.click("Play");
    driver.enter("time", "1,25");
    assert!(driver.editor.playback.is_paused && driver.editor.playback.time() == 1.25);
}

#[test]
fn a_dragged_bar_or_mark_moves_by_the_rulers_seconds_and_is_one_step_to_undo() {
    let (_folder, mut driver) = on_file();
    let per_second = 2.0 * (driver.place("last birth of shell").x - driver.place("change 1 of shell").x);
    driver.drag("change 1 of shell", vec2(0.25 * per_second, 0.0));
    assert_eq!(driver.scene().systems[0].changes[0].at, 0.75);
    driver.drag("bar of shell", vec2(per_second, 0.0));
    assert_eq!([driver.scene().systems[0].emitter.start, driver.scene().systems[0].changes[0].at], [1.0, 1.75]);
    ["Undo", "Undo"].iter().for_each(|name| driver.click(name));
    assert!(!driver.editor.document.is_modified());
}

#[test]
fn handles_move_along_their_axis_and_turn_and_the_view_becomes_the_camera() {
    let (_folder, mut driver) = on_file();
    // The camera is 10 away and sees 45°.
    let height = driver.widgets.iter().find(|(name, ..)| name == "view").unwrap().1.height();
    let per_unit = height / (20.0 * 22.5_f32.to_radians().tan());
    driver.drag("handle emitter x", vec2(1.5 * per_unit, 40.0));
    assert_eq!(driver.scene().systems[0].emitter.position, [1.5, 0.0, 0.0]);
    driver.click("Turn");
    driver.drag("handle direction", vec2(84.0, 84.0));
    assert_eq!(driver.scene().systems[0].emitter.angles, [90.0, 0.0]);
    driver.press(driver.place("view") + vec2(0.0, 300.0), vec2(100.0, 50.0));
    let view = driver.editor.playback.camera.clone();
    assert_ne!(driver.scene().camera, view);
    driver.click("Use as camera");
    assert_eq!(driver.scene().camera, view);
}

#[test]
fn solo_and_mute_follow_a_layer_that_is_renamed_and_moved_and_end_with_the_panel() {
    let (_folder, mut driver) = on_file();
    driver.click("mute shell");
    driver.enter("Rename", "rocket");
    driver.drag("layer rocket", vec2(0.0, 30.0));
    assert_eq!(
        (driver.scene().systems[1].name.as_str(), &driver.editor.playback.player.muted[..]),
        ("rocket", &[1][..])
    );
    driver.click("solo system-3");
    assert_eq!(driver.editor.playback.player.muted, [0, 1]);
    driver.click("Hide");
    assert!(driver.editor.playback.player.muted.is_empty());
}

#[derive(Clone, Debug)]
enum Gesture {
    Click,
    Drag(f32, f32),
    Type(&'static str),
}

fn gesture() -> impl Strategy<Value = Gesture> {
    let texts = vec!["0", "-1", "0.5", "3", "1e9", "#f80", "shell", "ship", "a \"b\" = \\", "", "nan"];
    prop_oneof![
        4 => Just(Gesture::Click),
        1 => (-200_f32..200.0, -50_f32..50.0).prop_map(|(x, y)| Gesture::Drag(x, y)),
        2 => prop::sample::select(texts).prop_map(Gesture::Type),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(15), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn after_any_gestures_the_scene_is_valid_and_undo_brings_back_the_files_bytes(
        steps in prop::collection::vec((any::<prop::sample::Index>(), gesture()), 80),
    ) {
        let (folder, mut driver) = on_file();
        let file = folder.path().join("s.toml");
        let leaves_the_panel = ["File", "Scenes", "Save", "Hide", "Export", "Frame", "From a file…", "Choose another file…"];
        for (index, gesture) in steps {
            // An open menu is drawn over the rest, and its items are the likely choice.
            let menu = driver.egui.memory(|memory| memory.areas().top_layer_id(egui::Order::Foreground));
            let menu = menu.filter(|_| egui::Popup::is_any_open(&driver.egui));
            let is_at_hand = |rect: &Rect| menu.is_none() || driver.egui.layer_id_at(rect.center()) == menu;
            let controls: Vec<_> = driver.widgets.iter().filter(|(name, rect, is_control)| {
                *is_control && !leaves_the_panel.contains(&name.as_str()) && is_at_hand(rect)
            }).collect();
            let (name, rect, _) = if controls.is_empty() { driver.widgets[0].clone() } else { (*index.get(&controls)).clone() };
            driver.press(rect.center(), if let Gesture::Drag(x, y) = gesture { vec2(x, y) } else { Vec2::ZERO });
            if let Gesture::Type(text) = gesture {
                driver.type_in(text);
            }
            let text = driver.editor.document.text();
            let read = Scene::parse(text, &file).and_then(crate::Player::new);
            prop_assert!(read.is_ok(), "{gesture:?} on {name}: {:?} in\n{text}", read.err());
            prop_assert_eq!(driver.editor.playback.player.scene(), driver.scene());
        }
        prop_assert!(driver.editor.document.can_undo());
        while driver.editor.document.can_undo() {
            driver.editor.request(Action::Undo);
        }
        std::fs::remove_file(&file).unwrap();
        driver.editor.document.save(&file).unwrap();
        prop_assert_eq!(std::fs::read_to_string(file).unwrap(), FILE);
    }
}
