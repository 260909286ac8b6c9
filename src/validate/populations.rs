//! Runs of the scenarios that live. They use only the public API, so that the behavior tests can share this file.

use std::f64::consts::PI;

use super::measure::Sampler;
use crate::{Result, Runner, Scenario};

/// The share that is sick at the start of a well-mixed epidemic.
pub const FIRST_CASES: f64 = 0.01;
pub const REPRODUCTION_NUMBERS: [f64; 3] = [1.5, 2.0, 3.0];

/// The share that an epidemic reaches by the final-size equation, z = 1 - (1 - i) exp(-R z).
pub fn final_size(reproduction: f64) -> f64 {
    (0..1000).fold(1.0, |reached: f64, _| 1.0 - (1.0 - FIRST_CASES) * (-reproduction * reached).exp())
}

/// The shares that have been sick and that still are, after that many steps of a well-mixed epidemic.
///
/// Each step takes an agent halfway across the world in a new direction, where it meets two others on average. A case
/// ends with the chance `recovery` in each step.
pub fn mixed_epidemic(
    sampler: &mut Sampler<'_>,
    reproduction: f64,
    recovery: f64,
    (agents, steps): (u32, u64),
) -> Result<[f64; 2]> {
    let (side, chance) = ((f64::from(agents) * PI / 2.0).sqrt(), reproduction * recovery / 2.0);
    let (chance, radius) = (chance.min(1.0), chance.max(1.0).sqrt());
    let scenario = Scenario::from_toml(&format!(
        "steps_per_second = 1\n[world]\nsize = [{side}, {side}]\nboundary = 'wrap'\n\
         [[species]]\nname = 'people'\ncount = {agents}\nspeed = {}\nnoise = 360\nnoise_shape = 'uniform'\n\
         vars = {{ state = 0, sick_near = 0 }}\nsense = [{{ into = 'sick_near', radius = {radius}, sum = 'state == 1' }}]\n\
         update = ['state = if(state == 1 && random() < {recovery}, 2, state)',\n\
         'state = if(state == 0 && random() < 1 - pow(1 - {chance}, sick_near), 1, state)',\n\
         'state = if(time == 0 && id < {}, 1, state)']\n\
         [[measure]]\nname = 'reached'\nspecies = 'people'\nmean = 'state > 0'\n\
         [[measure]]\nname = 'sick'\nspecies = 'people'\nmean = 'state == 1'",
        side / 2.0,
        FIRST_CASES * f64::from(agents),
    ))?;
    let measures = sampler.sample(&scenario, (steps..=steps).step_by(1), Runner::measures)?.concat();
    Ok([0, 1].map(|index| measures[index].map_or(f64::NAN, f64::from)))
}

fn each_second(scenario: &Scenario, seconds: u64) -> super::measure::Samples {
    let steps = scenario.steps_per_second as u64;
    (steps..=seconds * steps).step_by(steps as usize)
}

/// The sheep and the wolves of `ecosystem` after each second.
pub fn ecosystem_counts(sampler: &mut Sampler<'_>, seed: u64, seconds: u64) -> Result<[Vec<f64>; 2]> {
    let mut scenario = Scenario::built_in("ecosystem")?;
    scenario.seed = seed;
    let samples = sampler.sample(&scenario, each_second(&scenario, seconds), Runner::metrics)?;
    Ok([0, 1].map(|species| samples.iter().map(|metrics| metrics[species].count.into()).collect()))
}

/// How often a population has risen by half from a low and then fallen by a third from its high.
pub fn cycles(counts: &[f64]) -> u32 {
    let (mut cycles, mut extreme, mut is_rising) = (0, f64::INFINITY, false);
    for &count in counts {
        let has_turned = if is_rising { extreme > 1.5 * count } else { count > 1.5 * extreme };
        cycles += u32::from(has_turned && is_rising);
        is_rising ^= has_turned;
        extreme = if is_rising { extreme.max(count) } else { extreme.min(count) };
    }
    cycles
}

/// The share that is left of each pile of `ants` after each second, from the nearest to the farthest.
pub fn piles_left(sampler: &mut Sampler<'_>, seconds: u64) -> Result<Vec<Vec<f64>>> {
    let scenario = Scenario::built_in("ants")?;
    let fields = sampler.sample(&scenario, each_second(&scenario, seconds), |runner| runner.field("food"))?;
    let pile = |center: &[f64]| {
        let sums = Vec::from_iter(fields.iter().map(|field| {
            let gap = |axis: usize, cell: usize| {
                ((cell as f64 + 0.5) / field.shape[axis] as f64 - 0.5) * scenario.world.size[axis] - center[axis]
            };
            let is_near = |at: &usize| gap(0, at / field.shape[1]).hypot(gap(1, at % field.shape[1])) < 20.0;
            (0..field.densities.len()).filter(is_near).map(|at| f64::from(field.densities[at])).sum::<f64>()
        }));
        sums.iter().map(|sum| sum / sums[0]).collect()
    };
    Ok(scenario.actors.iter().flat_map(|actor| &actor.position).map(|center| pile(center)).collect())
}

/// The second in which a pile is down to a tenth, or one past the last.
pub fn second_used_up(left: &[f64]) -> f64 {
    1.0 + left.iter().take_while(|&&share| share > 0.1).count() as f64
}
