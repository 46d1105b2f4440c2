//! Several uses of one query at once.

use hecs::{Entity, World};
use hecs_scheduler::{Query, ReadQuery, ResMut, Schedule};

use crate::Game;

/// The numbers 1 to 4, in two archetypes, and an entity with none.
fn populate(world: &mut World) -> [Entity; 5] {
    [
        world.spawn((1_u32,)),
        world.spawn((2_u32,)),
        world.spawn((3_u32, 'x')),
        world.spawn((4_u32, 'y')),
        world.spawn(('z',)),
    ]
}

#[test]
fn a_read_query_holds_two_lookups_inside_its_own_loop() {
    let mut world = World::new();
    let [one, _, three, _, other] = populate(&mut world);
    let numbers = ReadQuery::<&u32>::new(&world);
    let (first, second) = (numbers.get(one).unwrap(), numbers.get(three).unwrap());
    let sums: Vec<u32> = numbers.iter().map(|own| own + first + second).collect();
    assert_eq!(sums, [5, 6, 7, 8]);
    assert_eq!((numbers.get(other), numbers.count()), (None, 4));
    assert_eq!(numbers.single().unwrap_err().to_string(), "expected one entity with &u32, found 4");
}

#[test]
fn pairs_span_archetypes_and_come_once_each() {
    let mut world = World::new();
    populate(&mut world);
    let expected = [(1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
    let mut visited = Vec::new();
    Query::<&mut u32>::new(&world).for_each_pair(|a, b| visited.push((*a, *b)));
    assert_eq!(visited, expected);
    assert!(Query::<&u32>::new(&world).read().pairs().map(|(a, b)| (*a, *b)).eq(expected));
}

#[test]
fn several_entities_come_together_or_not_at_all() {
    let mut world = World::new();
    let [one, two, three, gone, other] = populate(&mut world);
    world.despawn(gone).unwrap();
    let mut numbers = Query::<&mut u32>::new(&world);
    assert_eq!(numbers.get_many([three, one, two]), Some([&mut 3, &mut 1, &mut 2]));
    for refused in [[one, two, one], [one, two, gone], [other, one, two]] {
        assert_eq!(numbers.get_many(refused), None);
    }
    assert_eq!(numbers.get_many([]), Some([]));
}

#[test]
fn a_systems_only_query_can_be_used_in_every_way_in_turn() {
    fn work(mut numbers: Query<&mut u32>, first: ResMut<Entity>) {
        numbers.iter().for_each(|number| *number += 1);
        numbers.par_for_each(|number| *number += 1);
        numbers.columns(|column| column[0] += 10);
        *numbers.nth(3).unwrap() += 100;
        *numbers.get(*first).unwrap() += 1000;
        numbers.iter().for_each(|number| *number *= 2);
    }
    let mut game = Game::new(Schedule::builder().resource(Entity::DANGLING).fixed(work));
    game.resources.insert(populate(&mut game.world)[0]);
    let numbers = ReadQuery::<&u32>::new(&game.step().world);
    assert!(numbers.iter().eq(&[2026, 8, 30, 212]));
}

/// Two parameters have lifetimes of their own, and must still fit into one struct.
#[test]
fn queries_shorten_their_lifetimes() {
    struct Both<'w, 'q>(Query<'w, &'q u32>, Query<'w, &'q char>);
    fn both<'w, 'a: 'w, 'b: 'w, 'q>(a: Query<'a, &'q u32>, b: Query<'b, &'q char>) -> Both<'w, 'q> {
        Both(a, b)
    }
    let mut world = World::new();
    populate(&mut world);
    let both = both(Query::new(&world), Query::new(&world));
    assert_eq!((both.0.count(), both.1.count()), (4, 3));
}
