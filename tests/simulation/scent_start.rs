//! What a scent starts with, what regrows, and what a host writes.

use std::io::Cursor;

use driftwing::scenario::InitialScent;
use driftwing::{Runner, Scenario, Simulation};

use crate::harness::*;

const FLAT: &[f64] = &[3.0, 2.0];
const BOX: &[f64] = &[3.0, 2.0, 4.0];

fn scented(size: &[f64], keys: &str) -> Scenario {
    let scent = format!("[[scent]]\nname = 'grass'\ncell = 1\n{}\n", keys.replace(';', "\n"));
    scene(size, "wrap", &(scent + &species("mote", 1, "speed = 1", "") + "[params]\nlush = 7\n"))
}

fn starting_from(size: &[f64], initial: InitialScent, bytes: Vec<u8>) -> Scenario {
    let mut scenario = scented(size, "");
    scenario.scents[0].initial = Some(initial);
    scenario.files.insert("start".into(), bytes.into());
    scenario
}

fn from_npy(size: &[f64], descr: &str, fortran: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Scenario {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    let mut bytes = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
    bytes.extend(data);
    starting_from(size, InitialScent::Named("start".into()), bytes)
}

fn grass(sim: &mut Sim) -> Vec<f32> {
    sim.field("grass").unwrap().densities
}

#[test]
fn it_starts_even_and_regrows_up_to_its_saturation() {
    for size in [FLAT, BOX] {
        assert!(grass(&mut start(&scented(size, "initial = 'lush'"))).iter().all(|&density| density == 7.0));
        let mut sim = start(&scented(size, "initial = 1;regrow = 0.5;fade = 0.1;saturation = 3"));
        for (steps, expected) in [(0, 1.0), (20, 1.8), (100, 3.0)] {
            sim.run(steps).unwrap();
            grass(&mut sim).into_iter().for_each(|density| assert_near(density.into(), expected, 1e-5, "a density"));
        }
    }
    let mut sim = start(&scented(FLAT, "initial = 1000;regrow = 1e-4"));
    sim.run(1000).unwrap();
    assert_near(grass(&mut sim)[0].into(), 1000.01, 2e-4, "a density that grows by less than its last bit");
}

#[test]
fn an_array_gives_each_cell_its_density_however_numpy_stored_it() {
    let in_order = |count: u8| Vec::from_iter((0..count).map(f32::from));
    let cases = [
        (from_npy(FLAT, "'<f4'", "False", "(3, 2)", in_order(6).into_iter().flat_map(f32::to_le_bytes)), 6),
        (
            from_npy(
                FLAT,
                "'>f8'",
                "True",
                "(3, 2)",
                [0.0, 2.0, 4.0, 1.0, 3.0, 5.0].into_iter().flat_map(f64::to_be_bytes),
            ),
            6,
        ),
        (from_npy(BOX, "'<i8'", "False", "(3, 2, 4)", (0..24).flat_map(i64::to_le_bytes)), 24),
        (from_npy(BOX, "'|u1'", "True", "(3, 2, 4)", (0..24).map(|at| at % 3 * 8 + at / 3 % 2 * 4 + at / 6)), 24),
    ];
    for (scenario, count) in cases {
        assert_eq!(grass(&mut start(&scenario)), in_order(count));
    }
}

#[test]
fn a_bad_array_is_refused_with_its_cause() {
    let mut sim = start(&scented(FLAT, ""));
    let floats = |last: f32| [0.0, 0.0, 0.0, 0.0, 0.0, last].into_iter().flat_map(f32::to_le_bytes);
    let cases = [
        (from_npy(FLAT, "'<f4'", "False", "(2, 3)", floats(0.0)), "the shape [2, 3], but the scent has [3, 2] cells"),
        (from_npy(FLAT, "'<f4'", "False", "(3, 2)", floats(-1.0)), "has -1 at [2, 1]"),
        (from_npy(FLAT, "'<f4'", "False", "(3, 2)", floats(f32::NAN)), "has NaN at [2, 1]"),
        (from_npy(FLAT, "'<f4'", "False", "(3, 2)", floats(0.0).take(23)), "ends early"),
        (from_npy(FLAT, "'<c8'", "False", "(3, 2)", [0; 48]), "must hold float32"),
        (from_npy(FLAT, "'<f4'", "False", "(99999999999, 99999999999)", []), "no header of a plain"),
        (from_npy(FLAT, &"[(".repeat(99), "False", "(3, 2)", []), "no header of a plain"),
        (starting_from(FLAT, InitialScent::Named("start".into()), b"\x89PNG".into()), "for a picture, write"),
        (
            starting_from(FLAT, InitialScent::Picture { file: "start".into(), density: 1.0.into() }, b"text".into()),
            "PNG or JPEG",
        ),
    ];
    for (scenario, cause) in cases {
        let error = sim.edit().restart(&scenario).unwrap_err().to_string();
        assert!(error.starts_with("start") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_picture_is_seen_from_above_and_stays_in_a_snapshot() {
    // White at the top left, a fifth of white at the bottom right, and transparent white at the top right.
    let pixels = vec![255, 255, 255, 0, 0, 255, 51, 255];
    let mut png = Cursor::new(Vec::new());
    image::GrayAlphaImage::from_raw(2, 2, pixels).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
    for size in [FLAT, BOX] {
        let picture = InitialScent::Picture { file: "start".into(), density: 10.0.into() };
        let mut sim = start(&starting_from(size, picture, png.get_ref().clone()));
        for (center, amount) in sim.densities("grass").amounts() {
            // The middle column of cells lies half under each pixel.
            let left = (0.5 - center.x / 2.0).clamp(0.0, 1.0);
            assert_near(amount, if center.z < 0.0 { 10.0 * left } else { 2.0 * (1.0 - left) }, 1e-5, "a cell");
        }
        let (snapshot, gpu, first) = (sim.snapshot().unwrap(), sim.gpu().clone(), grass(&mut sim));
        assert_eq!(grass(&mut start(snapshot.scenario())), first);
        let resumed = Simulation::resume(&gpu.device, &gpu.queue, &snapshot).unwrap();
        assert_eq!(grass(&mut Runner::from_simulation(&gpu, resumed).into()), first);
    }
}

#[test]
fn a_host_reads_back_the_field_that_it_wrote_also_in_a_wind() {
    let mut sim = start(&scented(FLAT, "wind = [4, 0]"));
    sim.run(1).unwrap();
    let written = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    sim.edit().write_field("grass", &written).unwrap();
    assert_eq!(grass(&mut sim), written);
    sim.run(5).unwrap();
    let blown = grass(&mut sim).into_iter().zip([3.0, 4.0, 5.0, 6.0, 1.0, 2.0]);
    blown.for_each(|(density, expected)| assert_near(density.into(), expected, 1e-5, "a density two cells on"));
    for (densities, cause) in [(&written[1..], "[3, 2] cells"), (&[f32::INFINITY; 6], "has inf at [0, 0]")] {
        assert!(sim.edit().write_field("grass", densities).unwrap_err().to_string().contains(cause));
    }
}
