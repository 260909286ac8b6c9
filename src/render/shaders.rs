//! The renderer's WGSL, assembled from its parts.

use super::creatures::Draw;
use super::globals::Globals;
use super::looks::Costume;
use super::scent::Source;
use crate::SimView;
use crate::gpu::Shared;

macro_rules! part {
    ($name:literal) => {
        include_str!(concat!("../../shaders/render/", $name, ".wgsl"))
    };
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shader {
    Sky,
    Ground,
    Rock,
    Pose,
    Cull,
    Creature,
    Receptors,
    ScentGather,
    ScentMarch,
    Scent,
    Present,
}

impl Shader {
    pub fn source(self) -> String {
        let crowd = || [&Costume::wgsl(), &Draw::wgsl(), part!("crowd")].concat();
        let own = match self {
            Self::Sky => [part!("scenery"), part!("sky")].concat(),
            Self::Ground => [part!("scenery"), part!("ground")].concat(),
            Self::Rock => [part!("scenery"), part!("rock")].concat(),
            Self::Pose => crowd() + part!("pose"),
            Self::Cull => crowd() + SimView::WGSL + part!("cull"),
            Self::Creature => crowd() + part!("creature"),
            Self::Receptors => crowd() + SimView::WGSL + part!("receptors"),
            Self::ScentGather => Source::wgsl() + part!("scent_gather"),
            Self::ScentMarch => part!("scent_march").to_owned(),
            Self::Scent => part!("scent").to_owned(),
            Self::Present => return part!("present").to_owned(),
        };
        Globals::wgsl() + part!("frame") + &own
    }
}

/// The name and source of every shader that the renderer compiles.
#[cfg(test)]
pub(crate) fn all() -> Vec<(String, String)> {
    use Shader::*;
    let all = [Sky, Ground, Rock, Pose, Cull, Creature, Receptors, ScentGather, ScentMarch, Scent, Present];
    all.map(|shader| (format!("{shader:?}"), shader.source())).into()
}
