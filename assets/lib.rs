//! The scenes, meshes and shaders of the three demos, as text that is built into their programs.
//!
//! This is a crate so that `cargo package` takes the files along. It is not for other programs.

#![doc(hidden)]

use std::path::Path;

/// Each mesh's name, and its OBJ text.
pub type Meshes = [(&'static str, &'static str)];

/// Whether a scene's `path` names one of these, and not a file.
pub fn is_built_in(meshes: &Meshes, path: &Path) -> bool {
    meshes.iter().any(|(name, _)| path.as_os_str() == *name)
}

/// A constant for each file of a folder, with `$preamble` before the file's own text.
macro_rules! embed {
    ($folder:literal, $preamble:expr; $($name:ident = $file:literal,)*) => {
        $(pub const $name: &str = concat!($preamble, include_str!(concat!($folder, "/", $file)));)*
    };
}

/// The same for shaders, with a list of them for the test that validates each.
macro_rules! embed_shaders {
    ($list:ident: $folder:literal, $preamble:expr; $($name:ident = $file:literal,)*) => {
        embed! { $folder, $preamble; $($name = $file,)* }
        pub const $list: &[(&str, &str)] = &[$((concat!($folder, "/", $file), $name),)*];
    };
}

pub mod tornado {
    pub const MESHES: &crate::Meshes = &[
        ("bridge", include_str!("tornado/meshes/bridge.obj")),
        ("pylon", include_str!("tornado/meshes/pylon.obj")),
        ("barn", include_str!("tornado/meshes/barn.obj")),
        ("chapel", include_str!("tornado/meshes/chapel.obj")),
        ("cottage", include_str!("tornado/meshes/cottage.obj")),
        ("farmhouse", include_str!("tornado/meshes/farmhouse.obj")),
        ("water_tower", include_str!("tornado/meshes/water_tower.obj")),
    ];

    pub mod scenes {
        embed! {
            "tornado/scenes", "";
            BRIDGE = "bridge.ron",
            CITY = "city.ron",
            METROPOLIS = "metropolis.ron",
            TOWN = "town.ron",
            VILLAGE = "village.ron",
        }
    }

    pub mod shaders {
        embed_shaders! {
            LIST: "tornado/shaders", "";
            BARS = "bars.glsl",
            FIELDS = "fields.glsl",
            SKIN = "skin.glsl",
            SPECKS = "specks.glsl",
        }
    }
}

pub mod boids {
    pub mod scenes {
        embed! {
            "boids/scenes", "";
            BAIT_BALL = "bait_ball.ron",
            MILLION = "million.ron",
            MURMURATION = "murmuration.ron",
            REEF = "reef.ron",
            SHARK = "shark.ron",
            TORUS = "torus.ron",
        }
    }

    pub mod shaders {
        embed_shaders! {
            LIST: "boids/shaders", concat!(include_str!("boids/shaders/shared.glsl"), include_str!("boids/shaders/sea.glsl"));
            CELLS = "cells.glsl",
            FAR_FISH = "far_fish.glsl",
            FISH = "fish.glsl",
            GLOW = "glow.glsl",
            OBSTACLE = "obstacle.glsl",
            PAINTED_FISH = "painted_fish.glsl",
            ROCKS = "rocks.glsl",
            SAND = "sand.glsl",
            SHARK = "shark.glsl",
            SPECKS = "specks.glsl",
            WATER = "water.glsl",
            WEED = "weed.glsl",
        }
    }

    pub mod dusk_shaders {
        embed_shaders! {
            LIST: "boids/shaders", concat!(include_str!("boids/shaders/shared.glsl"), include_str!("boids/shaders/dusk.glsl"));
            BIRD = "bird.glsl",
            EVENING_SKY = "evening_sky.glsl",
            FALCON = "falcon.glsl",
            MARSH = "marsh.glsl",
            OBSTACLE = "obstacle.glsl",
            ROCKS = "rocks.glsl",
        }
    }
}

pub mod wall_fracture {
    pub const MESHES: &crate::Meshes = &[
        ("urn", include_str!("wall_fracture/meshes/urn.obj")),
        ("arch", include_str!("wall_fracture/meshes/arch.obj")),
        ("house_boards", include_str!("wall_fracture/meshes/house_boards.obj")),
        ("house_front", include_str!("wall_fracture/meshes/house_front.obj")),
        ("house_gable", include_str!("wall_fracture/meshes/house_gable.obj")),
        ("house_joinery", include_str!("wall_fracture/meshes/house_joinery.obj")),
        ("house_rafters", include_str!("wall_fracture/meshes/house_rafters.obj")),
        ("house_stone", include_str!("wall_fracture/meshes/house_stone.obj")),
        ("frame", include_str!("wall_fracture/meshes/frame.obj")),
        ("gabled", include_str!("wall_fracture/meshes/gabled.obj")),
        ("shop", include_str!("wall_fracture/meshes/shop.obj")),
        ("tenement", include_str!("wall_fracture/meshes/tenement.obj")),
    ];

    pub mod scenes {
        embed! {
            "wall_fracture/scenes", "";
            BIG_WALL = "big_wall.ron",
            RAMPART = "rampart.ron",
            BRIDGE = "bridge.ron",
            FRAME = "frame.ron",
            GLASS = "glass.ron",
            HOUSE = "house.ron",
            MATERIALS = "materials.ron",
            RANGE = "range.ron",
            STREET = "street.ron",
            TOWER = "tower.ron",
            URN = "urn.ron",
            WALL = "wall.ron",
        }
    }

    pub mod shaders {
        embed_shaders! {
            LIST: "wall_fracture/shaders", "";
            BALLS = "balls.glsl",
            BARS = "bars.glsl",
            CHIPS = "chips.glsl",
            DUST = "dust.glsl",
            JOINTS = "joints.glsl",
            LASER = "laser.glsl",
            YARD = "yard.glsl",
        }
        embed_shaders! {
            WITH_LOOKS: "wall_fracture/shaders", include_str!("wall_fracture/shaders/looks.glsl");
            CHUNKS = "chunks.glsl",
        }
    }
}
