//! What `screenshot` and `record` share: the options that frame a picture, and the means to take it.

use glam::Vec3;
use image::RgbaImage;

use super::console;
use super::drive::Driver;
use super::options::{self, Start};
use crate::render::{Photographer, Shot, check_size};
use crate::{Error, Gpu, Result, Scenario};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

#[derive(clap::Args, Default)]
pub(super) struct Framing {
    /// Steps to simulate first [default: the scenario's scenery.warm_up; 0 with --resume]
    #[arg(long, value_name = "N", value_parser = options::whole::<u64>, allow_negative_numbers = true)]
    steps: Option<u64>,
    /// The size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = options::size)]
    size: Option<[u32; 2]>,
    /// The sun's elevation in degrees; below 0 it has set
    #[arg(long, value_name = "DEG", value_parser = options::within(-90.0, 90.0), allow_hyphen_values = true)]
    sun: Option<f64>,
    /// Where the camera stands, with y up
    #[arg(long, value_name = "X,Y,Z", value_parser = options::point, allow_hyphen_values = true)]
    camera: Option<Vec3>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = options::point, allow_hyphen_values = true)]
    look_at: Option<Vec3>,
    /// Draw the receptors, and which of them smell
    #[arg(long)]
    receptors: bool,
    /// Draw every creature in full detail, however far
    #[arg(long)]
    full_detail: bool,
}

impl Framing {
    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    pub fn places_camera(&self) -> bool {
        self.camera.is_some() || self.look_at.is_some()
    }

    /// The scenario's own view, changed by these options.
    pub fn shot(&self, scenario: &Scenario) -> Result<Shot> {
        let mut shot = Shot::of(scenario);
        shot.camera.position = self.camera.unwrap_or(shot.camera.position);
        shot.camera.look_at = self.look_at.unwrap_or(shot.camera.look_at);
        shot.sun.elevation = self.sun.map_or(shot.sun.elevation, |elevation| elevation as f32);
        shot.receptors |= self.receptors;
        shot.full_detail |= self.full_detail;
        if shot.camera.position == shot.camera.look_at {
            return Err(Error::input("the camera stands on the point that it looks at: move --camera or --look-at"));
        }
        Ok(shot)
    }

    /// Sets up the simulation and the renderer, refusing a size that the adapter cannot draw before any step.
    pub fn studio(&self, gpu: &Gpu, start: Start) -> Result<Studio> {
        check_size(&gpu.device, self.size())?;
        let usual = if start.snapshot.is_some() { 0 } else { start.scenario.scenery.warm_up.into() };
        let warm_up = self.steps.unwrap_or(usual);
        let driver = Driver::new(start.runner(gpu)?, indicatif::ProgressBar::hidden());
        Ok(Studio { driver, photographer: Photographer::new(gpu)?, size: self.size(), warm_up })
    }
}

/// A running simulation, and what takes its picture.
pub(super) struct Studio {
    pub driver: Driver,
    photographer: Photographer,
    size: [u32; 2],
    warm_up: u64,
}

impl Studio {
    /// Runs the steps before the first picture. Gives false if Ctrl-C came first.
    pub fn warm_up(&mut self) -> Result<bool> {
        self.driver.progress = console::progress(self.warm_up, "steps");
        let reached = self.driver.reach(self.driver.step() + self.warm_up)?;
        self.driver.progress.finish_and_clear();
        self.driver.over_budget()?;
        Ok(reached)
    }

    pub fn shoot(&mut self, shot: &Shot) -> Result<RgbaImage> {
        self.photographer.shoot(self.driver.runner.simulation().view(), shot, self.size)
    }
}
