//! Makes the images in `assets/textures`: `cargo run --release --example textures [FOLDER]`.
//!
//! They hold shape, not color, so that the shaders can light them for any sun.

mod cloud;
mod noise;
mod sky;
mod surfaces;

use std::path::PathBuf;

fn main() -> image::ImageResult<()> {
    let folder = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("assets/textures"), PathBuf::from);
    std::fs::create_dir_all(&folder)?;
    surfaces::sand().save(folder.join("sand.png"))?;
    surfaces::rock().save(folder.join("rock.png"))?;
    for (name, face) in ["px", "nx", "py", "ny", "pz", "nz"].iter().zip(sky::faces()) {
        let file = std::io::BufWriter::new(std::fs::File::create(folder.join(format!("sky-{name}.png")))?);
        use image::codecs::png::{CompressionType, FilterType, PngEncoder};
        face.write_with_encoder(PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive))?;
    }
    println!("Wrote the textures to {}", folder.display());
    Ok(())
}
