//! From sites to chunk and joint entities.

use std::time::{Duration, Instant};

use common::ecs::{Commands, Res, ResMut};
use common::random::KeyedRng;
use glam::{DVec3, Vec3};
use rand::RngExt;
use rayon::prelude::*;

use crate::components::{Chunk, Collider, Hull, Joint, JointState, Placement};
use crate::physics::{Physics, chunk_collider};
use crate::scene::{Scene, Sites};
use crate::voronoi::{self, Across, Section, Solid};

/// A face smaller than this share of its chunk's cross-section is rounding, and makes no joint.
const SMALLEST_FACE: f64 = 1e-9;

/// How long it took to get from sites to chunks and joints.
pub(crate) struct FractureTime(pub(crate) Duration);

pub(crate) fn cut_wall(scene: Res<Scene>, mut physics: ResMut<Physics>, mut commands: Commands) {
    let sites = sites(&scene);
    let start = Instant::now();
    let (chunks, chunk_of_site) = chunks(&sites, &scene);
    let joints = joints(&chunks, &chunk_of_site);
    commands.insert_resource(FractureTime(start.elapsed()));

    // Colliders start with no body. The kernel gives them theirs.
    let colliders: Vec<_> =
        chunks.par_iter().map(|(chunk, hull)| chunk_collider(chunk, hull)).collect();
    let handles: Vec<_> =
        colliders.into_iter().map(|new| physics.insert_collider(new, None)).collect();
    commands.spawn_batch(chunks.into_iter().zip(handles).map(|((chunk, hull), handle)| {
        (chunk, hull, Collider(handle), Placement::at(chunk.centre.as_vec3()))
    }));
    commands.spawn_batch(joints.into_iter().map(|joint| (joint, JointState::default())));
}

fn sites(scene: &Scene) -> Vec<Vec3> {
    let [low, high] = scene.shape.bounds();
    let uniform = |index: u32| {
        let share = DVec3::from_array(KeyedRng::new(scene.seed, "sites", index.into()).random());
        (low + (high - low) * share).as_vec3()
    };
    match &scene.sites {
        Sites::Uniform { count } => (0..*count).into_par_iter().map(uniform).collect(),
        Sites::Points(points) => points.clone(),
    }
}

/// Also returns the number of each site's chunk.
fn chunks(sites: &[Vec3], scene: &Scene) -> (Vec<(Chunk, Hull)>, Vec<Option<usize>>) {
    let exact: Vec<DVec3> = sites.iter().map(|site| site.as_dvec3()).collect();
    let measured = (voronoi::cells(&exact, scene.shape.bounds()), sites).into_par_iter();
    let measured = measured.map(|(cell, &site)| {
        let cell = cell?;
        let Solid { volume, centre, inertia } =
            Some(Solid::of(&cell)).filter(|s| s.volume > 0.0)?;
        let is_anchored =
            |(across, _)| matches!(across, Across::Outside(side) if scene.anchors.contains(&side));
        let (anchor, density) = (cell.faces().any(is_anchored), scene.material.density);
        let (mass, inertia) = (volume * density, inertia * density);
        Some((Chunk { number: 0, site, volume, mass, centre, inertia, anchor }, Hull(cell)))
    });
    let mut chunks = Vec::with_capacity(sites.len());
    let number = |found: Option<(Chunk, Hull)>| {
        let ((chunk, hull), number) = (found?, chunks.len());
        chunks.push((Chunk { number, ..chunk }, hull));
        Some(number)
    };
    let chunk_of_site = measured.collect::<Vec<_>>().into_iter().map(number).collect();
    (chunks, chunk_of_site)
}

/// One for each shared face, as the chunk with the lower number has it.
fn joints(chunks: &[(Chunk, Hull)], chunk_of_site: &[Option<usize>]) -> Vec<Joint> {
    let joints_of = |(chunk, hull): &(Chunk, Hull)| {
        let smallest = SMALLEST_FACE * libm::cbrt(chunk.volume).powi(2);
        let joint = |(across, face): (Across, Vec<DVec3>)| {
            let Across::Site(site) = across else { return None };
            let other = chunk_of_site[site as usize].filter(|&other| other > chunk.number)?;
            Some(Joint {
                number: 0,
                chunks: [chunk.number, other],
                section: Section::of(&face, smallest)?,
            })
        };
        let mut joints: Vec<Joint> = hull.0.faces().filter_map(joint).collect();
        joints.sort_by_key(|joint| joint.chunks);
        joints
    };
    let mut joints: Vec<Joint> = chunks.par_iter().flat_map_iter(joints_of).collect();
    joints.iter_mut().enumerate().for_each(|(number, joint)| joint.number = number);
    joints
}
