//! Keeps a destructible's colliders and bodies in step with its islands.

use foldhash::HashMap;
use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use rapier3d::na::Matrix3;
use rapier3d::prelude::{
    Collider, ColliderHandle, MassProperties, PhysicsWorld, Pose as EnginePose, RigidBody,
    RigidBodyBuilder, RigidBodyHandle,
};

use rayon::prelude::*;
use simulation_basics::define_id;

use super::burden::Burden;
use super::given::Given;
use super::spot::Spot;
use super::ties::Ties;
use crate::{Destructible, Island, IslandId, Motion, PieceId, Pose};

define_id! {
    /// One of the destructibles in a [`Destruction`]. It is never used for another.
    pub struct DestructibleId(u32);
}

/// Fewer are not worth another thread.
const SHAPES_PER_TASK: usize = 8;

/// By a collider's index: the piece that it stands for.
#[derive(Clone, Default)]
pub(super) struct Owners(Vec<Option<(ColliderHandle, DestructibleId, PieceId)>>);

impl Owners {
    #[inline]
    pub(super) fn get(&self, collider: ColliderHandle) -> Option<(DestructibleId, PieceId)> {
        let (known, id, piece) = (*self.0.get(collider.into_raw_parts().0 as usize)?)?;
        (known == collider).then_some((id, piece))
    }

    pub(super) fn has_any(&self, body: &RigidBody) -> bool {
        body.colliders().iter().any(|&collider| self.get(collider).is_some())
    }

    fn set(&mut self, collider: ColliderHandle, owner: Option<(DestructibleId, PieceId)>) {
        let index = collider.into_raw_parts().0 as usize;
        self.0.resize(self.0.len().max(index + 1), None);
        self.0[index] = owner.map(|(id, piece)| (collider, id, piece));
    }
}

/// What the world has of one island.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) body: Option<RigidBodyHandle>,
    /// How many pieces the body was last made for, and their centre in the solid.
    pub(super) piece_count: usize,
    centre: DVec3,
    /// After the last step, or when it came loose.
    pub(super) last_velocity: Vec3,
    /// Its member's time when it got its body.
    pub(super) freed_at: f64,
    /// How a large part was turned when its contacts were last renewed.
    pub(super) turn: Quat,
    /// Whether it has the extra ones of a large part.
    pub(super) has_substeps: bool,
    /// Whether this step's contacts are read for it, and whether they were read once since it fell asleep.
    pub(super) needs_loads: bool,
    pub(super) has_rested: bool,
    pub(super) spot: Option<Spot>,
}

impl Part {
    fn of(island: &Island) -> Self {
        let (piece_count, centre) = (island.pieces.len(), island.local_centre());
        let Motion { pose, velocity, .. } = island.motion;
        Self {
            body: None,
            piece_count,
            centre,
            last_velocity: velocity.as_vec3(),
            freed_at: 0.0,
            turn: pose.rotation.as_quat(),
            has_substeps: false,
            needs_loads: true,
            has_rested: false,
            spot: None,
        }
    }
}

/// A destructible in a world. The game may have removed any of its colliders and bodies.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) id: DestructibleId,
    pub(super) destructible: Destructible,
    /// By piece, and by island.
    pub(super) colliders: Vec<ColliderHandle>,
    pub(super) parts: Vec<Part>,
    /// Of the anchored islands that something touches.
    pub(super) burdens: HashMap<IslandId, Burden>,
    pub(super) ties: Ties,
    pub(super) given: Given,
    pub(super) whole_mass: f64,
    /// How long it has been stepped, in seconds.
    pub(super) time: f64,
    /// Whether it was in balance after its last step, and has not been touched since.
    pub(super) is_settled: bool,
}

