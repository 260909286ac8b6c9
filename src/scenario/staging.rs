//! How a scenario is shown. Nothing here changes the simulation.

/// How a species or an actor is drawn. In a file, these keys stand in the species' or actor's own table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// Its model.
    pub model: Option<Model>,
    /// Its length from nose to tail.
    pub size: Option<f64>,
    /// The sRGB color of its body.
    pub color: Option<[u8; 3]>,
    /// The sRGB color of its wings or markings.
    pub accent: Option<[u8; 3]>,
}

/// The built-in models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// A dragon-bird.
    Dragon,
    /// A small bird.
    Bird,
    /// A fly.
    Fly,
    /// A wolf.
    Wolf,
    /// A cat.
    Cat,
    /// A glowing ball, for players and scent sources.
    Orb,
}

/// The `[camera]` table. Its points are in world space and have three numbers, also in a flat world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CameraSetup {
    /// Where it stands; by default, where it sees the whole world.
    pub position: Option<[f64; 3]>,
    /// What it looks at.
    pub look_at: Option<[f64; 3]>,
    /// Its vertical field of view, in degrees.
    pub fov: Option<f64>,
    /// A flight for recordings, in order of time.
    pub keyframes: Vec<Keyframe>,
}

/// A place that the camera flies through.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyframe {
    /// Seconds from the recording's start.
    pub time: f64,
    /// Where the camera is.
    pub position: [f64; 3],
    /// What it looks at.
    pub look_at: [f64; 3],
}

/// The `[sun]` table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SunSetup {
    /// Degrees above the horizon.
    pub elevation: Option<f64>,
    /// Degrees from -z toward +x.
    pub azimuth: Option<f64>,
}

/// The `[scenery]` table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scenery {
    /// A PNG or JPEG file that tiles the ground.
    pub ground: Option<String>,
    /// PNG or JPEG files for the sky: one panorama, or six faces in the order +x, -x, +y, -y, +z, -z.
    pub sky: Vec<String>,
    /// Whether wings blend between their key poses instead of holding them.
    pub smooth_wings: bool,
    /// Steps that pass before the first picture, so that it opens on a formed flock.
    pub warm_up: u32,
}
