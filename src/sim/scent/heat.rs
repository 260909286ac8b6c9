//! The exact solution of the heat equation on a row of cells, for diffusion too fast for a stencil.

use std::f64::consts::TAU;

/// What a cell gives in one step to the cells 1, 2, 3... away on each side.
///
/// `spread` is diffusion times dt over the cell's width squared. A row between walls behaves like a ring of
/// twice its length, so `period` is the ring's length in both cases.
pub(super) fn kernel(spread: f64, period: u32) -> Vec<f32> {
    let ring = f64::from(period);
    let taps = (period / 2).min(((2.0 * spread).sqrt() * 6.0) as u32 + 5);
    let modes: Vec<(f64, f64)> = (0..period)
        .map(|mode| TAU * f64::from(mode) / ring)
        .map(|angle| (angle, (-2.0 * spread * (1.0 - angle.cos())).exp()))
        .filter(|&(_, survives)| survives > 1e-14)
        .collect();
    let weight = |away: u32| {
        let sum: f64 = modes.iter().map(|(angle, survives)| survives * (angle * f64::from(away)).cos()).sum();
        // Halfway round the ring, both sides are the same cell.
        (sum.max(0.0) / if 2 * away == period { 2.0 * ring } else { ring }) as f32
    };
    (1..=taps).map(weight).collect()
}
