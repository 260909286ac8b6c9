//! Makes the files of the `reef` scenario: `cargo run --release --example reef [FOLDER]`.
//!
//! It also shows how a host turns geometry of its own into a model or an obstacle.

mod fish;
mod seabed;
mod wreck;

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("assets/scenarios/reef"), PathBuf::from);
    std::fs::create_dir_all(&folder)?;
    for (name, mesh) in [("fish", fish::fish(20, 12)?), ("wreck", wreck::wreck()), ("coral", seabed::coral())] {
        std::fs::write(folder.join(name).with_extension("glb"), mesh.to_bytes()?)?;
    }
    seabed::sand().save(folder.join("sand.png"))?;
    println!("Wrote the files to {}", folder.display());
    Ok(())
}
