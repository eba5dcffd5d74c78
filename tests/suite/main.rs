//! The library and the program, from outside. Expected values come from mathematics, never from gnist's own output.

mod bad_input;
mod children;
mod collisions;
mod commands;
mod compare;
mod embedding;
mod emission;
mod export;
mod files;
mod forces;
mod gpu;
mod looks;
mod manual;
mod pictures;
mod shapes;
mod sound;
mod support;
mod time;
mod window;
