//! The numbers that the sliders and the arrow keys change.

use crate::scenario::Tunable;
use crate::{Result, Scenario, Simulation};

/// About this many notches span a slider.
const NOTCHES: f64 = 50.0;

/// A scenario's sliders. Their ranges stay as the scenario was loaded, so that none moves under the hand.
pub(super) struct Tuning {
    pub knobs: Vec<Tunable>,
    pub chosen: usize,
}

impl Tuning {
    pub fn new(scenario: &Scenario) -> Self {
        Self { knobs: scenario.tunables(), chosen: 0 }
    }

    pub fn choose(&mut self, by: i32) {
        self.chosen = (self.chosen as i32 + by).rem_euclid(self.knobs.len().max(1) as i32) as usize;
    }

    /// The chosen parameter's value some notches on.
    pub fn nudged(&self, notches: i32) -> Option<f64> {
        let knob = self.knobs.get(self.chosen)?;
        let notch = notch(knob);
        let value = tidy(knob.value + f64::from(notches) * notch);
        Some(value.clamp(knob.min.min(knob.value), knob.max.max(knob.value)))
    }

    /// A value that the scenario does not allow changes nothing.
    pub fn set(&mut self, simulation: &mut Simulation, index: usize, value: f64) -> Result<()> {
        let Some(knob) = self.knobs.get_mut(index) else { return Ok(()) };
        self.chosen = index;
        let value = if knob.whole { value.round() } else { value };
        if value != knob.value {
            simulation.set(&knob.key, value)?;
            knob.value = value;
        }
        Ok(())
    }
}

/// A round amount, 1, 2 or 5 times a power of ten.
pub(super) fn notch(knob: &Tunable) -> f64 {
    let rough = ((knob.max - knob.min) / NOTCHES).max(1e-12);
    let power = 10_f64.powf(rough.log10().floor());
    let round = [5.0, 2.0].into_iter().find(|digit| digit * power <= rough).unwrap_or(1.0) * power;
    if knob.whole { round.max(1.0) } else { round }
}

/// Rounds to six digits, so that a saved file says 0.3 and not 0.30000000000000004.
pub(super) fn tidy(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
