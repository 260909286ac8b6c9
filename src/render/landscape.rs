//! Where the stones stand: the scenario's obstacles, the teapot and the mesas around the world.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::rocks::{Form, VARIANTS, luck};
use crate::Scenario;
use crate::scenario::{Obstacle, Shape};

/// One instance of a mesh of stone.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stone {
    center: Vec3,
    turn: f32,
    half: Vec3,
    /// The height over which the rock's texture repeats.
    strata: f32,
}

impl Stone {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![6 => Float32x4, 7 => Float32x4],
    };
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Landscape {
    /// The world's longest side, which the scenery is measured in.
    pub scale: f32,
    /// How far the dunes' troughs lie under the world's floor, in scales. It is 0 where anything stands on the floor.
    pub sink: f32,
    /// The box in which things cast shadows.
    pub casters: (Vec3, Vec3),
    /// Each with the number of its mesh: first those of the obstacles, then the rest, each sorted by mesh.
    pub stones: Vec<(usize, Stone)>,
    pub obstacles: usize,
}

impl Landscape {
    /// `walked` says whether anything stands on the world's floor.
    pub fn of(scenario: &Scenario, walked: bool) -> Self {
        let (low, high) = scenario.world.bounds();
        let scale = (high - low).max_element();
        let sink = if walked || scenario.world.is_flat() { 0.0 } else { 0.034 };
        let margin = Vec3::new(0.14, 0.04, 0.14) * scale;
        let mut land = Self { scale, sink, casters: (low - margin, high + margin), stones: Vec::new(), obstacles: 0 };
        for (index, obstacle) in scenario.obstacles.iter().enumerate() {
            land.add_obstacle(scenario, obstacle, index);
        }
        land.obstacles = land.stones.len();
        land.add_teapot();
        land.add_mesas();
        if sink == 0.0 {
            land.add_boulders(high.xz());
            land.add_waymarks(scenario);
        }
        let (obstacles, rest) = land.stones.split_at_mut(land.obstacles);
        for stones in [obstacles, rest] {
            stones.sort_by_key(|(mesh, _)| *mesh);
        }
        land
    }

    fn add(&mut self, form: Form, seed: usize, center: Vec3, half: Vec3) {
        let turn = if matches!(form, Form::Block | Form::Teapot) { 0.0 } else { luck(seed, 0) * std::f32::consts::TAU };
        let strata = (self.scale * 0.16).max(half.y).min(half.y.max(half.x) * 9.0);
        self.stones.push((form as usize * VARIANTS + seed % VARIANTS, Stone { center, turn, half, strata }));
    }

    /// A stone that reaches from under the dunes up to `top`.
    fn raise(&mut self, form: Form, seed: usize, top: Vec3, half: Vec2) {
        let foot = -(self.sink + 0.0005) * self.scale;
        let height = (top.y - foot).max(1e-4 * self.scale);
        self.add(form, seed, top.with_y(foot + height / 2.0), Vec3::new(half.x, height / 2.0, half.y));
    }

    fn add_obstacle(&mut self, scenario: &Scenario, obstacle: &Obstacle, seed: usize) {
        let center = scenario.world.to_world(&obstacle.center);
        let half = obstacle.half_extent(&scenario.world).max(Vec3::splat(1e-5 * self.scale));
        let stands_tall = scenario.world.is_flat() && obstacle.height.is_some();
        let top = center + Vec3::Y * half.y * if stands_tall { 2.0 } else { 1.0 };
        self.casters.1.y = self.casters.1.y.max((top.y * 1.05).min(4.0 * self.scale));
        let form = match obstacle.shape {
            Shape::Sphere => Form::Boulder,
            Shape::Box => Form::Block,
            Shape::Cylinder if top.y - (center.y - half.y).max(0.0) > 2.6 * half.x => Form::Spire,
            Shape::Cylinder => Form::Butte,
        };
        let grounded = center.y - half.y <= 0.002 * self.scale;
        if grounded && form != Form::Boulder {
            self.raise(form, seed, top, half.xz());
        } else {
            self.add(form, seed, center, half);
        }
        if grounded && self.sink > 0.0 {
            let spread = half.xz() * 2.7 + self.sink * self.scale;
            self.raise(Form::Talus, seed, center.with_y((top.y * 0.1).min(half.x * 0.55)), spread);
            for i in 0..7 {
                let at = center.xz()
                    + Vec2::from_angle(luck(seed, 10 + i) * 6.3) * spread * (0.5 + 0.2 * luck(seed, 20 + i));
                let size = half.x.min(0.04 * self.scale) * (0.1 + 0.2 * luck(seed, 30 + i).powi(2));
                let center = Vec3::new(at.x, -0.42 * self.sink * self.scale, at.y);
                self.add(Form::Boulder, seed + i, center, Vec3::new(1.3, 1.1, 1.0) * size);
            }
        }
    }

