//! Any text is refused, or gives a valid scenario that survives being written and read.

#![no_main]

use driftwing::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Ok(mut scenario) = Scenario::from_parts(&text, Default::default()) else { return };
    // A first line of `#KEY=VALUE` is also tried as a change, unless it could name a file.
    let change = text.lines().next().and_then(|line| line.strip_prefix('#'));
    let change = change.filter(|line| !["file", "ground", "sky", "\\"].iter().any(|word| line.contains(word)));
    if let Some((key, value)) = change.and_then(|line| line.split_once('=')) {
        let _ = scenario.set(key, value);
    }
    scenario.validate().unwrap();
    assert_eq!(Scenario::from_parts(&scenario.to_toml(), Default::default()).unwrap(), scenario);
});
