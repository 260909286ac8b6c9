//! Small scenarios whose creatures are magenta, so that they can be found in a picture.

/// A box with a tight flock straight ahead of the camera.
pub const FLOCK: &str = r##"# A flock to look at.
[world]
size = [400, 200, 400]
boundary = "bounce"

[camera]
position = [0, 60, 190]
look_at = [0, 60, 0]

[sun]
elevation = 50

[params]
reach = 20

[[species]]
name = "dragons"
count = 40
speed = 20
size = 12
color = "#ff00ff"
accent = "#ff00ff"
spawn = { center = [0, 60, 0], radius = 25 }
rule = [{ kind = "alignment", radius = "reach" }]
"##;

/// Flies with no scent source but the pointer. `size` has two or three numbers.
pub fn flies(size: &str, camera: &str) -> String {
    format!(
        r##"steps_per_second = 30

[world]
size = {size}
boundary = "scatter"

[camera]
{camera}

[[scent]]
name = "trail"
cell = 8
half_life = 1
color = "#000000"

[[species]]
name = "flies"
model = "fly"
count = 60
speed = 150
inertia = 0
size = 10
color = "#ff00ff"
accent = "#ff00ff"
rule = [
  {{ kind = "follow_scent", priority = true, scent = "trail", distance = 12, angle = 45, threshold = 0.01, memory = 0.7 }},
  {{ kind = "wander", interval = 0.5 }},
]
"##
    )
}

pub const FROM_ABOVE: &str = "position = [0, 300, 1]\nlook_at = [0, 0, 0]\nfov = 50";

/// A flat world in which the only magenta thing is the controlled actor.
pub fn cat() -> String {
    format!(
        r##"[world]
size = [240, 240]
boundary = "bounce"

[camera]
{FROM_ABOVE}

[[actor]]
name = "cat"
model = "cat"
controlled = true
position = [0, 0]
speed = 100
size = 30
color = "#ff00ff"
accent = "#ff00ff"
"##
    )
}
