//! OBJ and MTL files, as modelling programs write them.

use crate::light::{assert_color, folder};
use crate::orientation::FLAT;
use crate::support::*;
use gnist::Mesh;
use image::{Rgba, RgbaImage};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
/// Two squares side by side, whose corners have a whole texture's coordinates.
const SQUARES: &str =
    "v -2 -1 0\nv 0 -1 0\nv 0 1 0\nv -2 1 0\nv 2 -1 0\nv 2 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1
usemtl left\nf 1/1 2/2 3/3 4/4\nusemtl the right\nf 2/1/1 5/2/1 6/3/1 3/4/1\n";

fn mesh(text: &str) -> Mesh {
    Mesh::from_bytes(text.as_bytes()).unwrap()
}

fn with_mesh(obj: &str) -> Folder {
    let folder = folder("light = { color = 0, ambient = 1 }", "look = { mesh = 'm.obj', size = 4.5 }");
    folder.write("m.obj", obj);
    folder
}

#[test]
fn a_concave_face_keeps_its_area_and_its_winding_in_any_plane() {
    for turn in 0..3 {
        for order in ["1 2 3 4 5 6 7 8", "8 7 6 5 4 3 2 1"] {
            // A star of four points, each 1 out, with notches at 0.2 on both axes: eight triangles of 0.1.
            let corners =
                [[1.0, 0.0], [0.2, 0.2], [0.0, 1.0], [-0.2, 0.2], [-1.0, 0.0], [-0.2, -0.2], [0.0, -1.0], [0.2, -0.2]];
            let lines =
                corners.map(|[x, y]| format!("v {} {} {}\n", [x, y, 0.0][turn], [y, 0.0, x][turn], [0.0, x, y][turn]));
            let star = mesh(&format!("{}f {order}", lines.concat()));
            let areas = star.vertices().chunks(3).map(|it| {
                (vector(it[1].position) - vector(it[0].position))
                    .cross(&(vector(it[2].position) - vector(it[0].position)))
                    / 2.0
            });
            assert_near(areas.clone().map(|area| area.norm()).sum::<f64>(), 0.8, 1e-5);
            assert_near(areas.sum::<nalgebra::Vector3<f64>>().norm(), 0.8, 1e-5);
        }
    }
}

#[test]
fn other_spellings_give_the_same_triangle() {
    let plain = mesh(&format!("{TRIANGLE}f 1 2 3"));
    for face in [
        "f 1 \\\n2 3",
        "f 1 2 3 # a face",
        "usemtl\nf -3 -2 -1",
        "# from C:\\models\\\nf\t1//  2//  3//",
        "o a\ng\ns off\nf 1 2 3",
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let other = mesh(&format!("\u{feff}{TRIANGLE}{face}").replace('\n', line_end));
            assert_eq!((other.vertices(), other.warnings().count()), (plain.vertices(), 0), "{face}");
        }
    }
}

#[test]
fn vertices_may_have_colours_to_1_or_to_255_with_alpha_and_only_some_of_them() {
    for color in ["1 0.4 0", "255 102 0", "1 0.4 0 1", "255 102 0 255"] {
        let mixed = mesh(&format!("v 0 0 0 {color}\nv 1 0 0 1\nv 0 1 0\nf 1 2 3"));
        assert_at(mixed.vertices()[0].color, [1.0, 0.4, 0.0], 1e-6);
        assert_eq!(mixed.vertices()[1].color, [1.0; 3]);
    }
}

#[test]
fn a_face_without_normals_is_flat_beside_one_that_has_them() {
    let mixed = mesh(&format!("{TRIANGLE}vn 3 0 4\nf 1 2 3\nf 1//1 2//1 3//1"));
    assert_eq!([0, 3].map(|index| mixed.vertices()[index].normal), [[0.0, 0.0, 1.0], [0.6, 0.0, 0.8]]);
}

#[test]
fn a_mistake_gets_its_line() {
    for (rest, words) in [
        ("\nf 1 2 9", ["line 5", "vertex"]),
        ("v 1 x 0", ["line 4", "three numbers"]),
        ("f 1 2 a", ["line 4", "\"a\""]),
    ] {
        assert_mentions(&Mesh::from_bytes(format!("{TRIANGLE}{rest}").as_bytes()).unwrap_err().to_string(), &words);
    }
}

#[test]
fn each_material_brings_its_colour_and_its_texture_from_any_of_its_files() {
    let folder = with_mesh(&format!("mtllib a.mtl art/b.mtl\n{SQUARES}"));
    folder.write("a.mtl", "newmtl left\nKd 0.5\n");
    folder.write(
        "art/b.mtl",
        "newmtl the right\nKd 0 0 0\nmap_Kd -bm 1 -s 0.25 0.25 1 -o 0.5 0.5 C:\\work\\My Map.png\n",
    );
    let map =
        RgbaImage::from_fn(64, 64, |x, y| Rgba([if x >= 32 { 255 } else { 0 }, if y < 32 { 255 } else { 0 }, 51, 255]));
    map.save(folder.path("art/my map.png")).unwrap();
    assert_eq!(folder::finish(&mut folder.command("check s.toml"), 0).1, "");
    for way in folder.ways(&["--mode sprite", "--pipeline fixed"]) {
        let picture = folder.render(&format!("s.toml --time 0 {FLAT} {way}"));
        assert_color(picture[(60, 100)].0, [0.5; 3]);
        assert_color(picture[(110, 130)].0, [1.0, 1.0, 0.2]);
    }
}

