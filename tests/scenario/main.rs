//! Reading, checking, changing and writing scenarios and spawn tables.

#[test]
fn built_ins_survive_writing() {
    for name in driftwing::Scenario::built_in_names() {
        let scenario = driftwing::Scenario::built_in(name).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(driftwing::Scenario::from_toml(&scenario.to_toml()).unwrap(), scenario);
    }
}
