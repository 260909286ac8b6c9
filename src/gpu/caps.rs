//! What a device can do, decided once.

use super::mesa::MesaFaults;

#[derive(Clone, Debug)]
pub(crate) struct DeviceCaps {
    pub name: String,
    pub limits: wgpu::Limits,
    /// Whether the shaders run on the CPU.
    pub is_software: bool,
    pub mesa: MesaFaults,
}

impl DeviceCaps {
    pub fn of(device: &wgpu::Device) -> Self {
        let info = device.adapter_info();
        Self {
            limits: device.limits(),
            is_software: info.device_type == wgpu::DeviceType::Cpu,
            mesa: MesaFaults::of(&info.name, info.backend, &info.driver_info),
            name: info.name,
        }
    }

    /// The bytes that one storage binding may have.
    pub fn largest_binding(&self) -> u64 {
        // Shaders index by 32-bit byte offsets, which some drivers take as signed.
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size).min(i32::MAX as u64)
    }
}
