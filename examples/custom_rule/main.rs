//! Runs a steering rule written in WGSL, and prints how the flock starts to circle.
//!
//! `cargo run --release --example custom_rule --no-default-features`
//!
//! To watch it, and to see each edit of `whirl.wgsl` take effect: `driftwing view examples/custom_rule/whirl.toml`

use driftwing::{Gpu, Runner, Scenario};

fn main() -> driftwing::Result<()> {
    // `Scenario::from_file` would read both files from the disk. This way they are part of the program.
    let files = [("whirl.wgsl".to_owned(), include_bytes!("whirl.wgsl").as_slice().into())];
    let scenario = Scenario::from_parts(include_str!("whirl.toml"), files.into())?;

    let gpu = Gpu::new()?;
    let mut runner = Runner::new(&gpu, &scenario)?;
    println!("step  angular momentum  mean speed");
    for _ in 0..6 {
        let dragons = &runner.metrics()?[0];
        println!("{:4}  {:16.3}  {:10.1}", dragons.step, dragons.angular_momentum, dragons.mean_speed);
        runner.run(60)?;
    }
    Ok(())
}
