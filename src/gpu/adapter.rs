//! Finding an adapter.

use crate::error::{Error, Result};

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver, or Mesa's, which also runs without a GPU: \
     `sudo apt install mesa-vulkan-drivers libvulkan1` (Debian, Ubuntu), `sudo dnf install mesa-vulkan-drivers` \
     (Fedora) or `sudo pacman -S vulkan-swrast` (Arch)"
} else {
    "Install your GPU's current driver; Driftwing needs Vulkan, Metal, DirectX 12 or OpenGL 4.3"
};

pub(super) fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Debug builds would otherwise load validation layers, and differ in speed from release builds.
    descriptor.flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    wgpu::Instance::new(descriptor.with_env())
}

/// The adapters that have compute shaders, fastest first.
pub(super) async fn ranked(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|a| a.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        };
        (kind, info.backend == wgpu::Backend::Gl)
    });
    adapters
}

/// The fastest adapter that matches `name` and can draw to `surface`.
pub(super) async fn choose(
    instance: &wgpu::Instance,
    name: Option<&str>,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter> {
    let mut adapters = ranked(instance).await;
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if adapters.is_empty() {
        let backend = std::env::var("WGPU_BACKEND").map(|name| format!(" with WGPU_BACKEND={name}"));
        return Err(Error::NoAdapter(format!(
            "no GPU adapter found{}. {WHAT_TO_INSTALL}",
            backend.unwrap_or_default()
        )));
    }
    let describe = |adapter: &wgpu::Adapter| {
        let info = adapter.get_info();
        format!("{} ({}, {})", info.name, info.backend, format!("{} {}", info.driver, info.driver_info).trim())
    };
    let wanted = name.unwrap_or_default();
    let found = adapters.iter().find(|adapter| describe(adapter).to_lowercase().contains(&wanted.to_lowercase()));
    found.cloned().ok_or_else(|| {
        let all: Vec<_> = adapters.iter().map(describe).collect();
        Error::input(format!("no adapter matches `{wanted}`; the adapters are: {}", all.join("; ")))
    })
}
