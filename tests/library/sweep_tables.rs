//! Tables of combinations, as people save them.

use std::fs;

use driftwing::sweep::{self, Combinations, Plan, Shard, SweepFile};
use driftwing::{Gpu, Result, Scenario};

use crate::support::{assert_refused, go_on, straight};

fn read(contents: impl AsRef<[u8]>) -> Result<Combinations> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, contents).unwrap();
    Combinations::from_file(&file, &Scenario::built_in("vicsek").unwrap())
}

#[test]
fn every_way_of_saving_gives_the_same_combinations() {
    const KEYS: [&str; 3] = ["agents", "world.size", "species.particles.noise"];
    let save = |delimiter: &str, rows: &str| format!("{}\n{rows}", KEYS.join(delimiter));
    let clean = save(",", "100,\"[5,5]\",0.5\n1600,\"[20,20]\",120\n");
    let utf16 = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('"', ""),
        clean.to_uppercase(),
        format!("Sizes at one density, v2.1\n\n# {clean},,\n#9,[1,1],3\n"),
        format!("{clean}{}\n\u{1a}", KEYS.join(",")),
        format!("sep=;\n{}", save(";", "100;[5,5];0,5\n1.600;[20,20];120,0")),
        format!(",{}", save(",", "0,100.0,\"[5,5]\",5e-1\n1,1600.0,\"[20,20]\",1.2e2\n")),
        save("\t", "100\t[5,5]\t0.50\t\n1600\t[20,20]\t120\t\n"),
        save("   ", " 100  [5,5]  0.5\n1600  [20,20]  120\n"),
        format!("| {} |\n|---|---|---|\n| 100 | [5,5] | 0.5 |\n| 1600 | [20,20] | 120 |\n", KEYS.join(" | ")),
    ];
    for contents in texts.map(String::into_bytes).into_iter().chain([clean.into_bytes(), utf16]) {
        let shown = String::from_utf8_lossy(&contents).into_owned();
        let table = read(contents).unwrap_or_else(|error| panic!("{error}\n{shown}"));
        assert_eq!(table.keys(), KEYS, "{shown}");
        assert_eq!(table.rows(), [["100", "[5,5]", "0.5"], ["1600", "[20,20]", "120"]], "{shown}");
    }
    assert_eq!(read("species.particles.rule.vicsek.enabled\nTRUE\nFalse").unwrap().rows(), [["true"], ["false"]]);
}

#[test]
fn a_mistake_in_a_table_gets_its_line_and_cause() {
    for (contents, cause) in [
        ("", "is empty"),
        ("PK\u{3}\u{4}", "is a workbook"),
        ("agents\n", "one or more rows"),
        (
            "A title\nagents,species.particles.nose\n1,2",
            ":2: species.particles.nose: unknown key; did you mean `noise`?",
        ),
        ("species.particle.noise\n1", "did you mean `particles`?"),
        (
            "agents,species.particles.noise\r\n\r\n10,1\r\n\r\n20,\r\n",
            "row 5, column `species.particles.noise`: is empty",
        ),
        ("agents,species.particles.noise\n10,1,5", "row 2 has no key for its cell 3"),
        ("agents,species.particles.noise\n10,\"1,500\"", "is ambiguous"),
        ("agents;species.particles.noise\n10;1,5\n20;2.5", "another decimal mark"),
        ("agents,species.particles.noise\n10,\"1\n20,2", "quote"),
        ("agents\n10\n20\n10.0", "row 4 repeats row 2"),
        (&"agents,".repeat(257), "limit of 256"),
    ] {
        assert_refused(read(contents), cause);
    }
    let plan = |table: &str| Plan::builder(Scenario::built_in("vicsek").unwrap(), 4).table(read(table).unwrap());
    assert_refused(plan("agents\n10").vary("agents", [20]).build(), "varied twice");
    assert_refused(plan("agents,species[0].count\n10,20").build(), "varied twice");
    assert_refused(plan("species[0].noise\n10\n\n#N/A").seeds(2).build().unwrap().check(&[1, 2]), "with row 4 of");
    assert_refused(Combinations::new(["a", "b"], [[1]]), "row 1 needs 2 values");
}

#[test]
fn a_tables_rows_are_the_outer_loop_and_their_shards_merge() {
    let (folder, gpu) = (tempfile::tempdir().unwrap(), Gpu::new().unwrap());
    let plan = |speeds: [i32; 2]| {
        let rows = [[speeds[0], 8], [speeds[1], 16]];
        let table = Combinations::new(["species.pair.speed", "actor.source.emit[0].rate"], rows).unwrap();
        Plan::builder(straight(), 2).vary("species.pair.inertia", [0, 1]).table(table).build().unwrap()
    };
    let [even, odd, all] = ["even", "odd", "all"].map(|name| folder.path().join(name));
    for (path, shard) in [(&even, "0/2"), (&odd, "1/2")] {
        SweepFile::open(path, &plan([3, 5]), shard.parse().unwrap()).unwrap().run(&gpu, go_on).unwrap();
    }
    sweep::merge(&plan([3, 5]), &[odd, even], &all).unwrap();
    let rows = SweepFile::open(&all, &plan([3, 5]), Shard::ALL).unwrap().rows().unwrap();
    let found = rows.iter().map(|row| format!("{} at {:.4}", row.values.join(" "), row.means.mean_speed));
    assert_eq!(Vec::from_iter(found), ["3 8 0 at 3.0000", "3 8 1 at 3.0000", "5 16 0 at 5.0000", "5 16 1 at 5.0000"]);
    assert_refused(SweepFile::open(&all, &plan([3, 6]), Shard::ALL), "different sweep");
}
