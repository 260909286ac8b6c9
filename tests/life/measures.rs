//! Measures and colors against float64.

use driftwing::glam::Vec3;

use crate::support::*;

const TABLES: &str = "
[[scent]]
name = 'food'
cell = 2
[[species]]
name = 's'
count = 5000
speed = 1
vars = { v = { normal = [1000, 0.5] } }
die = 'id % 4 == 0'
color_by = { value = 'v', range = [999, 1001], colors = ['#000000', '#ff0000', '#ffff80'] }
[[species]]
name = 'none'
count = 0
speed = 1
";

#[test]
fn measures_are_over_the_living() {
    let measure = |species, key, formula| {
        format!("[[measure]]\nname = '{species} {key} {formula}'\nspecies = '{species}'\n{key} = '{formula}'\n")
    };
    let keys = ["sum", "mean", "min", "max", "std"];
    let all = ["s", "none"].map(|species| {
        keys.map(|key| measure(species, key, "v").replace(" = 'v'", if species == "s" { " = 'v'" } else { " = 1" }))
    });
    let more = [
        measure("s", "max", "time + age"),
        measure("s", "mean", "scent(food)"),
        "[[measure]]\nname = 'food'\nscent = 'food'".into(),
    ];
    for size in [FLAT, BOX] {
        let mut sim = start(&scene(size, &[TABLES, &all.concat().concat(), &more.concat()].concat())).after(3);
        sim.edit().set_agent_active(1, false).unwrap();
        // So wide a deposit is even.
        sim.edit().deposit("food", Vec3::ZERO, 600.0, 1e4).unwrap();
        let values = Vec::from_iter(sim.var("v").into_iter().skip(2).filter(|value| !value.is_nan()));
        let ((mean, deviation), measured) = (moments(&values), sim.measures().unwrap());
        let ends = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
        let density = 600.0 / size.iter().product::<f64>();
        let expected = [
            (0, mean * 3749.0),
            (1, mean),
            (2, ends[0]),
            (3, ends[1]),
            (4, deviation),
            (10, 0.6),
            (11, density),
            (12, 600.0),
        ];
        for (index, expected) in expected {
            let tolerance = expected * if index == 4 { 1e-4 } else { 1e-5 };
            assert_near(measured[index].unwrap().into(), expected, tolerance, &format!("measure {index}"));
        }
        assert_eq!(measured[5..10], [Some(0.0), None, None, None, None]);
    }
}

#[test]
fn colors_follow_the_formula() {
    let mut sim = start(&scene(FLAT, TABLES)).after(1);
    let (values, gpu) = (sim.var("v"), sim.gpu().clone());
    let colors = sim.simulation().view().colors.unwrap();
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let copy = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 20_000,
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.encoder();
    encoder.copy_buffer_to_buffer(colors, 0, &copy, 0, 20_000);
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
    gpu.submit(encoder).unwrap();
    let bytes = copy.get_mapped_range(..).unwrap();
    for (color, value) in bytes.chunks(4).zip(values).filter(|(_, value)| !value.is_nan()) {
        let (first, second) = ((value - 999.0).clamp(0.0, 1.0), (value - 1000.0).clamp(0.0, 1.0));
        let expected = [255.0 * first, 255.0 * second, 128.0 * second, 255.0];
        color.iter().zip(expected).for_each(|(&part, expected)| assert_near(part.into(), expected, 0.6, "a color"));
    }
}
