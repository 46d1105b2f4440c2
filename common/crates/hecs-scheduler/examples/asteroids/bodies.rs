//! Discs that drift across a field whose edges wrap around.

use std::ops::{Add, Mul, Sub};

use hecs_scheduler::{FixedClock, Query, Res};

pub(crate) const FIELD: Vector = Vector { x: 800.0, y: 600.0 };

#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub(crate) struct Vector {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

impl Vector {
    pub(crate) fn from_angle(radians: f32) -> Self {
        Self { x: radians.cos(), y: radians.sin() }
    }

    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Body {
    pub(crate) position: Vector,
    pub(crate) velocity: Vector,
    pub(crate) radius: f32,
}

impl Body {
    /// The shortest way to `other`, which may cross an edge.
    pub(crate) fn way_to(&self, other: &Self) -> Vector {
        let Vector { x, y } = other.position - self.position;
        Vector { x: x - FIELD.x * (x / FIELD.x).round(), y: y - FIELD.y * (y / FIELD.y).round() }
    }

    pub(crate) fn touches(&self, other: &Self) -> bool {
        let way = self.way_to(other);
        way.dot(way) < (self.radius + other.radius).powi(2)
    }

    /// An elastic collision, if the two touch and are closing. Mass goes by area.
    pub(crate) fn bounce_off(&mut self, other: &mut Self) {
        let way = self.way_to(other);
        let closing = (self.velocity - other.velocity).dot(way);
        if self.touches(other) && closing > 0.0 {
            let (own_mass, other_mass) = (self.radius.powi(2), other.radius.powi(2));
            let exchange = way * (2.0 * closing / way.dot(way) / (own_mass + other_mass));
            self.velocity = self.velocity - exchange * other_mass;
            other.velocity = other.velocity + exchange * own_mass;
        }
    }
}

pub(crate) fn drift(clock: Res<FixedClock>, mut bodies: Query<&mut Body>) {
    for body in bodies.iter() {
        let Vector { x, y } = body.position + body.velocity * clock.dt();
        body.position = Vector { x: x.rem_euclid(FIELD.x), y: y.rem_euclid(FIELD.y) };
    }
}
