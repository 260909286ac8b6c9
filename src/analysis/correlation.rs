//! How far the fluctuations of velocity reach through a flock.

use glam::DVec3;

use super::space::{Period, check_vectors};
use crate::messages::check_range;
use crate::scenario::limits::LARGEST;
use crate::{Error, Result};

const MAX_BINS: usize = 100_000;
/// Pairs grow as the square, so a larger flock is thinned to this many. They still make 200 million pairs.
const MOST_POINTS: usize = 20_000;

/// The correlation of velocity fluctuations against distance, in bins of equal width from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correlation {
    /// The mean distance of each bin's pairs, or the bin's middle if it has none.
    pub distances: Vec<f64>,
    /// The mean of `u_i · u_j` over each bin's pairs, divided by the flock's mean of `u · u`, where `u` is an agent's
    /// velocity less the flock's mean. It is NaN for a bin without pairs, and for a flock without fluctuations.
    pub values: Vec<f64>,
    /// The pairs in each bin.
    pub pairs: Vec<u64>,
    /// The distance at which the values first fall to 0, interpolated linearly from 1 at distance 0. It is NaN if they
    /// never do.
    pub length: f64,
}

/// The velocity correlation function, in up to 100,000 bins that end at `reach`. By default they hold every pair.
///
/// Of a flock of more than 20,000, it pairs that many, taken evenly from the list.
pub fn velocity_correlation(
    positions: &[DVec3],
    velocities: &[DVec3],
    period: Period,
    bins: usize,
    reach: Option<f64>,
) -> Result<Correlation> {
    check_range("bins", bins, 1..=MAX_BINS)?;
    if reach.is_some_and(|reach| !(reach > 0.0 && reach <= LARGEST)) {
        return Err(Error::input(format!("`reach` must be over 0 and at most {LARGEST:e}")));
    }
    let flock = fluctuations(positions, velocities, period)?;
    let variance = flock.iter().map(|(_, it)| it.length_squared()).sum::<f64>() / flock.len() as f64;
    let reach = reach.unwrap_or_else(|| {
        let points = flock.iter().map(|(point, _)| *point);
        let extent = points.clone().fold(DVec3::NEG_INFINITY, DVec3::max) - points.fold(DVec3::INFINITY, DVec3::min);
        extent.min(period.0 / 2.0).length()
    });

    let kept = flock.len().min(MOST_POINTS) as u64;
    let sample: Vec<_> = (0..kept).map(|index| flock[(index * flock.len() as u64 / kept) as usize]).collect();
    let (mut pairs, mut distances, mut values) = (vec![0; bins], vec![0.0; bins], vec![0.0; bins]);
    for (index, &(point, fluctuation)) in sample.iter().enumerate() {
        for &(other_point, other_fluctuation) in &sample[..index] {
            let distance = period.distance(point, other_point);
            if distance <= reach {
                let bin = ((distance / reach * bins as f64) as usize).min(bins - 1);
                pairs[bin] += 1;
                distances[bin] += distance;
                values[bin] += fluctuation.dot(other_fluctuation);
            }
        }
    }
    for (bin, &count) in pairs.iter().enumerate() {
        let middle = (bin as f64 + 0.5) * reach / bins as f64;
        distances[bin] = if count == 0 { middle } else { distances[bin] / count as f64 };
        values[bin] /= count as f64 * variance;
    }
    Ok(Correlation { length: first_zero(&distances, &values), distances, values, pairs })
}

/// The agents that are not missing, each as its position and its velocity less their mean.
fn fluctuations(positions: &[DVec3], velocities: &[DVec3], period: Period) -> Result<Vec<(DVec3, DVec3)>> {
    if positions.len() != velocities.len() {
        let (positions, velocities) = (positions.len(), velocities.len());
        return Err(Error::input(format!("there are {positions} positions, but {velocities} velocities")));
    }
    check_vectors("positions", positions)?;
    check_vectors("velocities", velocities)?;
    let present = positions.iter().zip(velocities).filter(|(point, velocity)| !point.is_nan() && !velocity.is_nan());
    let flock: Vec<_> = present.map(|(&point, &velocity)| (period.wrap(point), velocity)).collect();
    let [(_, first), _, ..] = flock[..] else {
        return Err(Error::input(format!("a correlation needs two agents or more, not {}", flock.len())));
    };
    // Summing differences leaves equal velocities with no fluctuation at all, instead of a rounding error.
    let mean = first + flock.iter().map(|&(_, velocity)| velocity - first).sum::<DVec3>() / flock.len() as f64;
    Ok(flock.into_iter().map(|(point, velocity)| (point, velocity - mean)).collect())
}

fn first_zero(distances: &[f64], values: &[f64]) -> f64 {
    let (mut before, mut above) = (0.0, 1.0);
    for (&distance, &value) in distances.iter().zip(values).filter(|(_, value)| !value.is_nan()) {
        if value <= 0.0 {
            return before + (distance - before) * above / (above - value);
        }
        (before, above) = (distance, value);
    }
    f64::NAN
}
