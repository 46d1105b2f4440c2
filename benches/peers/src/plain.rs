//! No scheduler: the tiny systems as functions, called in a loop.

use common::hecs::World;

use crate::work::*;

type Function = Box<dyn FnMut(&mut Total, &mut World)>;

pub struct Plain {
    functions: Vec<Function>,
    total: Total,
    world: World,
    own: &'static [Own],
}

impl AddSystem for Vec<Function> {
    fn add<const W: usize, const R: usize, const RULE: u8>(&mut self) {
        self.push(Box::new(|_, world| {
            let all = world.query_mut::<(&mut Part<W>, &Part<R>)>();
            all.into_iter().for_each(|(value, input)| apply::<RULE>(&mut value.0, &input.0));
        }));
    }
}

impl Plain {
    pub fn new(case: Case) -> Self {
        let (mut functions, mut own) = (Vec::<Function>::new(), Own::many(0));
        case.add_query_systems(&mut functions);
        match case {
            Case::Independent(count) => {
                own = Own::many(count);
                own.iter().for_each(|own| functions.push(Box::new(|total, _| own.absorb(total.0))));
            }
            Case::Chained(count) => (0..count as u64)
                .for_each(|n| functions.push(Box::new(move |total, _| total.0 = stir(total.0, n)))),
            _ => {}
        }
        Self { functions, total: Total::default(), world: crate::ours::world(case), own }
    }
}

impl Contender for Plain {
    fn dispatch(&mut self, times: usize) {
        for _ in 0..times {
            self.functions.iter_mut().for_each(|call| call(&mut self.total, &mut self.world));
        }
    }

    fn checksum(&mut self) -> u64 {
        crate::ours::checksum_of(&mut self.world, self.own, &self.total)
    }
}
