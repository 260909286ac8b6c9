//! Input at a limit is read. Input past it is refused with the limit.

use std::fs::File;

use driftwing::Scenario;
use driftwing::scenario::limits;

use crate::{clean, edited, refusal};

const WORLD: &str = "[world]\nsize = [10, 10]\nboundary = 'wrap'\n";
const ANTS: &str = "[[scent]]\nname = 's'\ncell = 1\n[[species]]\nname = 'ants'\ncount = 1\nspeed = 1\n";

#[test]
fn lists_stop_at_their_limits() {
    let smeller = format!("{ANTS}[[species.rule]]\nkind = 'follow_scent'\nscent = 's'\nthreshold = 0\n");
    let wanderer = format!("{ANTS}rule = [{{ kind = 'wander', interval = 1 }}]\n");
    for (limit, head, entry) in [
        (limits::SPECIES, "", "[[species]]\nname = 'n#'\ncount = 1\nspeed = 1\n"),
        (limits::SCENTS, "", "[[scent]]\nname = 'n#'\ncell = 1\n"),
        (limits::ACTORS, "", "[[actor]]\nname = 'n#'\nposition = [0, 0]\n"),
        (limits::OBSTACLES, "", "[[obstacle]]\nshape = 'sphere'\ncenter = [0, 0]\nradius = 1\n"),
        (limits::PATH_POINTS / 2, "", "[[path]]\nname = 'n#'\npoints = [[0, 0], [1, 1]]\n"),
        (limits::PARAMS, "[params]\n", "n# = 1\n"),
        (limits::RULES, ANTS, "[[species.rule]]\nkind = 'wander'\ninterval = 1\n"),
        (limits::EMITS, ANTS, "[[species.emit]]\nscent = 's'\nrate = 1\n"),
        (limits::CONDITIONAL_EMITS, &wanderer, "[[species.emit]]\nscent = 's'\nrate = 1\nwhen = 'wander'\n"),
        (limits::RECEPTORS, &smeller, "[[species.rule.receptors]]\ndistance = 1\n"),
    ] {
        let with = |count| {
            let entries: String = (0..count).map(|index: usize| entry.replace('#', &index.to_string())).collect();
            Scenario::from_toml(&format!("{WORLD}{head}{entries}"))
        };
        with(limit).unwrap_or_else(|error| panic!("{entry}: {error}"));
        let stated = if entry.contains("points") { limits::PATH_POINTS } else { limit };
        let diagnostic = refusal(with(limit + 1));
        assert!(diagnostic.message.contains(&format!("limit of {stated}")), "{entry}: {diagnostic}");
    }
}

#[test]
fn too_many_agents() {
    let limit = limits::AGENTS.to_string();
    for count in [limit.as_str(), "99999999999999"] {
        let toml = edited("count = 40", &format!("count = {count}"));
        assert!(refusal(Scenario::from_toml(&toml)).message.contains(&limit));
    }
    assert!(refusal(clean().rescale(u64::MAX)).message.contains(&limit));
}

#[test]
fn too_many_scent_cells_come_with_a_cell_that_fits() {
    // 100 x 50 x 100 holds 5e8 cells of 0.1, and 6.25e7 of 0.2.
    for cell in ["0.1", "0.000001"] {
        let message = refusal(clean().set("scent.trail.cell", cell)).message;
        assert!(message.contains("limit of 268435456") && message.contains("a cell of 0.2 would fit"), "{message}");
    }
    clean().set("scent.trail.cell", "0.2").unwrap();
}

#[test]
fn deep_nesting() {
    for depth in [limits::NESTING + 1, 100_000] {
        let list = format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
        let key = vec!["a"; depth].join(".");
        let refusals = [
            refusal(Scenario::from_toml(&format!("seed = {list}"))),
            refusal(Scenario::from_toml(&format!("seed = {}1{}", "{a=".repeat(depth), "}".repeat(depth)))),
            refusal(Scenario::from_toml(&format!("{key} = 1"))),
            refusal(clean().set("seed", &list)),
            refusal(clean().set(&key, "1")),
        ];
        for diagnostic in refusals {
            assert!(diagnostic.message.contains("limit of 16 levels"), "{diagnostic}");
        }
    }
}

#[test]
fn large_files_are_refused_by_their_length() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario, named) = (folder.path().join("scenario.toml"), folder.path().join("big"));
    for (limit, from, to) in [
        (limits::SPAWN_BYTES, "count = 40", "spawn.file = 'big'"),
        (limits::SHADER_BYTES, "\"cohesion\"", "'custom', file = 'big'"),
        (limits::IMAGE_BYTES, "[world]", "scenery.ground = 'big'\n[world]"),
    ] {
        File::create(&named).unwrap().set_len(limit + 1).unwrap();
        std::fs::write(&scenario, edited(from, to)).unwrap();
        assert!(refusal(Scenario::from_file(&scenario)).message.contains(&format!("limit of {limit}")));
    }
    assert!(refusal(Scenario::from_file(&named)).message.contains(&format!("limit of {}", limits::SCENARIO_BYTES)));
    assert!(refusal(Scenario::from_toml(&"#".repeat(2 << 20))).message.contains("1 MiB"));
}

#[test]
fn a_named_file_must_be_a_file() {
    assert!(refusal(Scenario::from_toml(&edited("count = 40", "spawn.file = 'src'"))).message.contains("not a file"));
}
