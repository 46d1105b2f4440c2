//! One player's machine: it guesses, saves, and goes back when it must. Nothing here is about this
//! game, so it can be lifted into another.

use std::collections::BTreeMap;

use hecs_scheduler::Snapshot;
use hecs_scheduler::rayon::{ThreadPool, ThreadPoolBuilder};

use crate::game::{Game, Input};

pub(crate) struct Packet {
    pub(crate) player: usize,
    pub(crate) step: usize,
    input: Input,
}

pub(crate) struct Peer {
    pub(crate) game: Game,
    pub(crate) rollbacks: usize,
    player: usize,
    pool: ThreadPool,
    own_inputs: Vec<Input>,
    /// By step, with gaps where packets are late.
    remote_inputs: BTreeMap<usize, Input>,
    /// For each step that was played on a guess or after one: the game before it, and the remote
    /// input that it was played with.
    history: BTreeMap<usize, (Snapshot, Input)>,
    next_step: usize,
}

impl Peer {
    pub(crate) fn new(player: usize, threads: usize) -> Self {
        Self {
            game: Game::new(),
            rollbacks: 0,
            player,
            pool: ThreadPoolBuilder::new().num_threads(threads).build().unwrap(),
            own_inputs: Vec::new(),
            remote_inputs: BTreeMap::new(),
            history: BTreeMap::new(),
            next_step: 0,
        }
    }

    /// Takes this player's input for one more step, and gives the packet to send.
    pub(crate) fn press(&mut self, input: Input) -> Packet {
        self.own_inputs.push(input);
        Packet { player: self.player, step: self.own_inputs.len() - 1, input }
    }

    pub(crate) fn receive(&mut self, packet: Packet) {
        self.remote_inputs.insert(packet.step, packet.input);
    }

    /// Plays up to this player's latest input, from the first wrong guess if there is one.
    pub(crate) fn catch_up(&mut self) {
        let wrong =
            self.history.iter().find(|&(&step, &(_, used))| used != self.remote_input(step));
        if let Some((&step, (snapshot, _))) = wrong {
            self.game.restore(snapshot);
            self.next_step = step;
            self.rollbacks += 1;
        }
        for step in self.next_step..self.own_inputs.len() {
            let mut inputs = [self.remote_input(step); 2];
            self.history.insert(step, (self.game.save(), inputs[0]));
            inputs[self.player] = self.own_inputs[step];
            self.pool.install(|| self.game.step(inputs));
        }
        self.next_step = self.own_inputs.len();
        while let Some(oldest) = self.history.first_entry()
            && self.remote_inputs.contains_key(oldest.key())
        {
            oldest.remove();
        }
    }

    /// The real one, or else a guess: that the other player still does what they last did.
    fn remote_input(&self, step: usize) -> Input {
        self.remote_inputs.range(..=step).next_back().map(|(_, &input)| input).unwrap_or_default()
    }
}
