//! Turns and moves each agent by what it has sensed.

use common::random::KeyedRng;
use glam::{Vec3, Vec3A, Vec4};
use rand::Rng;
use rayon::prelude::*;

use super::agents::Agents;
use super::rules::{Rules, Sensed};
use crate::aabb::Aabb;
use crate::cells::unit;
use crate::landmarks::Goal;
use crate::scene::{Alarm, Zones};
use crate::solids::{Surface, keep_out};
use crate::water::Walls;

const AGENTS_PER_TASK: usize = 512;

/// All that is the same for every agent in a step.
pub(crate) struct Situation<'a> {
    /// Its `plane` is a unit vector.
    pub(crate) rules: Rules,
    pub(crate) targets: &'a [Vec4],
    pub(crate) obstacles: &'a [Vec4],
    pub(crate) walls: Option<Walls>,
    pub(crate) dt: f32,
    /// Differs from step to step.
    pub(crate) noise_seed: u64,
}

impl Situation<'_> {
    pub(super) fn act(&self, agents: Agents, sensed: impl Fn(usize) -> Sensed + Sync) {
        let Agents { positions, headings, wishes, alarms, numbers } = agents;
        let max_turn = self.rules.zones.map_or(0.0, |zones| zones.turn_rate * self.dt);
        let max_turn = libm::sincosf(max_turn.min(std::f32::consts::PI));
        let mut alarms = alarms.into_iter().flat_map(|alarms| alarms.chunks_mut(AGENTS_PER_TASK));
        let chunks =
            positions.chunks_mut(AGENTS_PER_TASK).zip(headings.chunks_mut(AGENTS_PER_TASK));
        let tasks: Vec<_> = chunks.map(|chunks| (chunks, alarms.next())).collect();

        tasks.into_par_iter().enumerate().for_each(
            |(task, ((positions, headings), mut alarms))| {
                // In a loop of its own, the cache misses of these look-ups overlap.
                let first = task * AGENTS_PER_TASK;
                let sensed: Vec<Sensed> = (first..first + positions.len()).map(&sensed).collect();
                for (row, (position, heading)) in positions.iter_mut().zip(headings).enumerate() {
                    let index = first + row;
                    let (from, facing, sensed) =
                        ((*position).into(), (*heading).into(), sensed[row]);
                    let (mut desired, is_fleeing) = self.desired_heading(from, &sensed);
                    desired += wishes.map_or(Vec3::ZERO, |wishes| wishes[index]).to_vec3a();

                    let mut speed = self.rules.speed;
                    if let (Some(alarm), Some(levels)) = (&self.rules.alarm, &mut alarms) {
                        let heard = if is_fleeing { 1.0 } else { alarm.contagion * sensed.alarm };
                        levels[row] = next_alarm(alarm, levels[row], heard, self.dt);
                        speed = alarm.speed(speed, levels[row]);
                    }

                    let mut facing = match &self.rules.zones {
                        None => {
                            let turned = unit(facing + self.dt * (self.flat(desired) - facing));
                            if turned == Vec3A::ZERO { facing } else { turned }
                        }
                        Some(zones) => {
                            let number = numbers.map_or(index as u32, |numbers| numbers[index]);
                            let desired = self.noisy(zones, desired, facing, number);
                            self.turned(facing, desired, max_turn)
                        }
                    };
                    if let Some(walls) = &self.walls {
                        let bounced = walls.bounce(from, facing, speed * self.dt);
                        facing = self
                            .rules
                            .plane
                            .map_or(bounced, |_| self.flat(bounced).normalize_or(-facing));
                    }
                    (*position, *heading) =
                        ((from + facing * (speed * self.dt)).into(), facing.into());
                }
            },
        );
    }

    /// Puts an agent that is inside an obstacle just outside, on its plane and within the walls.
    pub(super) fn keep_out(&self, position: &mut Vec3, heading: &mut Vec3) {
        let normal = self.rules.plane.unwrap_or(Vec3::ZERO);
        let start = *position;
        let on_plane = |point: Vec3| start + Vec3::from(self.flat((point - start).into()));
        let nearest = |point: Vec3, reach: f32| {
            let mut nearest = Surface::beyond(reach);
            for sphere in self.obstacles {
                // On a plane, what counts is the circle in which that cuts the sphere.
                let height = normal.dot(sphere.truncate() - start);
                if height.abs() < sphere.w {
                    let radius = (sphere.w * sphere.w - height * height).sqrt();
                    let circle = (sphere.truncate() - normal * height).extend(radius);
                    nearest = nearest.nearer(Surface::of_sphere(circle, on_plane(point)));
                }
            }
            nearest
        };
        let walls = self.walls.map_or(Aabb::EVERYWHERE, |walls| walls.outer);
        let (outside, turned) = keep_out(nearest, walls, 0.0, start, *heading);
        if outside != start {
            *position = on_plane(outside);
            // Head-on, it may have been turned straight out of its plane.
            let aside = normal.cross(*heading).normalize_or(*heading);
            *heading = unit(self.flat(turned.into())).normalize_or(aside.into()).into();
        }
    }

    /// Also says whether it is fleeing.
    #[inline(always)]
    fn desired_heading(&self, position: Vec3A, sensed: &Sensed) -> (Vec3A, bool) {
        let (rules, spacing) = (&self.rules, Vec3A::from(sensed.spacing));
        let (centre, social) = match rules.zones {
            Some(_) => (position, unit(Vec3A::from(sensed.heading) + spacing)),
            None => {
                let align = rules.alignment * unit(sensed.heading.into());
                (position - spacing, align + rules.separation * unit(spacing))
            }
        };
        let push = self.walls.as_ref().map_or(Vec3A::ZERO, |walls| walls.push(position));
        let towards = |goal: Vec3| Vec3A::from(goal) - position;
        let seek =
            match Goal::choose(self.targets, self.obstacles, position, centre, rules.aversion) {
                Goal::Flee { from, distance } => {
                    return (towards(from) - distance * unit(towards(from)) + push, true);
                }
                Goal::Seek(target) => rules.target * unit(self.flat(towards(target))),
                Goal::None => Vec3A::ZERO,
            };
        (unit(social + seek) + push, false)
    }

    /// The part of a vector that lies along the plane.
    #[inline]
    pub(super) fn flat(&self, vector: Vec3A) -> Vec3A {
        self.rules.plane.map_or(vector, |normal| vector.reject_from_normalized(normal.into()))
    }

    /// A unit vector. With no wish at all, an agent means to keep its heading.
    fn noisy(&self, zones: &Zones, desired: Vec3A, facing: Vec3A, number: u32) -> Vec3A {
        // The sum of four bytes is near enough to a Gaussian. These are its mean and its deviation.
        let (mean, deviation) = (510.0, 147.8);
        let mut rng = KeyedRng::new(self.noise_seed, "", number.into());
        let sums = [(); 3].map(|()| rng.next_u32().to_le_bytes().map(f32::from).iter().sum());
        let error = (Vec3A::from_array(sums) - mean) * (zones.noise / deviation);
        (self.flat(desired).normalize_or(facing) + self.flat(error)).normalize_or(facing)
    }

    /// Turns by no more than the angle that has this sine and cosine.
    fn turned(&self, facing: Vec3A, desired: Vec3A, (sin, cos): (f32, f32)) -> Vec3A {
        if facing.dot(desired) >= cos {
            return desired;
        }
        let any_side = || match self.rules.plane {
            Some(normal) => Vec3::from(facing).cross(normal).into(),
            None => facing.any_orthonormal_vector(),
        };
        let side =
            unit(desired.reject_from_normalized(facing)).try_normalize().unwrap_or_else(any_side);
        self.flat(facing * cos + side * sin).normalize_or(facing)
    }
}

/// It rises towards what is heard, and else fades.
fn next_alarm(alarm: &Alarm, level: f32, heard: f32, dt: f32) -> f32 {
    if heard > level {
        return level + (heard - level) * (dt / alarm.reaction).min(1.0);
    }
    (level - dt / alarm.fade).max(0.0)
}
