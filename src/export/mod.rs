//! The files that Driftwing writes, with the same bytes as the `driftwing` program's.
//!
//! | To write | Call |
//! |---|---|
//! | A run's series, last state and checkpoints, like `driftwing run` | [`run`](run()) |
//! | One table, array, point cloud or checkpoint | [`write_state`], [`write_metrics`], [`write_npy`], [`write_field`], [`write_ply`], [`write_cloud`], [`write_checkpoint`] |
//! | A picture or a recording, like `driftwing screenshot` and `record` | `screenshot`, `record` (feature `render`) |
//! | An animation as a USD file, like `driftwing export` | `write_usd` (feature `render`) |
//! | Pictures of your own as a file, a video or numbered PNGs | `PictureFile`, `FrameWriter` (feature `render`) |
//!
//! Files use the scenario's coordinates. Each is written under a hidden name and renamed when it is complete, so a
//! failure never damages an older file. Only a series that goes with a checkpoint grows under its own name.
//!
//! ```
//! use driftwing::{Gpu, Runner, Scenario, export};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let folder = folder.path();
//! let scenario = Scenario::built_in("vicsek")?;
//! let mut runner = Runner::new(&Gpu::new()?, &scenario)?;
//! runner.run(10)?;
//! let agents = runner.agents()?;
//! export::write_state(folder.join("state.csv"), &scenario, &agents)?;
//! export::write_ply(folder.join("points.ply"), &scenario, 10, &agents)?;
//! println!("hash {}", export::state_hash(&agents));
//! # Ok::<(), driftwing::Error>(())
//! ```

mod atomic_file;
mod checkpoint;
mod cloud;
mod extent;
mod growing_file;
mod hash;
mod inputs;
mod npy;
mod outputs;
mod paths;
mod ply;
mod run;
mod run_files;
mod sample;
mod sampling;
mod sequence;
mod series;
mod stream;
pub(crate) mod table;

pub(crate) use atomic_file::write_atomically;
pub use checkpoint::write_checkpoint;
pub use cloud::write_cloud;
pub(crate) use hash::hash_of_parts;
pub use hash::state_hash;
pub use npy::{write_field, write_npy};
pub use outputs::Outputs;
pub(crate) use paths::{path_error, write_error};
pub use ply::write_ply;
#[cfg(feature = "app")]
pub(crate) use run::PreparedRun;
pub use run::{RunSummary, run};
pub(crate) use stream::{is_stream, open_stream};
pub use table::{write_metrics, write_state, write_state_with_variables};

#[cfg(feature = "render")]
mod camera_move;
#[cfg(feature = "render")]
mod frame_writer;
#[cfg(feature = "render")]
mod framing;
#[cfg(feature = "render")]
mod keyframes;
#[cfg(feature = "render")]
mod picture;
#[cfg(feature = "render")]
mod recording;
#[cfg(feature = "render")]
mod screenshot;
#[cfg(feature = "render")]
mod timeline;
#[cfg(feature = "render")]
mod usd;
#[cfg(feature = "render")]
mod video;

#[cfg(feature = "render")]
pub use self::{
    camera_move::CameraMove,
    frame_writer::FrameWriter,
    framing::Framing,
    picture::PictureFile,
    recording::{Recording, record},
    screenshot::screenshot,
    usd::write_usd,
};
#[cfg(feature = "app")]
pub(crate) use self::{
    inputs::Inputs, recording::PreparedRecording, screenshot::PreparedScreenshot, stream::is_standard_output,
    usd::PreparedUsd,
};