impl Member {
    pub(super) fn new(
        id: DestructibleId,
        destructible: Destructible,
        colliders: Vec<Collider>,
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) -> Self {
        let (mut parts, mut whole_mass) = (Vec::new(), 0.0);
        for island in &destructible.islands.list {
            let body = (!island.is_anchored() && !island.has_faded)
                .then(|| body_for(island, &destructible, world));
            let body = body.map(|body| world.insert_body(body));
            parts.push(Part { body, ..Part::of(island) });
            whole_mass += island.mass();
        }
        let handles = vec![ColliderHandle::invalid(); colliders.len()];
        let mut member = Self {
            id,
            ties: Ties::of(&destructible),
            destructible,
            colliders: handles,
            parts,
            burdens: HashMap::default(),
            given: Given::default(),
            whole_mass,
            time: 0.0,
            is_settled: false,
        };
        for (piece, collider) in PieceId::all(colliders.len()).zip(colliders) {
            let Destructible { graph, islands, .. } = &member.destructible;
            if graph.pieces[piece].is_replaced || islands.holding(piece).has_faded {
                continue;
            }
            member.attach(piece, collider, world, owners);
        }
        for body in member.parts.iter().filter_map(|part| part.body) {
            world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
        }
        member
    }

    pub(super) fn leave(self, world: &mut PhysicsWorld, owners: &mut Owners) -> Destructible {
        for body in self.parts.iter().filter_map(|part| part.body).chain(self.ties.ground) {
            world.remove_body(body);
        }
        for &collider in &self.colliders {
            world.remove_collider(collider);
            if owners.get(collider).is_some() {
                owners.set(collider, None);
            }
        }
        self.destructible
    }

    /// In metres.
    pub(super) fn clearance(&self) -> f64 {
        self.destructible.settings.clearance
    }

    pub(super) fn note_velocities(&mut self) {
        for (part, island) in self.parts.iter_mut().zip(&self.destructible.islands.list) {
            part.last_velocity = island.motion.velocity.as_vec3();
        }
    }

    pub(super) fn read_motions(&mut self, world: &PhysicsWorld) {
        IslandId::all(self.parts.len()).for_each(|island| self.read_motion(island, world));
    }

    pub(super) fn read_motion(&mut self, island: IslandId, world: &PhysicsWorld) {
        let Some(body) = self.parts[island].body.and_then(|body| world.bodies.get(body)) else {
            return;
        };
        let rotation = body.rotation().as_dquat().normalize();
        let centre = self.destructible.islands.list[island].local_centre();
        let motion = Motion {
            pose: Pose { translation: body.translation().as_dvec3() - rotation * centre, rotation },
            velocity: body.linvel().as_dvec3(),
            angular_velocity: body.angvel().as_dvec3(),
        };
        // The engine disables a body whose state is not finite. Its island stays as it last was.
        self.destructible.set_motion(island, motion).ok();
    }

    /// Gives these islands the bodies that they should now have. It returns those that fade instead, for having
    /// less volume than a cube of the size `smallest`.
    pub(super) fn write_islands(
        &mut self,
        mut islands: Vec<IslandId>,
        smallest: f64,
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) -> Vec<IslandId> {
        let all = &self.destructible.islands.list;
        self.parts.extend(all[self.parts.len()..].iter().map(Part::of));
        islands.retain(|&island| !all[island].is_anchored());
        islands.sort_unstable();
        islands.dedup();
        let mut faded = Vec::new();
        self.prepare_shapes(&islands, smallest, world);
        // The newest first, so that a parent is left with only its own colliders.
        for island in islands.into_iter().rev() {
            if self.is_below(island, smallest) {
                faded.extend(self.fade(island, world).then_some(island));
                continue;
            }
            match self.parts[island].body {
                None => self.add_body(island, world, owners),
                Some(body) if world.bodies.contains(body) => {
                    self.update_body(island, body, world, owners)
                }
                Some(_) => {}
            }
        }
        faded
    }

    /// Whether an island has less volume than a cube of this size.
    pub(super) fn is_below(&self, island: IslandId, size: f64) -> bool {
        let Destructible { graph, islands, .. } = &self.destructible;
        let island = &islands.list[island];
        island.mass() < size.powi(3) * graph.part(island.pieces[0]).material.density
    }

    /// The engine asks for a piece's shape in full when it gets a body. That is made here, on all threads.
    fn prepare_shapes(&self, islands: &[IslandId], smallest: f64, world: &PhysicsWorld) {
        let mut colliders = Vec::new();
        for &id in islands.iter().filter(|&&id| self.parts[id].body.is_none()) {
            let island = &self.destructible.islands.list[id];
            if !self.is_below(id, smallest) {
                let handles = island.pieces.iter().map(|&piece| self.colliders[piece]);
                colliders.extend(handles.filter_map(|handle| world.colliders.get(handle)));
            }
        }
        colliders.par_iter().with_min_len(SHAPES_PER_TASK).for_each(|collider| {
            collider.shape().as_typed_shape();
        });
    }

