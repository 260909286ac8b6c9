//! Checking WGSL without a device.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// Why WGSL is invalid.
#[derive(Debug)]
pub(crate) struct WgslError {
    pub message: String,
    /// The lines that it concerns, most specific first.
    pub lines: Vec<usize>,
}

/// Parses and validates WGSL that needs no optional feature of a device.
pub(crate) fn validate(source: &str) -> Result<(naga::Module, ModuleInfo), WgslError> {
    let line = |span: naga::Span| span.is_defined().then(|| span.location(source).line_number as usize);
    let module = naga::front::wgsl::parse_str(source).map_err(|error| WgslError {
        message: error.message().to_owned(),
        lines: error.labels().filter_map(|(span, _)| line(span)).collect(),
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some::<&dyn std::error::Error>(error.as_inner()), |cause| cause.source());
        let mut lines: Vec<_> = error.spans().filter_map(|(span, _)| line(*span)).collect();
        lines.reverse();
        WgslError { message: causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), lines }
    })?;
    Ok((module, info))
}
