//! The library and the program, from outside. Expected values come from mathematics, never from gnist's own output,
//! but for those in `released_*`, which pin what a release gave.

mod bad_input;
mod changes;
mod children;
mod collisions;
mod commands;
mod compare;
mod drivers;
mod embedding;
mod emission;
mod export;
mod files;
mod forces;
mod gpu;
mod life;
mod loading;
mod looks;
mod manual;
mod owners;
mod pictures;
mod player;
mod released_api;
mod released_scenes;
mod selftest;
mod shapes;
mod sound;
mod space;
mod splats;
mod support;
mod time;
mod tutorials;
mod wayland;
mod window;
mod world;
mod world_drawing;
