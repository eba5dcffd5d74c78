//! The real window as an editor, worked by the names of its widgets, and judged by the files that it writes.

use crate::support::display::{Window, eventually};
use crate::support::*;
use gnist::Scene;
use image::{RgbaImage, imageops};

const EDITED: &str = "# Mine.\r\nformat = 2\r\n\r\n[[system]]\r\nlook.texture = 'square.png'\r\nemitter.life = 99\r\n\
                      emitter.speed   = 1.0  # slowly\r\nlook.size = 0.5\r\n";

/// Finds a key in the panel, and types a new value without entering it.
fn type_value(window: &Window<'_>, key: &str, value: &str) {
    window.keys("ctrl+f");
    window.type_into("search", key.rsplit('.').next().unwrap());
    window.click(&[key]);
    window.type_into(key, value);
}

fn set(window: &Window<'_>, key: &str, value: &str) {
    type_value(window, key, value);
    window.keys("Return");
    eventually("it is entered", || (window.log()["focused"] != key).then_some(()));
}

#[test]
fn from_new_to_a_saved_parent_and_child_and_an_exported_sheet() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--paused");
    window.keys("Tab");
    window.click(&["File", "New", "Add layer", "Burst", "Rename"]);
    window.enter("new name", "shell");
    window.click(&["emitter.life"]);
    window.enter("emitter.life", "0.5");
    window.click(&["Add child", "Burst at its death", "Save"]);
    window.enter("file name", "pop");
    window.await_title("pop · sprite · gnist");
    let scene = Scene::open(folder.path("pop.toml")).unwrap();
    let [parent, child] = &scene.systems[..] else { panic!("{}", folder.read("pop.toml")) };
    assert!(parent.name == "shell" && parent.emitter.life == 0.5 && child.emitter.from == ["shell"]);

    window.click(&["Export", "export.rows"]);
    window.enter("export.rows", "2");
    window.click(&["Export as…"]);
    window.enter("file name", "sheet");
    window.await_text("Wrote ");
    window.await_text("16 frames at 17.8 a second, described in sheet.json");
    let sheet = folder.picture("sheet.png");
    assert_eq!(sheet.dimensions(), (8 * 128, 2 * 128));
    let is_drawn = |frame: u32| {
        imageops::crop_imm(&sheet, frame % 8 * 128, frame / 8 * 128, 128, 128).to_image().pixels().any(|it| it[3] > 0)
    };
    assert!((0..16).all(is_drawn));
    // The parents live for 0.5 s, and their children for 0.4 s more.
    let description: serde_json::Value = serde_json::from_str(&folder.read("sheet.json")).unwrap();
    assert_near(description["meta"]["fps"].as_f64().unwrap(), 16.0 / 0.9, 0.02);

    window.keys("ctrl+s");
    window.await_title("pop · sprite · gnist");
    let command = window.await_text("gnist render pop.toml -o sheet.png");
    std::fs::remove_file(folder.path("sheet.png")).unwrap();
    folder.run(command.strip_prefix("gnist ").unwrap());
    assert!(folder.picture("sheet.png") == sheet, "the command that is shown gives another sheet");
}

#[test]
fn an_export_shows_its_progress_can_be_cancelled_and_says_why_it_fails() {
    let folder = Folder::with("emitter.rate = 1");
    folder.write("s.gif", "mine");
    let window = Window::open(&folder, "s.toml --paused");
    window.keys("ctrl+e");
    window.click(&["Export as…"]);
    window.enter("file name", "square");
    window.click(&["Cancel (Escape)", "export.kind", "gif", "export.duration switch", "export.duration"]);
    window.enter("export.duration", "3000");
    window.click(&["Export as…", "s.gif", "Save (Enter)", "Replace (Enter)"]);
    window.await_text("/90000");
    window.keys("ctrl+q");
    window.await_text("An export is running");
    window.click(&["Cancel (Escape)"]);
    window.click(&["Cancel"]);
    window.await_text("Cancelled");
    assert_eq!(folder.read("s.gif"), "mine");
    assert!(folder.names().iter().all(|name| !name.starts_with('.')), "{:?}", folder.names());

    window.click(&["export.duration"]);
    window.enter("export.duration", "0.1");
    assert_mentions(&window.await_text("It will have a seam"), &["system-1", "loop"]);
    window.click(&["Export as…"]);
    folder.write("loop.gif/mine", "");
    window.enter("file name", "loop");
    window.click(&["Replace (Enter)"]);
    assert_mentions(&window.await_text("Not exported"), &["loop.gif", "folder"]);
}

