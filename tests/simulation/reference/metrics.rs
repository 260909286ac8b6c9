//! The order parameters of one species.

use std::f64::consts::TAU;

use driftwing::glam::DVec3;

use super::{Model, unit};

const WITH_NEIGHBORS: [&str; 8] =
    ["separation", "alignment", "cohesion", "centering", "regroup", "vicsek", "couzin", "custom"];

impl Model<'_> {
    pub fn members(&self, species: usize) -> Vec<usize> {
        (0..self.agents.len()).filter(|&id| self.agents[id].active && self.agents[id].species == species).collect()
    }

    fn mean_over(&self, species: usize, term: impl Fn(usize) -> DVec3) -> DVec3 {
        let members = self.members(species);
        members.iter().map(|&id| term(id)).sum::<DVec3>() / members.len().max(1) as f64
    }

    pub fn polarization(&self, species: usize) -> f64 {
        self.mean_over(species, |id| self.agents[id].heading()).length()
    }

    pub fn mean_speed(&self, species: usize) -> f64 {
        self.mean_over(species, |id| DVec3::X * self.agents[id].speed()).x
    }

    pub fn angular_momentum(&self, species: usize) -> f64 {
        let mut center = self.mean_over(species, |id| self.agents[id].position);
        for axis in (0..3).filter(|&axis| self.space.wraps(axis)) {
            let per_unit = TAU / self.space.size[axis];
            let on_circle = self.mean_over(species, |id| {
                let angle = self.agents[id].position[axis] * per_unit;
                DVec3::new(angle.cos(), angle.sin(), 0.0)
            });
            center[axis] = on_circle.y.atan2(on_circle.x) / per_unit;
        }
        let spin =
            |id: usize| unit(self.space.offset(center, self.agents[id].position)).cross(self.agents[id].heading());
        self.mean_over(species, spin).length()
    }

    /// The mean count of neighbors under the first rule with the largest radius, with that radius scaled.
    pub fn mean_neighbors(&self, species: usize, scale: f64) -> f64 {
        let rules = self.scenario.species[species].rules.iter().filter(|rule| WITH_NEIGHBORS.contains(&&*rule.kind));
        let radii =
            rules.filter_map(|rule| Some((rule, self.optional(rule, "radius").or(self.optional(rule, "attraction"))?)));
        radii.reduce(|first, other| if other.1 > first.1 { other } else { first }).map_or(0.0, |(rule, radius)| {
            self.mean_over(species, |id| DVec3::X * self.neighbors(id, rule, radius * scale).len() as f64).x
        })
    }
}
