//! Builds a scenario in code, runs it with no window, and prints how order emerges.
//!
//! `cargo run --release --example headless --no-default-features`

use driftwing::scenario::{Boundary, Rule, Species, World};
use driftwing::{Gpu, Runner, Scenario};

fn main() -> driftwing::Result<()> {
    let mut scenario = Scenario::new(World::new([200.0, 200.0], Boundary::Wrap));
    scenario.species.push(
        Species::new("birds", 2_000, 30.0)
            .with_rule(Rule::new("separation").with("radius", 3.0).weight(0.3))
            .with_rule(Rule::new("alignment").with("radius", 10.0).weight(0.3)),
    );

    let gpu = Gpu::new()?;
    let mut runner = Runner::new(&gpu, &scenario)?;
    println!("step  polarization");
    for _ in 0..6 {
        let birds = &runner.metrics()?[0];
        println!("{:4}  {:.3}", birds.step, birds.polarization);
        runner.run(100)?;
    }

    let first = runner.agents()?[0];
    println!("Bird 0 ends at {:.1?}", scenario.world.to_scenario(first.position));
    Ok(())
}