#[test]
fn an_exported_gif_plays_in_the_tab() {
    let folder = Folder::with("emitter = { life = 0.2, speed = 9 }");
    let window = Window::open(&folder, "s.toml --paused");
    window.keys("ctrl+e");
    window.click(&["export.kind", "gif", "Export as…"]);
    window.enter("file name", "dot");
    for frame in [2, 5] {
        window.await_text(&format!("frame {frame} of 6"));
    }
}

#[test]
fn quitting_stops_an_export_only_after_a_question_and_leaves_no_half_file() {
    let folder = Folder::with("emitter.rate = 1");
    let window = Window::open(&folder, "s.toml --paused");
    window.keys("ctrl+e");
    window.click(&["export.kind", "gif", "export.duration switch", "export.duration"]);
    window.enter("export.duration", "3000");
    window.click(&["Export as…"]);
    window.enter("file name", "long");
    window.await_text("/90000");
    window.keys("ctrl+q");
    window.await_text("An export is running");
    window.keys("Return");
    window.await_text("Save the changes");
    window.keys("d");
    window.await_exit();
    assert!(folder.names().iter().all(|name| !name.starts_with('.') && name != "long.gif"), "{:?}", folder.names());
}

#[test]
fn a_value_changed_in_the_panel_changes_the_effect_and_only_its_line_of_the_file() {
    let folder = Folder::new();
    folder.write("s.toml", EDITED);
    let window = Window::open(&folder, "s.toml --paused --time 1 --fov 90");
    set(&window, "emitter.speed", "4.5");
    window.await_title("s* · sprite · gnist");
    window.keys("Tab h");
    window.await_screen("the particle is 4.5 units up", |screen| {
        screen[(450, 300 - 135)][0] == 255 && screen[(450, 270)][0] == 0
    });
    window.keys("ctrl+z");
    window.await_title("s · sprite · gnist");
    window.keys("ctrl+shift+z");
    window.await_title("s* · sprite · gnist");
    window.keys("ctrl+s");
    window.await_title("s · sprite · gnist");
    assert_eq!(folder.read("s.toml"), EDITED.replace("1.0", "4.5"));

    type_value(&window, "emitter.speed", "777");
    window.keys("ctrl+s");
    eventually("what was being typed is saved", || {
        (folder.read("s.toml") == EDITED.replace("1.0", "777.0")).then_some(())
    });
}

#[test]
fn unsaved_changes_get_a_question_and_a_built_in_scene_a_new_name() {
    let folder = Folder::new();
    let window = Window::open(&folder, "figure-1 --paused --time 1");
    set(&window, "emitter.speed", "1.5");
    window.await_title("figure-1* · sprite · gnist");
    window.keys("ctrl+w");
    window.await_text("Save the changes");
    window.keys("Escape");
    window.await_no_text("Save the changes");
    for (keys, then) in [("ctrl+q", "Save the changes"), ("Return", "Save the scene as")] {
        window.keys(keys);
        window.await_text(then);
    }
    window.keys("Return");
    window.await_exit();
    let original = folder.run("show figure-1").replace("speed = 2.5", "speed = 1.5");
    let untitled: String = original.split_inclusive('\n').filter(|line| !line.starts_with("title")).collect();
    assert_eq!(folder.read("my-figure-1.toml"), untitled);
    assert!(!folder.has_unsaved_work(""));
}

