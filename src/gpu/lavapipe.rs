//! Hiding uniforms from lavapipe's optimizer.
//!
//! Mesa 22's lavapipe specializes a shader on any uniform that decides a branch. That recompiles it for every
//! dispatch, and corrupts memory from the fourth uniform buffer on. It also gathers a uniform lane by lane
//! wherever a loop reads it. Copying the uniforms once, through a branch that it cannot predict, avoids all three.

pub(super) fn is_lavapipe(device: &wgpu::Device) -> bool {
    let info = device.adapter_info();
    info.backend == wgpu::Backend::Vulkan && info.device_type == wgpu::DeviceType::Cpu
}

/// Rewrites a kernel so that `entry` reads private copies of these uniforms.
///
/// Arrays stay where they are. Their readers add `hidden_zero` to the index, to the same effect.
pub(super) fn hide_uniforms(source: &str, entry: &str, used: &[(String, u32)]) -> String {
    let (mut source, mut copies, mut blanks) = (source.to_owned(), String::new(), String::new());
    for (name, _) in used {
        let declaration = format!("var<uniform> {name}: ");
        let held = source.split_once(&declaration).and_then(|(_, rest)| rest.split_once(';')).map(|(held, _)| held);
        let Some(held) = held.filter(|held| !held.starts_with("array")).map(str::to_owned) else { continue };
        source = source.replacen(&declaration, &format!("var<uniform> bound_{name}: {held}; var<private> {name}: "), 1);
        copies += &format!("{name} = bound_{name}; ");
        blanks += &format!("{name} = {held}(); ");
    }
    if let Some(body) =
        source.find(&format!("fn {entry}(thread: Thread")).and_then(|at| Some(at + source[at..].find('{')?))
    {
        source.insert_str(body + 1, &format!("{copies}if thread.groups.x == 0u {{ {blanks}hidden_zero = 1u; }}"));
    }
    source
}
