//! Splats, whoever adds them up, against the rasteriser's sprites.

use crate::support::*;

const SPLATTERS: &[&str] = &["--mode splat --splatter cpu", "--mode splat --splatter compute"];

#[track_caller]
fn assert_like_sprites(folder: &Folder, scene: &str, ways: &[&str]) {
    let sprites = folder.render(scene);
    for way in folder.ways(ways) {
        let splats = folder.render(&format!("{scene} {way}"));
        assert!(psnr(&splats, &sprites) >= 35.0, "{scene} {way}: {} dB", psnr(&splats, &sprites));
        assert_near(light(&splats) / light(&sprites), 1.0, 0.03);
    }
}

#[test]
fn the_fountain_and_the_galaxy_match_their_sprites() {
    let folder = Folder::new();
    assert_like_sprites(&folder, "fountain", &[SPLATTERS, &["--mode splat --sim gpu"]].concat());
    assert_like_sprites(&folder, "galaxy", &SPLATTERS[..1]);
}

/// A cloud that reaches past every edge of the picture, around a ball.
fn cloud(precision: &str, look: &str) -> Folder {
    let folder = Folder::new();
    let scene = format!(
        "format = 2\nprecision = '{precision}'\n[[object]]\nname = 'ball'\nmesh = 'ball'\nsize = 2\ncolor = '#000000'
        [[system]]\nemitter = {{ release = 40000, life = 9, shape = {{ kind = 'box', min = [-9, -7, -3], max = [9, 7, 0] }} }}
        look = {{ color = '#ffffff50', color_noise = 0.8, size = 0.06, size_noise = 0.9, {look} }}"
    );
    folder.write("s.toml", scene);
    folder
}

#[test]
fn they_match_at_every_width_turned_with_frames_and_behind_a_solid() {
    for precision in ["normal", "high"] {
        for look in [
            "texture = 'arrow'",
            "texture = 'arrow', rotation_noise = 180",
            "texture = 'puffs', flipbook = { columns = 2, rows = 2, random_start = true }",
        ] {
            let folder = cloud(precision, look);
            assert_like_sprites(&folder, "s.toml --size 301x203", SPLATTERS);
            let splats = folder.render("s.toml --size 301x203 --mode splat");
            assert!((140..160).all(|x| splats[(x, 101)].0[..3] == [0; 3]), "the ball hides what is behind it");
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    for precision in ["normal", "high"] {
        let folder = cloud(precision, "texture = 'dot'");
        let [one, two, five] =
            [1, 2, 5].map(|threads| folder.render(&format!("s.toml --mode splat --size 640x360 --threads {threads}")));
        assert!(light(&one) > 0.0 && one == two && one == five, "{precision}");
    }
}