    /// Takes a free island's body and colliders out of the world, and says whether it had any there.
    pub(super) fn fade(&mut self, id: IslandId, world: &mut PhysicsWorld) -> bool {
        let mut was_there = false;
        for &piece in &self.destructible.islands.list[id].pieces {
            was_there |= world.remove_collider(self.colliders[piece]).is_some();
        }
        if let Some(body) = self.parts[id].body.take() {
            world.remove_body(body);
        }
        self.destructible.islands.list[id].has_faded |= was_there;
        was_there
    }

    /// Finds what a game has changed with no event to show for it. Its islands had these motions `before`.
    pub(super) fn catch_up(
        &mut self,
        before: &[Motion],
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) {
        let mut changed = Vec::new();
        for (id, island) in self.destructible.islands() {
            let (part, before) = (self.parts[id], before.get(id.index()));
            let has_moved = before.is_some_and(|before| before.pose != island.motion.pose);
            if let Some(body) =
                part.body.filter(|_| has_moved).and_then(|body| world.bodies.get_mut(body))
            {
                body.set_position(engine_pose(island.motion.pose, part.centre), true);
            }
            if part.body.is_none()
                || part.piece_count != island.pieces.len()
                || before != Some(&island.motion)
            {
                changed.push(id);
            }
        }
        self.write_islands(changed, 0.0, world, owners);
    }

    /// It falls and is damped as the body that it comes from. It gets none if the game has removed its colliders.
    fn add_body(&mut self, id: IslandId, world: &mut PhysicsWorld, owners: &mut Owners) {
        let island = &self.destructible.islands.list[id];
        let mut colliders =
            island.pieces.iter().map(|&piece| world.colliders.get(self.colliders[piece]));
        let Some(collider) = colliders.find_map(|collider| collider) else { return };
        let mut body = body_for(island, &self.destructible, world);
        if let Some(parent) = collider.parent().map(|parent| &world.bodies[parent]) {
            body.set_gravity_scale(parent.gravity_scale(), false);
            body.set_linear_damping(parent.linear_damping());
            body.set_angular_damping(parent.angular_damping());
        }
        let body = world.insert_body(body);
        self.parts[id] = Part { body: Some(body), freed_at: self.time, ..Part::of(island) };
        self.move_colliders(id, false, world, owners);
        world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
    }

    fn update_body(
        &mut self,
        id: IslandId,
        handle: RigidBodyHandle,
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) {
        let (island, part, body) =
            (&self.destructible.islands.list[id], &mut self.parts[id], &mut world.bodies[handle]);
        body.set_linvel(island.motion.velocity.as_vec3(), true);
        body.set_angvel(island.motion.angular_velocity.as_vec3(), true);
        if part.piece_count == island.pieces.len() {
            return;
        }
        let keeps_contacts = island.mass()
            > self.destructible.settings.mass_keeping_contacts * f64::from(body.mass());
        body.set_position(engine_pose(island.motion.pose, island.local_centre()), true);
        body.set_additional_mass_properties(
            mass_properties(island.mass(), island.local_inertia()),
            true,
        );
        shift_attachments(handle, (part.centre - island.local_centre()).as_vec3(), world, owners);
        (part.piece_count, part.centre) = (island.pieces.len(), island.local_centre());
        self.move_colliders(id, keeps_contacts, world, owners);
        world.bodies[handle].recompute_mass_properties_from_colliders(&world.colliders);
    }

    /// The engine starts each contact from its last impulse. One that stopped a heavy body would throw a
    /// light part of it at hundreds of metres a second. Only a new collider starts from nothing.
    fn move_colliders(
        &mut self,
        island: IslandId,
        keeps_contacts: bool,
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) {
        for place in 0..self.destructible.islands.list[island].pieces.len() {
            let piece = self.destructible.islands.list[island].pieces[place];
            if keeps_contacts {
                if let Some(collider) = world.colliders.get_mut(self.colliders[piece]) {
                    put_in_body(collider, self.place_in_body(piece));
                }
            } else if let Some(collider) = world.remove_collider(self.colliders[piece]) {
                self.attach(piece, collider, world, owners);
            }
        }
    }

