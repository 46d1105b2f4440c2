//! The Voronoi chunks and their joints.

use common::app::Kernel;
use common::random::KeyedRng;
use glam::{DVec3, dvec3};
use rand::RngExt;
use serde_json::Value;

use crate::support::{assert_near, dump, items, refusal, simulate, vector};

fn cut(size: DVec3, sites: &str, rest: &str) -> Value {
    let scene =
        format!("(shape: Box(size: ({}, {}, {})), sites: {sites}, {rest})", size.x, size.y, size.z);
    dump(&simulate(&scene, Kernel::Tuned, 0))
}

fn points(sites: impl IntoIterator<Item = DVec3>) -> String {
    format!(
        "Points([{}])",
        sites.into_iter().map(|at| format!("({}, {}, {}),", at.x, at.y, at.z)).collect::<String>()
    )
}

fn numbers(list: &Value, field: &str) -> Vec<f64> {
    items(list).iter().map(|item| item[field].as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_fills(dump: &Value, size: DVec3) {
    let volumes = numbers(&dump["chunks"], "volume");
    assert!(volumes.iter().all(|&volume| volume > 0.0));
    assert!((volumes.iter().sum::<f64>() / size.element_product() - 1.0).abs() < 1e-6);
    let moments = items(&dump["chunks"])
        .iter()
        .zip(&volumes)
        .map(|(chunk, volume)| vector(&chunk["position"]) * volume);
    let centre = moments.sum::<DVec3>() / size.element_product();
    assert!(centre.abs_diff_eq(DVec3::Y * size.y / 2.0, 1e-6 * size.length()));
}

#[test]
fn chunk_volumes_add_up_to_the_box() {
    for seed in 0..12 {
        let mut rng = KeyedRng::new(seed, "boxes", 0);
        let size = DVec3::from_array([(); 3].map(|()| 10.0_f64.powf(rng.random_range(-1.5..1.5))));
        let count = [1, 2, 10, 450][seed as usize % 4];
        let dump = cut(size, &format!("Uniform(count: {count})"), &format!("seed: {seed}"));
        assert_eq!(items(&dump["chunks"]).len(), count);
        assert_fills(&dump, size);
    }
}

#[test]
fn two_sites_split_the_box_halfway_between_them() {
    // The plane x + y = 1 cuts a triangle with legs of 2 from the corner of a 2 × 4 face.
    let dump = cut(dvec3(2.0, 4.0, 3.0), "Points([(-0.5, 0.5, 0), (0.5, 1.5, 0)])", "");
    let (chunks, joints) = (&dump["chunks"], &dump["joints"]);
    assert!(
        (numbers(chunks, "volume")[0] - 6.0).abs() < 1e-12
            && (numbers(chunks, "mass")[1] - 18.0 * 2400.0).abs() < 1e-8
    );
    assert_near(&chunks[0]["position"], [-1.0 / 3.0, 2.0 / 3.0, 0.0], 1e-6);
    assert_near(&chunks[1]["site"], [0.5, 1.5, 0.0], 0.0);
    assert_eq!((numbers(joints, "a"), numbers(joints, "b")), (vec![0.0], vec![1.0]));
    assert!((numbers(joints, "area")[0] - 3.0 * 8.0_f64.sqrt()).abs() < 1e-12);
    // The second chunk meets the bottom only along an edge.
    assert_eq!((&chunks[0]["anchor"], &chunks[1]["anchor"]), (&true.into(), &false.into()));
}

#[test]
fn a_lattice_gives_cubes_joined_by_faces_and_never_by_edges() {
    let sites = (0..48).map(|n| {
        dvec3(f64::from(n % 4) - 1.5, f64::from(n / 4 % 4) + 0.5, f64::from(n / 16) - 1.0)
    });
    let dump = cut(dvec3(4.0, 4.0, 3.0), &points(sites), "anchors: [Left, Front]");
    assert!(numbers(&dump["chunks"], "volume").iter().all(|volume| (volume - 1.0).abs() < 1e-12));
    let areas = numbers(&dump["joints"], "area");
    assert_eq!(areas.len(), 3 * 4 * 3 + 4 * 3 * 3 + 4 * 4 * 2);
    assert!(areas.iter().all(|area| (area - 1.0).abs() < 1e-12));
    for (n, chunk) in items(&dump["chunks"]).iter().enumerate() {
        assert_eq!(chunk["anchor"], n % 4 == 0 || n / 16 == 2);
    }
}

#[test]
fn degenerate_sites_still_fill_the_box() {
    let size = dvec3(3.0, 3.0, 3.0);
    for seed in 0..40 {
        // Few possible places, so that sites repeat, line up, and lie on and beyond the faces. A
        // third is not exact in binary, which makes the lattice very slightly crooked.
        let mut rng = KeyedRng::new(seed, "lattice", 0);
        let (spacing, flat) =
            ([0.5, 1.0 / 3.0][seed as usize % 2], [1.0, 1.0, 0.0][seed as usize % 3]);
        let site = |_| {
            DVec3::from_array([(); 3].map(|()| f64::from(rng.random_range(-4..=4)) * spacing))
                * dvec3(1.0, 1.0, flat)
                + DVec3::Y * 1.5
        };
        assert_fills(&cut(size, &points((0..150).map(site)), ""), size);
    }
    let dump = cut(size, "Points([(0, 1, 0), (0, 90, 0), (0, 1, 0), (0, 2, 0)])", "");
    assert_eq!(numbers(&dump["chunks"], "volume").len(), 2);
    assert_eq!(
        (numbers(&dump["joints"], "a"), numbers(&dump["joints"], "b")),
        (vec![0.0], vec![1.0])
    );
}

#[test]
fn each_chunk_is_the_space_nearest_to_its_site() {
    const SAMPLES: usize = 400_000;
    let dump = cut(dvec3(4.0, 2.0, 1.0), "Uniform(count: 25)", "");
    let sites: Vec<DVec3> =
        items(&dump["chunks"]).iter().map(|chunk| vector(&chunk["site"])).collect();
    let (mut rng, mut hits) = (KeyedRng::new(1, "samples", 0), [0; 25]);
    for _ in 0..SAMPLES {
        let point = DVec3::from_array(rng.random()) * dvec3(4.0, 2.0, 1.0) - dvec3(2.0, 0.0, 0.5);
        hits[(0..25)
            .min_by(|&a, &b| sites[a].distance(point).total_cmp(&sites[b].distance(point)))
            .unwrap()] += 1;
    }
    for (hits, volume) in hits.into_iter().zip(numbers(&dump["chunks"], "volume")) {
        let expected = volume / 8.0 * SAMPLES as f64;
        assert!(
            (f64::from(hits) - expected).abs() < 4.0 * expected.sqrt(),
            "{hits} for {expected}"
        );
    }
}

#[test]
fn unusable_values_are_refused_by_field() {
    let cases = [
        ("sites: Uniform(count: 0)", "sites.count: must be from 1"),
        ("sites: Points([])", "sites: needs from 1"),
        ("sites: Points([(0, 1, 0), (0, inf, 0)])", "sites.1.1: must be from"),
        ("material: (density: 0)", "material.density: must be from"),
        ("shots: [(mass: 0)]", "shots.0.mass: must be from"),
        ("anchors: [Botom]", "did you mean `Bottom`"),
    ];
    for (scene, message) in cases {
        let found = refusal(&format!("({scene})"));
        assert!(found.starts_with("test:1:") && found.contains(message), "{found}");
    }
}
