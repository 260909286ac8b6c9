//! A program with its own window, device and geometry, which takes its dragons from Driftwing.
//! All that concerns Driftwing is in `game.rs`.
//!
//! `cargo run --release --example host_window`

mod game;
mod towers;

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use game::Game;
use towers::{DEPTH, SAMPLES};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}

struct App(Result<Option<Host>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Host::new(event_loop).map(Some);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::RedrawRequested, Ok(Some(host))) => host.frame().unwrap_or_else(|error| self.0 = Err(error)),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match &self.0 {
            Ok(host) => host.iter().for_each(|host| host.window.request_redraw()),
            Err(_) => event_loop.exit(),
        }
    }
}

struct Host {
    game: Game,
    /// The multisampled color and depth textures, once the surface is configured.
    attachments: Option<[wgpu::TextureView; 2]>,
    config: wgpu::SurfaceConfiguration,
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    window: Arc<Window>,
    last_frame: Instant,
}

impl Host {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("Host"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        // The default limits and no features are all that Driftwing needs.
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default()))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let game = Game::new(&device, &queue, config.format)?;
        Ok(Self { game, attachments: None, config, surface, device, queue, window, last_frame: Instant::now() })
    }

    fn frame(&mut self) -> Result<()> {
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        let [color, depth] = match self.attachments.take() {
            Some(attachments) if size == [self.config.width, self.config.height] => attachments,
            _ => self.configure(size),
        };
        let wgpu::CurrentSurfaceTexture::Success(output) = self.surface.get_current_texture() else { return Ok(()) };
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.game.update(&self.queue, &mut encoder, seconds, size)?;
        self.game.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: Some(&output.texture.create_view(&Default::default())),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
        self.queue.present(output);
        self.attachments = Some([color, depth]);
        self.window.set_title(&format!("Host: polarization {:.2}", self.game.polarization));
        Ok(())
    }

    fn configure(&mut self, [width, height]: [u32; 2]) -> [wgpu::TextureView; 2] {
        (self.config.width, self.config.height) = (width, height);
        self.surface.configure(&self.device, &self.config);
        [self.config.format, DEPTH].map(|format| {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("host"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        })
    }
}
