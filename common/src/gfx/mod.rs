//! The window: everything that touches macroquad. It draws a [`Canvas`](crate::canvas::Canvas)
//! and turns keys and the mouse into camera moves and [`Input`](crate::app::Input) events.

mod capture;
mod controls;
mod gl;
mod gpu_layer;
mod loading;
mod overlay;
mod picture;
mod player;
mod plot;
mod program;
mod renderer;
mod window;

pub(crate) use window::run;
