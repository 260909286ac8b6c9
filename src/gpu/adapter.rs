//! Finding an adapter and opening it.

use std::sync::{Arc, OnceLock};

use super::Readback;
use crate::{Error, Result};

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver, or Mesa's, which also runs without a GPU: \
     `sudo apt install mesa-vulkan-drivers libvulkan1` (Debian, Ubuntu), `sudo dnf install mesa-vulkan-drivers` \
     (Fedora) or `sudo pacman -S vulkan-swrast` (Arch)"
} else {
    "Install your GPU's current driver; Driftwing needs Vulkan, Metal, DirectX 12 or OpenGL 4.3"
};

/// An open adapter, for programs that have no wgpu device of their own.
///
/// It honors `WGPU_BACKEND`, asks for the adapter's own limits, and keeps device errors for
/// [`check`](Self::check) instead of panicking.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// Its device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    first_fault: Arc<OnceLock<String>>,
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter.
    pub fn new() -> Result<Self> {
        Self::open(&instance(), None, None)
    }

    /// Opens the fastest adapter whose name, driver or backend contains `text`, in any case.
    pub fn named(text: &str) -> Result<Self> {
        Self::open(&instance(), Some(text), None)
    }

    /// Opens the fastest adapter of `instance` that matches `name` and can draw to `surface`.
    pub fn open(instance: &wgpu::Instance, name: Option<&str>, surface: Option<&wgpu::Surface<'_>>) -> Result<Self> {
        let adapter = choose(instance, name, surface)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("driftwing"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(|error| Error::Device(format!("cannot open {}: {error}", adapter.get_info().name)))?;

        let first_fault = Arc::new(OnceLock::new());
        let fault = Arc::clone(&first_fault);
        device.on_uncaptured_error(Arc::new(move |error| {
            fault.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => super::buffer::OUT_OF_MEMORY.to_owned(),
                other => format!("the GPU refused the work: {other}"),
            });
        }));
        let loss = Arc::new(OnceLock::new());
        let fault = Arc::clone(&loss);
        device.set_device_lost_callback(move |reason, message| {
            fault.get_or_init(|| format!("the GPU device was lost ({reason:?}) {message}").trim_end().to_owned());
        });
        Ok(Self { adapter, device, queue, first_fault, loss })
    }

    /// The adapters that can run Driftwing, fastest first.
    pub fn adapters() -> Vec<wgpu::AdapterInfo> {
        ranked(&instance()).iter().map(wgpu::Adapter::get_info).collect()
    }

    /// Fails if the device has been lost, has run out of memory or has refused any work.
    pub fn check(&self) -> Result<()> {
        let refusal = self.first_fault.get();
        if refusal.is_some() && self.loss.get().is_none() {
            // A lost device refuses work before a poll reports its loss, which is the cause to name.
            let _ = self.poll();
        }
        let fault = refusal.filter(|fault| *fault == super::buffer::OUT_OF_MEMORY).or(self.loss.get()).or(refusal);
        fault.map_or(Ok(()), |fault| Err(Error::Device(fault.clone())))
    }

    /// A new command encoder.
    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("driftwing") })
    }

    /// Submits the work and waits until it is done.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let commands = encoder.finish();
        self.check()?;
        self.queue.submit([commands]);
        self.wait()
    }

    /// Waits until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.check()?;
        let polled = self.poll();
        self.check()?;
        match polled {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(Error::Device(format!("the GPU did not finish: {error}"))),
            Err(_) => Err(Error::Device("the GPU device was lost".to_owned())),
        }
    }

    /// wgpu panics when a driver reports the loss of its device during a poll.
    fn poll(&self) -> std::thread::Result<Result<wgpu::PollStatus, wgpu::PollError>> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())))
    }

    /// Waits for a readback whose encoder has been submitted.
    pub fn take<T>(&self, mut readback: Readback<T>) -> Result<T> {
        loop {
            self.wait()?;
            if let Some(result) = readback.try_take() {
                return result;
            }
            // Another thread's poll may be about to deliver it; without a submission nothing ever will.
            if !readback.await_delivery() {
                return Err(Error::input("the readback's encoder was never submitted, or it was taken already"));
            }
        }
    }
}

fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Debug builds would otherwise load validation layers, and differ in speed from release builds.
    descriptor.flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
    wgpu::Instance::new(descriptor.with_env())
}

fn ranked(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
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

fn choose(instance: &wgpu::Instance, name: Option<&str>, surface: Option<&wgpu::Surface<'_>>) -> Result<wgpu::Adapter> {
    let mut adapters = ranked(instance);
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
