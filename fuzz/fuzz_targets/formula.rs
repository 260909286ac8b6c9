//! Any text is refused as a formula and as a statement, or survives being written and gives shaders that link.

#![no_main]

use driftwing::{Tuning, Scenario, shader_sources};

const SCENARIO: &str = "[world]\nsize = [9, 9]\nboundary = 'wrap'\n[params]\nk = 2\n[[scent]]\nname = 's'\ncell = 3\n\
                        [[species]]\nname = 'a'\ncount = 1\nspeed = 1\nvars = { v = 0 }";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut as_formula = Scenario::from_toml(SCENARIO).unwrap();
    let mut as_statement = as_formula.clone();
    as_formula.species[0].life.die = Some(text.into());
    as_statement.species[0].life.update.push(text.to_owned());
    for scenario in [as_formula, as_statement].iter().filter(|scenario| scenario.validate().is_ok()) {
        assert_eq!(&Scenario::from_toml(&scenario.to_toml()).unwrap(), scenario);
        // Linking takes a hundred times as long as parsing, so only some inputs go that far.
        if text.len() % 64 == 7 {
            shader_sources(scenario, Tuning::Gpu).unwrap();
        }
    }
});
