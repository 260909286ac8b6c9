//! Short forms of the scenarios that live.

use crate::populations::*;
use crate::*;

#[test]
fn a_well_mixed_epidemic_reaches_its_final_size() {
    let mut sampler = sampler();
    // Without first cases, the equation's answers are 0.583, 0.797 and 0.940.
    for (reproduction, textbook) in REPRODUCTION_NUMBERS.into_iter().zip([0.583, 0.797, 0.940]) {
        let [reached, sick] = mixed_epidemic(&mut sampler, reproduction, 1.0, (50_000, 36)).unwrap();
        let expected = final_size(reproduction);
        assert!((textbook..textbook + 0.012).contains(&expected), "{expected}");
        assert!((reached / expected - 1.0).abs() < 0.03 && sick < 1e-4, "R = {reproduction}: {reached} and {sick}");
    }
}

#[test]
fn the_epidemic_burns_out() {
    let mut scenario = Scenario::built_in("epidemic").unwrap();
    scenario.set("world.size", "[120, 50]").unwrap();
    scenario.rescale(750).unwrap();
    let samples = sampler().sample(&scenario, (300..=3000).step_by(2700), Runner::measures).unwrap();
    let [[_, early_sick], [healthy, sick]] = [0, 1].map(|at| [0, 1].map(|measure| samples[at][measure].unwrap()));
    assert!(early_sick > 0.03 && sick == 0.0 && healthy < 0.2, "{samples:?}");
}

#[test]
fn sheep_and_wolves_rise_and_fall() {
    assert_eq!(cycles(&[9.0, 4.0, 5.0, 7.0, 5.0, 8.0, 5.0, 4.0, 7.0]), 1);
    for counts in ecosystem_counts(&mut sampler(), 1, 70).unwrap() {
        assert!(cycles(&counts) >= 1 && counts.iter().all(|&count| count > 0.0), "{counts:?}");
    }
}

#[test]
fn ants_use_up_the_nearest_pile_first() {
    let piles = piles_left(&mut sampler(), 60).unwrap();
    let [near, middle, far] = [0, 1, 2].map(|pile| second_used_up(&piles[pile]));
    assert!(near < middle.min(far), "{near}, {middle} and {far}");
}
