//! Several materials in one destructible, and reinforcement, against hand statics.

use glam::{DVec3, dvec3};
use structural_destruction::rapier::rapier3d::dynamics::RigidBodyAdditionalMassProps;
use structural_destruction::rapier::{DestructibleId, tune};
use structural_destruction::{BondId, Destructible, Event, Material, PartId, PieceId, Standing};
use voronoi_fracture::{Fracture, Layout, Solid, cut};

use crate::engine::Game;
use crate::{DT, broken, cubes};

const GRAVITY: f64 = 9.81;

/// Boxes, each with its corners, its number of pieces and its material. Pieces that reach y = 0 are anchors.
fn glued(boxes: &[([f64; 3], [f64; 3], usize, Material)], seed: u64) -> (Destructible, Fracture) {
    let (mut fractures, mut parts) = (Vec::new(), Vec::new());
    for (part, &(low, high, count, _)) in (0..).zip(boxes) {
        let solid = Solid::cuboid(low.into(), high.into()).unwrap();
        fractures.push(cut(&solid, &Layout::even(&solid, count, seed).unwrap()));
        parts.resize(parts.len() + count, part);
    }
    let mut fracture = Fracture::joined(fractures);
    fracture.glue_between(&parts, 0.02, 1.0).unwrap();
    let materials: Vec<Material> = boxes.iter().map(|it| it.3).collect();
    let is_anchor = |piece: usize| fracture.pieces[piece].corners().iter().any(|at| at.y < 1e-9);
    let part_of = |piece: usize| PartId::new(parts[piece] as usize);
    (Destructible::assembled(&fracture, &materials, part_of, is_anchor).unwrap(), fracture)
}

fn bonds_between(solid: &Destructible, parts: [usize; 2]) -> Vec<BondId> {
    let joins = |&bond: &BondId| {
        solid.bond(bond).unwrap().pieces.map(|it| solid.part_of(it).unwrap().index()) == parts
    };
    BondId::all(solid.bond_count()).filter(joins).collect()
}

/// The upward force of the first part on the second.
fn reaction(solid: &Destructible, parts: [usize; 2]) -> f64 {
    bonds_between(solid, parts).into_iter().map(|bond| solid.bond_load(bond).unwrap().force.y).sum()
}

#[test]
fn a_beam_on_two_pillars_loads_each_by_the_lever_rule() {
    // The pillars are slender, and so take next to no moment. The beam's middle is at x = 2.5.
    for (seed, material) in (1..).zip([Material::CONCRETE, Material::STEEL, Material::WOOD]) {
        let pillar = |x: f64| ([x - 0.1, 0.0, -0.1], [x + 0.1, 3.0, 0.1], 12, Material::BRICK);
        let beam = ([-0.5, 3.0, -0.15], [5.5, 3.8, 0.15], 60, material);
        let (mut frame, fracture) = glued(&[pillar(0.0), pillar(4.0), beam], seed);
        frame.check_standing(&fracture).unwrap();
        let weight = 6.0 * 0.8 * 0.3 * material.density * GRAVITY;
        for (pillar, share) in [(0, 1.5 / 4.0), (1, 2.5 / 4.0)] {
            let found = reaction(&frame, [pillar, 2]);
            assert!((found / (share * weight) - 1.0).abs() < 0.01, "{found} of {weight}");
        }
    }
}

#[test]
fn columns_under_a_stiff_cap_share_its_weight_by_their_stiffness() {
    let column = |x: f64, material| ([x - 0.1, 0.0, -0.1], [x + 0.1, 4.0, 0.1], 40, material);
    let (mut light, mut stiff, mut cap) = (Material::CONCRETE, Material::CONCRETE, Material::STEEL);
    (light.density, stiff.density, stiff.youngs_modulus, cap.youngs_modulus) =
        (1.0, 1.0, 9e10, 1e14);
    let boxes = [
        column(-1.0, light),
        column(0.0, stiff),
        column(1.0, light),
        ([-1.5, 4.0, -0.3], [1.5, 5.0, 0.3], 9, cap),
    ];
    let (mut frame, fracture) = glued(&boxes, 1);
    let weight = 1.8 * cap.density * GRAVITY;
    let middle_share = |frame: &mut Destructible| {
        frame.check_standing(&fracture).unwrap();
        reaction(frame, [1, 3]) / weight
    };
    assert!((middle_share(&mut frame) - 3.0 / 5.0).abs() < 0.01);
    frame.set_material(PartId::new(1), light).unwrap();
    assert!((middle_share(&mut frame) - 1.0 / 3.0).abs() < 0.01);
}

#[test]
fn a_joint_has_the_area_that_touches_and_the_strength_of_the_weaker() {
    // A steel arm on a brick post. Its root has 3 ρ g L² / h of tension, which is 0.5 MPa at 0.658 m.
    for (length, stands) in [(0.64, true), (0.68, false)] {
        let post = ([-1.0, 0.0, -0.5], [0.0, 2.0, 0.5], 1, Material::BRICK);
        let (mut solid, fracture) =
            glued(&[post, ([0.0, 1.0, -0.15], [length, 1.2, 0.15], 1, Material::STEEL)], 1);
        assert!((solid.bond(BondId::new(0)).unwrap().area - 0.06).abs() < 1e-9);
        assert_eq!(solid.check_standing(&fracture).unwrap() == Standing::Stands, stands);
    }
}

