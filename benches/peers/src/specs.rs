//! specs, with `dispatch` or `dispatch_seq`.

use std::sync::Arc;

use specs::prelude::*;
use specs::rayon::ThreadPool;

use crate::work::*;

pub struct Specs {
    dispatcher: Dispatcher<'static, 'static>,
    world: World,
    settings: Settings,
    maintains: bool,
    own: &'static [Own],
}

struct Absorb(&'static Own);

impl<'a> System<'a> for Absorb {
    type SystemData = ReadExpect<'a, Total>;

    fn run(&mut self, total: Self::SystemData) {
        self.0.absorb(total.0);
    }
}

struct Stir(u64);

impl<'a> System<'a> for Stir {
    type SystemData = WriteExpect<'a, Total>;

    fn run(&mut self, mut total: Self::SystemData) {
        total.0 = stir(total.0, self.0);
    }
}

struct Apply<const W: usize, const R: usize, const RULE: u8>(Settings);

impl<'a, const W: usize, const R: usize, const RULE: u8> System<'a> for Apply<W, R, RULE> {
    type SystemData = (WriteStorage<'a, Part<W>>, ReadStorage<'a, Part<R>>);

    fn run(&mut self, (mut values, inputs): Self::SystemData) {
        let visit =
            |(value, input): (&mut Part<W>, &Part<R>)| apply::<RULE>(&mut value.0, &input.0);
        match self.0.parallel_loops {
            true => (&mut values, &inputs).par_join().for_each(visit),
            false => (&mut values, &inputs).join().for_each(visit),
        }
    }
}

/// specs defers deletion, and its fastest way to create is straight into the storages.
struct Respawn;

impl<'a> System<'a> for Respawn {
    type SystemData = (Entities<'a>, WriteStorage<'a, Part<0>>, WriteStorage<'a, Part<1>>);

    fn run(&mut self, (entities, mut first, mut second): Self::SystemData) {
        (&entities, &first).join().for_each(|(entity, _)| entities.delete(entity).unwrap());
        for (n, entity) in entities.create_iter().take(RESPAWNED).enumerate() {
            first.insert(entity, part(n)).unwrap();
            second.insert(entity, part(n)).unwrap();
        }
    }
}

/// specs may reorder conflicting systems, so each depends on those that it conflicts with.
struct Adder {
    builder: DispatcherBuilder<'static, 'static>,
    settings: Settings,
    order: Order,
}

impl Adder {
    fn add_ordered(
        &mut self,
        system: impl for<'a> System<'a> + Send + 'static,
        write: usize,
        read: usize,
    ) {
        let (number, earlier) = self.order.next(write, read);
        let earlier: Vec<String> = earlier.iter().map(usize::to_string).collect();
        self.builder.add(
            system,
            &number.to_string(),
            &earlier.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
}

impl AddSystem for Adder {
    fn add<const W: usize, const R: usize, const RULE: u8>(&mut self) {
        self.add_ordered(Apply::<W, R, RULE>(self.settings), W, R);
    }
}

impl Specs {
    pub fn new(case: Case, settings: Settings, pool: &Arc<ThreadPool>) -> Self {
        let mut world = World::new();
        world.insert(Total::default());
        each_part!(N => world.register::<Part<N>>());
        for n in 0..case.entities() {
            let entity = world.create_entity().build();
            let has =
                |part| part < 4 || (part < 7 && is_creature(n)) || (part >= 7 && is_visible(n));
            each_part!(N => if has(N) {
                world.write_storage().insert(entity, part::<N>(n)).unwrap();
            });
        }
        let builder = DispatcherBuilder::new().with_pool(Arc::clone(pool));
        let mut adder = Adder { builder, settings, order: Order::default() };
        case.add_query_systems(&mut adder);
        let mut own = Own::many(0);
        match case {
            Case::Independent(count) => {
                own = Own::many(count);
                own.iter().for_each(|own| adder.builder.add(Absorb(own), "", &[]));
            }
            Case::Chained(count) => {
                (0..count as u64).for_each(|n| adder.add_ordered(Stir(n), 0, 0))
            }
            Case::Respawn(_) => adder.builder.add(Respawn, "", &[]),
            _ => {}
        }
        Self {
            dispatcher: adder.builder.build(),
            world,
            settings,
            own,
            maintains: matches!(case, Case::Respawn(_)),
        }
    }
}

impl Contender for Specs {
    fn dispatch(&mut self, times: usize) {
        for _ in 0..times {
            match self.settings.parallel_executor {
                true => self.dispatcher.dispatch(&self.world),
                false => self.dispatcher.dispatch_seq(&self.world),
            }
            if self.maintains {
                self.world.maintain();
            }
        }
    }

    fn checksum(&mut self) -> u64 {
        let parts =
            each_part!(N => checksum(self.world.read_storage::<Part<N>>().join().map(|p| &p.0)));
        parts.into_iter().fold(Own::checksum(self.own) ^ self.world.fetch::<Total>().0, stir)
    }
}
