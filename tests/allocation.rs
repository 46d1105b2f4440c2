//! A steady dispatch takes nothing from the heap.

#[path = "support/counting.rs"]
mod counting;

use hecs::{Entity, With, World};
use hecs_scheduler::{
    Changes, Commands, EventReader, EventWriter, IntoSystem, Local, Query, Res, ResMut, Resources,
    Schedule, ScheduleBuilder, Spawner, Stage,
};

/// Allocations in 300 runs, after 300 to warm up.
fn steady_allocations(builder: ScheduleBuilder) -> usize {
    let (mut world, mut resources) = (World::new(), Resources::new());
    world.extend((0..20_000).map(|_| (1.0_f32, 1.0_f64, 1_u32)));
    let mut schedule = builder.build(&mut world, &mut resources).unwrap();
    let mut run = || {
        let before = counting::allocations();
        (0..300).for_each(|_| schedule.run(Stage::Fixed, &mut world, &mut resources).unwrap());
        counting::allocations() - before
    };
    run();
    run()
}

fn light() -> ScheduleBuilder {
    (Schedule::builder().resource(0_u64).state("playing"))
        .fixed(|mut events: EventWriter<u8>, _: Commands| events.send_all([1, 2, 3]))
        .fixed(|mut events: EventReader<u8>, mut total: ResMut<u64>| {
            *total += events.read().len() as u64
        })
        .fixed((|mut commands: Commands| commands.spawn_bundle((1_i8,))).in_state("playing"))
        .fixed(|mut all: Query<With<Entity, &i8>>, mut commands: Commands| {
            all.iter().for_each(|entity| commands.despawn(entity));
        })
        .fixed(|mut spawner: Spawner| _ = spawner.spawn((1_i8, 'x')))
        .fixed(|_: Changes<i8>| {})
        .barrier()
        .fixed((|mut runs: Local<u64>| *runs += 1).run_if(|total: Res<u64>| *total > 5))
}

#[test]
fn a_steady_dispatch_allocates_nothing_serially_or_in_parallel() {
    let nap = || std::thread::sleep(std::time::Duration::from_micros(200));
    let heavy = (light().fixed(nap).fixed(nap))
        .fixed(|mut all: Query<&mut f32>| all.par_for_each(|x| *x = x.sqrt()))
        .fixed(|mut all: Query<&mut f64>| all.par_columns(|xs| xs.fill(2.0)))
        .fixed(|mut all: Query<(&f32, &mut u32)>| all.iter().for_each(|(x, n)| *n += *x as u32))
        .fixed(|all: Changes<u32>| assert_eq!(all.added().len() + all.changed().len(), 20_000))
        .fixed(|mut all: Query<&f64>, mut commands: Commands, mut events: EventWriter<u8>| {
            all.par_for_each_with((&mut commands, &mut events), |_, (mut commands, mut events)| {
                commands.despawn(Entity::DANGLING);
                events.send(0);
            });
        })
        .fixed(|mut all: Query<&f32>| {
            assert_eq!(all.par_fold(|| 0.0, |s, x| s + x, |a, b| a + b), 20_000.0)
        });
    let wasteful = light().fixed(|| drop(std::hint::black_box(Box::new(1))));

    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let counts = pool.install(|| [heavy, light(), wasteful].map(steady_allocations));
    assert_eq!(counts, [0, 0, 300]);
}
