//! The numbers that every shader of a frame reads.

use glam::camera::rh::view;
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::daylight::Daylight;
use super::landscape::Landscape;
use super::settings::takes_linear;
use super::{Frame, Target};
use crate::SimView;
use crate::gpu::{WgslType, wgsl_struct};

impl WgslType for Mat4 {
    const NAME: &'static str = "mat4x4f";
}

impl WgslType for Vec2 {
    const NAME: &'static str = "vec2f";
}

wgsl_struct! {
    struct Globals {
        clip_from_world: Mat4,
        /// Gives an offset from the eye, which keeps its precision far from the origin.
        offset_from_clip: Mat4,
        /// x and y are coordinates in the shadow maps, z is depth along the light.
        shadow_from_world: Mat4,
        /// The four sides of the view, as planes whose unit normals point inward.
        sides: Mat4,
        eye: Vec3,
        /// As [`Landscape::scale`].
        scale: f32,
        low: Vec3,
        /// Pixels that one unit covers where clip space's w is 1.
        focal: f32,
        high: Vec3,
        /// As [`Landscape::sink`].
        sink: f32,
        sun: Vec3,
        night: f32,
        light: Vec3,
        time: f32,
        light_color: Vec3,
        /// By how much the picture lags the last step's end, in seconds and as a share of a step.
        lag: f32,
        lag_share: f32,
        ambient: Vec3,
        /// The depth of the far plane.
        far: f32,
        zenith: Vec3,
        agents: u32,
        sky: Vec3,
        actors: u32,
        horizon: Vec3,
        /// The bits that `frame.wgsl` names.
        flags: u32,
        glow: Vec3,
        /// The share of the light that one creature's shadow takes.
        shade: f32,
        cloud_lit: Vec3,
        cloud_shade: Vec3,
        pixels: Vec2,
    }
}

impl Globals {
    /// `own_horizon` is the color along the horizon of a scenario's own sky.
    pub fn new(
        view: &SimView<'_>,
        frame: &Frame,
        target: &Target,
        land: &Landscape,
        own_horizon: Option<Vec3>,
    ) -> Self {
        let scenario = view.scenario;
        let Daylight { light, night, colors } = Daylight::at(frame.sun);
        let [zenith, mut sky, mut horizon, glow, cloud_lit, cloud_shade, light_color, ambient] = colors;
        if let Some(own) = own_horizon {
            (sky, horizon) = (own * cloud_lit, own * cloud_lit);
        }
        let clip_from_world = frame.lens.projection * frame.lens.view;
        let side = |axis: usize, sign: f32| {
            let plane = clip_from_world.row(3) + clip_from_world.row(axis) * sign;
            plane / plane.truncate().length()
        };
        let turned_only = Mat4 { w_axis: Vec4::W, ..frame.lens.view };
        let lag_share = 1.0 - frame.blend.clamp(0.0, 1.0);
        let lag = f64::from(lag_share) / scenario.steps_per_second;
        let flags = [
            target.tone_map,
            target.tone_map && !takes_linear(target.color_format),
            scenario.world.is_flat(),
            frame.full_detail,
            scenario.scenery.smooth_wings,
            scenario.scenery.ground.is_some(),
            own_horizon.is_some(),
        ];
        let (low, high) = scenario.world.bounds();
        let pixels = Vec2::from(frame.size.map(|side| side.max(1) as f32));
        Self {
            clip_from_world,
            offset_from_clip: (frame.lens.projection * turned_only).as_dmat4().inverse().as_mat4(),
            shadow_from_world: shadow_from_world(light, land.casters),
            sides: Mat4::from_cols(side(0, 1.0), side(0, -1.0), side(1, 1.0), side(1, -1.0)),
            eye: frame.lens.view.inverse().w_axis.truncate(),
            scale: land.scale,
            low,
            focal: clip_from_world.row(1).truncate().length() * pixels.y / 2.0,
            high,
            sink: land.sink,
            sun: frame.sun.direction(),
            night,
            light,
            // Starts over each hour, before float32 gets too coarse for a wingbeat.
            time: (view.time - lag).rem_euclid(3600.0) as f32,
            light_color,
            lag: lag as f32,
            lag_share,
            ambient,
            far: if target.reversed_depth { 0.0 } else { 1.0 },
            zenith,
            agents: view.agent_count,
            sky,
            actors: scenario.actors.len() as u32,
            horizon,
            flags: flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flag)),
            glow,
            shade: if view.agent_count > 5000 { 0.3 } else { 0.6 },
            cloud_lit,
            cloud_shade,
            pixels,
        }
    }
}

/// Fits the unit cube around a box, as the light sees it.
fn shadow_from_world(light: Vec3, (low, high): (Vec3, Vec3)) -> Mat4 {
    let up = if light.y > 0.999 { Vec3::NEG_Z } else { Vec3::Y };
    let seen = view::look_to_mat4((low + high) / 2.0, -light, up);
    let reach = seen.abs().transform_vector3(high - low);
    Mat4::from_translation(Vec3::splat(0.5)) * Mat4::from_scale(Vec3::new(1.0, -1.0, -1.0) / reach) * seen
}
