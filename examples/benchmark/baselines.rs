//! What a frame costs with no particle system at all, on one thread, in nanoseconds for each particle.

use fearless_simd::{Level, dispatch};
use std::hint::black_box;
use std::time::Instant;

const DT: f32 = 1.0 / 60.0;

fn median_cost(count: usize, mut step: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        step();
        start.elapsed().as_secs_f64() * 1e9 / count as f64
    };
    crate::measure::median((0..61).map(time))
}

/// The floor of a step: reads and writes 32 bytes for each particle, with the widest vector instructions that there are.
pub fn rewrite(count: usize) -> f64 {
    let mut numbers = vec![1.0_f32; 8 * count];
    median_cost(count, || {
        let numbers = black_box(&mut numbers[..]);
        dispatch!(Level::new(), _simd => numbers.iter_mut().for_each(|number| *number += DT));
    })
}

/// The floor of a step and a fill: rewrites a place and a velocity, reads 12 bytes for the age, and writes a vertex's 36.
pub fn read_and_write(count: usize) -> f64 {
    let [mut motions, ages, mut vertices] = [6, 3, 9].map(|words| vec![1.0_f32; words * count]);
    median_cost(count, || {
        let (motions, ages, vertices) = black_box((&mut motions[..], &ages[..], &mut vertices[..]));
        dispatch!(Level::new(), _simd => {
            motions.iter_mut().for_each(|number| *number += DT);
            let inputs = motions.as_chunks::<48>().0.iter().zip(ages.as_chunks::<24>().0);
            for ((motions, ages), out) in inputs.zip(vertices.as_chunks_mut::<72>().0) {
                out[..24].copy_from_slice(&motions[..24]);
                out[24..48].copy_from_slice(ages);
                out[48..].fill(DT);
            }
        });
    })
}

#[derive(Clone, Copy)]
struct Particle {
    position: [f32; 3],
    velocity: [f32; 3],
    age: f32,
    life: f32,
}

/// The fountain as one would first write it: a vector of structs, Euler steps, and the last swapped in for the dead.
pub fn dense_loop(count: usize) -> f64 {
    let mut state = 1_u64;
    let mut noise = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    let mut particles: Vec<Particle> = Vec::with_capacity(count + count / 5);
    let mut step = || {
        let mut index = 0;
        while let Some(particle) = particles.get_mut(index) {
            particle.age += DT;
            if particle.age >= particle.life {
                particles.swap_remove(index);
                continue;
            }
            for (axis, gravity) in [0.0, -4.0, 0.0].into_iter().enumerate() {
                particle.velocity[axis] += (gravity - 0.1 * particle.velocity[axis]) * DT;
                particle.position[axis] += particle.velocity[axis] * DT;
            }
            index += 1;
        }
        particles.extend((0..count / 150).map(|_| {
            let [(sin_a, cos_a), (sin_b, cos_b)] =
                [180.0, 0.0].map(|mean| (mean + 28.0 * noise()).to_radians().sin_cos());
            let speed = 6.0 + noise();
            let velocity = [speed * sin_a * cos_b, -speed * cos_a * cos_b, speed * sin_b];
            Particle { position: [0.0; 3], velocity, age: 0.0, life: 2.5 + 0.5 * noise() }
        }));
        black_box(&particles);
    };
    (0..240).for_each(|_| step());
    median_cost(count, step)
}