    fn place_in_body(&self, piece: PieceId) -> EnginePose {
        let Destructible { graph, islands, .. } = &self.destructible;
        EnginePose::from_translation(
            (graph.centre(piece) - islands.holding(piece).local_centre()).as_vec3(),
        )
    }

    fn attach(
        &mut self,
        piece: PieceId,
        mut collider: Collider,
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) {
        let Destructible { graph, islands, .. } = &self.destructible;
        let body = self.parts[islands.of_piece[piece]].body;
        let place = match body {
            Some(_) => self.place_in_body(piece),
            None => engine_pose(islands.holding(piece).motion.pose, graph.centre(piece)),
        };
        collider.set_position(place);
        put_in_body(&mut collider, place);
        self.insert_collider(piece, collider, body, world, owners);
    }

    pub(super) fn insert_collider(
        &mut self,
        piece: PieceId,
        collider: Collider,
        body: Option<RigidBodyHandle>,
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) {
        let handle = world.insert_collider(collider, body);
        // Rays and sweeps are to find it before the next step.
        let aabb = world.colliders[handle]
            .compute_broad_phase_aabb(&world.integration_parameters, &world.bodies);
        world.broad_phase.set_aabb(&world.integration_parameters, handle, aabb);
        owners.set(handle, Some((self.id, piece)));
        self.colliders[piece] = handle;
    }
}

/// The body has the island's exact mass properties, and its colliders have none. Unless their centres of mass are at
/// the body's origin, the engine still adds them up, and finds the principal axes again: in `f32`, with the
/// platform's own `acos`.
pub(super) fn put_in_body(collider: &mut Collider, place: EnginePose) {
    collider.set_position_wrt_parent(place);
    collider.set_mass_properties(MassProperties::new(-place.translation, 0.0, Vec3::ZERO));
}

fn body_for(island: &Island, destructible: &Destructible, world: &PhysicsWorld) -> RigidBody {
    let mut body = RigidBodyBuilder::dynamic()
        .pose(engine_pose(island.motion.pose, island.local_centre()))
        .linvel(island.motion.velocity.as_vec3())
        .angvel(island.motion.angular_velocity.as_vec3())
        .additional_mass_properties(mass_properties(island.mass(), island.local_inertia()))
        .build();
    body.activation_mut().normalized_linear_threshold =
        destructible.settings.sleep_speed as f32 / world.integration_parameters.length_unit;
    body
}

/// Keeps the game's own joints and colliders where they are on a body whose origin has moved.
fn shift_attachments(
    body: RigidBodyHandle,
    shift: Vec3,
    world: &mut PhysicsWorld,
    owners: &Owners,
) {
    for &handle in world.bodies[body].colliders().iter().filter(|&&it| owners.get(it).is_none()) {
        let collider = &mut world.colliders[handle];
        if let Some(&place) = collider.position_wrt_parent() {
            collider.set_translation_wrt_parent(place.translation + shift);
        }
    }
    let joints: Vec<_> = world
        .impulse_joints
        .attached_joints(body)
        .map(|(first, _, joint, _)| (first, joint))
        .collect();
    for (first, handle) in joints {
        if let Some(joint) = world.impulse_joints.get_mut(handle, true) {
            let frame = if first == body {
                &mut joint.data.local_frame1
            } else {
                &mut joint.data.local_frame2
            };
            frame.translation += shift;
        }
    }
}

/// With its origin at a point of the solid.
fn engine_pose(pose: Pose, origin: DVec3) -> EnginePose {
    EnginePose::from_parts(pose.to_world(origin).as_vec3(), pose.rotation.as_quat())
}

/// The principal axes are found in `f64`, since in `f32` a slender body's least moment is mostly rounding.
pub(super) fn mass_properties(mass: f64, tensor: DMat3) -> MassProperties {
    let eigen = Matrix3::from_column_slice(&tensor.to_cols_array()).symmetric_eigen();
    let [x, y] = [0, 1].map(|axis| DVec3::from_slice(eigen.eigenvectors.column(axis).as_slice()));
    let axes = DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize();
    let moments = DVec3::from_slice(eigen.eigenvalues.as_slice()).max(DVec3::ZERO);
    MassProperties::with_principal_inertia_frame(
        Vec3::ZERO,
        mass as f32,
        moments.as_vec3(),
        axes.as_quat(),
    )
}
