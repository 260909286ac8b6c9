//! The renderer's WGSL, assembled from its parts.

use super::creatures::Draw;
use super::globals::Globals;
use super::looks::Costume;
use super::scent::Source;
use crate::SimView;
use crate::gpu::WgslStruct;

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

#[test]
fn every_shader_translates_for_vulkan_metal_and_direct3d() {
    use naga::back::{hlsl, msl, spv};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    for (name, source) in all() {
        let module = naga::front::wgsl::parse_str(&source).expect(&name);
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).expect(&name);
        spv::write_vec(&module, &info, &Default::default(), None).expect(&name);
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect(&name);
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        let direct3d = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(&name);
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name}");
        assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{name}");
    }
}
