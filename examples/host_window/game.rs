//! One frame of a game that borrows Driftwing's flock and draws it in its own pass.

use driftwing::render::{Frame, Lens, Renderer, Sun, Target};
use driftwing::{Metrics, Readback, Scenario, Simulation};
use glam::Vec3;
use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};

use crate::towers::{DEPTH, SAMPLES, Towers};

/// The obstacles match the host's towers, so that the flock flies around those.
const SCENARIO: &str = r#"
obstacle = [
  { shape = "box", center = [-90, 60, 0], size = [36, 120, 36] },
  { shape = "box", center = [0, 60, 0], size = [36, 120, 36] },
  { shape = "box", center = [90, 60, 0], size = [36, 120, 36] },
]

[world]
size = [360, 140, 360]
boundary = "bounce"

[[actor]]
name = "lure"
position = [0, 60, 80]

[[species]]
name = "dragons"
count = 800
speed = 50
turn_rate = 200
size = 7
rule = [
  { kind = "avoid", distance = 40, priority = true },
  { kind = "contain", margin = 25 },
  { kind = "separation", radius = 9 },
  { kind = "alignment", radius = 18, weight = 0.2 },
  { kind = "pursue", target = "lure", radius = 400, weight = 0.03 },
]
"#;
/// With more steps than this due in one frame, time slows instead.
const MAX_STEPS: f64 = 8.0;

pub struct Game {
    simulation: Simulation,
    renderer: Renderer,
    towers: Towers,
    /// The fraction of a step that has passed since the last one.
    blend: f64,
    metrics: Option<Readback<Vec<Metrics>>>,
    pub polarization: f64,
}

impl Game {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, color: wgpu::TextureFormat) -> driftwing::Result<Self> {
        let mut target = Target::new(color, DEPTH);
        target.samples = SAMPLES;
        target.reversed_depth = true;
        Ok(Self {
            simulation: Simulation::new(device, queue, &Scenario::from_toml(SCENARIO)?)?,
            renderer: Renderer::new(device, queue, &target)?,
            towers: Towers::new(device, color),
            blend: 0.0,
            metrics: None,
            polarization: 0.0,
        })
    }

    /// Encodes everything that comes before the render pass, `seconds` after the last frame.
    pub fn update(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        seconds: f64,
        size: [u32; 2],
    ) -> driftwing::Result<()> {
        let angle = self.simulation.time() as f32 * 0.3;
        self.simulation.move_actor("lure", Vec3::new(140.0 * angle.sin(), 60.0, 80.0 * angle.cos()))?;
        let due = (self.blend + seconds * self.simulation.scenario().steps_per_second).min(MAX_STEPS);
        self.simulation.encode_steps(encoder, due as u32);
        self.blend = due.fract();

        // Ask in one frame and take the answer in a later one: nothing waits for the GPU.
        match self.metrics.as_mut().map(Readback::try_take) {
            None => self.metrics = Some(self.simulation.read_metrics(encoder)?),
            Some(Some(metrics)) => (self.polarization, self.metrics) = (metrics?[0].polarization, None),
            Some(None) => {}
        }

        let view = look_at_mat4(Vec3::new(60.0, 70.0, 250.0), Vec3::new(0.0, 60.0, 0.0), Vec3::Y);
        let projection = perspective_infinite_reverse(50_f32.to_radians(), size[0] as f32 / size[1] as f32, 1.0);
        self.towers.prepare(queue, projection * view);
        let mut frame = Frame::new(Lens::new(view, projection), Sun::of(self.simulation.scenario()), size);
        frame.blend = self.blend as f32;
        self.renderer.prepare(queue, encoder, self.simulation.view(), &frame)
    }

    /// The towers and the dragons share a depth buffer, so each hides what is behind it.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.towers.draw(pass);
        self.renderer.draw_creatures(pass);
        self.renderer.draw_ground(pass);
        self.renderer.draw_sky(pass);
    }
}
