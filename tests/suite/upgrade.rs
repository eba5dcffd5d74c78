//! Format 1 is migrated as it is read, and `gnist upgrade` writes that down.

use crate::support::*;
use gnist::{Aspect, Blend, Order, Scene};

const CARD: &str = "v -3 -4 0\nv 3 -4 0\nv 3 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3";

fn folder_with(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", text);
    folder.write("card.obj", CARD);
    folder.write("art/new.png", effects::png(2, 8, [255; 4]));
    folder
}

/// The scene is the same before and after, and a second upgrade changes nothing.
#[track_caller]
fn upgraded(body: &str) -> (String, Scene) {
    let folder = folder_with(&format!("preview = 1\nformat = 1\n{body}"));
    let open = || Scene::open(folder.path("s.toml")).unwrap();
    let before = open();
    assert_eq!(folder.run("upgrade s.toml"), "s.toml: upgraded to format 2\n");
    assert_eq!(folder.run("upgrade s.toml"), "s.toml: is in format 2 already\n");
    assert_eq!(before.to_toml(), open().to_toml());
    (folder.read("s.toml").strip_prefix("preview = 1\nformat = 2\n").unwrap().into(), before)
}

#[test]
fn an_old_default_is_written_only_where_it_makes_a_difference_and_in_the_form_that_the_file_has() {
    // What is added is in «», and what goes in ‹›.
    for marked in [
        "[[system]]\nlook = { texture = 'star', size = 2 }",
        "[[system]]\nlook = { blend = 'Alpha'«, order = \"birth\"» } # røyk",
        "[[System]]\n  Look.texture = \"art\\new.png\" # mine«\n  look.aspect = 1»\n  emitter.life = 2\n",
        "[[system]]\n[system.forces] # air\nwind = [\n1, 0, 0]«\ndrag = 0»\n\n[system.look]",
        "[[system]]«\nlook.aspect = 1»\n[system.look.flipbook]\ncolumns = 2",
        "system = [{ change = [{ at = 1, forces.wind = [1, 0, 0] }]«, forces.drag = 0» }]",
        "system.look.size-tween.from = 2«\nsystem.look.size-tween.to = 0»",
        "[[system]]\nlook = {« aspect = 1,»\n  texture = 'coin',\n}",
        "[[system]]\nlook.rotation_tween = {« from = 0, to = 0 »}",
        "[[system]]\nlook = { mesh = 'ball', ‹mesh_›texture = 'tiles' }",
        "[[system]]\nlook = { mesh = 'ball', blend = ‹'add'›«\"alpha\"», texture = ‹'dot'›«false» }",
        "[[system]]\nlook = { mesh = 'ball', texture = ‹'dot', mesh_texture = ›'tiles' }",
        "[[system]]\nlook = { mesh = 'bee', billboards = true«, blend = \"add\", lit = true» }",
        "object = [{ mesh = 'card.obj'«, size = 1» }, { mesh = 'ball' }]",
        "[[system]]\nemitter = { rate = 500000, life = 3 }«\ncapacity = 1000000»\n[[system]]",
        "[[system]]\nchange = [{ at = 1‹, emitter.owner = 'nobody'› }]",
        "[[system]]\n[[system.change]]‹\nemitter.owner = 'nobody'›\nat = 1",
    ] {
        let without = |[open, close]: [char; 2]| {
            let kept: String = marked.split([open, close]).step_by(2).collect();
            kept.replace(['«', '»', '‹', '›'], "")
        };
        assert_eq!(upgraded(&without(['«', '»'])).0, without(['‹', '›']));
    }
}

#[test]
fn a_system_that_is_like_another_keeps_what_it_had_from_there() {
    let (_, scene) = upgraded(
        "[[system]]\nname = 'flat'\nlook = { texture = 'coin', order = 'depth', size_tween = { from = 2, to = 3 } }
        [[system]]\nname = 'solid'\nlike = 'flat'\nlook = { mesh = 'ball', size_tween.from = 4 }
        [[system]]\nname = 'wrapped'\nlike = 'solid'\nlook.mesh_texture = 'tiles'
        [[system]]\nlike = 'wrapped'\nlook = { mesh = false, mesh_texture = false }",
    );
    let [flat, solid, wrapped, again] = [0, 1, 2, 3].map(|index| &scene.systems[index].look);
    for look in [flat, again] {
        let found = (look.texture.size(), look.aspect, look.blend, look.lit, look.order);
        assert_eq!(found, ([96, 16], Aspect::Ratio(1.0), Blend::Add, false, Order::Depth));
    }
    assert_eq!((&solid.texture, solid.blend, solid.lit), (&Default::default(), Blend::Alpha, true));
    assert_eq!((wrapped.texture.size(), wrapped.size_tween.as_ref().unwrap().to), ([512; 2], Some(3.0)));
}

#[test]
fn a_message_names_the_line_and_the_column_that_the_file_has() {
    let text = "format = 1\n[[system]]\nlook.blend = 'alpha'\nforces = { wind = [1, 0, 0] }\nemitter.life = -1";
    assert_mentions(&Scene::parse(text, "s.toml").unwrap_err().to_string(), &["s.toml:5:16:"]);
    let scene = Scene::parse(&text.replace("-1", "1"), "s.toml").unwrap();
    assert_mentions(&scene.warnings()[0].to_string(), &["s.toml:4:19:", "drag"]);
}

#[test]
fn line_ends_are_kept_and_a_file_that_cannot_be_upgraded_is_left_as_it_was() {
    let folder = folder_with("format = 1\r\n[[system]]\r\nlook.blend = 'alpha'\r\n");
    folder.write("fire.plist", effects::plist(""));
    for (name, text) in
        [("typo", "[[system]]\nemiter = 1"), ("lost", "[[system]]\nlook.texture = 'no.png'"), ("cut", "[[sys")]
    {
        folder.write(&format!("{name}.toml"), format!("format = 1\n{text}"));
        assert_mentions(&folder.refuse(&format!("upgrade {name}.toml")), &[&format!("{name}.toml:")]);
    }
    assert_mentions(&folder.refuse("upgrade fire.plist"), &["gnist import"]);
    assert_mentions(&folder.fail("upgrade typo.toml s.toml", 1), &["1 of 2"]);
    assert_eq!(
        folder.read("s.toml"),
        "format = 2\r\npreview = 3\r\n[[system]]\r\nlook.blend = 'alpha'\r\nlook.order = \"birth\"\r\n"
    );
}