    fn add_teapot(&mut self) {
        let size = self.scale * 0.011;
        self.add(Form::Teapot, 0, Vec3::ZERO, Vec3::splat(size));
        if self.sink > 0.0 {
            self.raise(Form::Block, 1, Vec3::ZERO, Vec2::splat(size * 0.9));
        }
    }

    fn add_mesas(&mut self) {
        const MESAS: usize = 27;
        for i in 0..MESAS {
            let [aside, away, wide, tall] = [1, 2, 3, 4].map(|stream| luck(stream, i));
            let way = Vec2::from_angle((i as f32 + 1.7 * aside) / MESAS as f32 * std::f32::consts::TAU);
            let distance = [2.3, 6.5, 3.8][i % 3] * (1.0 + 0.45 * away);
            let at = way * distance * self.scale;
            let height = (0.085 + 0.12 * tall * tall) * distance.sqrt() * self.scale;
            let half = Vec2::new(0.3 + 2.4 * wide * wide * (distance / 5.0), 0.3 + 0.7 * wide) * height;
            self.raise(Form::Butte, i, Vec3::new(at.x, height, at.y), half);
            self.raise(Form::Talus, i, Vec3::new(at.x, height * 0.4, at.y), half * 2.4 + height * 0.5);
            if wide < 0.55 {
                let beside = at + way.perp() * (half.x + height * 0.35) * if aside < 0.5 { 1.0 } else { -1.0 };
                self.raise(Form::Spire, i, Vec3::new(beside.x, height * 0.92, beside.y), Vec2::splat(height * 0.12));
            }
        }
    }

    /// Pebbles along both edges of each path that walkers follow.
    fn add_waymarks(&mut self, scenario: &Scenario) {
        const MOST: usize = 120;
        let walkers = scenario.species.iter().filter(|species| species.ground || scenario.world.is_flat());
        let roads =
            walkers.flat_map(|species| &species.rules).filter(|rule| rule.kind == "follow_path").filter_map(|rule| {
                let path = scenario.paths.iter().find(|path| rule.text("path") == Some(&path.name))?;
                Some((path, rule.number("radius", &scenario.params)? as f32))
            });
        let spacing = 0.05 * self.scale;
        let marks = roads.flat_map(|(path, radius)| {
            let point = move |i: usize| scenario.world.to_world(&path.points[i % path.points.len()]).xz();
            (0..path.points.len() - usize::from(!path.closed)).flat_map(move |i| {
                let (from, to) = (point(i), point(i + 1));
                let (count, aside) =
                    ((from.distance(to) / spacing).round(), (to - from).normalize_or_zero().perp() * radius);
                (0..count as usize)
                    .flat_map(move |k| [aside, -aside].map(|edge| from.lerp(to, (k as f32 + 0.5) / count) + edge))
            })
        });
        for (i, at) in marks.take(MOST).enumerate() {
            let size = (0.0022 + 0.0014 * luck(9, i)) * self.scale;
            self.add(Form::Boulder, i, Vec3::new(at.x, 0.0, at.y), Vec3::new(1.2, 0.8, 1.0) * size);
        }
    }

    /// Loose stones just outside a floor that is walked on, which show where it ends.
    fn add_boulders(&mut self, corner: Vec2) {
        const HEAPS: usize = 22;
        for i in 0..HEAPS * 3 {
            let (heap, lesser) = (i / 3, (i % 3) as f32);
            let way = Vec2::from_angle((heap as f32 + luck(5, heap)) / HEAPS as f32 * std::f32::consts::TAU);
            let size = (0.005 + 0.016 * luck(6, heap).powi(2)) * self.scale / (1.0 + lesser);
            let beside = Vec2::from_angle(luck(7, i) * 6.3) * size * lesser * 2.3;
            let at = way / way.abs().max_element() * (corner + (0.04 + 0.05 * luck(8, heap)) * self.scale) + beside;
            self.add(Form::Boulder, i, Vec3::new(at.x, size * 0.3, at.y), Vec3::new(1.25, 0.8, 1.0) * size);
        }
    }
}