#[test]
fn a_glued_overhang_stands_and_falls_when_its_pillar_goes() {
    for seed in 1..=3 {
        let wall = ([-0.4, 0.0, -1.0], [0.0, 3.4, 1.0], 30, Material::BRICK);
        let pillar = ([2.6, 0.0, -0.2], [3.0, 3.0, 0.2], 10, Material::STONE);
        let slab = ([0.0, 3.0, -1.0], [3.0, 3.4, 1.0], 40, Material::CONCRETE);
        let (mut porch, _) = glued(&[wall, pillar, slab], seed);
        (0..60).for_each(|_| porch.step(DT).unwrap());
        assert!(broken(&porch).is_empty());
        porch.break_bonds(&bonds_between(&porch, [1, 2])).unwrap();
        (0..60).for_each(|_| porch.step(DT).unwrap());
        let of_slab = (40..80).map(|piece| porch.island_of(PieceId::new(piece)).unwrap());
        assert!(
            of_slab.into_iter().all(|island| !porch.island(island).unwrap().is_anchored()),
            "{seed}"
        );
    }
}

/// A balcony that is too long to bear itself, 10 m up, after some seconds.
fn balcony(reinforcement: f64, seed: u64, steps: usize) -> (Game, DestructibleId) {
    let solid = Solid::cuboid(dvec3(0.0, 10.0, -1.0), dvec3(5.0, 10.2, 1.0)).unwrap();
    let fracture = cut(&solid, &Layout::even(&solid, 60, seed).unwrap());
    let mut material = Material::CONCRETE;
    material.reinforcement = reinforcement;
    let is_anchor = |piece: usize| fracture.pieces[piece].corners().iter().any(|at| at.x < 1e-9);
    let mut game = Game::with_floor();
    tune(&mut game.world.integration_parameters);
    let id = game.add(Destructible::new(&fracture, material, is_anchor).unwrap(), &fracture);
    game.step(steps);
    (game, id)
}

/// The height of the centre of mass of all that is free.
fn height(solid: &Destructible) -> f64 {
    let free = || solid.islands().map(|(_, it)| it).filter(|it| !it.is_anchored());
    free().map(|it| it.mass() * it.centre().y).sum::<f64>()
        / free().map(|it| it.mass()).sum::<f64>()
}

#[test]
fn a_reinforced_slab_dangles_where_a_plain_one_drops() {
    for seed in 1..=4 {
        let (game, id) = balcony(0.0, seed, 240);
        assert!(height(game.get(id)) < 0.5 && game.destruction.bars().count() == 0);
        let (mut game, id) = balcony(0.01, seed, 1800);
        assert!((6.5..9.5).contains(&height(game.get(id))), "{seed}: {}", height(game.get(id)));
        assert!(game.destruction.bars().count() > 0);
        let (_, slab) =
            game.world.bodies.iter().max_by(|a, b| a.1.mass().total_cmp(&b.1.mass())).unwrap();
        assert!(slab.linvel().length() < 0.1, "{seed}: it should have stopped swinging");

        let all: Vec<BondId> = broken(game.get(id)).into_iter().map(BondId::new).collect();
        game.destruction.edit(&mut game.world, id, |it| it.break_bonds(&all)).unwrap();
        assert!(game.destruction.drain_events().any(|(_, it)| matches!(it, Event::BarsSnapped(_))));
        game.step(1);
        assert!(game.world.impulse_joints.is_empty(), "{seed}");
        game.step(600);
        assert!(height(game.get(id)) < 1.0, "{seed}: {}", height(game.get(id)));
    }
}

#[test]
fn bars_bear_their_area_times_their_strength() {
    // A cube hangs by 1 m² that cannot bear it. It weighs 23.5 kN, as much as 47 mm² of steel holds. To stop it
    // after it has fallen through their slack, they need 2.5 times that.
    for (reinforcement, hangs) in [(3e-5, false), (9e-5, false), (1.6e-4, true)] {
        let (fracture, mut material) = (cubes(2), Material::CONCRETE);
        (material.tensile_strength, material.reinforcement) = (1e3, reinforcement);
        let mut game = Game::default();
        game.world.gravity = glam::Vec3::X * GRAVITY as f32;
        let id = game
            .add(Destructible::new(&fracture, material, |piece| piece == 0).unwrap(), &fracture);
        game.step(120);
        let solid = game.get(id);
        assert_eq!((broken(solid), solid.is_cracked(BondId::new(0)).unwrap()), (vec![0], hangs));
        let cube = solid.island(solid.island_of(PieceId::new(1)).unwrap()).unwrap();
        assert_eq!(cube.centre().distance(DVec3::X * 1.5) < 1.0, hangs);
    }
}

#[test]
fn a_dangling_slab_is_stored_with_its_bars() {
    let (mut game, id) = balcony(0.01, 1, 200);
    let stored = ron::to_string(&game.destruction.remove(&mut game.world, id).unwrap()).unwrap();
    assert!(game.world.impulse_joints.is_empty() && game.world.bodies.is_empty());
    let solid = Solid::cuboid(dvec3(0.0, 10.0, -1.0), dvec3(5.0, 10.2, 1.0)).unwrap();
    let id = game
        .add(ron::from_str(&stored).unwrap(), &cut(&solid, &Layout::even(&solid, 60, 1).unwrap()));
    game.step(300);
    assert!(height(game.get(id)) > 6.5);
}

#[test]
fn the_engine_takes_each_islands_mass_properties_to_the_bit() {
    let (game, _) = balcony(0.0, 1, 240);
    let mut compounds = 0;
    for (_, body) in game.world.bodies.iter().filter(|(_, body)| body.is_dynamic()) {
        let properties = body.mass_properties();
        let Some(RigidBodyAdditionalMassProps::MassProps(given)) =
            properties.additional_local_mprops.as_deref()
        else {
            panic!("an island's body should be given its mass");
        };
        assert_eq!(properties.local_mprops, *given);
        compounds += usize::from(body.colliders().len() > 1);
    }
    assert!(compounds > 0);
}
