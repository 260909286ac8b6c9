//! Where pictures are taken from.

use glam::camera::rh::{proj, view};
use glam::{DVec3, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

use crate::Scenario;
use crate::mesh::CameraTrack;
use crate::scenario::World;

/// A viewpoint in world space. When it looks straight down without a roll, -z is at the top of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it stands.
    pub position: Vec3,
    /// What is in the middle of the picture.
    pub look_at: Vec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Degrees that it is turned about its line of sight, counterclockwise as seen from behind it.
    pub roll: f32,
}

/// The matrices that a picture is drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lens {
    /// From world space to the camera's.
    pub view: Mat4,
    /// From the camera's space to wgpu's clip space, perspective or orthographic.
    pub projection: Mat4,
}

impl Camera {
    /// A camera with a field of view of 50 degrees.
    pub fn new(position: Vec3, look_at: Vec3) -> Self {
        Self { position, look_at, fov: 50.0, roll: 0.0 }
    }

    /// Its rotation from a camera that looks along -z with +y up, as glTF and USD count it.
    pub fn rotation(&self) -> Quat {
        let [right, up, forward] = self.axes();
        Quat::from_mat3(&Mat3::from_cols(right, up, -forward))
    }

    /// The same camera with that [`rotation`](Self::rotation). It looks at a point as far away as before.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        let look_at = self.position + rotation * Vec3::NEG_Z * self.position.distance(self.look_at);
        Self { look_at, ..self }.rolled_to(rotation * Vec3::X)
    }

    /// Rolls it until the right edge of its picture lies in that direction.
    fn rolled_to(self, wanted: Vec3) -> Self {
        let [right, up, _] = Self { roll: 0.0, ..self }.axes();
        Self { roll: wanted.dot(up).atan2(wanted.dot(right)).to_degrees(), ..self }
    }

    /// A glTF file's camera at a time. It looks at a point as far away as the middle of the world.
    pub fn on_track(track: &CameraTrack, seconds: f32, world: &World) -> Self {
        let (pose, (low, high)) = (track.at(seconds), world.bounds());
        let distance = pose.position.distance((low + high) / 2.0).max((high - low).max_element() / 10.0);
        let camera = Self::new(pose.position, pose.position + pose.forward * distance);
        Self { fov: pose.fov.unwrap_or(camera.fov), ..camera.rolled_to(pose.forward.cross(pose.up)) }
    }

    /// The scenario's camera. Where that gives no position, it starts as its `file` does, or else shows the whole
    /// world in a picture of 4:3 or wider: a flat one from above, a 3D one from the side.
    pub fn of(scenario: &Scenario) -> Self {
        let setup = &scenario.camera;
        if let (None, None) = (setup.position, setup.look_at)
            && let Ok(Some(track)) = scenario.camera_track()
        {
            let start = Self::on_track(&track, 0.0, &scenario.world);
            let or = |given: Option<f64>, fallback| given.map_or(fallback, |degrees| degrees as f32);
            return Self { fov: or(setup.fov, start.fov), roll: or(setup.roll, start.roll), ..start };
        }
        let (low, high) = scenario.world.bounds();
        let (size, flat) = (high - low, scenario.world.is_flat());
        let fov = scenario.camera.fov.map_or(if flat { 30.0 } else { 50.0 }, |fov| fov as f32);
        let fit = 0.5 / (fov.to_radians() / 2.0).tan();
        let offset = if flat {
            Vec3::new(0.0, 1.0, 0.12) * size.z.max(size.x * 0.75) * 1.08 * fit
        } else {
            Vec3::new(0.3, 0.16, 0.94) * (size.y.max(size.x * 0.6) * fit + size.z * 0.5)
        };
        let point = |point: [f64; 3]| DVec3::from(point).as_vec3();
        let look_at = scenario.camera.look_at.map_or((low + high) / 2.0, point);
        let position = scenario.camera.position.map_or(look_at + offset, point);
        Self { position, look_at, fov, roll: scenario.camera.roll.unwrap_or_default() as f32 }
    }

    /// Its matrices for a picture whose width is `aspect` times its height. Depth runs from 0, at a thousandth of
    /// the way to `look_at`, to 1 at infinity.
    pub fn lens(&self, aspect: f32) -> Lens {
        self.lens_with_near(self.position.distance(self.look_at).max(1e-3) / 1000.0, aspect)
    }

    pub(super) fn lens_with_near(&self, near: f32, aspect: f32) -> Lens {
        let [_, up, forward] = self.axes();
        let projection = proj::directx::perspective_infinite(self.fov_radians(), aspect, near);
        Lens::new(view::look_to_mat4(self.position, forward, up), projection)
    }

    /// The origin and unit direction of the ray through a point of the picture, whose x and y run from -1 at the
    /// bottom left to 1 at the top right.
    pub fn ray(&self, ndc: Vec2, aspect: f32) -> (Vec3, Vec3) {
        let [right, up, forward] = self.axes();
        let offset = (right * ndc.x * aspect + up * ndc.y) * (self.fov_radians() / 2.0).tan();
        (self.position, (forward + offset).normalize())
    }

    fn fov_radians(&self) -> f32 {
        self.fov.clamp(0.1, 179.0).to_radians()
    }

    fn axes(&self) -> [Vec3; 3] {
        let forward = (self.look_at - self.position).normalize_or(Vec3::NEG_Z);
        let level = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let (sin, cos) = self.roll.to_radians().sin_cos();
        let right = level * cos + level.cross(forward) * sin;
        [right, right.cross(forward), forward]
    }
}

impl Lens {
    /// A host's own matrices. Their depth must run as the renderer's [`Target`](super::Target) says.
    pub fn new(view: Mat4, projection: Mat4) -> Self {
        Self { view, projection }
    }

    /// The same lens with its depth running the other way.
    #[must_use]
    pub fn reversed(self) -> Self {
        let flip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
        Self { projection: flip * self.projection, ..self }
    }
}
