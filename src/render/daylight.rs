//! The sun, and the colors of the day that follow from its height.

use glam::Vec3;

use crate::Scenario;
use crate::mesh::{from_hex, linear};

/// Where the sun stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// Degrees above the horizon. Below -18 it is full night, lit by the moon.
    pub elevation: f32,
    /// Degrees from -z toward +x.
    pub azimuth: f32,
}

impl Sun {
    /// The sun at that elevation and azimuth.
    pub fn new(elevation: f32, azimuth: f32) -> Self {
        Self { elevation, azimuth }
    }

    /// The scenario's sun. By default it is low over a 3D world and high over a flat world.
    pub fn of(scenario: &Scenario) -> Self {
        let fallback = if scenario.world.is_flat() { 48.0 } else { 24.0 };
        Self::new(scenario.sun.elevation.unwrap_or(fallback) as f32, scenario.sun.azimuth.unwrap_or(-70.0) as f32)
    }

    /// The unit vector toward it, for lighting a host's own geometry.
    pub fn direction(&self) -> Vec3 {
        let ((up, level), (east, north)) = (self.elevation.to_radians().sin_cos(), self.azimuth.to_radians().sin_cos());
        Vec3::new(east * level, up, -north * level)
    }
}

/// The elevation at which the sun's light has gone and the moon's begins.
const DUSK: f32 = -3.0;

/// By elevation: the sRGB colors of the zenith, the middle sky, the horizon, the horizon under the sun, lit cloud
/// and shaded cloud; then the linear direct and ambient light.
#[rustfmt::skip]
const PALETTES: [(f32, [u32; 6], [[f32; 3]; 2]); 8] = [
    (-18.0, [0x060b22, 0x101a3e, 0x252f58, 0x2b315c, 0x3a4672, 0x171e40], [[0.06, 0.18, 0.85], [0.02, 0.048, 0.15]]),
    ( -8.0, [0x0c1538, 0x222c60, 0x484273, 0x9c5470, 0x755382, 0x272a54], [[0.04, 0.11, 0.5], [0.05, 0.075, 0.2]]),
    ( DUSK, [0x16225a, 0x454a8c, 0x96648e, 0xf4743e, 0xec6f7c, 0x453c6e], [[0.0, 0.0, 0.0], [0.16, 0.15, 0.33]]),
    (  2.0, [0x1f3878, 0x6672ac, 0xdc9090, 0xffa040, 0xffa878, 0x735e92], [[1.15, 0.46, 0.20], [0.17, 0.16, 0.33]]),
    (  8.0, [0x1a4c9c, 0x4c98cc, 0xf0bea2, 0xffc070, 0xffdcb0, 0x9088b8], [[1.25, 0.82, 0.50], [0.19, 0.21, 0.42]]),
    ( 18.0, [0x1f5eb0, 0x56a8d8, 0xf0d8c0, 0xffe6b0, 0xfff0d8, 0x9ca6d0], [[1.15, 0.94, 0.70], [0.22, 0.26, 0.47]]),
    ( 40.0, [0x2166c2, 0x58aae6, 0xd8e4e6, 0xf6f0dc, 0xfffcf2, 0xa0b6dc], [[1.02, 0.97, 0.86], [0.25, 0.31, 0.50]]),
    ( 90.0, [0x2468c8, 0x5cace8, 0xd4e6ee, 0xe8f2f4, 0xffffff, 0xa8c0e2], [[0.98, 0.97, 0.92], [0.27, 0.33, 0.52]]),
];

pub(super) struct Daylight {
    /// Toward the sun, or toward the moon after dusk.
    pub light: Vec3,
    /// From 0 at dusk to 1 when the stars are fully out.
    pub night: f32,
    /// Linear, in the order of `PALETTES`.
    pub colors: [Vec3; 8],
}

impl Daylight {
    pub fn at(sun: Sun) -> Self {
        let elevation = sun.direction().y.clamp(-1.0, 1.0).asin().to_degrees();
        let later = PALETTES.iter().position(|palette| palette.0 > elevation).unwrap_or(PALETTES.len() - 1).max(1);
        let [before, after] = [PALETTES[later - 1], PALETTES[later]];
        let blend = ((elevation - before.0) / (after.0 - before.0)).clamp(0.0, 1.0);
        let colors = std::array::from_fn(|i| {
            let [from, to] = [before, after].map(|(_, sky, lights)| match sky.get(i) {
                Some(hex) => linear(from_hex(*hex)),
                None => lights[i - sky.len()].into(),
            });
            from.lerp(to, blend)
        });
        // Around sunset the light is held a little above the horizon, so that it never comes from below.
        let light = match elevation {
            ..DUSK => Sun::new(24.0, sun.azimuth + 75.0),
            DUSK..6.0 => Sun::new(3.0 + (elevation - DUSK) / 3.0, sun.azimuth),
            _ => sun,
        };
        Self { light: light.direction(), night: ((DUSK - elevation) / 7.0).clamp(0.0, 1.0), colors }
    }
}
