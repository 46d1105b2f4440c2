//! Rollback networking. Two peers play one game over a network that delays and reorders. Each goes
//! on with a guess for the input that it lacks, and when the guess proves wrong, restores a snapshot
//! and plays the steps again. They run on different numbers of threads, and must end with the same
//! bits as a game that was never late.

mod game;
mod peer;

use game::{Game, Input, scramble};
use peer::{Packet, Peer};

const STEPS: usize = 400;
const THREADS: [usize; 2] = [1, 4];

/// What a player does at a step. It changes every few steps, so that guesses go wrong.
fn input_of(player: usize, step: usize) -> Input {
    let bits = scramble((step / (5 + 2 * player) * 2 + player) as u64);
    Input { run: (bits % 3) as i8 - 1, throw: bits >> 8 & 3 == 0 }
}

/// From 1 to 8 steps.
fn delay_of(player: usize, step: usize) -> usize {
    1 + (scramble(!(step * 2 + player) as u64) % 8) as usize
}

fn main() {
    let mut peers = [0, 1].map(|player| Peer::new(player, THREADS[player]));
    // Each with the step at which it arrives.
    let mut in_flight: Vec<(usize, Packet)> = Vec::new();
    let (mut now, mut newest, mut overtaken) = (0, [0; 2], 0);
    while now < STEPS || !in_flight.is_empty() {
        for (_, packet) in in_flight.extract_if(.., |(arrival, _)| *arrival == now) {
            overtaken += usize::from(packet.step < newest[packet.player]);
            newest[packet.player] = newest[packet.player].max(packet.step);
            peers[1 - packet.player].receive(packet);
        }
        for (player, peer) in peers.iter_mut().enumerate() {
            if now < STEPS {
                in_flight.push((now + delay_of(player, now), peer.press(input_of(player, now))));
            }
            peer.catch_up();
        }
        now += 1;
    }

    let mut truth = Game::new();
    for step in 0..STEPS {
        truth.step([0, 1].map(|player| input_of(player, step)));
    }
    assert!(truth.rounds_ended() > 0, "the fight must get somewhere");
    println!(
        "{overtaken} packets came out of order. With no delay, the hash is {:016x}.",
        truth.hash()
    );
    for (peer, threads) in peers.iter().zip(THREADS) {
        let hash = peer.game.hash();
        println!(
            "With a pool of {threads}, after {} rollbacks, it is {hash:016x}.",
            peer.rollbacks
        );
        assert_eq!(hash, truth.hash());
        assert!(overtaken > 0 && peer.rollbacks > 0, "the network must make trouble");
    }
}

#[test]
fn the_peers_agree() {
    main();
}
