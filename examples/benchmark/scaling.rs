//! The fountain at several counts, in every way, beside its baselines.

use crate::baselines;
use crate::measure::{bench, in_turn, measure, print_heading, print_row, step};
use crate::peers::love;
use crate::workloads::{MILLION, fountain, fountain_in};

/// By now the slots are well shuffled.
const SHUFFLED: &str = "--time 20";
/// By now the fountain is full. It serves where playing on would take minutes.
const FULL: &str = "--time 4";
const ROUNDS: usize = 3;

/// Nanoseconds for each live particle.
struct Costs {
    step: f64,
    one_thread: f64,
    floor: f64,
    dense: f64,
    love_update: f64,
    gpu_step: f64,
    sprites: f64,
    quads: f64,
    splats: f64,
    compute_splats: f64,
    gpu_splats: f64,
    fixed_sprites: f64,
    fixed_quads: f64,
    love_frame: f64,
}

fn costs(count: usize) -> Costs {
    eprintln!("measuring {count} particles");
    let scene = fountain(count);
    let is_huge = count > MILLION;
    let frames = (5 * MILLION / count).clamp(3, 31);
    let frame = |flags: &str| measure(&scene, &format!("--frames {frames} {flags}"), "frame_ns_per_particle");
    let on_cpu = |flags: &str| frame(&format!("{flags} {}", if is_huge { FULL } else { SHUFFLED }));
    // On a software driver, these would each take five minutes at ten million.
    let unless_huge = |measure: &dyn Fn() -> f64| if is_huge { f64::NAN } else { measure() };
    let alone = format!("--threads 1 {SHUFFLED}");
    let [all_threads, one_thread, floor] = in_turn(
        if is_huge { 1 } else { ROUNDS },
        [&|| step(&scene, SHUFFLED), &|| step(&scene, &alone), &|| baselines::rewrite(count)],
    );
    let love = love(count, count >= MILLION);
    Costs {
        step: all_threads.median(),
        one_thread: one_thread.median(),
        floor: floor.median(),
        dense: baselines::dense_loop(count),
        love_update: love.update,
        gpu_step: unless_huge(&|| step(&scene, &format!("--sim gpu --frames {frames} {FULL}"))),
        sprites: on_cpu("--mode sprite"),
        quads: on_cpu("--mode quad"),
        splats: on_cpu("--mode splat --splatter cpu"),
        compute_splats: on_cpu("--mode splat --splatter compute"),
        gpu_splats: unless_huge(&|| frame(&format!("--mode splat --sim gpu {FULL}"))),
        fixed_sprites: on_cpu("--mode sprite --pipeline fixed"),
        fixed_quads: unless_huge(&|| on_cpu("--mode quad --pipeline fixed")),
        love_frame: love.frame,
    }
}

pub fn print(counts: &[usize]) {
    let columns: Vec<Costs> = counts.iter().copied().map(costs).collect();
    let names: Vec<String> = counts.iter().map(usize::to_string).collect();
    print_heading(
        &["Fountain, ns for each live particle"]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .collect::<Vec<_>>(),
    );
    let costs = |name: &str, cost: fn(&Costs) -> f64| print_row(name, columns.iter().map(cost));
    costs("**Step:** gnist", |costs| costs.step);
    costs("gnist, one thread", |costs| costs.one_thread);
    costs("gnist, `--sim gpu`", |costs| costs.gpu_step);
    costs("rewriting 32 bytes, one thread", |costs| costs.floor);
    costs("a dense array with no lists, one thread", |costs| costs.dense);
    costs("LÖVE's update", |costs| costs.love_update);
    costs("**Whole frame:** gnist, splats on the CPU", |costs| costs.splats);
    costs("gnist, splats in a compute shader", |costs| costs.compute_splats);
    costs("gnist, splats and `--sim gpu`", |costs| costs.gpu_splats);
    costs("gnist, sprites", |costs| costs.sprites);
    costs("gnist, quads", |costs| costs.quads);
    costs("fixed pipeline, sprites (tutorial B)", |costs| costs.fixed_sprites);
    costs("fixed pipeline, quads (tutorial A)", |costs| costs.fixed_quads);
    costs("LÖVE's update and draw", |costs| costs.love_frame);
}

/// What a pool's capacity costs, in memory and in time.
pub fn print_pools() {
    let against_a_snug_pool = |scene: &str| {
        let time = |scene: &str| measure(scene, &format!("--no-draw --frames 2000 {SHUFFLED}"), "step_ms");
        let [roomy, snug] = in_turn(ROUNDS, [&|| time(scene), &|| time(&fountain(1000))]);
        roomy.over(&snug)
    };
    let report = bench(&fountain(MILLION), &format!("--no-draw --frames 1 {SHUFFLED}")).unwrap_or_default();
    let number = |name: &str| report[name].as_f64().unwrap_or(f64::NAN);
    let drained = fountain_in(12 * MILLION, 10 * MILLION) + "\n[[system.change]]\nat = 3\nemitter.rate = 400\n";
    print_heading(&["The pool", "Measured"]);
    print_row("Bytes for each of a million alive", [number("pool_bytes") / number("alive")]);
    print_row(
        "A step of 1000 alive: times as long in a capacity of 10 million as of 1200",
        [against_a_snug_pool(&fountain_in(1000, 10 * MILLION))],
    );
    print_row("The same, after that pool was full and has drained", [against_a_snug_pool(&drained)]);
}
