//! Boxes along the world's axes.

use glam::{DVec3, I64Vec3};

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub fn around(center: DVec3, half: DVec3) -> Self {
        Self { low: center - half, high: center + half }
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meets(&self, other: &Self) -> bool {
        is_ordered(&self.low, &other.high) && is_ordered(&other.low, &self.high)
    }

    pub fn holds(&self, other: &Self) -> bool {
        is_ordered(&self.low, &other.low) && is_ordered(&other.high, &self.high)
    }

    /// The multiples of the period that make it meet the world. Along other axes it stays.
    pub fn shifts_into(self, world: Self, period: DVec3) -> impl Iterator<Item = DVec3> {
        let laps = |gap: DVec3| DVec3::select(period.cmpgt(DVec3::ZERO), gap / period, DVec3::ZERO);
        let first = laps(world.low - self.high).ceil().as_i64vec3();
        let last = laps(world.high - self.low).floor().as_i64vec3();
        let rows = (first.z..=last.z).flat_map(move |z| (first.y..=last.y).map(move |y| (y, z)));
        rows.flat_map(move |(y, z)| (first.x..=last.x).map(move |x| I64Vec3::new(x, y, z).as_dvec3() * period))
    }
}

fn is_ordered(a: &DVec3, b: &DVec3) -> bool {
    a.x <= b.x && a.y <= b.y && a.z <= b.z
}
