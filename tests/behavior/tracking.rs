//! Creatures find a scent's source, and do not without the scent.

use driftwing::{Agent, Result, Runner, Scenario};

use crate::measure::{first_species, mean, share, variant};
use crate::{fixture, sampler};

fn flies_near_the_player(scenario: &Scenario) -> f64 {
    mean(sampler().share_near_actor(scenario, (600..=1800).step_by(20), 60.0).unwrap())
}

fn assert_tracks(name: &str, at_least: f64) {
    let mut scenario = fixture(name);
    let tracking = flies_near_the_player(&scenario);
    scenario.set("species.flies.rule.follow_scent", "none").unwrap();
    // With no rule to read it, the field would only cost time.
    scenario.set("scent.trail.cell", "128").unwrap();
    let control = flies_near_the_player(&scenario);
    println!("{name}: {tracking:.3} with the rule, {control:.3} without");
    assert!(tracking >= at_least && control < 0.1);
}

#[test]
fn flies_track_in_a_flat_world() {
    assert_tracks("flies", 0.7);
}

#[test]
fn flies_track_in_a_box() {
    assert_tracks("flies-3d", 0.65);
}

#[test]
fn the_built_in_flies_stay_with_the_player() {
    let share = flies_near_the_player(&Scenario::built_in("flies").unwrap());
    assert!(share >= 0.9, "{share}");
}

#[test]
fn wolves_reach_a_player_by_scent_alone() {
    let mut sampler = sampler();
    let mut arrived = |sets: &[_]| {
        let shares = sampler.share_arrived(&variant("wolves", sets).unwrap(), (0..=3600).step_by(20), 15.0);
        shares.unwrap().pop().unwrap()
    };
    let tracking = arrived(&[]);
    let control = arrived(&[("actor.player.emit", "none"), ("scent.musk.cell", "200")]);
    assert!(tracking >= 0.8 && control < 0.1, "{tracking} with the scent, {control} without");
}

/// The share of the birds whose cell holds over a tenth of the nectar's saturation.
fn share_on_trail(runner: &mut Runner) -> Result<f64> {
    let ((low, high), field) = (runner.simulation().scenario().world.bounds(), runner.field("nectar")?);
    let density = |bird: &Agent| {
        let cells = field.shape.iter().zip(((bird.position - low) / (high - low)).to_array());
        field.densities
            [cells.fold(0, |index, (&count, at)| index * count + ((at * count as f32) as usize).min(count - 1))]
    };
    Ok(share(first_species(runner)?.iter().map(|bird| density(bird) > 0.03)))
}

#[test]
fn the_deserts_birds_gather_on_the_trail() {
    let mut sampler = sampler();
    let mut on_trail = |sets: &[_]| {
        let mut scenario = variant("desert", sets).unwrap();
        scenario.rescale(3000).unwrap();
        mean(sampler.sample(&scenario, (300..=600).step_by(50), share_on_trail).unwrap())
    };
    let (following, ignoring) = (on_trail(&[]), on_trail(&[("species.dragons.rule.nectar.weight", "0")]));
    println!("{following:.3} on the trail with the rule, {ignoring:.3} without");
    assert!(following > 0.1 && following > 2.0 * ignoring);
}
