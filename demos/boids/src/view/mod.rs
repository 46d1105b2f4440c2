//! What is drawn, and from where.

/// A shader of this demo, after the functions that they share.
macro_rules! shader {
    ($name:literal) => {
        concat!(
            include_str!("../../../../assets/shaders/boids/sea.glsl"),
            include_str!(concat!("../../../../assets/shaders/boids/", $name, ".glsl")),
        )
    };
}

mod camera;
mod cells;
mod fish;
mod landmarks;
mod looks;
mod sea;
mod shapes;

pub(crate) use camera::{RIDE_KEY, aim_camera};
pub(crate) use cells::{CELLS_KEY, SeenCells, cull_cells};
pub(crate) use fish::extract_fish;
pub(crate) use landmarks::extract_landmarks;
pub(crate) use looks::{Looks, load_meshes};
pub(crate) use sea::extract_sea;
