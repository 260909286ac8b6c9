//! Counts of steps, seeds and agents.

/// Far above what any run reaches, and low enough that sums of step counts cannot overflow.
pub(crate) const MAX_COUNT: u64 = 1 << 40;

/// Reads a count as people type it: `50000`, `50_000` or `5e4`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let number = text.trim().replace('_', "").parse::<f64>().ok();
    let number = number.filter(|number| number.fract() == 0.0 && *number >= 0.0).ok_or("it takes a whole number")?;
    let count = Some(number as u64).filter(|&count| count <= MAX_COUNT);
    count.ok_or_else(|| format!("it is too large; no count may pass {MAX_COUNT}"))
}
