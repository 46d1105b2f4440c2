//! The narrow phase: when two moving capsules first touch, and the impulse between them.

use glam::{Vec3, Vec3A};

use super::bounds::Bounds;

/// A sweep aims at this share of the distance at which two capsules touch, so that it gets there.
const AIM: f32 = 0.9;
/// A sweep that needs more advances than this is only grazing.
const MAX_ADVANCES: usize = 32;

/// A bar as a solid, whose ends move in straight lines through the coming step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capsule {
    pub(super) ends: [Vec3A; 2],
    /// In metres a step.
    pub(super) velocities: [Vec3A; 2],
    pub(super) inverse_masses: [f32; 2],
    pub(super) radius: f32,
}

/// Where two capsules meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    /// For each capsule, the place from 0 at its first end to 1 at its second.
    pub(super) along: [f32; 2],
    /// The unit vector from the first capsule to the second.
    pub(super) normal: Vec3A,
}

impl Capsule {
    /// The box round all that it passes through.
    pub(super) fn swept_bounds(&self) -> Bounds {
        Bounds::around(self.ends, self.radius)
            .union(&Bounds::around(self.ends_at(1.0), self.radius))
    }

    fn ends_at(&self, time: f32) -> [Vec3A; 2] {
        [self.ends[0] + self.velocities[0] * time, self.ends[1] + self.velocities[1] * time]
    }
}

impl Touch {
    /// In metres a step. Negative when they are parting.
    pub(super) fn closing_speed(&self, a: &Capsule, b: &Capsule) -> f32 {
        (between(a.velocities, self.along[0]) - between(b.velocities, self.along[1]))
            .dot(self.normal)
    }

    /// The change of velocity, for each end of each capsule, that stops them closing and no more.
    /// So momentum is kept and energy is lost. There is none if they are parting, or cannot move.
    pub(super) fn impulse(&self, a: &Capsule, b: &Capsule) -> Option<[[Vec3A; 2]; 2]> {
        let [on_a, on_b] = self.along;
        let weights = [[on_a - 1.0, -on_a], [1.0 - on_b, on_b]];
        let mut responses = [[Vec3A::ZERO; 2]; 2];
        let mut inverse_mass = 0.0;
        for (side, capsule) in [a, b].into_iter().enumerate() {
            for end in 0..2 {
                let share = weights[side][end] * capsule.inverse_masses[end];
                responses[side][end] = self.normal * share;
                inverse_mass += weights[side][end] * share;
            }
        }
        let impulse = self.closing_speed(a, b) / inverse_mass;
        (impulse > 0.0 && impulse.is_finite())
            .then(|| responses.map(|ends| ends.map(|response| response * impulse)))
    }
}

/// Where the two are nearest now, and how far apart their surfaces are. That is negative if they
/// overlap, and the normal is then of no use.
pub(super) fn approach(a: &Capsule, b: &Capsule) -> (f32, Touch) {
    let (along, gap) = nearest(a.ends, b.ends);
    (gap.length() - (a.radius + b.radius), Touch { along, normal: gap.normalize_or_zero() })
}

/// When in the coming step, from 0 to 1, the two first touch. Two that already overlap never do.
///
/// This is conservative advancement: a plane parts the capsules where they are nearest, and they
/// cannot meet before their ends have closed the gap across it.
pub(super) fn sweep(a: &Capsule, b: &Capsule) -> Option<(f32, Touch)> {
    let reach = a.radius + b.radius;
    let mut time = 0.0;
    for advances in 0..MAX_ADVANCES {
        let (a_ends, b_ends) = (a.ends_at(time), b.ends_at(time));
        let (along, gap) = nearest(a_ends, b_ends);
        let distance = gap.length();
        let normal = gap / distance;
        if distance <= reach {
            return (advances > 0 && distance > 0.0).then_some((time, Touch { along, normal }));
        }
        let mut wait = f32::INFINITY;
        for (a_end, a_velocity) in a_ends.into_iter().zip(a.velocities) {
            for (b_end, b_velocity) in b_ends.into_iter().zip(b.velocities) {
                // Rounding can tilt the plane of long bars, but no ends are nearer than the bars.
                let room = (b_end - a_end).dot(normal).max(distance) - AIM * reach;
                wait = wait.min(room / (a_velocity - b_velocity).dot(normal).max(0.0));
            }
        }
        if time == 1.0 || wait == f32::INFINITY {
            return None;
        }
        time = (time + wait).min(1.0);
    }
    None
}

/// The places where two segments are nearest, and the vector between them from `a` to `b`.
fn nearest(a: [Vec3A; 2], b: [Vec3A; 2]) -> ([f32; 2], Vec3A) {
    let (a_span, b_span, offset) = (a[1] - a[0], b[1] - b[0], b[0] - a[0]);
    let share =
        |part: f32, whole: f32| if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.5 };
    // Start from where the two lines are nearest. If that is past an end, projecting each way in
    // turn corrects it.
    let across = cross(a_span, b_span);
    let on_a = share(cross(offset, b_span).dot(across), across.length_squared());
    let on_b = share((a_span * on_a - offset).dot(b_span), b_span.length_squared());
    let on_a = share((offset + b_span * on_b).dot(a_span), a_span.length_squared());
    ([on_a, on_b], offset + b_span * on_b - a_span * on_a)
}

/// On Arm, `Vec3A::cross` fuses a multiply and an add, and so has other bits.
fn cross(a: Vec3A, b: Vec3A) -> Vec3A {
    Vec3::from(a).cross(b.into()).into()
}

fn between([first, second]: [Vec3A; 2], share: f32) -> Vec3A {
    first + (second - first) * share
}
