//! Any bytes are refused, or read as a spawn table.

#![no_main]

use driftwing::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let size = if bytes.len().is_multiple_of(2) { "[9000, 9000]" } else { "[9000, 9000, 9000]" };
    let species = |name| format!("[[species]]\nname = '{name}'\nspeed = 1\nspawn.file = 'start.csv'\n");
    let toml = format!("[world]\nsize = {size}\nboundary = 'wrap'\n{}{}", species("birds"), species("=a"));
    if let Err(error) = Scenario::from_parts(&toml, [("start.csv".to_owned(), bytes.into())].into()) {
        assert!(error.is_bad_input());
    }
});
