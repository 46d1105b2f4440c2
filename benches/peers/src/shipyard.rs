//! shipyard, with a workload. Its serial executor is a compile-time choice, and is not measured.

use std::any::TypeId;

use common::rayon::prelude::*;
use shipyard::scheduler::{IntoWorkloadSystem, ScheduledWorkload, WorkloadSystem};
use shipyard::{
    AllStoragesViewMut, EntitiesViewMut, IntoIter, UniqueView, UniqueViewMut, View, ViewMut,
    Workload, World,
};

use crate::work::*;

pub struct Shipyard {
    workload: ScheduledWorkload,
    world: World,
    own: &'static [Own],
}

struct Adder(Option<Workload>, Settings);

impl AddSystem for Adder {
    fn add<const W: usize, const R: usize, const RULE: u8>(&mut self) {
        let parallel = self.1.parallel_loops;
        let system = move |mut values: ViewMut<Part<W>>, inputs: View<Part<R>>| {
            let visit =
                |(value, input): (&mut Part<W>, &Part<R>)| apply::<RULE>(&mut value.0, &input.0);
            match parallel {
                true => (&mut values, &inputs).par_iter().for_each(visit),
                false => (&mut values, &inputs).iter().for_each(visit),
            }
        };
        self.0 = self.0.take().map(|workload| workload.with_system(system));
    }
}

/// shipyard takes two closures of one type for the same system, so each needs an id of its own.
fn distinct<Views>(number: usize, system: impl IntoWorkloadSystem<Views, ()>) -> WorkloadSystem {
    let ids = each_part!(A => each_part!(B => each_part!(C => TypeId::of::<(Part<A>, Part<B>, Part<C>)>())));
    let type_id = ids.as_flattened().as_flattened()[number];
    WorkloadSystem { type_id, ..system.into_workload_system().unwrap() }
}

/// shipyard has no commands: it despawns in an exclusive system, and spawns through its views.
fn despawn(mut all: AllStoragesViewMut) {
    all.delete_any::<shipyard::sparse_set::SparseSet<Part<0>>>();
}

impl Shipyard {
    pub fn new(case: Case, settings: Settings) -> Self {
        let mut world = World::new();
        world.add_unique(Total::default());
        for n in 0..case.entities() {
            let entity = world.add_entity((part::<0>(n), part::<1>(n), part::<2>(n), part::<3>(n)));
            if is_creature(n) {
                world.add_component(entity, (part::<4>(n), part::<5>(n), part::<6>(n)));
            }
            if is_visible(n) {
                world.add_component(entity, (part::<7>(n), part::<8>(n), part::<9>(n)));
            }
        }
        let mut adder = Adder(Some(Workload::new("case")), settings);
        case.add_query_systems(&mut adder);
        let (workload, mut own) = (adder.0.unwrap(), Own::many(0));
        let bundles = || (0..RESPAWNED).map(|n| (part::<0>(n), part::<1>(n)));
        let workload = match case {
            Case::Independent(count) => {
                own = Own::many(count);
                own.iter().enumerate().fold(workload, |workload, (n, own)| {
                    workload
                        .with_system(distinct(n, |total: UniqueView<Total>| own.absorb(total.0)))
                })
            }
            Case::Chained(count) => (0..count as u64).fold(workload, |workload, n| {
                let system = move |mut total: UniqueViewMut<Total>| total.0 = stir(total.0, n);
                workload.with_system(distinct(n as usize, system))
            }),
            Case::Respawn(spawning) => workload.with_system(despawn).with_system(
                move |mut entities: EntitiesViewMut,
                      mut a: ViewMut<Part<0>>,
                      mut b: ViewMut<Part<1>>| match spawning == Spawning::InBulk {
                    true => _ = entities.bulk_add_entity((&mut a, &mut b), bundles()),
                    false => bundles()
                        .for_each(|bundle| _ = entities.add_entity((&mut a, &mut b), bundle)),
                },
            ),
            _ => workload,
        };
        Self { workload: workload.build().unwrap().0, world, own }
    }
}

impl Contender for Shipyard {
    fn dispatch(&mut self, times: usize) {
        (0..times).for_each(|_| self.workload.run_with_world(&self.world).unwrap());
    }

    fn checksum(&mut self) -> u64 {
        let parts = each_part!(N => checksum(self.world.borrow::<View<Part<N>>>().unwrap().iter().map(|p| &p.0)));
        let total = self.world.borrow::<UniqueView<Total>>().unwrap().0;
        parts.into_iter().fold(Own::checksum(self.own) ^ total, stir)
    }
}
