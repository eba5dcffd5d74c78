//! What changes over a particle's life.

use crate::support::*;
use gnist::Scene;

/// The GPU, which works out looks in a shader of its own, must draw the same.
#[track_caller]
fn assert_same_on_the_gpu(look: &str) {
    let folder = Folder::with(&format!(
        "emitter = {{ rate = 40, life = 2, shape = {{ kind = 'sphere', radius = 3 }} }}\nlook = {{ texture = 'arrow', {look} }}"
    ));
    for way in folder.ways(&["--sim gpu"]) {
        let [cpu, gpu] = ["", way].map(|way| folder.render(&format!("s.toml --time 2.51 --size 300x300 {way}")));
        assert!(psnr(&cpu, &gpu) > 45.0, "{look}");
    }
}

#[test]
fn a_curve_follows_its_ease() {
    for (ease, share) in
        [("linear", 0.25), ("step", 0.0), ("in", 1.0 / 64.0), ("out", 37.0 / 64.0), ("smooth", 5.0 / 32.0)]
    {
        let look = format!(
            "size = {{ values = [0.2, 0.6], ease = '{ease}' }},
            color = [{{ at = 0, value = '#ff0000', ease = '{ease}' }}, {{ at = 1, value = '#ffffff' }}]"
        );
        let system = format!("look = {{ {look} }}");
        let particle = after(&system, 0.25, 60.0)[0];
        assert_near(particle.size, 0.2 + 0.4 * share, 1e-5);
        assert_near(particle.color.g, share, 1e-5);
        assert_same_on_the_gpu(&look);
        let scene = player(&system).scene().clone();
        assert_eq!(Scene::parse(&scene.to_toml().unwrap(), "test.toml").unwrap(), scene);
    }
    let mistake = Scene::parse(&text("look.size = { values = [0, 1], ease = 'otu' }"), "s.toml").unwrap_err();
    assert_mentions(&mistake.to_string(), &["ease", "out"]);
}