#[test]
fn work_that_a_crash_cut_short_is_offered_at_the_next_start_and_its_file_is_among_the_recent() {
    let folder = Folder::new();
    folder.write("s.toml", EDITED);
    let window = Window::open(&folder, "s.toml --paused");
    set(&window, "emitter.speed", "4.25");
    eventually("a copy is kept", || folder.has_unsaved_work("4.25").then_some(()));
    drop(window);

    let window = Window::open(&folder, "--paused");
    window.click(&["Recover them"]);
    window.await_title("s* · sprite · gnist");
    window.click(&["Save"]);
    window.await_title("s · sprite · gnist");
    assert_eq!(folder.read("s.toml"), EDITED.replace("1.0", "4.25"));
    eventually("the copy is gone", || (!folder.has_unsaved_work("")).then_some(()));

    window.click(&["File", "New from", "figure-1"]);
    window.await_title("untitled · sprite · gnist");
    window.click(&["File", "Open recent", "s.toml"]);
    window.await_title("s · sprite · gnist");
}

#[test]
fn a_scene_and_a_texture_are_chosen_in_the_dialog_and_text_is_pasted() {
    let folder = Folder::new();
    folder.write("work/s.toml", text("name = 'ember'"));
    RgbaImage::new(3, 5).save(folder.path("work/art.png")).unwrap();
    let window = Window::open(&folder, "--paused");
    window.keys("ctrl+o");
    window.click(&["work/"]);
    // The file's row takes the folder's place, so a click that came sooner would be the second half of a double click.
    std::thread::sleep(std::time::Duration::from_millis(700));
    window.click(&["s.toml", "Open (Enter)"]);
    window.await_title("s · sprite · gnist");
    window.keys("Tab");
    window.click(&["look.texture", "From a file…", "art.png", "Open (Enter)", "name"]);
    window.keys("ctrl+c");
    assert_eq!(eventually("it is copied", || window.clipboard()), "ember");
    window.click(&["Scene", "title"]);
    window.keys("ctrl+v ctrl+s");
    window.await_title("ember · sprite · gnist");
    assert!(folder.read("work/s.toml").contains("look.texture = \"art.png\""));
}

#[test]
fn a_muted_layer_is_not_drawn_and_the_background_is_the_views_own() {
    let square =
        |color: &str| format!("emitter.life = 99\nlook = {{ texture = 'square.png', size = 3, color = '{color}' }}");
    let folder = Folder::with(&format!("{}\n[[system]]\n{}", square("#ff0000"), square("#0000ff80")));
    let window = Window::open(&folder, "s.toml --paused --time 1");
    window.keys("Tab");
    window.click(&["Move"]);
    let [x, y] = window.place_of("view").map(|place| place as u32);
    let shows = |color: [u8; 3]| move |screen: &RgbaImage| (0..3).all(|i| screen[(x, y)][i].abs_diff(color[i]) <= 1);
    window.await_screen("both are drawn", shows([255, 0, 128]));
    window.click(&["mute system-1"]);
    window.await_screen("blue is left", shows([0, 0, 128]));
    window.click(&["background of the view", "light background"]);
    window.await_screen("half of the light grey shows through", shows([108, 108, 236]));
    window.await_title("s · sprite · gnist");
}

