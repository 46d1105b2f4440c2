//! The named parts of a mesh, each of its own material.

use common::scene::scene_fields;
use serde::{Deserialize, Serialize};
use voronoi_fracture::Side;

use super::material::Material;
use super::refracture::Refracture;
use super::sites::Sites;

/// Some of a mesh's nodes, objects or materials. What it leaves out is as the whole mesh has it.
#[scene_fields]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// Of a node, an object, a group or a material. A last `*` stands for any ending.
    pub name: String,
    /// For each node or object of that name.
    #[field(nested, choices = ["None", "Uniform(count: 30)", "Radial(count: 30)", "Stretched(count: 30)", "Bricks()"])]
    pub sites: Option<Sites>,
    /// What it is made of.
    #[field(nested, choices = [
        "None", "(preset: Brick)", "(preset: Concrete)", "(preset: Glass)", "(preset: Wood)",
        "(preset: Steel)", "(preset: Stone)",
    ])]
    pub material: Option<Material>,
    /// Sides of its own box, and not of the whole mesh's.
    #[field(choices = ["None", "[]", "[Bottom]"])]
    pub anchors: Option<Vec<Side>>,
    /// How it is cut again.
    #[field(nested, choices = ["None", "()"])]
    pub refracture: Option<Refracture>,
}
