//! The glTF file that moves the camera.

use crate::error::Result;
use crate::mesh::{CameraTrack, Gltf};
use crate::scenario::check::error::{CheckResult, Within, invalid};
use crate::scenario::types::definition::Scenario;

impl Scenario {
    /// The motion of the camera in `[camera] file`, if there is such a file.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) if the file cannot be read, which a checked scenario's can.
    pub fn camera_track(&self) -> Result<Option<CameraTrack>> {
        self.camera.file.as_ref().map(|name| Gltf::open(name, &self.files)?.camera()).transpose()
    }

    /// Reads the file, unless the checked scenario `before` has it too.
    pub(crate) fn check_camera_file(&self, before: Option<&Self>) -> CheckResult {
        let check = || {
            if self.camera.file.is_some() && !self.camera.keyframes.is_empty() {
                return invalid("cannot be combined with `keyframe`: each gives the whole flight");
            }
            if before.is_some_and(|before| before.camera.file == self.camera.file) {
                return Ok(());
            }
            let Some(track) = self.camera_track().or_else(|error| invalid(error.to_string()))? else { return Ok(()) };
            match track.at(0.0).fov {
                Some(fov) if fov > 0.0 && fov < 180.0 => Ok(()),
                Some(fov) => invalid(format!("its camera has a field of view of {fov} degrees")),
                None => invalid("its camera is orthographic; export a perspective one"),
            }
        };
        check().within("file").within("camera")
    }
}
