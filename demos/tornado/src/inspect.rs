//! What the panel can show of the entities.

use common::app::{Inspector, Ray};
use common::ecs::Resources;
use glam::Vec3;
use hecs::{Entity, EntityRef, World};

use crate::components::{Bar, BarNumber, Course, Look, Particle, Region, Vortex};
use crate::points::Points;

pub(crate) fn inspector() -> Inspector {
    (Inspector::new(pick, place).component::<Bar>().component::<Region>().component::<BarNumber>())
        .component::<Particle>()
        .component::<Look>()
        .component::<Vortex>()
        .component::<Course>()
}

fn pick(world: &World, resources: &Resources, ray: Ray) -> Option<Entity> {
    let points = resources.get::<Points>()?;
    let (mut bars, mut specks) =
        (world.query::<(Entity, &Bar, &Look)>(), world.query::<(Entity, &Particle, &Look)>());
    let bars = bars.iter().map(|(entity, bar, look)| (entity, points.ends(bar), look.size));
    let specks =
        specks.iter().map(|(entity, speck, look)| (entity, [speck.position; 2], look.size));
    ray.first_of(bars.chain(specks))
}

fn place(entity: EntityRef<'_>, resources: &Resources) -> Option<Vec3> {
    let middle = |[start, end]: [Vec3; 2]| start.midpoint(end);
    match entity.get::<&Bar>() {
        Some(bar) => Some(middle(resources.get::<Points>()?.ends(&bar))),
        None => Some(entity.get::<&Particle>()?.position),
    }
}
