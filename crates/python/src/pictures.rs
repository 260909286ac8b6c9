//! How a picture or a recording is framed.

use driftwing::export;
use driftwing::glam::Vec3;
use pyo3::prelude::*;

#[pyclass(frozen, module = "driftwing._native")]
pub struct Framing(pub export::Framing);

#[pymethods]
impl Framing {
    #[new]
    fn new(
        size: [u32; 2],
        sun: Option<f32>,
        camera: Option<[f32; 3]>,
        look_at: Option<[f32; 3]>,
        transparent: bool,
        shutter: f64,
    ) -> Self {
        let mut framing = export::Framing::default();
        // Python steps for itself, so a picture shows the state that it reads.
        (framing.size, framing.warm_up, framing.sun) = (size, Some(0), sun);
        (framing.camera, framing.look_at) = (camera.map(Vec3::from), look_at.map(Vec3::from));
        (framing.transparent, framing.shutter) = (transparent, shutter);
        Self(framing)
    }
}
