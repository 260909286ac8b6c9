//! The renderer that draws in a host's own pass.

use super::creatures::Creatures;
use super::globals::Globals;
use super::kit::Kit;
use super::landscape::Landscape;
use super::receptors::Receptors;
use super::scenery::Scenery;
use super::scent::Scent;
use super::{Frame, Target, looks};
use crate::gpu::{WgslStruct, allocate};
use crate::{Error, Result, SimView};

/// Draws simulations in a render pass that the host begins. It never submits, waits or reads a clock.
///
/// For each picture, call [`prepare`](Self::prepare) before the pass and [`draw`](Self::draw) in it, or only the
/// parts that you want. The solid parts write depth and go in any order; the scent goes after everything solid.
/// Drawing changes the pass's pipeline, bind groups 0 and 1, and vertex and index buffers.
pub struct Renderer {
    kit: Kit,
    scenery: Scenery,
    creatures: Creatures,
    scent: Scent,
    receptors: Receptors,
    prepared: bool,
}

impl Renderer {
    /// Compiles the pipelines for a kind of pass. One renderer serves any number of simulations on its device.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the device cannot draw to that target, or lacks an ability that drawing needs.
    pub fn new(device: &wgpu::Device, _queue: &wgpu::Queue, target: &Target) -> Result<Self> {
        if !target.depth_format.has_depth_aspect() || !target.color_format.has_color_aspect() {
            let (color, depth) = (target.color_format, target.depth_format);
            return Err(Error::Unsupported(format!("{color:?} and {depth:?} are not a color and a depth format")));
        }
        let made = allocate(device, |_| {
            let kit = Kit::new(device, *target);
            let (scenery, creatures) = (Scenery::new(&kit), Creatures::new(&kit));
            Self { scenery, creatures, scent: Scent::new(&kit), receptors: Receptors::new(&kit), kit, prepared: false }
        });
        made.map_err(|cause| Error::Unsupported(format!("this device cannot draw to {target:?}: {cause}")))
    }

    /// Encodes the work that comes before the pass: shadows, culling and the scent's glow.
    ///
    /// Later pictures reuse some of it, so the encoder must be submitted. For several views in one encoder, prepare
    /// and draw each in turn.
    ///
    /// # Errors
    /// [`Error::Input`] for a lens or sun that is not finite, or an image of the scenario's that cannot be read;
    /// [`Error::TooLarge`] for more agents than the device can draw. Nothing is drawn until a later call succeeds.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: SimView<'_>,
        frame: &Frame,
    ) -> Result<()> {
        self.prepared = false;
        let Self { kit, scenery, creatures, scent, receptors, .. } = self;
        let scenario = view.scenario;
        Creatures::check(kit, &view)?;
        let fitted = allocate(&kit.device, |_| {
            creatures.fit(kit, &view, &scenery.shadows);
            scent.fit(kit, &view, frame.size);
            scenery.images(kit, queue, scenario).map(|images| images.own_horizon)
        });
        let own_horizon = fitted.inspect_err(|_| {
            creatures.forget();
            scent.forget();
            scenery.forget();
        })??;

        let walks = |costume: looks::Costume| costume.clearance == 0.0;
        let walked = scenario.species.iter().any(|species| species.ground)
            || (0..scenario.actors.len()).any(|index| walks(looks::of_actor(scenario, index)));
        let land = Landscape::of(scenario, walked);
        let globals = Globals::new(&view, frame, &kit.target, &land, own_horizon);
        if !(globals.offset_from_clip.is_finite()
            && globals.eye.is_finite()
            && globals.sun.is_finite()
            && globals.lag.is_finite())
        {
            return Err(Error::input(
                "the camera, the sun and the blend must be finite, and the lens's matrices invertible",
            ));
        }
        kit.upload(encoder, &kit.globals, 0, &globals.bytes());
        scenery.prepare(kit, encoder, land, globals.shadow_from_world);
        creatures.prepare(kit, encoder, &view, &scenery.shadows);
        scent.prepare(kit, encoder, scenario);
        receptors.prepare(kit, encoder, &view, frame.receptors);
        self.prepared = true;
        Ok(())
    }

    /// Draws everything.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_creatures(pass);
        self.draw_obstacles(pass);
        self.draw_ground(pass);
        self.draw_sky(pass);
        self.draw_scent(pass);
    }

    /// Draws the sky, wherever the depth is still that of the far plane.
    pub fn draw_sky(&self, pass: &mut wgpu::RenderPass<'_>) {
        if self.prepared {
            self.scenery.draw_sky(&self.kit, pass);
        }
    }

    /// Draws the scenario's obstacles, as rock.
    pub fn draw_obstacles(&self, pass: &mut wgpu::RenderPass<'_>) {
        if self.prepared {
            self.scenery.draw_rocks(&self.kit, pass, true);
        }
    }

    /// Draws the dunes, the mesas beyond the world and the teapot at its origin.
    pub fn draw_ground(&self, pass: &mut wgpu::RenderPass<'_>) {
        if self.prepared {
            self.scenery.draw_rocks(&self.kit, pass, false);
            self.scenery.draw_dunes(&self.kit, pass);
        }
    }

    /// Draws the agents and the actors.
    pub fn draw_creatures(&self, pass: &mut wgpu::RenderPass<'_>) {
        if self.prepared {
            self.creatures.draw(&self.kit, pass);
        }
    }

    /// Blends the scent over what has been drawn, and the receptors if the frame asked for them.
    pub fn draw_scent(&self, pass: &mut wgpu::RenderPass<'_>) {
        if self.prepared {
            self.scent.draw(&self.kit, pass);
            self.receptors.draw(&self.kit, pass);
        }
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("target", &self.kit.target).finish_non_exhaustive()
    }
}
