//! From single touches to what the fingers do together.

use glam::Vec2;
use macroquad::miniquad::TouchPhase;

/// Two fingers that are closer than this, in points, give no usable angle or distance.
const MIN_SPAN: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Touch {
    /// These three are of a finger that is alone.
    Down(Vec2),
    Move(Vec2),
    Up(Vec2),
    /// What that finger began is off: a second has joined it, or the system has taken it.
    Cancel,
    Pair(Pair),
}

/// A movement of two fingers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pair {
    /// Of the point between them.
    pub(super) shift: Vec2,
    /// A factor on their distance.
    pub(super) spread: f32,
    /// Radians, clockwise.
    pub(super) twist: f32,
}

#[derive(Default)]
pub(super) struct Fingers {
    /// The system's id of each and its place, the first to land first.
    down: Vec<(u64, Vec2)>,
    /// Until all have lifted. The last of two must not tap as it goes.
    were_several: bool,
}

impl Fingers {
    pub(super) fn handle(&mut self, phase: TouchPhase, id: u64, place: Vec2) -> Option<Touch> {
        if phase == TouchPhase::Started {
            self.down.retain(|&(known, _)| known != id);
            self.down.push((id, place));
            self.were_several = self.down.len() > 1;
            return Some(if self.were_several { Touch::Cancel } else { Touch::Down(place) });
        }
        let index = self.down.iter().position(|&(known, _)| known == id)?;
        if phase != TouchPhase::Moved {
            self.down.remove(index);
            let touch = if phase == TouchPhase::Ended { Touch::Up(place) } else { Touch::Cancel };
            return (!self.were_several).then_some(touch);
        }
        let before = std::mem::replace(&mut self.down[index].1, place);
        if !self.were_several {
            return Some(Touch::Move(place));
        }
        let &(_, other) = self.down.get(1_usize.checked_sub(index)?)?;
        let (old, new) = (before - other, place - other);
        let mut pair = Pair { shift: (place - before) / 2.0, spread: 1.0, twist: 0.0 };
        if old.length().min(new.length()) >= MIN_SPAN {
            pair.spread = new.length() / old.length();
            pair.twist = old.angle_to(new);
        }
        Some(Touch::Pair(pair))
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::{Cancelled, Ended, Moved, Started};

    use super::*;

    fn play(touches: &[(TouchPhase, u64, [f32; 2])]) -> Vec<Touch> {
        let mut fingers = Fingers::default();
        touches.iter().filter_map(|&(phase, id, at)| fingers.handle(phase, id, at.into())).collect()
    }

    #[test]
    fn a_second_finger_calls_off_the_first_which_does_nothing_more_until_it_lifts() {
        let at = [5.0, 5.0];
        let touches = play(&[
            (Started, 7, at),
            (Started, 8, at),
            (Ended, 8, at),
            (Moved, 7, at),
            (Ended, 7, at),
            (Started, 9, at),
            (Ended, 9, at),
            (Started, 9, at),
            (Cancelled, 9, at),
        ]);
        let (down, up) = (Touch::Down(at.into()), Touch::Up(at.into()));
        assert_eq!(touches, [down, Touch::Cancel, down, up, down, Touch::Cancel]);
    }

    #[test]
    fn two_fingers_that_move_in_turn_add_up_to_their_shift_spread_and_twist() {
        let touches = play(&[
            (Started, 1, [100.0, 100.0]),
            (Started, 2, [200.0, 100.0]),
            (Started, 3, [0.0, 0.0]),
            (Moved, 1, [160.0, 20.0]),
            (Moved, 3, [50.0, 50.0]),
            (Moved, 2, [160.0, 220.0]),
        ]);
        let [.., Touch::Cancel, Touch::Pair(a), Touch::Pair(b)] = touches[..] else {
            panic!("{touches:?}");
        };
        assert_eq!(a.shift + b.shift, Vec2::new(10.0, 20.0));
        assert!((a.spread * b.spread - 2.0).abs() < 1e-5);
        assert!((a.twist + b.twist - std::f32::consts::FRAC_PI_2).abs() < 1e-4);
    }
}
