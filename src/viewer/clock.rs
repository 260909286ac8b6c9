//! Turns wall time into whole steps, so that the frame rate never changes the simulation.

/// Seconds of stepping that a frame may always spend, and the most that it may.
const BUDGET: (f64, f64) = (0.04, 0.25);
/// In one frame, which bounds the size of a submission.
const MOST_STEPS: u32 = 1024;
/// Wall seconds over which the pace is averaged.
const PACE_WINDOW: f64 = 1.0;
/// A pace above this is a hiccup, not worth a word.
const NOTICEABLE: f64 = 0.9;

/// Where the picture stands between two steps, and whether the adapter keeps up.
pub(super) struct Clock {
    /// How far the picture is through the last step, in (0, 1].
    blend: f64,
    wanted: f64,
    granted: f64,
    pace: f64,
}

/// What the adapter takes, in seconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Costs {
    pub step: f64,
    pub picture: f64,
}

impl Costs {
    /// The steps that fit in one frame. They may take as long as its picture does: where drawing is slow,
    /// holding the steps back would slow time and gain few frames.
    pub fn affordable_steps(self) -> u32 {
        if self.step <= 0.0 {
            return 1;
        }
        ((self.picture.clamp(BUDGET.0, BUDGET.1) / self.step) as u32).clamp(1, MOST_STEPS)
    }
}

impl Clock {
    pub fn new() -> Self {
        Self { blend: 1.0, wanted: 0.0, granted: 0.0, pace: 1.0 }
    }

    /// The steps that `seconds` of wall time bring. Time past `at_most` steps is dropped, never owed.
    pub fn advance(&mut self, seconds: f64, steps_per_second: f64, at_most: u32) -> u32 {
        let wanted = self.blend + seconds * steps_per_second;
        let reached = wanted.min(f64::from(at_most) + 1.0);
        self.wanted += seconds;
        self.granted += (reached - self.blend) / steps_per_second;
        if self.wanted >= PACE_WINDOW {
            self.pace = self.granted / self.wanted;
            (self.wanted, self.granted) = (0.0, 0.0);
        }
        let steps = reached.ceil() - 1.0;
        self.blend = reached - steps;
        steps as u32
    }

    pub fn blend(&self) -> f32 {
        self.blend as f32
    }

    /// Simulated seconds for each wall second, when that is well under 1.
    pub fn slowed(&self) -> Option<f64> {
        (self.pace < NOTICEABLE).then_some(self.pace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_display_shows_the_same_time() {
        for hertz in [7, 30, 60, 144] {
            let mut clock = Clock::new();
            let mut steps = 0;
            for frame in 1..=10 * hertz {
                steps += clock.advance(1.0 / f64::from(hertz), 60.0, 100);
                let shown = (f64::from(steps) - 1.0 + f64::from(clock.blend())) / 60.0;
                assert!((shown - f64::from(frame) / f64::from(hertz)).abs() < 1e-6, "{hertz} Hz, frame {frame}");
            }
            assert_eq!(clock.slowed(), None);
        }
    }

    #[test]
    fn a_slow_adapter_slows_time_and_owes_nothing_afterwards() {
        let mut clock = Clock::new();
        for _ in 0..30 {
            assert_eq!(clock.advance(0.1, 60.0, 2), 2);
        }
        assert!((clock.slowed().unwrap() - 1.0 / 3.0).abs() < 1e-9);
        for _ in 0..300 {
            assert!(clock.advance(1.0 / 120.0, 60.0, 100) <= 1);
        }
        assert_eq!(clock.slowed(), None);
    }

    #[test]
    fn a_frame_affords_at_least_one_step_and_stays_short() {
        assert_eq!(Costs { step: 3.0, picture: 0.01 }.affordable_steps(), 1);
        assert_eq!(Costs { step: 0.009, picture: 0.001 }.affordable_steps(), 4);
        assert_eq!(Costs { step: 0.06, picture: 5.0 }.affordable_steps(), 4);
    }
}
