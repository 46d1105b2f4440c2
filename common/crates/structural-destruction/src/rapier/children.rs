//! Colliders for the pieces that are cut during a run.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Pose};
use simulation_basics::Aabb;

use super::bodies::{Member, Owners, put_in_body};
use super::colliders::child_colliders;
use crate::{Destructible, IslandId, PieceId};

impl Member {
    /// Each child's collider is a copy of the piece's, on the same body, but with its own shape. So it has the
    /// groups and the `user_data` that the game gave that.
    pub(super) fn replace_collider(
        &mut self,
        (piece, island, children): (PieceId, IslandId, &[PieceId]),
        world: &mut PhysicsWorld,
        owners: &mut Owners,
    ) {
        self.colliders.resize(self.destructible.piece_count(), ColliderHandle::invalid());
        self.burdens.remove(&island);
        // Its body is to be made anew, even if it ends with as many pieces as it had.
        self.parts.get_mut(island.index()).into_iter().for_each(|part| part.piece_count = 0);
        let (Destructible { graph, shapes: Some(shapes), .. }, Some(old)) =
            (&self.destructible, world.colliders.get(self.colliders[piece]))
        else {
            return;
        };
        let own: Vec<_> = children.iter().map(|&child| &shapes.pieces[child]).collect();
        let bounds = Aabb::of(shapes.pieces[piece].corners().iter().copied());
        let fitted =
            child_colliders(&own, graph.part(piece).material.density, &self.destructible, bounds);
        let (body, mut colliders) = (old.parent(), Vec::new());
        for (&child, fitted) in children.iter().zip(fitted) {
            let offset =
                Pose::from_translation((graph.centre(child) - graph.centre(piece)).as_vec3());
            let place = old.position_wrt_parent().unwrap_or(old.position()) * offset;
            let mut collider = old.clone();
            collider.set_shape(fitted.shared_shape().clone());
            collider.set_contact_skin(fitted.contact_skin());
            collider.set_position(place);
            put_in_body(&mut collider, place);
            colliders.push(collider);
        }
        for (&child, collider) in children.iter().zip(colliders) {
            self.insert_collider(child, collider, body, world, owners);
        }
        world.remove_collider(self.colliders[piece]);
    }
}