/// Where there is no portal, the desktop's dialog is the program `zenity`, for which a script stands in.
#[test]
#[cfg(unix)]
fn the_desktops_dialog_is_used_where_there_is_one() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("bin/zenity", "#!/bin/sh\necho \"$PWD/my fire\"\n");
    std::fs::set_permissions(folder.path("bin/zenity"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = folder.command("figure-1 --paused");
    command
        .env_remove("GNIST_OWN_DIALOGS")
        .env("PATH", folder.path("bin"))
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    let window = Window::open_with(&folder, command);
    window.keys("ctrl+s");
    window.await_title("my fire · sprite · gnist");
    assert!(Scene::open(folder.path("my fire.toml")).is_ok());
}

#[test]
fn the_editor_has_the_keys_of_other_editors() {
    let folder = Folder::with(
        "name = 'two words'\nemitter = { life = 99, position = [3, 0, 0] }\nlook.texture = 'square.png'\n[[system]]",
    );
    let window = Window::open(&folder, "s.toml --paused --time 1 --fps 10");
    let shows_time = |time: &str| {
        let is_it = |widget: &serde_json::Value| widget["name"] == "time" && widget["value"] == time;
        eventually(time, || window.log()["widgets"].as_array()?.iter().any(is_it).then_some(()));
    };
    window.keys("Tab Right Right Left");
    shows_time("1.1");
    window.keys("Escape f m");
    window.await_title("s · quad · gnist");
    let [x, y] = window.place_of("view").map(|place| place as u32);
    window.await_screen("the selected layer fills the view", |screen| screen[(x - 40, y + 40)].0 == [255; 4]);
    window.keys("space");
    window.place_of("Pause");
    window.click(&["name"]);
    window.keys("End ctrl+w Return");
    window.place_of("layer two ");
    window.keys("BackSpace");
    window.await_no_text("layer two ");
}

#[test]
fn the_campfire_becomes_a_blue_flame_with_an_oblong_picture_and_a_looping_gif_in_few_clicks() {
    let folder = Folder::new();
    RgbaImage::from_fn(20, 50, |x, y| image::Rgba([255, 255, 255, (x.min(19 - x) * y / 2) as u8]))
        .save(folder.path("tongue.png"))
        .unwrap();
    let window = Window::open(&folder, "campfire --paused");
    window.keys("Tab");
    window.click(&["Scene"]);
    window.drag("overall hue", [18, 0]);
    window.click(&["layer flames", "look.texture", "From a file…", "tongue.png", "Open (Enter)"]);
    window.click(&["Export", "export.kind", "gif", "export.fps"]);
    window.enter("export.fps", "2");
    window.click(&["Export as…", "Save (Enter)"]);
    let command = window.await_text("gnist render");
    window.await_text("Wrote ");
    assert!(command.contains("--loop"), "{command}");
    let frame = folder.picture("campfire.gif");
    let count = |test: fn(&[u8; 4]) -> bool| frame.pixels().filter(|pixel| test(&pixel.0)).count();
    let [blue, orange] = [count(|it| it[2] > 200 && it[0] < 120), count(|it| it[0] > 200 && it[2] < 120)];
    assert!(blue > 300 && orange == 0, "{blue} {orange}");
}

#[test]
fn an_aura_is_built_gets_a_layer_of_another_scene_and_is_exported_again_by_one_click_after_a_restart() {
    let folder = Folder::new();
    let window = Window::open(&folder, "level-up --paused");
    window.keys("Tab ctrl+c");
    let copied = Scene::parse(&eventually("it is copied", || window.clipboard()), "copy").unwrap().systems.remove(0);
    window.click(&["File", "New", "Add layer", "Column of light"]);
    window.keys("ctrl+v");
    window.place_of(&format!("layer {}", copied.name));
    window.click(&["Export", "export.rows"]);
    window.enter("export.rows", "1");
    window.click(&["Export as…"]);
    window.enter("file name", "sheet");
    window.await_text("Wrote ");
    window.click(&["Save"]);
    window.enter("file name", "aura");
    window.await_title("aura · sprite · gnist");
    drop(window);
    assert_eq!(Scene::open(folder.path("aura.toml")).unwrap().systems[1], copied);

    let first = folder.picture("sheet.png");
    std::fs::remove_file(folder.path("sheet.png")).unwrap();
    let window = Window::open(&folder, "aura.toml --paused");
    window.click(&["Re-export"]);
    window.await_text("Wrote ");
    assert!(folder.picture("sheet.png") == first && light(&first) > 0.0);
    std::fs::remove_file(folder.path("sheet.png")).unwrap();
    folder.run("render aura.toml");
    assert!(folder.picture("sheet.png") == first);
}
