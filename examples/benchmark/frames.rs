//! Whole frames: the fountain beside LÖVE's, splats beside sprites, and the built-in scenes beside each other.

use crate::Effort;
use crate::measure::{in_turn, measure, print_heading, print_row};
use crate::peers::love;
use crate::workloads::{MILLION, SMOKE, TORCH, fountain, torch};

/// So many of the slowest scenes are timed again, with care.
const SLOWEST: usize = 5;

fn frame(scene: &str, flags: &str) -> f64 {
    measure(scene, flags, "frame_ms")
}

pub fn print(effort: Effort) {
    let rounds = effort.rounds().min(3);
    let million = fountain(MILLION);
    let [splats, sprites, love] = in_turn(
        rounds,
        [
            &|| frame(&million, "--time 4 --frames 15 --mode splat"),
            &|| frame(&million, "--time 4 --frames 5"),
            // Nanoseconds for each of a million are milliseconds.
            &|| love(MILLION, effort == Effort::Quick).frame,
        ],
    );
    print_heading(&["Whole frame, fountain of a million", "ms", "Times LÖVE's speed"]);
    for (name, series) in [("gnist, splats", &splats), ("gnist, sprites", &sprites), ("LÖVE", &love)] {
        print_row(name, [series.median(), love.over(series)]);
    }

    print_heading(&["Whole frame", "ms", "Against, ms", "Times as long"]);
    let row = |name: &str, own: &dyn Fn() -> f64, other: &dyn Fn() -> f64| {
        let [own, other] = in_turn(effort.rounds(), [own, other]);
        print_row(name, [own.median(), other.median(), own.over(&other)]);
    };
    row("`galaxy` with sprites, against splats", &|| frame("galaxy", "--frames 3"), &|| {
        frame("galaxy", "--frames 9 --mode splat")
    });
    let one_system = torch(100_000, "");
    row(
        "1000 torches, against one system with as many particles",
        &|| frame(TORCH, "--time 4 --frames 9 --instances 1000"),
        &|| frame(&one_system, "--time 4 --frames 9"),
    );
    let names = gnist::Scene::builtin_names().filter(|&name| name != "galaxy");
    let mut scenes: Vec<_> = names.map(|name| (name, frame(name, "--frames 3"))).collect();
    scenes.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    for (name, _) in scenes.into_iter().take(SLOWEST) {
        row(&format!("`{name}`, against the benchmark's smoke"), &|| frame(name, "--frames 7"), &|| {
            frame(SMOKE, "--frames 21")
        });
    }
}