#[test]
fn what_is_missing_or_not_drawn_is_named() {
    for (materials, words) in [
        (None, &["a.mtl", "lines"][..]),
        (Some("newmtl left\nd 0.5\nmap_Kd gone.png\nKd red"), &["transparency", "gone.png", "line 4", "\"the right\""]),
    ] {
        let folder = with_mesh(&format!("mtllib a.mtl\n{SQUARES}l 1 2"));
        materials.into_iter().for_each(|materials| folder.write("a.mtl", materials));
        assert_mentions(&folder::finish(&mut folder.command("check s.toml"), 0).1, words);
    }
}

#[test]
fn a_name_that_is_not_utf_8_gets_a_warning_only_where_it_is_misread() {
    let warnings = |materials: &'static [u8]| {
        let pack = |name: &str| match name {
            "s.toml" => Ok(text("look.mesh = 'm.obj'").into_bytes()),
            "m.obj" => Ok([b"# \xa9\nmtllib a.mtl\nusemtl bl\xe5\n", TRIANGLE.as_bytes(), b"f 1 2 3"].concat()),
            "a.mtl" => Ok(materials.to_vec()),
            _ => Err(std::io::ErrorKind::NotFound.into()),
        };
        gnist::Scene::load("s.toml", &pack).unwrap().warnings().iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(warnings(b"newmtl bl\xe5\nKd 0 0 1"), "");
    assert_mentions(&warnings(b"newmtl bl\xe5\nnewmtl bl\xf8"), &["told apart", "a.mtl is not UTF-8"]);
    assert_mentions(&warnings(b"newmtl bl\xe5\nmap_Kd bl\xe5.png"), &[".png", "not UTF-8"]);
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mutated_mesh_gives_an_error_or_sound_triangles(
        edits in prop::collection::vec((any::<bool>(), any::<prop::sample::Index>(), 0..24_usize), 1..6),
    ) {
        const PIECES: [&str; 24] = [
            "", " ", "\n", "\\\n", "/", "-", "#", "0", "9", "1e30", "nan", "-inf", " 1", " 3 2", "99999999999999999999", "é",
            "\nf 1 2 ", "\nv ", "\nvt ", "\nKd ", "\nmap_Kd ", " -s ", "\nusemtl ", "\nnewmtl ",
        ];
        let mut files = [
            format!("mtllib a.mtl\n{SQUARES}v 0 0.2 0 1 0 0\nf 1 5 6 7 4\n"),
            "newmtl left\nKd 0.5 0.2 1\nmap_Kd -o 1 2 -clamp on t.png\nnewmtl the right\nKd 1\n".into(),
        ];
        for (is_material, place, piece) in edits {
            let text = &mut files[usize::from(is_material)];
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.ceil_char_boundary(start + piece % 2), PIECES[(piece + start) % 24]);
        }
        let pack = |name: &str| match name {
            "s.toml" => Ok(text("look.mesh = 'm.obj'").into_bytes()),
            "m.obj" => Ok(files[0].clone().into_bytes()),
            "a.mtl" => Ok(files[1].clone().into_bytes()),
            _ => Err(std::io::ErrorKind::NotFound.into()),
        };
        if let Ok(scene) = gnist::Scene::load("s.toml", &pack) {
            let mesh = scene.systems[0].look.mesh.as_ref().unwrap();
            prop_assert_eq!(mesh.parts().iter().map(|part| part.vertices.len()).sum::<usize>(), mesh.vertices().len());
            prop_assert!(mesh.texture_coordinates().as_flattened().iter().all(|number| number.is_finite()));
            for vertex in mesh.vertices() {
                prop_assert!(vector(vertex.position).norm() < 1.001 && (vector(vertex.normal).norm() - 1.0).abs() < 1e-3);
                prop_assert!(vertex.color.iter().all(|channel| channel.is_finite()));
            }
        }
    }
}

#[test]
fn a_decimal_comma_in_a_mesh_or_a_material_is_read_as_a_point() {
    let folder = Folder::new();
    folder.write("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 2 0 0\nv 0 0,5 0\nf 1 2 3");
    folder.write("m.mtl", "newmtl m\nKd 1 0,5 0,25");
    let corner = Mesh::open(folder.path("m.obj")).unwrap().vertices()[2];
    assert_eq!((corner.position, corner.color), ([0.0, 0.25, 0.0], [1.0, 0.5, 0.25]));
}
